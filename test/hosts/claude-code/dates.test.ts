import { expect, test } from 'vitest';
import { evaluateWithChanges } from '../../../scripts/refresh/edits.ts';
import type { Change } from '../../../src/core/release-data.ts';
import { comparePrediction } from '../../../src/engine/measurement.ts';
import { host } from '../../../src/hosts/claude-code/index.ts';
import { createPredictor } from '../../../src/verify/predict.ts';
import { readObservedCases } from '../../support/observed.ts';

const { data } = host;
const releases = Object.keys(data.releases);
const cases = readObservedCases(host.id)
  .filter(({ unscored }) => !unscored)
  .map((source) => ({ ...source, predict: createPredictor(host, source) }));

/** The one-release shifts of a change that no request can reveal. */
const UNOBSERVABLE_SHIFTS = [
  // From this release on, the default that would run instead is the same model.
  'user-opus-kept later',
  // Up to 2.1.152 the host knows this agent, but starts it only in a repo with a commit.
  'claude-agent later',
  // Teammates need an interactive session, which no stored case is.
  'teammates-inherit earlier',
  'teammates-inherit later',
  // The cases run as root, for which the earlier release refuses the mode and does not start.
  'project-bypass-ignored earlier',
  // The models that these apply to are added in the same release.
  'cloud-alias-yields earlier',
  'enforced-previous-default earlier',
];

/** A wrong prediction outweighs the correct ones that replace `unknown` in the same case. */
const WRONG_WEIGHT = 100;

/** The correct minus the weighted wrong predictions for a case on `release`. A spawn without a request counts as not run. */
function scoreCase({ observed, spawns, predict }: (typeof cases)[number], release: string) {
  const results = observed.find((run) => run.releases.includes(release))?.results ?? [];
  const outcomes = results.flatMap((result, index) =>
    Object.values(comparePrediction(predict(spawns[index]!, release), result ?? 'none')),
  );
  return outcomes.reduce(
    (sum, outcome) => sum + Number(outcome === 'right') - WRONG_WEIGHT * Number(outcome === 'wrong'),
    0,
  );
}

/** Whether `changes` lower the score of some case on `release`. The cases in `evidence` are tried first. */
function isRefuted(changes: Change[], release: string, { evidence }: Change) {
  const countMentions = (id: string) => Number(evidence.some(({ detail }) => detail === id));
  return cases
    .toSorted((a, b) => countMentions(b.id) - countMentions(a.id))
    .some(
      (source) => evaluateWithChanges(data, changes, () => scoreCase(source, release)) < scoreCase(source, release),
    );
}

test('moving any dated, measured change by one release makes the predictions for the stored observations worse', () => {
  const unrefuted = data.changes
    .filter(({ sets, after }) => Object.keys(sets).length > 0 && after === undefined)
    .filter(({ evidence }) => evidence.some(({ kind }) => kind === 'measured'))
    .flatMap((change) => {
      const others = data.changes.filter((other) => other !== change);
      const index = releases.indexOf(change.release);
      const [before, after] = [releases[index - 1], releases[index + 1]];
      return [
        before && !isRefuted([...others, { ...change, release: before }], before, change) && `${change.id} earlier`,
        after && !isRefuted([{ ...change, release: after }, ...others], change.release, change) && `${change.id} later`,
      ].filter(Boolean);
    });
  expect(unrefuted).toEqual(UNOBSERVABLE_SHIFTS);
}, 60_000);
