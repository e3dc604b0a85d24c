import { deduplicate, deduplicateBy, groupBy } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import type { FailOn } from '../core/options.ts';
import { compareVersions } from '../core/release-data.ts';
import type { Setup } from '../engine/setup.ts';
import type { MovedSubagent } from '../rules/model-change.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { analyzeRepository, type Analysis } from './analysis.ts';
import { findBumps, type Bump } from './compare-bumps.ts';
import { findBumpMoves, findEditMoves, getModelAndEffortKey, resolveBetween } from './compare-moves.ts';
import { detectRenames, type PathMapper } from './compare-pairing.ts';
import { pairSetups, type HostSide } from './compare-setups.ts';
import { createPreexistingTest, detectModelChanges, escalateIntroduced } from './compare-violations.ts';
import { loadConfigAndBaseline } from './load-config.ts';
import { getConfig, type Request } from './request.ts';
import { detectSetupViolations, detectViolations, type BaseVersions, type RuleViolation } from './violations.ts';

export interface Comparison extends BaseVersions {
  bumps: Bump[];
  /** One entry per project, subagent and pair of answers, however many setups have it. */
  moved: MovedSubagent[];
  /** The violations at the head that the base commit has too, with at least the same severity. */
  preexisting: RuleViolation[];
  /** The other violations, including those on the releases that an upgrade crosses and those of the change itself. */
  introduced: RuleViolation[];
  /** The `policy-change` violations, which cannot be accepted, and which also fail by the base's `failOn`. */
  policy?: { violations: RuleViolation[]; baseFailOn?: FailOn };
  /** Sentences about what was not compared. */
  notes?: string[];
}

const getHostIds = ({ hosts }: Analysis): string[] => hosts.map(({ host }) => host.id);

/** Uses the base commit's config file unless it is invalid, which must not block the change that fixes it. */
export async function analyzeBase(head: Analysis, workspace: Workspace): Promise<Analysis> {
  const request = { ...head.request, workspace, config: undefined, baseline: undefined };
  try {
    return await analyzeRepository(await loadConfigAndBaseline(request), getHostIds(head));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return analyzeRepository(request, getHostIds(head));
  }
}

/** Adds the hosts whose last file the change deletes, since their built-ins can move. */
async function addRemovedHosts(head: Analysis, base: Analysis): Promise<Analysis> {
  const hostIds = deduplicate([...getHostIds(head), ...getHostIds(base)]);
  if (hostIds.length === head.hosts.length || getConfig(head.request).hosts) return head;
  return analyzeRepository(head.request, hostIds);
}

/** The bumps and moves of all hosts. */
function findChanges(base: Analysis, head: Analysis, mapPath: PathMapper): { bumps: Bump[]; moves: MovedSubagent[] } {
  const toSides = ({ hosts, request }: Analysis): HostSide[] => hosts.map((item) => ({ ...item, ...request }));
  const changes = toSides(head).flatMap((headHost) => {
    const baseHost = toSides(base).find(({ host }) => host.id === headHost.host.id);
    if (!baseHost) return [];
    const pairs = pairSetups(baseHost, headHost, mapPath);
    const bumps = findBumps(baseHost, headHost, pairs, mapPath);
    const bumpsBySetup = groupBy(
      bumps.flatMap((bump) => (bump.from === bump.to ? [] : bump.setups.map((setup) => ({ setup, bump })))),
      ({ setup }) => setup,
    );
    const moves = pairs.flatMap(
      (pair) =>
        bumpsBySetup.get(pair.setup)?.flatMap(({ bump }) => findBumpMoves(pair, bump, head.catalogue, mapPath)) ??
        findEditMoves(pair, mapPath),
    );
    return { bumps, moves };
  });
  return { bumps: changes.flatMap(({ bumps }) => bumps), moves: changes.flatMap(({ moves }) => moves) };
}

