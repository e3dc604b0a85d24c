import { expect, test } from 'vitest';
import { host } from '../../../src/hosts/claude-code/index.ts';
import { createPredictor } from '../../../src/verify/predict.ts';
import { readObservedCases } from '../../support/observed.ts';

test('every stored configuration that stops Claude Code from starting has a not-loaded diagnostic', () => {
  const failures = readObservedCases(host.id).flatMap((testCase) => {
    const predict = createPredictor(host, testCase);
    return ['2.1.251', '2.1.361']
      .map((release) => predict({ kind: 'main', name: 'main' }, release))
      .filter(({ status }) => status === 'fails');
  });
  expect(failures.filter(({ diagnostics = [] }) => !diagnostics.some(({ rule }) => rule === 'not-loaded'))).toEqual([]);
  expect(failures.map(({ reason }) => reason)).toEqual(
    expect.arrayContaining([
      'the host does not start: --agents takes only JSON text',
      'the host does not start: --agent names an agent that does not load',
      'the host does not start: deniedModels blocks the default model and every replacement',
    ]),
  );
});
