import type { RuleViolation } from '../audit/violations.ts';
import { getSetups, type Analysis } from '../audit/analysis.ts';
import { getOrCompute } from '../core/collections.ts';
import type { Subagent } from '../engine/host.ts';
import { compareVersions } from '../core/release-data.ts';
import { isUserSetting, type Setting } from '../core/setting.ts';
import { findDecidingEntry, getOutcomeKey, UNKNOWN_EFFORT, type Resolution } from '../core/resolution.ts';
import type { Catalogue } from '../engine/catalogue.ts';
import type { Setup } from '../engine/setup.ts';
import { hasKnownSource, findSpan } from '../engine/transitions.ts';
import type { Span, Timeline } from '../engine/timeline.ts';
import { effortFlip, findEffortFlips } from '../rules/effort-flip.ts';
import { findModelFlips, modelFlip, type Keep } from '../rules/model-flip.ts';
import { isOutsideDefinition } from '../rules/transition-violations.ts';

/** Restricts a fix to some flips. An empty list selects all. */
export interface Selection {
  subagents: readonly string[];
  /** Each is `RULE`, `RELEASE` or `RULE@RELEASE`. */
  findings: readonly string[];
}

/** One subagent of one setup, with the resolutions that a fix must preserve. */
export interface FixTarget {
  id: string;
  setup: Setup;
  subagent: Subagent;
  timeline: Timeline;
  /** Whether it has a flip that is not accepted. A target without one must only stay unchanged. */
  hasFlip: boolean;
  /** The setting outside its own definition that causes its flip, or else decides its model. */
  cause?: Setting;
  /** The spans whose resolutions must not change. */
  retainedSpans: readonly Span[];
  expected: Resolution;
}

/** A retained resolution that the edits change. */
export interface Regression {
  release: string;
  before: Resolution;
  after: Resolution;
}

const PENALTY = {
  modelRegression: 1000,
  failure: 1000,
  flip: 100,
  revertedFlip: 10,
  effortRegression: 2,
  effortFlip: 1,
};

const FAILURE_KINDS = new Set(['fails', 'invalid-model', 'not-loaded']);

export function getSetupId({ host, directory, name }: Pick<Setup, 'host' | 'directory' | 'name'>): string {
  return `${host.id}\0${directory}\0${name}`;
}

export function getTargetId(setup: Setup, { kind, name }: Subagent): string {
  return `${getSetupId(setup)}\0${kind}\0${name}`;
}

export function isFlipViolation({ rule }: RuleViolation): boolean {
  return rule === modelFlip || rule === effortFlip;
}

/** Whether `fix` is asked to remove a violation. Named setups are hypothetical, so they never are. */
export function isSelectedFlip(item: RuleViolation, { subagents, findings }: Selection): boolean {
  const { setup, subagent, release } = item.violation;
  const findingNames = [item.rule.id, release, `${item.rule.id}@${release}`];
  return (
    isFlipViolation(item) &&
    !setup?.isNamed &&
    (subagents.length === 0 || subagents.includes(subagent?.name ?? '')) &&
    (findings.length === 0 || findings.some((name) => findingNames.includes(name)))
  );
}

type Expectation = Pick<FixTarget, 'hasFlip' | 'cause' | 'retainedSpans'> & { expected?: Resolution };

/** Retains the spans before the first flip for `old`, or after the last flip for `new`. */
function getFlipExpectation(timeline: Timeline, keep: Keep, catalogue: Catalogue): Expectation {
  const { spans } = timeline;
  const modelFlips = findModelFlips(timeline, catalogue);
  const flips = modelFlips.length > 0 ? modelFlips : findEffortFlips(timeline);
  const first = flips[0]?.transition.before;
  const last = (modelFlips.at(-1)?.reversal ?? flips.at(-1)?.transition)?.after;
  const retainedSpans =
    keep === 'old'
      ? spans.slice(0, spans.findIndex((span) => span === first) + 1)
      : spans.slice(spans.findIndex((span) => span === last));
  const cause = flips.flatMap(({ contributions }) => contributions).find(isOutsideDefinition);
  return { hasFlip: true, cause, retainedSpans, expected: retainedSpans.at(keep === 'new' ? 0 : -1)?.resolution };
}

