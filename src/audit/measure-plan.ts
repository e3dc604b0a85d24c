/** Decides which releases `--measure` runs, and for which setups. */

import satisfies from 'semver/functions/satisfies.js';
import { deduplicate, getOrCompute } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import { compareVersions } from '../core/release-data.ts';
import type { Host } from '../engine/host.ts';
import { isPastData } from '../engine/range.ts';
import type { Setup } from '../engine/setup.ts';
import { fetchActionRelease, fetchSdkRelease } from '../measure/refs.ts';
import { ReleaseRunner, type RunnerOptions } from '../measure/runner.ts';
import { resolveUserPath } from '../workspace/disk.ts';
import { analyzeRepository, type Analysis, type HostAnalysis } from './analysis.ts';
import type { Bump } from './compare-bumps.ts';
import type { Comparison } from './compare.ts';
import { getHostEntry } from './hosts.ts';
import { tryOrRecord, type MeasurementPlan, type Measurer } from './measurer.ts';
import { getPinSetups, NEWEST_RELEASE } from './unverified.ts';

/** A run downloads at most this many releases for a range, newest first. Pinned releases do not count. */
export const MAX_RANGE_DOWNLOADS = 8;

interface PlanningContext {
  measurer: Measurer;
  runner: ReleaseRunner;
  options: RunnerOptions;
  /** Unset if there is no base commit. */
  bumps?: readonly Bump[];
  /** Whether the releases that npm has in the range are measured, besides those of pins and bumps. */
  coversRange: boolean;
}

/** Stands for npm's newest release in the first comparison, which decides whether to ask npm. */
function getPlaceholderRelease({ data }: Host): string {
  return data.verified.through.replace(/\d+$/, String(Number.MAX_SAFE_INTEGER));
}

function getErrors({ planningErrors }: Measurer, hostId: string): Map<string, string> {
  return getOrCompute(planningErrors, hostId, () => new Map<string, string>());
}

/** Resolves the refs that the data lacks: all of them, or only if the base commit has other ones. */
async function resolveActionRefs(
  analysis: Analysis,
  { measurer, options, coversRange }: PlanningContext,
): Promise<boolean> {
  const { unlistedRefs, cache } = measurer;
  const refs = new Map([...unlistedRefs.values()].flatMap((workspaceRefs) => [...workspaceRefs]));
  const headRefs = unlistedRefs.get(analysis.request.workspace);
  const isUnchanged = unlistedRefs.size > 1 && [...unlistedRefs.values()].every(({ size }) => size === refs.size);
  if (refs.size === 0 || (isUnchanged && !coversRange)) return false;
  for (const [uses, { host, source, name, ref }] of refs) {
    options.onProgress?.(`Resolving ${uses}`);
    const errors = headRefs?.has(uses) ? getErrors(measurer, host.id) : new Map<string, string>();
    const release = await tryOrRecord(errors, uses, () =>
      'repository' in source ? fetchActionRelease(source, ref) : fetchSdkRelease(source, ref, options.npmEnvironment),
    );
    if (release) cache.writeRefRelease(name, ref, release);
  }
  return true;
}

/** With `--bin`, the one release of that program, for every setup. */
async function planProgram({ host }: HostAnalysis, { runner }: PlanningContext): Promise<MeasurementPlan> {
  const { release } = await runner.getProgram(host, (await getHostEntry(host.id).loadDriver()).driver);
  const isNew = isPastData(host.data, release);
  const notes = isNew ? [] : [`--bin is ${release}, which the data covers, so it was not run.`];
  return { runner, isFromNpm: false, notes, getReleases: () => (isNew ? [release] : []) };
}

function getSetupKey({ name, directory }: Setup): string {
  return `${name}\0${directory}`;
}

