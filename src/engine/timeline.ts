import type { Behaviours, Change, ChangeKind, BehaviourLookup } from '../core/release-data.ts';
import {
  getOutcomeKey,
  UNKNOWN_EFFORT,
  createEmptyResolution,
  type ResolvedModel,
  type Resolution,
} from '../core/resolution.ts';
import type { ReleaseInterval } from './release-intervals.ts';

/** One subagent's resolver, with every argument bound except the behaviours. */
export type Resolver = (getBehaviour: BehaviourLookup) => Resolution;

/** Consecutive releases with one resolution. Adjacent spans may have the same answer for different reasons. */
export interface Span {
  from: string;
  to: string;
  resolution: Resolution;
}

/** With more combinations of undated changes than this, the answer is unknown. */
const MAX_COMBINATIONS = 256;

/** Where several changes of one release move an answer, the last of these kinds is named as the cause. */
const CAUSE_PRIORITY: readonly ChangeKind[] = ['other', 'alias', 'default', 'order', 'loading'];

/** One subagent across a range. */
export class Timeline {
  private readonly resolver: Resolver;
  private readonly intervals: readonly ReleaseInterval[];
  readonly spans: Span[] = [];
  /** For each span, the index of its first interval. */
  private readonly startIndexes: number[] = [];
  /** Every behaviour that the resolver has read on some release. */
  private readonly readBehaviours = new Set<string>();

  constructor(resolver: Resolver, intervals: readonly ReleaseInterval[]) {
    this.resolver = resolver;
    this.intervals = intervals;
    for (let index = 0, interval = intervals[0]; interval; interval = intervals[index]) {
      const { resolution, until } = this.resolveInterval(interval);
      this.spans.push({ from: interval.from, to: (intervals[until - 1] ?? interval).to, resolution });
      this.startIndexes.push(index);
      index = until;
    }
  }

  /** The change that makes `getAspect` differ between two spans, found by applying the changes one at a time. */
  findCause(before: Span, after: Span, getAspect: (answer: ResolvedModel) => unknown): Change | undefined {
    const first = this.startIndexes[this.spans.indexOf(before) + 1] ?? 0;
    const last = this.startIndexes[this.spans.indexOf(after)] ?? 0;
    const introducedChanges = this.intervals.slice(first, last + 1).flatMap((interval) => interval.introducedChanges);
    const changes = introducedChanges.filter(({ sets }) =>
      Object.keys(sets).some((name) => this.readBehaviours.has(name)),
    );
    if (changes.length < 2) return changes[0];

    const appliedBehaviours = new Set<string>();
    const getPartialBehaviour: BehaviourLookup = (name) =>
      this.intervals[appliedBehaviours.has(name) ? last : first - 1]?.getBehaviourInterval(name).value;
    let currentAspect = getAspect(before.resolution);
    let cause: Change | undefined;
    for (const change of changes.sort((a, b) => CAUSE_PRIORITY.indexOf(a.kind) - CAUSE_PRIORITY.indexOf(b.kind))) {
      for (const name of Object.keys(change.sets)) appliedBehaviours.add(name);
      const resolution = change === changes.at(-1) ? after.resolution : this.resolver(getPartialBehaviour);
      if (resolution.status === 'unknown' && !resolution.symbolicModel) continue;
      if (getAspect(resolution) === UNKNOWN_EFFORT) continue;
      if (getAspect(resolution) !== currentAspect) [currentAspect, cause] = [getAspect(resolution), change];
    }
    return cause;
  }

  /**
   * Resolves under every combination of the interval's undated changes, branching only on behaviours that are read.
   * `until` is the index of the first interval in which one of those changes.
   */
  private resolveInterval(interval: ReleaseInterval): { resolution: Resolution; until: number } {
    let until = this.intervals.length;
    const combinations: Behaviours[] = [];
    let undatedChange: Change | undefined;
    const resolveAssuming = (assumed: Behaviours): Resolution =>
      this.resolver((name) => {
        const behaviour = interval.getBehaviourInterval(name);
        this.readBehaviours.add(name);
        if (behaviour.until < until) until = behaviour.until;
        if (!behaviour.undatedChanges) return behaviour.value;
        if (Object.hasOwn(assumed, name)) return assumed[name];
        undatedChange ??= behaviour.undatedChanges[0];
        for (const change of behaviour.undatedChanges) combinations.push({ ...assumed, [name]: change.sets[name] });
        return (assumed[name] = behaviour.value);
      });

    let resolution = resolveAssuming({});
    for (const assumed of combinations) {
      const other = resolveAssuming(assumed);
      if (getOutcomeKey(other) !== getOutcomeKey(resolution) || combinations.length > MAX_COMBINATIONS) {
        const { after, release } = undatedChange ?? { after: interval.from, release: interval.to };
        resolution = createEmptyResolution('unknown', `the host changed somewhere after ${after}, by ${release}`);
        break;
      }
      if (other.effort !== resolution.effort) resolution = { ...resolution, effort: UNKNOWN_EFFORT };
    }
    return { resolution, until };
  }
}
