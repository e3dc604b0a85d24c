import maxSatisfying from 'semver/ranges/max-satisfying.js';
import { deduplicate, deduplicateBy } from '../core/collections.ts';
import type { FileSourceRef } from '../core/finding.ts';
import { compareVersions, type ReleaseData } from '../core/release-data.ts';
import { isDefaultOrNamed, type SetupInstall, type Setup } from '../engine/setup.ts';
import { toFileSourceRef } from '../rules/related-locations.ts';
import { pairByKeys, type PathMapper } from './compare-pairing.ts';
import type { HostSide, SetupPair } from './compare-setups.ts';

/** A change of the release that an install runs, in either direction. */
export interface Bump {
  host: string;
  from: string;
  /** The newest release in the data if the install floats or has an `unknownRef`. A pin may be newer than the data. */
  to: string;
  /** The install's line at the head, or its file if the install was removed. */
  sourceRef: FileSourceRef;
  /** The setups at the head that run this install. */
  setups: Setup[];
  isFloating?: true;
  /** A new action ref whose release is unknown. Only such a bump can have `from` equal to `to`. */
  unknownRef?: SetupInstall['unknownRef'];
}

type InstallChange = Omit<Bump, 'host' | 'setups'>;

/** The host's data, extended to the newest release if a measurement found one. */
function getDataWithNewest({ host: { data }, newestRelease }: HostSide): ReleaseData {
  if (newestRelease === undefined) return data;
  const verified = { ...data.verified, through: newestRelease };
  return { ...data, verified, releases: { ...data.releases, [newestRelease]: verified.date } };
}

/** The release that a new install gets. No install at all means the newest. */
function getHighestRelease(data: ReleaseData, install: SetupInstall | undefined): string {
  if (install?.version === undefined) return data.verified.through;
  return (install.range && maxSatisfying(Object.keys(data.releases), install.range)) || install.version;
}

/** A range counts as its lowest release, unless the change allows a newer release than before. */
function compareInstalls(data: ReleaseData, base?: SetupInstall, head?: SetupInstall): InstallChange | [] {
  const [baseHighest, headHighest] = [getHighestRelease(data, base), getHighestRelease(data, head)];
  const isWidened = compareVersions(baseHighest, headHighest) < 0;
  const [from, to] =
    base?.version && head?.version
      ? [base.version, isWidened ? headHighest : head.version]
      : [baseHighest, headHighest];
  const unknownRef = head?.unknownRef?.ref === base?.unknownRef?.ref ? undefined : head?.unknownRef;
  if (from === to && !unknownRef) return [];
  const sourceRef = toFileSourceRef(head?.sourceRef) ?? { path: base?.sourceRef.path ?? '.' };
  const isFloating = !unknownRef && to !== head?.version;
  return { from, to, sourceRef, ...(isFloating && { isFloating }), ...(unknownRef && { unknownRef }) };
}

/** The installs of one side, with lookups whose cost does not depend on the number of setups. */
class InstallIndex {
  /** Those that no setup owns, such as the one in package.json. Lowest release first. */
  readonly shared: SetupInstall[];
  /** The shared install that a setup without its own runs. A required minimum installs nothing. */
  readonly fallback: SetupInstall | undefined;
  private readonly data: ReleaseData;
  /** One per distinct release, lowest first. */
  private readonly distinct: SetupInstall[];

  constructor({ host: { data }, pins, unpinned, setups }: HostSide) {
    const getKey = (install?: SetupInstall): string => JSON.stringify(install);
    const ownedKeys = new Set(setups.map(({ install }) => getKey(install)));
    const all: SetupInstall[] = [...pins, ...unpinned];
    this.data = data;
    this.shared = all.filter((install) => !ownedKeys.has(getKey(install)));
    this.fallback = this.shared.find(({ isRequirement }) => !isRequirement);
    const installed = all.filter(({ isRequirement }) => !isRequirement);
    this.distinct = deduplicateBy(installed, ({ version, range }) => `${version} ${range}`);
  }

  /** The install that an added one is compared with: the newest that is no newer, or else the oldest. */
  findPredecessor(install: SetupInstall): SetupInstall | undefined {
    const release = getHighestRelease(this.data, install);
    const isNoNewer = (other: SetupInstall): boolean =>
      compareVersions(getHighestRelease(this.data, other), release) <= 0;
    return this.distinct.findLast(isNoNewer) ?? this.distinct[0];
  }
}

function compareSharedInstalls(
  data: ReleaseData,
  base: InstallIndex,
  head: InstallIndex,
  mapPath: PathMapper,
): InstallChange[] {
  const getSpec = ({ version, range, spec, isRequirement }: SetupInstall): string =>
    [version, range, spec, isRequirement].join();
  const { pairs, added, removed } = pairByKeys(base.shared, head.shared, [
    (install, side) => `${mapPath(install.sourceRef.path ?? '', side)} ${getSpec(install)}`,
    (install, side) => mapPath(install.sourceRef.path ?? '', side),
    getSpec,
    ({ isRequirement }) => String(isRequirement),
  ]);
  const getPredecessor = (install: SetupInstall): SetupInstall | undefined => base.findPredecessor(install);
  return [
    ...pairs.flatMap((pair) => compareInstalls(data, pair.base, pair.head)),
    ...added.flatMap((install) =>
      install.isRequirement ? [] : compareInstalls(data, getPredecessor(install), install),
    ),
    ...removed.flatMap((install) => (install === base.fallback ? compareInstalls(data, install, head.fallback) : [])),
  ];
}

/** Every install whose release changes, with the setups that run it. */
export function findBumps(base: HostSide, head: HostSide, pairs: readonly SetupPair[], mapPath: PathMapper): Bump[] {
  const [host, data] = [head.host.id, getDataWithNewest(head)];
  const [baseInstalls, headInstalls] = [new InstallIndex(base), new InstallIndex(head)];
  const { owning = [], sharing = [] } = Object.groupBy(pairs, ({ baseSetup, setup }) =>
    (baseSetup.install ?? setup.install) ? 'owning' : 'sharing',
  );
  const ownBumps = owning.flatMap(({ baseSetup, setup, isAdded }) => {
    const previous = isAdded && setup.install ? baseInstalls.findPredecessor(setup.install) : baseSetup.install;
    const change = compareInstalls(data, previous ?? baseInstalls.fallback, setup.install ?? headInstalls.fallback);
    return [change].flat().map((fields) => ({ ...fields, host, setups: [setup] }));
  });

  const sharingSetups = sharing.map(({ setup }) => setup);
  const sharedBumps = deduplicateBy(
    compareSharedInstalls(data, baseInstalls, headInstalls, mapPath),
    ({ from, to, unknownRef }) => `${from} ${to} ${unknownRef?.ref}`,
  ).map((change) => ({ ...change, host, setups: sharingSetups }));

  // Without a shared install, the default setups follow the lowest pin, which belongs to a step or a container.
  const lowestPin = base.pins[0]?.version;
  const lowestBump = lowestPin === head.pins[0]?.version ? undefined : ownBumps.find(({ from }) => from === lowestPin);
  const inheritingSetups = sharingSetups.filter(isDefaultOrNamed);
  if (lowestBump && !headInstalls.fallback)
    lowestBump.setups = deduplicate([...inheritingSetups, ...lowestBump.setups]);
  return [...sharedBumps, ...ownBumps];
}
