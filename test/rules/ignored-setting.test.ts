import { expect, test } from 'vitest';
import type { CheckJson } from '../../src/reporters/json/types.ts';
import { FLIP, formatAgent, formatJson, RANGE, REVIEWER, runCheck, SETTINGS } from '../support/cli.ts';

/** The variable is ignored before 2.1.257, and changes no model from then on. */
const FILES = {
  [SETTINGS]: formatJson({ model: 'haiku', env: { CLAUDE_CODE_SUBAGENT_MODEL_FORCE: '1' } }),
  [REVIEWER]: formatAgent('reviewer', 'model: haiku'),
};

async function listSeverities(files: typeof FILES, ...args: string[]) {
  const { findings }: CheckJson = await runCheck(files, ...args);
  return findings.filter(({ rule }) => rule === 'ignored-setting').map(({ severity }) => severity);
}

test('a setting that only the oldest releases ignore is a note in a given range', async () => {
  expect(await listSeverities(FILES, '--range', '2.1.190')).toEqual(['warning']);
  expect(await listSeverities(FILES, ...RANGE)).toEqual(['note']);
});

test('the default range omits that note', async () => {
  expect(await listSeverities(FILES)).toEqual([]);
});

test('a setting that a flip shows gets no note', async () => {
  expect(await listSeverities(FLIP, ...RANGE)).toEqual([]);
});
