import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import schema from '../../schemas/inventory.schema.json' with { type: 'json' };
import { formatMessage, formatSuggestion } from '../../src/core/message.ts';
import { host as codex } from '../../src/hosts/codex/index.ts';
import { DYNAMIC_PLACEHOLDER } from '../../src/hosts/shared/dynamic.ts';
import { host as copilot } from '../../src/hosts/copilot-cli/index.ts';
import { host as gemini } from '../../src/hosts/gemini-cli/index.ts';
import { host as kimi } from '../../src/hosts/kimi-code/index.ts';
import { host as opencode } from '../../src/hosts/opencode/index.ts';
import { host as reasonix } from '../../src/hosts/reasonix/index.ts';
import { findMisspelledId } from '../../src/hosts/shared/near-misses.ts';
import { createCaseSetup } from '../../src/verify/predict.ts';
import { createMemoryTree } from '../../src/workspace/tree.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { resolveFixture, type CaseFixture } from '../support/hosts.ts';
import { readObservedCases } from '../support/observed.ts';

const COPILOT_ENV = { COPILOT_MODEL: 'gpt-5.4' };
const KIMI_FILE = '~/.kimi-code/config.toml';
const KIMI_CONFIG =
  'default_model = "a"\n[providers.p]\ntype = "openai"\n[models.a]\nprovider = "p"\nmodel = "m"\nmax_context_size = 9\n';
const createGeminiFiles = (settings: object) => ({
  '.gemini/settings.json': JSON.stringify({ model: { name: 'gemini-2.5-pro' }, ...settings }),
});
const createOpenCodeFiles = (config: object) => ({
  'opencode.json': JSON.stringify({ model: 'openai/gpt-5', ...config }),
});

describe.each([codex, gemini, kimi, opencode, reasonix])('the inventory of $title', (host) => {
  const { inputs } = host.inventory;

  test('is valid, and lists every variable that the host declares', () => {
    expect(new Ajv().validate(schema, host.inventory)).toBe(true);
    expect(inputs.map(({ name }) => name)).toEqual(expect.arrayContaining([...host.variables]));
  });

  test('names a stored case for each input without an effect', () => {
    const ids = readObservedCases(host.id).map(({ id }) => id);
    expect(inputs.filter(({ status, evidence }) => status === 'no-effect' && !ids.includes(evidence))).toEqual([]);
  });
});

test.each([
  ['--oss', codex, { files: {}, hostArgs: ['--oss'] }],
  ['managed_config.toml', codex, { files: { '~/.codex/managed_config.toml': 'model = "SECRET"' } }],
  ['GEMINI_EXP', gemini, { files: { ...createGeminiFiles({}), '.env': 'GEMINI_EXP=SECRET' } }],
  ['hooks.BeforeModel', gemini, { files: createGeminiFiles({ hooks: { BeforeModel: [{ command: 'SECRET' }] } }) }],
  ['--agent-file', kimi, { files: { [KIMI_FILE]: KIMI_CONFIG }, hostArgs: ['--agent-file=SECRET'] }],
  [
    'a.ts',
    opencode,
    { files: { ...createOpenCodeFiles({}), '.opencode/plugins/a.ts': '({ config: (c) => (c.model = SECRET) })' } },
  ],
  [
    '--add-dir',
    copilot,
    { files: { 'lib/.github/agents/a.md': 'SECRET' }, env: COPILOT_ENV, hostArgs: ['--add-dir', 'lib'] },
  ],
  [
    'planModel',
    copilot,
    { files: { '~/.copilot/settings.json': '{"planModel":"SECRET"}' }, env: COPILOT_ENV, hostArgs: ['--plan'] },
  ],
  ['--resume', reasonix, { files: {}, hostArgs: ['--resume', 'SECRET'] }],
])('%s makes the model unknown, and is named without its value', (name, host, fixture: CaseFixture) => {
  const { answers, loaded } = resolveFixture(host, fixture);
  expect(answers.main).toMatchObject({ status: 'unknown', reason: expect.stringContaining(name) });
  expect(loaded.notes?.join()).toContain(name);
  expect(JSON.stringify(loaded)).not.toContain('SECRET');
});

test.each([
  ['an empty list of plugins', opencode, { files: createOpenCodeFiles({ plugin: [] }) }],
  ['plugins under --pure', opencode, { files: createOpenCodeFiles({ plugin: ['a'] }), hostArgs: ['--pure'] }],
  [
    'a plugin without a model hook',
    opencode,
    { files: { ...createOpenCodeFiles({}), '.opencode/plugin/a.js': '({ event() {} })' } },
  ],
  [
    'a table of a profile that is not selected',
    codex,
    { files: { '~/.codex/config.toml': '[profiles.a]\nmodel_catalog_json = "a"' } },
  ],
  [
    'a hook that sets no model',
    codex,
    { files: { '~/.codex/config.toml': '[[hooks.PreToolUse]]\nhooks = [{ command = "true" }]' } },
  ],
  ['a filter on extensions', gemini, { files: createGeminiFiles({}), hostArgs: ['-e', 'none'] }],
])('%s leaves the model known', (_, host, fixture: CaseFixture) => {
  const { answers, loaded } = resolveFixture(host, fixture);
  expect([answers.main?.status, loaded.notes]).toEqual(['runs', []]);
});

