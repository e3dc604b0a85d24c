import { getOrCompute } from '../core/collections.ts';
import { compareVersions, type Change } from '../core/release-data.ts';
import { getOutcomeKey, UNKNOWN_EFFORT, type ResolvedModel } from '../core/resolution.ts';
import type { Span, Timeline } from './timeline.ts';

/** A change of answer between two spans. Any release between them has no comparable answer. */
export interface Transition {
  before: Span;
  after: Span;
  cause: Change | undefined;
}

/** Whether `answer` names a model, or at least the source of one. */
export function hasKnownSource(answer: ResolvedModel): boolean {
  return answer.status !== 'absent' && (answer.status !== 'unknown' || answer.symbolicModel !== undefined);
}

export function findTransitions(
  timeline: Timeline,
  isComparable: (answer: ResolvedModel) => boolean,
  getAspect: (answer: ResolvedModel) => unknown,
): Transition[] {
  const spans = timeline.spans.filter(({ resolution }) => isComparable(resolution));
  return spans.flatMap((after, index) => {
    const before = spans[index - 1];
    if (!before || getAspect(before.resolution) === getAspect(after.resolution)) return [];
    return { before, after, cause: timeline.findCause(before, after, getAspect) };
  });
}

const modelTransitionCache = new WeakMap<Timeline, Transition[]>();

export function findModelTransitions(timeline: Timeline): Transition[] {
  return getOrCompute(modelTransitionCache, timeline, () => findTransitions(timeline, hasKnownSource, getOutcomeKey));
}

export function findEffortTransitions(timeline: Timeline): Transition[] {
  const isKnown = ({ status, effort }: ResolvedModel): boolean =>
    status !== 'absent' && status !== 'fails' && effort !== UNKNOWN_EFFORT;
  return findTransitions(timeline, isKnown, ({ effort }) => effort);
}

/** Joins adjacent spans with the same answer. Each keeps the resolution of its newest release. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans) {
    const last = result.at(-1);
    if (last && getAnswerKey(last.resolution) === getAnswerKey(span.resolution))
      result[result.length - 1] = { ...span, from: last.from };
    else result.push(span);
  }
  return result;
}

function getAnswerKey(answer: ResolvedModel): string {
  return `${getOutcomeKey(answer)} ${answer.effort} ${answer.reason}`;
}

/** The span that holds a release, or the nearest one. */
export function findSpan(spans: readonly Span[], release: string): Span | undefined {
  return spans.findLast(({ from }) => compareVersions(from, release) <= 0) ?? spans[0];
}
