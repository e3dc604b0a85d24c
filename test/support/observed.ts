import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { deduplicate, getOrCompute } from '../../src/core/collections.ts';
import { compareVersions } from '../../src/core/release-data.ts';
import type { Host } from '../../src/engine/host.ts';
import { comparePrediction, type PredictionOutcome } from '../../src/engine/measurement.ts';
import type { ObservedCase } from '../../src/verify/case.ts';
import { createSpanPredictor, findPrediction } from '../../src/verify/predict.ts';

/** The largest allowed share of predictions that name no single value. */
const MAX_ABSTENTION_RATE = { model: 0.02, effort: 0.15 };

/** When run alone, the abstention test scores every case: about 285,000 observations for Claude Code. */
const SCORING_TIMEOUT_MS = 300_000;

interface CaseScore {
  model: PredictionOutcome[];
  effort: PredictionOutcome[];
  mismatches: string[];
}

export function readObservedCases(hostId: string): ObservedCase[] {
  const directory = new URL(`../observed/${hostId}/`, import.meta.url);
  return readdirSync(directory)
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(new URL(name, directory), 'utf8')));
}

/** Compares every stored observation of `testCase` with the prediction of `host`. */
function scoreCase(host: Host, testCase: ObservedCase): CaseScore {
  const predictSpans = createSpanPredictor(host, testCase);
  // As in an audit, a spawn is resolved again only on a release that changes a behaviour that it reads.
  const allReleases = deduplicate(testCase.observed.flatMap(({ releases }) => releases)).sort(compareVersions);
  const spansBySpawn = testCase.spawns.map((spawn) => predictSpans(spawn, allReleases));
  const score: CaseScore = { model: [], effort: [], mismatches: [] };
  for (const { releases, results } of testCase.observed) {
    for (const [index, spawn] of testCase.spawns.entries()) {
      const observed = results[index];
      if (!observed) continue;
      for (const release of releases) {
        const predicted = findPrediction(spansBySpawn[index]!, release);
        const { model, effort } = comparePrediction(predicted, observed);
        score.model.push(model);
        if (effort) score.effort.push(effort);
        if (model !== 'wrong' && effort !== 'wrong') continue;
        const prediction = `${predicted.model ?? predicted.status},${predicted.effort}`;
        score.mismatches.push(`${spawn.name} on ${release}: observed ${String(observed)}, predicted ${prediction}`);
      }
    }
  }
  return score;
}

/** Registers tests that compare the resolver of `host` with every stored observation of its real releases. */
export function testObservations(host: Host) {
  const cases = readObservedCases(host.id).filter(({ unscored }) => !unscored);
  // Scores are computed on demand, so that no test depends on another having run.
  const scoreCache = new Map<ObservedCase, CaseScore>();
  const getScore = (testCase: ObservedCase) => getOrCompute(scoreCache, testCase, () => scoreCase(host, testCase));

  test.each(cases)('predictions match the stored observations of case $id', (testCase) => {
    expect(getScore(testCase).mismatches.slice(0, 10)).toEqual([]);
  });

  test(
    `few answers are abstained: ${host.title} abstains on at most 2% of models and 15% of efforts`,
    { timeout: SCORING_TIMEOUT_MS },
    () => {
      for (const aspect of ['model', 'effort'] as const) {
        const outcomes = cases
          .flatMap((testCase) => getScore(testCase)[aspect])
          .filter((outcome) => outcome !== 'wrong');
        const abstentionCount = outcomes.filter((outcome) => outcome !== 'right').length;
        expect(outcomes.length, `number of ${aspect} predictions`).toBeGreaterThan(0);
        expect(abstentionCount / outcomes.length, `${aspect} abstention rate`).toBeLessThanOrEqual(
          MAX_ABSTENTION_RATE[aspect],
        );
      }
    },
  );
}
