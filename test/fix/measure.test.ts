import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createTempDirectory, Repo } from '../git/repo.ts';
import { createPin, createProgram, HAIKU, NEXT, predictResults, THROUGH } from '../measure/support.ts';
import { FLIP, readRepoFile, REVIEWER, runCli } from '../support/cli.ts';
import { listFixCommands } from './support.ts';

beforeEach(() => void vi.stubEnv('XDG_CACHE_HOME', createTempDirectory()));
afterEach(() => void vi.unstubAllEnvs());

/** Measures a bump from `from` past the data, and returns the repo and the `model-flip` finding. */
async function measureBump(from: string, changes: object = {}) {
  const repo = Repo.create({ ...FLIP, ...createPin(from) });
  repo.write(createPin(NEXT));
  const program = createProgram(NEXT, { ...(await predictResults()), ...changes });
  const { out } = await runCli(repo.root, '--base', 'HEAD', '--measure', '--bin', program, '--format', 'json');
  return { repo, finding: JSON.parse(out).findings.find(({ rule }: { rule: string }) => rule === 'model-flip') };
}

test('the commands of a measured run fix a flip that the data has', async () => {
  const { repo, finding } = await measureBump('2.1.250');
  const [keepOld, keepNew] = listFixCommands(finding);
  expect((await runCli(...keepNew!, '--dry-run')).code).toBe(0);
  expect((await runCli(...keepOld!)).code).toBe(0);
  expect(readRepoFile(repo, REVIEWER)).toContain('model: haiku');
});

test('a flip that only a measurement found has no command', async () => {
  const { finding } = await measureBump(THROUGH, { reviewer: HAIKU });
  expect(finding.measured).toBe(true);
  expect(listFixCommands(finding)).toEqual([]);
});
