import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Repo } from '../git/repo.ts';
import { FLIP, formatAgent, formatJson, readRepoFile, REVIEWER, runCli, runJson, SETTINGS } from '../support/cli.ts';
import { createWorkflow } from '../setups/support.ts';
import { listFixCommands } from './support.ts';

const PLANNER = '.claude/agents/planner.md';

const createPin = (version: string) => ({
  'package.json': formatJson({ devDependencies: { '@anthropic-ai/claude-code': version } }),
});

/** The `fix --keep old` command of the first `model-flip` finding. */
async function getKeepOldCommand(...args: string[]) {
  const { findings } = await runJson('check', ...args);
  return listFixCommands(findings.find(({ rule }: { rule: string }) => rule === 'model-flip'))[0]!;
}

test('--base fixes a flip that a bump crosses, and names the base as the source of the range', async () => {
  const repo = Repo.create({ ...FLIP, ...createPin('2.1.250') });
  repo.write(createPin('2.1.257'));
  const { code, out } = await runCli(...(await getKeepOldCommand(repo.root, '--base', 'main')));
  expect(code).toBe(0);
  expect(out).toMatch(/^Claude Code 2\.1\.250 to [\d.]+ \(including the upgrade since main\)$/m);
  expect(readRepoFile(repo, REVIEWER)).toContain('model: haiku');
});

test('--base fixes a crossed flip that lies before --range', async () => {
  const repo = Repo.create({ ...FLIP, ...createPin('2.1.250') });
  repo.write(createPin('2.1.257'));
  const command = await getKeepOldCommand(repo.root, '--base', 'main', '--range', '2.1.257 - 2.1.300');
  expect((await runCli(...command)).code).toBe(0);
  expect(readRepoFile(repo, REVIEWER)).toContain('model: haiku');
});

test.each([
  ['with', '2.1.250'],
  ['without', '2.1.241'],
])('%s a bump, --base leaves a flip that the base already has', async (_name, version) => {
  const repo = Repo.create({ ...FLIP, ...createPin('2.1.241') });
  repo.write({ ...createPin(version), [PLANNER]: formatAgent('planner', 'model: opus') });
  expect((await runCli(...(await getKeepOldCommand(repo.root, '--base', 'main')))).code).toBe(0);
  expect(readRepoFile(repo, PLANNER)).toContain('model: haiku');
  expect(readRepoFile(repo, REVIEWER)).toBe(FLIP[REVIEWER]);
  expect((await runCli('fix', repo.root, '--keep', 'old', '--base', 'main')).out).toContain(
    'Nothing to fix: the change since main causes no flip.',
  );
});

test('--base does not apply the releases of one bump to a step with another pin', async () => {
  const createStep = (version: string) =>
    createWorkflow([{ run: `npm i -g @anthropic-ai/claude-code@${version}\nclaude -p hi` }]);
  const repo = Repo.create({ ...FLIP, ...createPin('2.1.250'), ...createStep('2.1.300') });
  repo.write(createPin('2.1.257'));
  const { code, moved } = await runJson('fix', repo.root, '--keep', 'new', '--base', 'main', '--dry-run');
  expect(code).toBe(0);
  expect(moved.filter(({ setup }: { setup: string }) => setup !== 'default')).not.toContainEqual(
    expect.objectContaining({ before: expect.objectContaining({ release: '2.1.250' }) }),
  );
});

test('--staged fixes the flips of the index in the work tree, and preserves unstaged and untracked text', async () => {
  const repo = Repo.create({ [SETTINGS]: FLIP[SETTINGS] });
  repo.write(FLIP);
  repo.git('add', '--all');
  const untracked = formatAgent('planner', 'model: opus');
  repo.write({ [REVIEWER]: `${FLIP[REVIEWER]}Unstaged.\n`, [PLANNER]: untracked });

  const command = await getKeepOldCommand(repo.root, '--staged');
  expect(command).toContain('--staged');
  const { code, out } = await runCli(...command);
  expect(code).toBe(0);
  expect(out).toContain('Stage these files before you commit.');
  expect(readRepoFile(repo, REVIEWER)).toBe(`${formatAgent('reviewer', 'model: haiku')}Unstaged.\n`);
  expect(readRepoFile(repo, PLANNER)).toBe(untracked);
  repo.git('add', REVIEWER);
  expect((await runCli(repo.root, '--staged')).code).toBe(0);
});

test('fix --staged and accept --staged keep the root of the repo for a project in a fixture directory', async () => {
  const repo = Repo.create({
    'README.md': '',
    '.subagent-audit-baseline.json': formatJson({ version: 1, accepted: [] }),
  });
  repo.write(Object.fromEntries(Object.entries(FLIP).map(([path, text]) => [`examples/app/${path}`, text])));
  repo.git('add', '--all');
  const directory = join(repo.root, 'examples/app');
  expect((await runCli('accept', directory, '--staged', '--reason', 'Known')).code).toBe(0);
  expect(readRepoFile(repo, '.subagent-audit-baseline.json')).toContain('Known');
  expect((await runCli('fix', directory, '--keep', 'old', '--staged')).code).toBe(0);
  expect(readRepoFile(repo, `examples/app/${REVIEWER}`)).toContain('model: haiku');
});

test('--staged writes nothing if a file of the index is missing from the work tree', async () => {
  const repo = Repo.create({ [SETTINGS]: FLIP[SETTINGS] });
  repo.write({ ...FLIP, [PLANNER]: formatAgent('planner', 'model: opus') });
  repo.git('add', '--all');
  repo.write({ [REVIEWER]: null });
  const { code, err } = await runCli('fix', repo.root, '--keep', 'old', '--staged');
  expect(code).toBe(2);
  expect(err).toContain(`Cannot edit ${REVIEWER} in the work tree`);
  expect(readRepoFile(repo, PLANNER)).toContain('model: opus');
});

test('the command for the temporary index of git commit -a reads the work tree', async () => {
  const repo = Repo.create({ ...FLIP, [REVIEWER]: formatAgent('reviewer', 'model: haiku') });
  repo.write(FLIP);
  repo.git('add', '--all');
  copyFileSync(join(repo.root, '.git/index'), join(repo.root, '.git/next-index-1.lock'));
  repo.git('reset', '--quiet');
  const directory = process.cwd();
  process.chdir(repo.root);
  onTestFinished(() => {
    process.chdir(directory);
    vi.unstubAllEnvs();
  });
  vi.stubEnv('GIT_INDEX_FILE', '.git/next-index-1.lock');
  const command = await getKeepOldCommand('--staged');
  vi.unstubAllEnvs();
  expect(command).toEqual(['fix', '--keep', 'old', '--base', 'HEAD']);
  expect((await runCli(...command)).code).toBe(0);
  expect(readRepoFile(repo, REVIEWER)).toContain('model: haiku');
});