async function planReleases(hostAnalysis: HostAnalysis, context: PlanningContext): Promise<MeasurementPlan> {
  const { host, pins, setups, range } = hostAnalysis;
  const { runner, measurer, coversRange } = context;
  const bumps = context.bumps?.filter((bump) => bump.host === host.id) ?? [];
  const placeholder = getPlaceholderRelease(host);
  const isFloating = ({ to, unknownRef }: Bump): boolean => to === placeholder && !unknownRef;
  const isOpenRange = coversRange && (range.releases.length > 1 || range.spec !== range.to);
  const { versions: published, latest } =
    ((isOpenRange || bumps.some(isFloating)) &&
      (await tryOrRecord(getErrors(measurer, host.id), NEWEST_RELEASE, () => runner.listReleases(host)))) ||
    {};

  const baseReleases = deduplicate(bumps.map(({ from }) => from)).filter(
    (release) => release !== placeholder && isPastData(host.data, release),
  );
  const releasesBySetup = new Map<string, string[]>();
  const addRelease = (release: string | undefined, targets: readonly Setup[]): void => {
    if (release === undefined || !isPastData(host.data, release)) return;
    for (const setup of targets) getOrCompute(releasesBySetup, getSetupKey(setup), () => []).push(release);
  };
  for (const bump of bumps) {
    addRelease(
      baseReleases.find((release) => release === bump.from),
      bump.setups,
    );
    if (!bump.unknownRef) addRelease(isFloating(bump) ? latest : bump.to, bump.setups);
  }
  if (!context.options.bumpsOnly && !range.spec) {
    for (const { version } of pins) addRelease(version, getPinSetups(hostAnalysis, version));
  }
  let deferred: string[] = [];
  if (coversRange) {
    const isInRange = (release: string, { spec, from } = range): boolean => satisfies(release, spec ?? `>=${from}`);
    // A version that npm lists after `latest` is a preview, which only a range of the user selects.
    const isReleased = (release: string): boolean => Boolean(range.spec) || compareVersions(release, latest ?? '') <= 0;
    const listed = published?.filter((release) => isInRange(release) && isReleased(release)) ?? [];
    const candidates = (listed.length > 0 ? listed : range.releases).filter((release) =>
      isPastData(host.data, release),
    );
    const cached = measurer.cache.listReleases(host.id);
    deferred = candidates.filter((release) => !cached.includes(release)).slice(0, -MAX_RANGE_DOWNLOADS);
    for (const release of candidates.filter((candidate) => !deferred.includes(candidate)))
      addRelease(
        release,
        setups.filter((setup) => isInRange(release, setup.range)),
      );
  }

  const getReleases = (setup: Setup): string[] =>
    // A step that the change renames has another name at the base commit, and is identified by its pin.
    deduplicate(releasesBySetup.get(getSetupKey(setup)) ?? baseReleases.filter((release) => release === setup.pin));
  const notes = coversRange && published && releasesBySetup.size === 0 ? ['No release in range needs measuring.'] : [];
  return { runner, isFromNpm: true, published, latest, deferred, notes, getReleases };
}

/** Repeats `initial` with the measurements that it needs. `compare` returns its comparison with the base, if any. */
export async function measureAnalysis(
  initial: Analysis,
  measurer: Measurer,
  options: RunnerOptions,
  compare: (analysis: Analysis) => Promise<Comparison | undefined>,
): Promise<Analysis> {
  const { request, hosts } = initial;
  if (options.bin !== undefined) resolveUserPath(options.bin, 'file');
  if (options.bin !== undefined && hosts.length > 1) {
    const ids = hosts.map(({ host }) => host.id).join(', ');
    throw new UsageError(`--bin is the program of one host: name it with --host (${ids})`);
  }
  // With one more release, a pin on the newest known release that starts to float is a bump too.
  const findBumps = async (head: Analysis): Promise<Bump[] | undefined> => {
    const extended = head.hosts.map((item) => ({ ...item, newestRelease: getPlaceholderRelease(item.host) }));
    return (await compare({ ...head, hosts: extended }))?.bumps;
  };
  let analysis = initial;
  const bumps = await findBumps(analysis);
  if (options.bumpsOnly && !bumps) return initial;
  const hasUserRange = hosts.some(({ rangeSource }) => rangeSource === 'given');
  const coversRange = !options.bumpsOnly && (!bumps || hasUserRange);
  const context = { measurer, runner: new ReleaseRunner(options), options, coversRange, bumps };
  if (await resolveActionRefs(analysis, context)) {
    analysis = await analyzeRepository(request);
    context.bumps = await findBumps(analysis);
  }
  if (options.bumpsOnly && context.bumps?.length === 0) return analysis;
  for (const hostAnalysis of analysis.hosts) {
    const createPlan = options.bin === undefined ? planReleases : planProgram;
    measurer.plans.set(hostAnalysis.host.id, await createPlan(hostAnalysis, context));
  }
  return analyzeRepository(request);
}
