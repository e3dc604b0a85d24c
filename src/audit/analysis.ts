import { deduplicate, getOrCompute } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import { compareVersions } from '../core/release-data.ts';
import { excludeSharedDefinitions, findLayout } from '../discovery/layout.ts';
import { FileClassifier } from '../discovery/file-classifier.ts';
import { findUnaudited, type Unaudited } from '../discovery/unaudited.ts';
import { Catalogue } from '../engine/catalogue.ts';
import type { Assumptions, Host, LoadedProject, Sources } from '../engine/host.ts';
import { loadProject } from '../engine/load-project.ts';
import { applyMeasurements } from '../engine/measured-timeline.ts';
import { getRangeBetween, isBeforeData, type Range } from '../engine/range.ts';
import { buildReleaseIntervals } from '../engine/release-intervals.ts';
import { DEFAULT_SETUP, type Setup } from '../engine/setup.ts';
import { buildTimelines } from '../engine/subagent-timelines.ts';
import type { Timeline } from '../engine/timeline.ts';
import { DEFAULT_HOST, HOSTS } from '../hosts/index.ts';
import { toFileSourceRef } from '../rules/related-locations.ts';
import { discoverSetups } from '../setups/index.ts';
import type { DiscoveredSetups, UnpinnedInstall, VersionPin } from '../setups/types.ts';
import { createSetupCountError, createSubagentCountError, LIMITS } from '../workspace/limits.ts';
import { getRelativePath } from '../workspace/paths.ts';
import {
  formatUserAssumptions,
  getCommonAssumptions,
  getConfiguredAssumptions,
  mergeAssumptions,
} from './assumptions.ts';
import { detectHosts, findMarkers, getHostEntry, isConfiguredAtStart, loadHosts } from './hosts.ts';
import { findExtraDirectories } from './load-config.ts';
import { getLoginNotes } from './login-note.ts';
import { parseHostRanges } from './ranges.ts';
import { getConfig, getSelectedHostIds, type Request } from './request.ts';

/** One host in one repo. */
export interface HostAnalysis {
  host: Host;
  range: Range;
  /** What determined `range`: the user, the lowest pin, or `floor` in the host's data. */
  rangeSource: 'given' | 'pin' | 'floor';
  /** The base commit, if `fix` added the releases that an upgrade since then crosses to `range`. */
  upgradeBase?: string;
  /** Sorted by version, ascending. Those that start no session are last. */
  pins: VersionPin[];
  unpinned: UnpinnedInstall[];
  /** What `pins` and the setups of CI steps and containers were built from. */
  discovered: DiscoveredSetups;
  assumes: string[];
  notes: string[];
  setups: Setup[];
  /** The release that a floating install gets, if it is past the data. Only a measurement finds it. */
  newestRelease?: string;
  /** Why a release or an action ref could not be measured. */
  measureErrors?: ReadonlyMap<string, string>;
  /** The releases in range that `--measure` left for another run. */
  deferredReleases?: readonly string[];
}

/** Every subagent of a repo, resolved across the range. */
export interface Analysis {
  request: Request;
  catalogue: Catalogue;
  hosts: HostAnalysis[];
  /** The definitions that were seen and not read. Only reports need them, so they are found on the first call. */
  listUnaudited(): Unaudited[];
}

export function getSetups(analysis: Analysis): Setup[] {
  return analysis.hosts.flatMap(({ setups }) => setups);
}

type UnresolvedSetup = Omit<Setup, 'range' | 'subagentTimelines'>;
export type SetupResolver = (setup: UnresolvedSetup, range: Range) => Setup;

/** Resolves every subagent of `setup` on the releases of `range`. `timelines` is passed to `buildTimelines`. */
export function resolveSetup(setup: UnresolvedSetup, range: Range, timelines?: Map<string, Timeline>): Setup {
  const { host, loaded, assumptions, measurements } = setup;
  const intervals = buildReleaseIntervals(host.data, range.releases);
  const predicted = buildTimelines(host, loaded, assumptions.launch, intervals, timelines);
  const subagentTimelines = measurements ? applyMeasurements(host, predicted, range.releases, measurements) : predicted;
  return { ...setup, range, subagentTimelines };
}

