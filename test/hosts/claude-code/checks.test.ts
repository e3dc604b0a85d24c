import { expect, test } from 'vitest';
import { findIntendedId } from '../../../src/hosts/claude-code/checks/near-miss.ts';
import type { Files } from '../../git/repo.ts';
import { createRepo, formatAgent, formatJson, REVIEWER, runCheck, runCli } from '../../support/cli.ts';
import { SETTINGS, summarizeFindings } from '../../support/cli.ts';

const RELEASE = ['--range', '2.1.358'];
const COMMAND = '.claude/commands/commit.md';
const createSettings = (settings: object) => ({ [SETTINGS]: formatJson(settings) });
const createPlugin = (manifest: object) => ({
  'kit/.claude-plugin/plugin.json': formatJson({ name: 'kit', ...manifest }),
  'kit/agents/one.md': formatAgent('one', 'model: haiku'),
  'kit/agents/two.md': formatAgent('two', 'model: haiku'),
});

const PLUGIN_SKILL = 'kit/skills/review/SKILL.md';
const formatForkedSkill = (agent: string) => formatAgent('review', 'context: fork', `agent: ${agent}`);

async function listProblems(files: Files) {
  return summarizeFindings(await runCheck(files, ...RELEASE)).map((line) => line.split(' ').slice(0, 3).join(' '));
}

test.each<[string, Files, string]>([
  [
    'effortLevel in user settings',
    { 'dot_claude/settings.json': formatJson({ model: 'opus', effortLevel: 'low' }) },
    'warning ignored-setting dot_claude/settings.json:3',
  ],
  [
    'a model that its own file overrides',
    createSettings({ model: 'opus', env: { ANTHROPIC_MODEL: 'sonnet' } }),
    `warning ignored-setting ${SETTINGS}:2`,
  ],
  ['an invented key', createSettings({ defaultModel: 'opus' }), `warning ignored-setting ${SETTINGS}:2`],
  ['a table of agents', createSettings({ agents: { a: { model: 'opus' } } }), `warning ignored-setting ${SETTINGS}:2`],
  [
    'an invented variable',
    createSettings({ env: { CLAUDE_CODE_MODEL: 'opus' } }),
    `warning ignored-setting ${SETTINGS}:3`,
  ],
  ['deniedModels in a project', createSettings({ deniedModels: ['opus'] }), `warning ignored-setting ${SETTINGS}:2`],
  [
    'an agent that the manifest omits',
    createPlugin({ agents: ['./agents/one.md'] }),
    'error not-loaded kit/agents/two.md:1',
  ],
  [
    'a misnamed directory',
    { '.claude/subagents/a.md': formatAgent('a', 'model: opus') },
    'warning ignored-setting .claude/subagents/a.md:4',
  ],
  [
    'a skill without a directory',
    { '.claude/skills/a.md': formatAgent('a', 'model: opus') },
    'warning ignored-setting .claude/skills/a.md:4',
  ],
  [
    'an agent without a fork',
    { [COMMAND]: formatAgent('a', 'agent: Explore') },
    `warning ignored-setting ${COMMAND}:4`,
  ],
  [
    'a retired model in a command',
    { [COMMAND]: formatAgent('a', 'model: claude-3-5-haiku-20241022') },
    `error invalid-model ${COMMAND}:4`,
  ],
  [
    'a misspelt model in a command',
    { [COMMAND]: formatAgent('a', 'model: hiaku') },
    `error invalid-model ${COMMAND}:4`,
  ],
  [
    'a near miss of an id',
    { [REVIEWER]: formatAgent('a', 'model: claude-4-5-sonnet') },
    `error invalid-model ${REVIEWER}:4`,
  ],
  [
    "a plugin's agent without its prefix",
    { ...createPlugin({}), [PLUGIN_SKILL]: formatForkedSkill('one') },
    `warning ignored-setting ${PLUGIN_SKILL}:5`,
  ],
  [
    'an agent name in another case',
    { [COMMAND]: formatForkedSkill('explore') },
    `warning ignored-setting ${COMMAND}:5`,
  ],
  [
    "a model in a plugin's settings",
    { ...createPlugin({}), 'kit/settings.json': formatJson({ model: 'opusplan' }) },
    'warning ignored-setting kit/settings.json:2',
  ],
])('reports %s', async (_name, files, expected) => {
  expect(await listProblems(files)).toEqual([expected]);
});

test.each<[string, Files]>([
  ["effortLevel in a project's settings", createSettings({ model: 'opus', effortLevel: 'low' })],
  [
    'local settings over those of the project',
    { ...createSettings({ model: 'opus' }), '.claude/settings.local.json': '{"model": "sonnet"}' },
  ],
  ['documented keys', createSettings({ advisorModel: 'opus', teammateDefaultModel: 'opus' })],
  ['a manifest without a list', createPlugin({})],
  ['an alias in a command', { [COMMAND]: formatAgent('a', 'model: haiku') }],
  [
    "a gateway's id",
    {
      ...createSettings({ env: { ANTHROPIC_BASE_URL: 'https://example.test' } }),
      [REVIEWER]: formatAgent('a', 'model: claude-4-5-sonnet'),
    },
  ],
  ["a plugin's agent with its prefix", { ...createPlugin({}), [PLUGIN_SKILL]: formatForkedSkill('kit:one') }],
  ['a built-in agent', { [COMMAND]: formatForkedSkill('Explore') }],
  ["a plugin's main agent", { ...createPlugin({}), 'kit/settings.json': formatJson({ agent: 'one' }) }],
  [
    "a project's settings in the root of a plugin",
    {
      ...createSettings({ model: 'opus' }),
      '.claude-plugin/marketplace.json': formatJson({ plugins: [{ name: 'kit', source: './.claude' }] }),
    },
  ],
])('does not report %s', async (_name, files) => {
  expect(await listProblems(files)).toEqual([]);
});

test.each([
  ['missing', ['note']],
  ['remote:missing', []],
])('the unknown agent %s of a skill has the severities %j', async (name, expected) => {
  const { findings } = await runCheck({ [COMMAND]: formatForkedSkill(name) }, ...RELEASE);
  expect(findings.map(({ severity }) => severity)).toEqual(expected);
});

test('quotes ultracode as it is written, not as the effort that it implies', async () => {
  const files = { ...createSettings({ ultracode: true, effortLevel: 'low' }), [REVIEWER]: formatAgent('a') };
  const { out } = await runCli(createRepo(files).root, '--range', '2.1.283 - 2.1.284');
  expect(out).toMatch(/"ultracode": true +wins up to 2\.1\.283/);
});

test.each([
  ['claude-sonnet-4-5-20250514', 'claude-sonnet-4-5-20250929'],
  ['claude-sonnet-4-5-latest', 'claude-sonnet-4-5-20250929'],
  ['cluade-opus-4-6', 'claude-opus-4-6'],
  ['claude-opus-46', 'claude-opus-4-6'],
  ['claude-haiku-4-6', 'claude-haiku-4-5-20251001'],
  ['claude-sonnet-4-5', undefined],
  ['claude-opus-9-9', undefined],
  ['claude-opus-4-6-fast', undefined],
  ['acme-opus-4-6', undefined],
])('the intended id of %s is %s', (id, expected) => {
  expect(findIntendedId(id)).toBe(expected);
});