function getUnchangedExpectation({ spans }: Timeline): Expectation {
  const expected = spans.at(-1)?.resolution;
  const setting = findDecidingEntry(expected?.precedence ?? [])?.setting;
  const cause = isUserSetting(setting) && isOutsideDefinition(setting) ? setting : undefined;
  return { hasFlip: false, cause, retainedSpans: spans, expected };
}

function collectTargets(
  analysis: Analysis,
  getExpectation: (timeline: Timeline, id: string) => Expectation,
): FixTarget[] {
  return getSetups(analysis)
    .filter(({ isNamed }) => !isNamed)
    .flatMap((setup) =>
      setup.subagentTimelines.flatMap(({ subagent, timeline }) => {
        const id = getTargetId(setup, subagent);
        const { expected, ...expectation } = getExpectation(timeline, id);
        return expected ? { id, setup, subagent, timeline, expected, ...expectation } : [];
      }),
    );
}

export function collectUnchangedTargets(analysis: Analysis): FixTarget[] {
  return collectTargets(analysis, getUnchangedExpectation);
}

/** The subagents of `flips` must agree with the end of the range that `keep` names, and all others stay unchanged. */
export function collectFixTargets(analysis: Analysis, flips: readonly RuleViolation[], keep: Keep): FixTarget[] {
  const flipIds = new Set(flips.map(getViolationTargetId));
  const [flipCache, unchangedCache] = [new Map<Timeline, Expectation>(), new Map<Timeline, Expectation>()];
  return collectTargets(analysis, (timeline, id) =>
    flipIds.has(id)
      ? getOrCompute(flipCache, timeline, () => getFlipExpectation(timeline, keep, analysis.catalogue))
      : getOrCompute(unchangedCache, timeline, getUnchangedExpectation),
  );
}

export function getViolationTargetId({ violation: { setup, subagent } }: RuleViolation): string | undefined {
  return setup && subagent && getTargetId(setup, subagent);
}

function isModelRegression({ before, after }: Regression): boolean {
  return getOutcomeKey(before) !== getOutcomeKey(after);
}

function isEffortRegression({ before, after }: Regression): boolean {
  return before.effort !== after.effort && before.effort !== UNKNOWN_EFFORT && after.effort !== UNKNOWN_EFFORT;
}

/** Finds the latest retained resolution that `editedSpans` changes. A model change takes priority over an effort change. */
export function findRegression({ retainedSpans }: FixTarget, editedSpans: readonly Span[]): Regression | undefined {
  const comparisons = retainedSpans.flatMap(({ from, to, resolution: before }) => {
    // An unknown or unloaded subagent has no resolution to preserve.
    if (!hasKnownSource(before)) return [];
    const ends = editedSpans.filter((span) => compareVersions(from, span.to) <= 0 && compareVersions(span.to, to) < 0);
    return [...ends.map((span) => span.to), to].flatMap((release) => {
      const after = findSpan(editedSpans, release)?.resolution;
      return after ? { release, before, after } : [];
    });
  });
  return comparisons.findLast(isModelRegression) ?? comparisons.findLast(isEffortRegression);
}

/** An edit must not add a kind: a model that is rejected is no fix for a failed start. */
function getFailureKinds({ spans }: Timeline): Set<string> {
  const kinds = spans.flatMap(({ resolution: { status, diagnostics = [] } }) => [
    status,
    ...diagnostics.map(({ rule }) => rule),
  ]);
  return FAILURE_KINDS.intersection(new Set(kinds));
}

/** Scores the `edited` timeline of `target`: 0 if it is as expected on every release, and higher the worse it is. */
export function computePenalty(target: FixTarget, edited: Timeline | undefined, catalogue: Catalogue): number {
  if (!edited) return PENALTY.failure;
  let penalty = getFailureKinds(edited).isSubsetOf(getFailureKinds(target.timeline)) ? 0 : PENALTY.failure;
  const regression = findRegression(target, edited.spans);
  if (regression) penalty += isModelRegression(regression) ? PENALTY.modelRegression : PENALTY.effortRegression;
  if (!target.hasFlip) return penalty;
  for (const flip of findModelFlips(edited, catalogue)) penalty += flip.reversal ? PENALTY.revertedFlip : PENALTY.flip;
  return penalty + findEffortFlips(edited).length * PENALTY.effortFlip;
}