type SetupDefinition = Pick<Setup, 'name' | 'directory' | 'sourceRef' | 'pin' | 'install' | 'isNamed'> &
  Partial<Pick<Setup, 'diagnostics'>> & { assumptions?: Partial<Assumptions> };

/** The assumptions of the first of `defaultSetups`, except those that a dotfiles directory contradicts. */
function getSharedAssumptions(defaultSetups: readonly Setup[]): string[] {
  const dotfilesSetups = defaultSetups.filter(({ assumptions }) => assumptions.userDirectory);
  const isShared = (phrase: string): boolean => dotfilesSetups.every(({ loaded }) => loaded.assumes.includes(phrase));
  return defaultSetups[0]?.loaded.assumes.filter(isShared) ?? [];
}

function narrowsRange(pin: VersionPin): boolean {
  return !pin.startsNoSession;
}

async function analyzeHost(
  request: Request,
  host: Host,
  sourcesByProject: ReadonlyMap<string, Sources>,
  userRange?: Range,
): Promise<HostAnalysis> {
  const { workspace, config } = request;
  const common = getCommonAssumptions(request, host, []);
  const hostWithRefs = request.measurer?.withResolvedRefs(host, workspace) ?? host;
  const discovered =
    request.simulation?.discovered.get(host.id) ?? (await discoverSetups(workspace, hostWithRefs, common));
  const setupPins = new Set(discovered.setups.map(({ pin }) => JSON.stringify(pin)));
  const isRepoWide = (pin: VersionPin): boolean => !setupPins.has(JSON.stringify(pin));
  // One step pinned to a release older than the data does not indicate what the rest of the repo runs.
  const pins = discovered.pins
    .filter((pin) => isRepoWide(pin) || !isBeforeData(host.data, pin.version))
    .sort((a, b) => Number(!narrowsRange(a)) - Number(!narrowsRange(b)) || compareVersions(a.version, b.version));
  const lowestPin = pins.find(narrowsRange)?.version;
  const repoWidePin = pins.filter(narrowsRange).find(isRepoWide)?.version;
  const rangesByPin = new Map<string, Range>();
  const getRange = (pin = host.data.floor): Range =>
    userRange ?? getOrCompute(rangesByPin, pin, () => getRangeBetween(host.data, pin));

  let setupCount = 0;
  let subagentCount = 0;
  const loadSetup = (definition: SetupDefinition): Setup | [] => {
    const { directory, sourceRef, pin, diagnostics = [] } = definition;
    const isStart = directory === workspace.start;
    const assumptions = mergeAssumptions(common, {
      ...definition.assumptions,
      extraDirectories: [],
      ...sourcesByProject.get(directory),
    });
    const loadWithinLimits = (): LoadedProject => {
      if (++setupCount > LIMITS.setups) throw createSetupCountError();
      if (subagentCount > LIMITS.subagents) throw createSubagentCountError();
      return loadProject(host, workspace, directory, assumptions);
    };
    // Any setup can exceed a limit and be skipped, except the default setup of the start directory.
    const loaded =
      isStart && !sourceRef ? loadWithinLimits() : workspace.tryOrSkip(sourceRef?.path ?? directory, loadWithinLimits);
    if (!loaded) return [];
    subagentCount += loaded.subagents.length;
    const project = getRelativePath(workspace.start, directory) ?? directory;
    return (request.simulation?.resolveSetup ?? resolveSetup)(
      { ...definition, host, project, assumptions, loaded, diagnostics },
      getRange(pin ?? repoWidePin),
    );
  };
  // A host that is only found in a dotfiles directory has nothing to show for the start directory.
  const keepsStart = sourcesByProject.size === 0 || isConfiguredAtStart(workspace, getHostEntry(host.id));
  const projects = host.findProjects(workspace).filter((directory) => keepsStart || directory !== workspace.start);
  const defaultSetups = deduplicate([...projects, ...sourcesByProject.keys()]).flatMap((directory) =>
    loadSetup({ name: DEFAULT_SETUP, directory, pin: lowestPin }),
  );
  const discoveredSetups = discovered.setups.flatMap(({ sourceRef, pin, unpinned, ...definition }) =>
    loadSetup({
      ...definition,
      sourceRef: toFileSourceRef(sourceRef),
      install: pin ?? unpinned,
      pin: unpinned ? undefined : (pin?.version ?? repoWidePin),
    }),
  );
  const namedSetups = Object.entries(config?.data.setups ?? {}).flatMap(([name, assume]) => {
    if (assume.host !== undefined && getHostEntry(assume.host).id !== host.id) return [];
    const key = ['setups', name];
    const assumptions = getConfiguredAssumptions(request, host, assume, key);
    const sourceRef = toFileSourceRef({ path: config?.path, key });
    return loadSetup({ name, directory: workspace.start, assumptions, sourceRef, pin: lowestPin, isNamed: true });
  });

  const setups = [...defaultSetups, ...discoveredSetups, ...namedSetups];
  const loadNotes = setups.flatMap(({ loaded }) => loaded.notes ?? []);
  const loginNotes = request.simulation ? [] : getLoginNotes(defaultSetups);
  return {
    host,
    range: getRange(lowestPin),
    rangeSource: userRange ? 'given' : lowestPin ? 'pin' : 'floor',
    pins,
    unpinned: discovered.unpinned,
    discovered,
    assumes: deduplicate([...formatUserAssumptions(host, common), ...getSharedAssumptions(defaultSetups)]),
    notes: deduplicate([...loadNotes, ...discovered.notes, ...loginNotes]),
    setups,
  };
}

