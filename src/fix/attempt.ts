/** Plans a fix and decides whether it succeeds. `check` uses the same code to confirm the commands that it suggests. */

import type { Analysis } from '../audit/analysis.ts';
import { partitionViolations } from '../audit/check.ts';
import type { Comparison } from '../audit/compare.ts';
import { getFindingKey, getViolationKey, type RuleViolation } from '../audit/violations.ts';
import { getOrCompute, groupBy } from '../core/collections.ts';
import { selectActiveFlips, selectPrimaryFlips, type Keep } from '../rules/model-flip.ts';
import { extendRangesToBase, findBaseFlipKeys, getFlipKey } from './base.ts';
import { collectCandidates, type CandidateSet, type FixPermission } from './candidates.ts';
import { ScopeChecker } from './scope.ts';
import { Planner, type Plan } from './search.ts';
import { createSimulator, type Simulator } from './simulation.ts';
import { collectFixTargets, isFlipViolation, isSelectedFlip } from './targets.ts';
import type { FixTarget, Selection } from './targets.ts';

export interface FixOptions extends Selection {
  keep: Keep;
  permissions: readonly FixPermission[];
}

/** What all attempts on one repo share. */
export interface FixContext {
  /** Includes the releases that an upgrade since the base commit crosses. */
  analysis: Analysis;
  scopes: ScopeChecker;
  simulateEdits: Simulator;
  /** The violations of `analysis`, or of an edited copy, that are not accepted. */
  listViolations: (analysis: Analysis) => Promise<RuleViolation[]>;
  /** Whether the repo had a violation before any edit, accepted or not. */
  isExisting: (item: RuleViolation) => boolean;
  isBaseFlip: (item: RuleViolation) => boolean;
}

export interface FixAttempt {
  targets: FixTarget[];
  candidates: CandidateSet;
  planner: Planner;
  plan: Plan;
  /** The selected flips before the edits. */
  flips: RuleViolation[];
  /** The selected flips after the edits. */
  remaining: RuleViolation[];
  /** Other errors and warnings that the edits introduce. */
  introduced: RuleViolation[];
  /** Whether `fix` exits 1. */
  isFailing: boolean;
}

export async function createFixContext(head: Analysis, comparison?: Comparison): Promise<FixContext> {
  const analysis = extendRangesToBase(head, comparison);
  const { all, introduced } = await partitionViolations(analysis);
  const violationCache = new WeakMap([[analysis, Promise.resolve(introduced)]]);
  let existingKeys: Set<string> | undefined;
  const baseFlipKeys = findBaseFlipKeys(all, comparison);
  return {
    analysis,
    scopes: await ScopeChecker.create(analysis.request),
    simulateEdits: createSimulator(analysis),
    listViolations: (edited) =>
      getOrCompute(violationCache, edited, async () => (await partitionViolations(edited)).introduced),
    isExisting: (item) => (existingKeys ??= new Set(all.map(getViolationKey))).has(getViolationKey(item)),
    isBaseFlip: (item) => baseFlipKeys.size > 0 && baseFlipKeys.has(getFlipKey(item)),
  };
}

/** A `model-flip` finding suggests `fix` for its user-defined subagents, or else, with `--allow`, for its built-ins. */
function hasSuggestedFlip(
  before: readonly RuleViolation[],
  after: readonly RuleViolation[],
  { keep, permissions }: FixOptions,
): boolean {
  const includesBuiltIns = keep === 'new' || permissions.length > 0;
  const remainingKeys = new Set(selectActiveFlips(after).map(getFlipKey));
  return groupBy(selectActiveFlips(before), getFindingKey)
    .values()
    .flatMap(selectPrimaryFlips)
    .some((item) => (includesBuiltIns || item.violation.subagent.file !== null) && remainingKeys.has(getFlipKey(item)));
}

export async function attemptFix(context: FixContext, options: FixOptions): Promise<FixAttempt> {
  const { analysis, scopes, simulateEdits, listViolations, isExisting, isBaseFlip } = context;
  const isSelected = (item: RuleViolation): boolean => isSelectedFlip(item, options) && !isBaseFlip(item);
  const flips = (await listViolations(analysis)).filter(isSelected);
  const targets = collectFixTargets(analysis, flips, options.keep);
  const candidates = collectCandidates(targets, options.keep, analysis.request, scopes);
  const planner = new Planner(simulateEdits, targets, candidates);
  const plan = await planner.findBestPlan(options.permissions);

  const violations = await listViolations(plan.simulation.analysis);
  const remaining = violations.filter(isSelected);
  const introduced = violations.filter(
    (item) =>
      !isSelected(item) &&
      item.violation.severity !== 'note' &&
      !isExisting(item) &&
      !(isFlipViolation(item) && item.violation.setup?.isNamed),
  );
  const isFailing =
    [...remaining, ...introduced].some(({ violation }) => violation.severity === 'error') ||
    hasSuggestedFlip(flips, remaining, options);
  return { targets, candidates, planner, plan, flips, remaining, introduced, isFailing };
}