test('an added directory without agents, and planModel outside plan mode, leave the model of Copilot CLI known', () => {
  const files = { '~/.copilot/settings.json': '{"planModel":"a"}' };
  expect(resolveFixture(copilot, { files, env: COPILOT_ENV, hostArgs: ['--add-dir=lib'] }).answers.main?.status).toBe(
    'runs',
  );
});

test('agents in the first of two added directories make the model of Copilot CLI unknown', () => {
  const [files, hostArgs] = [{ 'lib/.github/agents/a.md': 'text' }, ['--add-dir=lib', '--add-dir=other']];
  expect(resolveFixture(copilot, { files, env: COPILOT_ENV, hostArgs }).answers.main?.status).toBe('unknown');
});

test('an added directory that is only known at run time is named as not modelled for Copilot CLI', () => {
  const { workspace, assumptions } = createCaseSetup({ files: {} });
  const args = [{ value: '--add-dir' }, { value: DYNAMIC_PLACEHOLDER, isDynamic: true as const }];
  expect(copilot.load(workspace, '.', { ...assumptions, args }).notes).toContainEqual(
    expect.stringContaining('--add-dir is set and is not modelled'),
  );
});

test.each([
  ['/etc/codex/config.toml', codex],
  ['/Library/Application Support/GeminiCli/settings.json', gemini],
  ['/Library/Application Support/Kimi/Code/policy.toml', kimi],
  ['/Library/Application Support/opencode/opencode.json', opencode],
])('the system file %s is named only under --user', (path, host) => {
  const { workspace, assumptions } = createCaseSetup({ files: {} });
  const tree = createMemoryTree(new Map([[path, '']]), { base: workspace.options.tree });
  const getNotes = (home?: string) =>
    host.load(new Workspace({ ...workspace.options, tree, home }), '.', assumptions).notes;
  expect(getNotes('/home')?.join()).toContain(path);
  expect(getNotes()?.join()).not.toContain(path);
});

test.each([
  ['agents.default_subagent_model', codex, { '.codex/config.toml': 'subagent_model = "gpt-5.4"' }],
  ['model_reasoning_effort', codex, { '.codex/config.toml': 'model_reasoning_efort = "low"' }],
  ["ignores profile in a project's", codex, { '.codex/config.toml': 'profile = "fast"' }],
  ['gpt-5.4-mini', codex, { '.codex/config.toml': 'model = "gpt-5.4-mni"' }],
  ['agents.overrides.scout', gemini, createGeminiFiles({ agents: { scout: { model: 'flash' } } })],
  ['codebase_investigator', gemini, createGeminiFiles({ agents: { overrides: { 'codebase-investigator': {} } } })],
  ['gemini-2.5-flash-lite', gemini, createGeminiFiles({ model: { name: 'gemini-2.5-flash-lte' } })],
  ['default_effort', kimi, { [KIMI_FILE]: `${KIMI_CONFIG}reasoning_effort = "low"` }],
  ['agent.NAME.model', opencode, createOpenCodeFiles({ subagent_model: 'a/b' })],
  ['its roles are TOML files', codex, { '.codex/agents/a.md': '---\nmodel: gpt-5.4\n---\n' }],
  [
    'kimi-k2-thinking',
    kimi,
    { [KIMI_FILE]: KIMI_CONFIG.replace('openai', 'kimi').replace('"m"', '"kimi-k2-thinkng"') },
  ],
  [
    'deepseek-v4-pro',
    reasonix,
    { 'reasonix.toml': '[[providers]]\nbase_url = "https://api.deepseek.com"\nmodel = "deepseek-v4-por"' },
  ],
  ['claude-sonnet-4-6', opencode, createOpenCodeFiles({ model: 'anthropic/claude-sonnet-4.6' })],
])('a setting that decides nothing is reported with "%s"', (expected, host, files) => {
  const [diagnostic] = resolveFixture(host, { files }).diagnostics;
  expect(`${formatMessage(diagnostic!.message)} ${formatSuggestion(diagnostic!.message)}`).toContain(expected);
});

test.each(['gpt-4', 'gpt-4o', 'gpt-5.9-mini', 'gpt-5.4-nano'])('%s is not a misspelling', (id) => {
  expect(findMisspelledId(id, ['gpt-4o', 'gpt-5.4-mini'])).toBeUndefined();
});