function isHostUsed({ pins, setups }: HostAnalysis): boolean {
  const hasFiles = ({ sourceRef, loaded }: Setup): boolean =>
    Boolean(sourceRef ?? loaded.settingsFile) || loaded.subagents.some(({ file }) => file !== null);
  return pins.length > 0 || setups.some(hasFiles);
}

/** Finds the hosts and setups of a repo, and resolves every subagent in each. `extraHostIds` are always included. */
export async function analyzeRepository(request: Request, extraHostIds: readonly string[] = []): Promise<Analysis> {
  const { workspace, options } = request;
  const config = getConfig(request);
  const markers = findMarkers(workspace);
  const extraDirectories = (await findExtraDirectories(request)).flat();

  const hostIds = getSelectedHostIds(request);
  const classifier = new FileClassifier(workspace);
  const layout = findLayout(classifier, { extraDirectories, hostIds, hasMarkers: markers.size > 0 });
  const detected = detectHosts(workspace, markers);
  const selected =
    hostIds?.map(getHostEntry) ?? HOSTS.filter((entry) => detected.includes(entry) || layout.has(entry.id));
  for (const entry of hostIds ? [] : selected) {
    if (entry !== DEFAULT_HOST && !detected.includes(entry)) excludeSharedDefinitions(layout, workspace, entry.id);
  }
  const entries = deduplicate([...selected, ...extraHostIds.map(getHostEntry)]);
  // A repo can use the default host without its marker directory: through a version pin.
  const triesDefaultHost = !hostIds && !entries.includes(DEFAULT_HOST) && detected.length === 0;
  const hosts = await loadHosts(triesDefaultHost ? [DEFAULT_HOST, ...entries] : entries);
  if (options.provider !== undefined && !hosts.some(({ providers }) => providers)) {
    throw new UsageError('--provider does not apply to the hosts in this repo');
  }

  const ranges = new Map([
    ...(await parseHostRanges(hosts, config.range, `${request.config?.path}: range`)),
    ...(await parseHostRanges(hosts, options.range, '--range')),
  ]);
  const hostAnalyses: HostAnalysis[] = [];
  for (const host of hosts) {
    const analysis = await analyzeHost(request, host, layout.get(host.id) ?? new Map(), ranges.get(host));
    if (!triesDefaultHost || host.id !== DEFAULT_HOST.id || isHostUsed(analysis))
      hostAnalyses.push((await request.measurer?.measureHost(request, analysis)) ?? analysis);
  }
  let unaudited: Unaudited[] | undefined;
  const listUnaudited = (): Unaudited[] => (unaudited ??= findUnaudited(classifier, layout));
  return { request, catalogue: new Catalogue(config), hosts: hostAnalyses, listUnaudited };
}
