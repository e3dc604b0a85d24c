/** Finds the options with which `fix` removes a `model-flip` finding and exits 0. */

import { analyzeRepository, type Analysis } from '../audit/analysis.ts';
import type { Comparison } from '../audit/compare.ts';
import { getOrCompute } from '../core/collections.ts';
import {
  listKeeps,
  modelFlip,
  selectActiveFlips,
  selectPrimaryFlips,
  type FixAdvice,
  type Keep,
  type ModelFlip,
} from '../rules/model-flip.ts';
import type { NonEmptyArray } from '../rules/rule.ts';
import { attemptFix, createFixContext, type FixContext, type FixOptions } from './attempt.ts';
import { getFlipKey } from './base.ts';
import type { FixPermission } from './candidates.ts';

/** What is retained of an attempt. */
interface Outcome {
  removedKeys: ReadonlySet<string>;
  isFailing: boolean;
}

type OutcomeLookup = (options: FixOptions) => Promise<Outcome>;

function createOutcomeLookup(context: FixContext): OutcomeLookup {
  const outcomes = new Map<string, Promise<Outcome>>();
  return (options) =>
    getOrCompute(outcomes, JSON.stringify(options), async () => {
      const { flips, remaining, isFailing } = await attemptFix(context, options);
      return {
        removedKeys: new Set(flips.map(getFlipKey)).difference(new Set(selectActiveFlips(remaining).map(getFlipKey))),
        isFailing,
      };
    });
}

/** Tries the fewest options first: `--finding` if other flips make `fix` fail, and `--allow settings` as a last resort. */
async function findAdvice(flips: NonEmptyArray<ModelFlip>, keep: Keep, getOutcome: OutcomeLookup): Promise<FixAdvice> {
  const primary = selectPrimaryFlips(selectActiveFlips(flips));
  const isBuiltIn = primary.every(({ violation }) => violation.subagent.file === null);
  const required: FixPermission[] = isBuiltIn && keep === 'old' ? ['agents'] : [];
  const findKept = ({ removedKeys }: Outcome): ModelFlip[] =>
    primary.filter((flip) => !removedKeys.has(getFlipKey(flip)));
  const finding = `${modelFlip.id}@${flips[0].violation.release}`;

  for (const permissions of [required, [...required, 'settings' as const]]) {
    for (const findings of [[], [finding]]) {
      const outcome = await getOutcome({ keep, permissions, subagents: [], findings });
      // A selection does not add candidates, so it cannot remove more.
      if (findKept(outcome).length > 0) break;
      if (outcome.isFailing) continue;
      const args = [
        ...permissions.flatMap((name) => ['--allow', name]),
        ...findings.flatMap((name) => ['--finding', name]),
      ];
      return { args };
    }
  }
  const kept = findKept(await getOutcome({ keep, permissions: required, subagents: [], findings: [] }));
  const countNames = (items: readonly ModelFlip[]): number =>
    new Set(items.map(({ violation }) => violation.subject)).size;
  const fixedCount = countNames(primary) - countNames(kept);
  return kept.length > 0 && fixedCount > 0 ? { partial: { fixedCount, totalCount: countNames(primary) } } : {};
}

/** Returns a function that gives the advice for each value of `--keep` that the finding of `flips` offers. */
export async function createFixAdviser(
  checked: Analysis,
  comparison?: Comparison,
): Promise<(flips: NonEmptyArray<ModelFlip>) => Promise<Partial<Record<Keep, FixAdvice>>>> {
  const { request } = checked;
  const head = request.measurer ? await analyzeRepository({ ...request, ignoresMeasurements: true }) : checked;
  const getOutcome = createOutcomeLookup(await createFixContext(head, comparison));
  return async (flips) => {
    const advice: Partial<Record<Keep, FixAdvice>> = {};
    for (const keep of listKeeps(flips.map(({ violation }) => violation)))
      advice[keep] = await findAdvice(flips, keep, getOutcome);
    return advice;
  };
}
