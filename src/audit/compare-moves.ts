import { deduplicate, getOrCompute } from '../core/collections.ts';
import { compareVersions } from '../core/release-data.ts';
import { getOutcomeKey, UNKNOWN_EFFORT, type ResolvedModel } from '../core/resolution.ts';
import type { Catalogue } from '../engine/catalogue.ts';
import type { Subagent } from '../engine/host.ts';
import { changesFamily } from '../engine/model-change.ts';
import { getRangeBetween } from '../engine/range.ts';
import type { Setup } from '../engine/setup.ts';
import type { SubagentTimeline } from '../engine/subagent-timelines.ts';
import type { Timeline } from '../engine/timeline.ts';
import { findSpan } from '../engine/transitions.ts';
import type { MovedSubagent } from '../rules/model-change.ts';
import { resolveSetup } from './analysis.ts';
import type { Bump } from './compare-bumps.ts';
import { createEditFinder } from './compare-cause.ts';
import { pairByKeys, type Pairing, type PathMapper } from './compare-pairing.ts';
import type { SetupPair } from './compare-setups.ts';

type Difference = Pick<MovedSubagent, 'before' | 'after' | 'releases'>;

export function resolveBetween(setup: Setup, from: string, to = from): Setup {
  return resolveSetup(setup, getRangeBetween(setup.host.data, from, to));
}

/** Equal for two answers with the same model and effort. */
export function getModelAndEffortKey(answer: ResolvedModel): string {
  return `${getOutcomeKey(answer)} ${answer.effort}`;
}

/** Pairs by name, and then by file, because an edit can rename a subagent. An added subagent is not a move. */
function pairSubagents(base: Setup, head: Setup, mapPath: PathMapper): Pairing<SubagentTimeline>['pairs'] {
  const getName = ({ kind, name }: Subagent): string => `${kind} ${name}`;
  return pairByKeys(base.subagentTimelines, head.subagentTimelines, [
    ({ subagent }) => getName(subagent),
    ({ subagent: { file } }, side) => (file?.endsWith('.md') ? mapPath(file, side) : undefined),
  ]).pairs;
}

function findDifference(base: Timeline, head: Timeline, releases: Difference['releases']): Difference | undefined {
  const before = findSpan(base.spans, releases.from)?.resolution;
  const after = findSpan(head.spans, releases.to)?.resolution;
  if (!before || !after || getModelAndEffortKey(before) === getModelAndEffortKey(after)) return undefined;
  // A measurement that fills in an unknown answer is no move.
  const isSameOutcome = getOutcomeKey(before) === getOutcomeKey(after);
  const wasUnknown = before.status === 'unknown' || (isSameOutcome && before.effort === UNKNOWN_EFFORT);
  return wasUnknown && after.isMeasured && releases.from !== releases.to ? undefined : { before, after, releases };
}

/** An edit may affect part of the range. This tries `releaseInUse`, then the end of each span, newest first. */
function findEditDifference(base: Timeline, head: Timeline, releaseInUse: string): Difference | undefined {
  const spanEnds = [...head.spans, ...base.spans].map(({ to }) => to).sort((a, b) => compareVersions(b, a));
  const differences = deduplicate([releaseInUse, ...spanEnds]).values();
  return differences.map((to) => findDifference(base, head, { from: to, to })).find(Boolean);
}

/** The moves in a pair of setups that runs the same release on both sides. */
export function findEditMoves(pair: SetupPair, mapPath: PathMapper): MovedSubagent[] {
  const { baseSetup, setup } = pair;
  const { range, pin } = setup;
  if (isSameInput(baseSetup, setup)) return [];
  // A measurement of only one side would be attributed to the edit.
  if (Boolean(baseSetup.measurements) !== Boolean(setup.measurements)) {
    const toPredicted = (side: Setup): Setup => resolveSetup({ ...side, measurements: undefined }, side.range);
    return findEditMoves({ ...pair, baseSetup: toPredicted(baseSetup), setup: toPredicted(setup) }, mapPath);
  }
  const hasSameRange = baseSetup.range.from === range.from && baseSetup.range.to === range.to;
  const baseInRange = hasSameRange ? baseSetup : resolveSetup(baseSetup, range);
  const releaseInUse = pin !== undefined && range.releases.includes(pin) ? pin : range.to;
  const findEdit = createEditFinder(pair, mapPath);
  const cache = new Map<Timeline, Map<Timeline, Difference | undefined>>();
  return pairSubagents(baseInRange, setup, mapPath).flatMap(({ base, head }) => {
    const differences = getOrCompute(cache, base.timeline, () => new Map<Timeline, Difference | undefined>());
    const difference = getOrCompute(differences, head.timeline, () =>
      findEditDifference(base.timeline, head.timeline, releaseInUse),
    );
    if (!difference) return [];
    const cause = findEdit({ ...base, resolution: difference.before }, { ...head, resolution: difference.after });
    return { ...difference, setup, subagent: head.subagent, cause };
  });
}

function isSameInput(base: Setup, head: Setup): boolean {
  const serialize = ({ loaded, assumptions }: Setup): string => JSON.stringify([loaded, assumptions.launch]);
  return serialize(base) === serialize(head);
}

/** The moves from the base on the old release to the head on the new one. Each is attributed to the bump or an edit. */
export function findBumpMoves(pair: SetupPair, bump: Bump, catalogue: Catalogue, mapPath: PathMapper): MovedSubagent[] {
  const { baseSetup, setup } = pair;
  const { from, to, sourceRef } = bump;
  const findEdit = createEditFinder(pair, mapPath);
  const edited = new Map(resolveBetween(setup, from).subagentTimelines.map((item) => [item.subagent, item.timeline]));
  const pairs = pairSubagents(resolveBetween(baseSetup, from), resolveBetween(setup, to), mapPath);
  return pairs.flatMap(({ base, head }) => {
    const difference = findDifference(base.timeline, head.timeline, { from, to });
    if (!difference) return [];
    const edit = findDifference(base.timeline, edited.get(head.subagent) ?? base.timeline, { from, to: from });
    const cause: MovedSubagent['cause'] =
      edit && !changesFamily(edit.after, difference.after, catalogue)
        ? findEdit({ ...base, resolution: edit.before }, { ...head, resolution: edit.after })
        : { kind: 'bump', sourceRef };
    return { ...difference, setup, subagent: head.subagent, cause };
  });
}