/** `request` without the assumptions that can override a setting in a file, or `undefined` if it has none. */
function removeOverridingAssumptions(request: Request): Request | undefined {
  const { options, config, environment } = request;
  const { assume = {} } = getConfig(request);
  const hasOverride = [options, assume].some(
    ({ env = {}, mainModel, spawnModel, managedSettings }) =>
      Object.keys(env).length > 0 || (mainModel ?? spawnModel ?? managedSettings) !== undefined,
  );
  if (!hasOverride && !environment) return undefined;
  const cleared = { env: undefined, mainModel: undefined, spawnModel: undefined, managedSettings: undefined };
  return {
    ...request,
    environment: undefined,
    options: { ...options, ...cleared },
    config: config && { ...config, data: { ...config.data, assume: { ...assume, ...cleared } } },
  };
}

/** The moves that edits cause without the assumptions, for the subagents that `moves` lacks. */
async function findHiddenMoves(
  base: Analysis,
  head: Analysis,
  moves: readonly MovedSubagent[],
  mapPath: PathMapper,
): Promise<MovedSubagent[]> {
  const headRequest = removeOverridingAssumptions(head.request);
  if (!headRequest) return [];
  const baseRequest = removeOverridingAssumptions(base.request) ?? base.request;
  const unassumed = findChanges(
    await analyzeRepository(baseRequest, getHostIds(head)),
    await analyzeRepository(headRequest, getHostIds(head)),
    mapPath,
  );
  const movedKeys = new Set(moves.map(getSubagentKey));
  return unassumed.moves
    .filter((move) => move.cause.kind === 'edit' && !movedKeys.has(getSubagentKey(move)))
    .map((move) => ({ ...move, ignoresAssumptions: true }));
}

export function getSubagentKey({ setup, subagent }: Pick<MovedSubagent, 'setup' | 'subagent'>): string {
  return [setup.host.id, setup.directory, subagent.kind, subagent.name].join();
}

/** The violations that start on a release that an upgrade crosses. */
function detectCrossed(analysis: Analysis, upgradedSetups: readonly Setup[]): RuleViolation[] {
  return detectSetupViolations(analysis, upgradedSetups).filter(
    ({ violation }) => violation.release !== null && !violation.endsAtRelease,
  );
}

/** Compares `head` with `base`, the repo at the commit `ref` or, without `ref`, under its current assumptions. */
export async function compareAnalyses(base: Analysis, head: Analysis, ref?: string): Promise<Comparison> {
  const fullHead = await addRemovedHosts(head, base);
  const mapPath = detectRenames(base.request.workspace, head.request.workspace);
  const { bumps, moves: visibleMoves } = findChanges(base, fullHead, mapPath);
  const hiddenMoves = ref === undefined ? [] : await findHiddenMoves(base, fullHead, visibleMoves, mapPath);
  const moves = [...visibleMoves, ...hiddenMoves];

  const isPreexisting = createPreexistingTest(base, head, mapPath);
  const { preexisting = [], added = [] } = Object.groupBy(detectViolations(head, bumps), (violation) =>
    !violation.violation.isAlwaysNew && isPreexisting(violation) ? 'preexisting' : 'added',
  );
  const introduced = added.map((violation) => escalateIntroduced(head, violation));
  const upgradedSetups = bumps
    .filter(({ from, to }) => compareVersions(from, to) < 0)
    .flatMap(({ from, to, setups }) => setups.map((setup) => resolveBetween(setup, from, to)));
  // A crossed flip accounts for its moves even where the config file lowers its rule or turns it off.
  const { config } = head.request;
  const defaultRules = { ...head.request, config: config && { ...config, data: { ...config.data, rules: {} } } };
  const crossed = detectCrossed({ ...head, request: defaultRules }, upgradedSetups);
  return {
    ref,
    bumps,
    moved: deduplicateBy(moves, (move) =>
      [getSubagentKey(move), getModelAndEffortKey(move.before), getModelAndEffortKey(move.after)].join(),
    ),
    preexisting,
    introduced: [
      ...(getConfig(head.request).rules ? detectCrossed(head, upgradedSetups) : crossed),
      ...introduced,
      ...detectModelChanges(head, moves, { crossed, introduced }),
    ],
  };
}
