import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Repo } from '../git/repo.ts';
import {
  createRepo,
  FLIP,
  formatAgent,
  formatJson,
  readRepoFile,
  REVIEWER,
  runCli,
  runJson,
  SETTINGS,
} from '../support/cli.ts';

const FORCE = 'CLAUDE_CODE_SUBAGENT_MODEL_FORCE';
const LOCAL_SETTINGS = '.claude/settings.local.json';

function stubHome(files: Record<string, string>) {
  const home = createRepo(files);
  for (const name of Object.keys(process.env)) if (!['PATH', 'TMPDIR'].includes(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', home.root);
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}

/** The arguments of the first command that the first finding suggests. */
async function getSuggestedArgs(...args: string[]) {
  const { findings } = await runJson('check', ...args);
  const [, command] = /subagent-audit (.*)/.exec(findings[0].details.join('\n'))!;
  return command!.match(/'[^']*'|\S+/g)!.map((word) => word.replaceAll("'", ''));
}

test('the suggested command fixes a cause in user settings there, and leaves the repo unchanged', async () => {
  const home = stubHome({ [SETTINGS]: FLIP[SETTINGS] });
  const repo = createRepo({ [REVIEWER]: FLIP[REVIEWER] });
  expect((await runCli(...(await getSuggestedArgs(repo.root, '--user')))).code).toBe(0);
  expect(readRepoFile(home, SETTINGS)).toContain(FORCE);
  expect(readRepoFile(repo, REVIEWER)).toBe(FLIP[REVIEWER]);
  expect((await runCli(repo.root, '--user')).code).toBe(0);
});

test('a git-ignored cause never changes a committed agent, and fix names the reason', async () => {
  const repo = Repo.create({
    '.gitignore': LOCAL_SETTINGS,
    [REVIEWER]: FLIP[REVIEWER],
    [LOCAL_SETTINGS]: FLIP[SETTINGS],
  });
  expect(await runJson('fix', repo.root, '--keep', 'old')).toMatchObject({
    code: 1,
    edits: [],
    refused: [{ path: REVIEWER, reason: expect.stringContaining(LOCAL_SETTINGS) }],
  });
  expect((await runCli(...(await getSuggestedArgs(repo.root)))).code).toBe(0);
  expect(readRepoFile(repo, LOCAL_SETTINGS)).toContain(FORCE);
  expect(repo.git('status', '--short')).toBe('');
});

test.each(['old', 'new'])('--keep %s edits no installed plugin and removes no effort setting', async (keep) => {
  const plugin = '.claude/plugins/cache/m/kit/1.0.0';
  const writer = formatAgent('writer', 'model: opus');
  const home = stubHome({
    [SETTINGS]: formatJson({ model: 'opus', effortLevel: 'low', enabledPlugins: { 'kit@m': true } }),
    [`${plugin}/.claude-plugin/plugin.json`]: '{"name":"kit"}',
    [`${plugin}/agents/writer.md`]: writer,
  });
  const installs = { 'kit@m': [{ scope: 'user', installPath: join(home.root, plugin) }] };
  home.write({ '.claude/plugins/installed_plugins.json': formatJson({ version: 2, plugins: installs }) });
  const repo = createRepo({});
  const args = [repo.root, '--user', '--env', 'CLAUDE_CODE_SUBAGENT_MODEL=haiku'];
  expect(JSON.stringify(await runJson('check', ...args))).toContain('kit:writer');
  await runJson('fix', ...args, '--keep', keep, '--allow', 'settings');
  expect(readRepoFile(home, `${plugin}/agents/writer.md`)).toBe(writer);
  expect(readRepoFile(home, SETTINGS)).toContain('effortLevel');
  expect(existsSync(join(repo.root, '.claude'))).toBe(false);
});

test('fix names the subagents that it moves outside the start directory', async () => {
  const repo = Repo.create({ [REVIEWER]: FLIP[REVIEWER], [`app/${SETTINGS}`]: FLIP[SETTINGS] });
  const { moved } = await runJson('fix', join(repo.root, 'app'), '--keep', 'old');
  expect(moved).toMatchObject([{ name: 'reviewer', before: { family: 'opus' }, after: { family: 'haiku' } }]);
});

test.each([
  [['--subagent', 'second'], ['.claude/agents/second.md']],
  [
    ['--finding', 'model-flip@2.1.251'],
    [REVIEWER, '.claude/agents/second.md'],
  ],
  [['--finding', 'effort-flip'], []],
])('fix %j edits only %j', async (selection, paths) => {
  const { root } = createRepo({ ...FLIP, '.claude/agents/second.md': formatAgent('second', 'model: opus') });
  const { code, edits } = await runJson('fix', root, '--keep', 'old', ...selection);
  expect([code, edits.map(({ path }) => path)]).toEqual([0, paths]);
});

test.each([
  ['--subagent', 'nobody'],
  ['--finding', 'flip'],
])('fix %s %s is a usage error', async (...selection) => {
  expect((await runCli('fix', createRepo(FLIP).root, '--keep', 'old', ...selection)).code).toBe(2);
});

test('a suggested command quotes the directory, and takes a value that may be a secret from the shell', async () => {
  const repo = createRepo(Object.fromEntries(Object.entries(FLIP).map(([path, text]) => [`it's $(x)/${path}`, text])));
  const { out } = await runCli(join(repo.root, "it's $(x)"), '--env', 'TOKEN=hunter2');
  expect(out).toContain(`fix --keep old '${repo.root}/it'\\''s $(x)' --env TOKEN="\${TOKEN:?}"`);
  expect(out).not.toContain('hunter2');
});

test('fix plans every nested project in one run', async () => {
  const projects = ['a', 'b', 'c'];
  const files = projects.flatMap((project) => Object.entries(FLIP).map(([path, text]) => [`${project}/${path}`, text]));
  const { code, edits } = await runJson(
    'fix',
    createRepo({ [SETTINGS]: '{}', ...Object.fromEntries(files) }).root,
    '--keep',
    'new',
  );
  expect([code, edits.map(({ path }) => path)]).toEqual([0, projects.map((project) => `${project}/${SETTINGS}`)]);
});

test('an effort flip under a modelSettings key that names an old id gives that key as the cause', async () => {
  const settings = formatJson({ model: 'opus', modelSettings: { 'claude-opus-5': { effortLevel: 'low' } } });
  const { out } = await runCli(createRepo({ [SETTINGS]: settings }).root, '--range', '2.1.278 - 2.1.280');
  expect(out).toContain('under the key claude-opus-5, and from 2.1.280 the model is claude-opus-5-5');
  expect(out).not.toContain('in user settings');
});

test('an accept comment in a workflow still applies after an edit of another file', async () => {
  const workflow = [
    'jobs:',
    '  a:',
    '    steps:',
    '      - run: claude -p hi',
    '        env:',
    '          # subagent-audit-accept model-flip: intended',
    '          CLAUDE_CODE_SUBAGENT_MODEL: sonnet',
  ];
  const repo = createRepo({
    '.github/workflows/a.yml': workflow.join('\n'),
    [REVIEWER]: FLIP[REVIEWER],
    [`app/${SETTINGS}`]: FLIP[SETTINGS],
    [`app/${REVIEWER}`]: FLIP[REVIEWER],
  });
  const { code, edits, remaining } = await runJson('fix', repo.root, '--keep', 'new', '--dry-run');
  expect(edits).toMatchObject([{ path: `app/${SETTINGS}` }]);
  expect([code, remaining]).toEqual([0, []]);
});
