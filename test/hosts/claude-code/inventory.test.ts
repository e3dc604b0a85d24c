import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import schema from '../../../schemas/inventory.schema.json' with { type: 'json' };
import { generateCase } from '../../../scripts/differential/generate.ts';
import { host } from '../../../src/hosts/claude-code/index.ts';
import { inventory } from '../../../src/hosts/claude-code/load/unmodelled.ts';
import { createMemoryTree } from '../../../src/workspace/tree.ts';
import type { WorkspaceOptions } from '../../../src/workspace/options.ts';
import { Workspace } from '../../../src/workspace/workspace.ts';
import { readObservedCases } from '../../support/observed.ts';
import { createMarkdown, loadProject, SETTINGS, toJson } from './support.ts';

describe('the inventory', () => {
  test('is valid, and lists every variable that the host declares', () => {
    expect(new Ajv().validate(schema, inventory)).toBe(true);
    expect(inventory.inputs.map(({ name }) => name)).toEqual(expect.arrayContaining([...host.variables]));
  });

  test('cites a stored case, or a page for an input that has an effect', () => {
    const ids = new Set(readObservedCases(host.id).map(({ id }) => id));
    const unsupported = inventory.inputs.filter(
      ({ status, evidence }) => !ids.has(evidence) && (status === 'no-effect' || !evidence.startsWith('docs: ')),
    );
    expect(unsupported).toEqual([]);
  });

  test('has values in the differential generator, which is deterministic', async () => {
    expect(await generateCase(1)).toEqual(await generateCase(1));
    expect(await generateCase(2)).not.toEqual(await generateCase(1));
  });
});

describe('a not-modelled input', () => {
  test.each([
    ['CLAUDE_CODE_EXTRA_BODY', { [SETTINGS]: toJson({ env: { CLAUDE_CODE_EXTRA_BODY: '{"model":"SECRET"}' } }) }, {}],
    ['CLAUDE_CODE_SAFE_MODE', {}, { env: { CLAUDE_CODE_SAFE_MODE: '1' } }],
    ['--resume', {}, { hostArgs: ['--resume', 'SECRET'] }],
    ['policyHelper', { '<managed>': toJson({ policyHelper: { path: 'SECRET' } }) }, {}],
    ['forceLoginMethod', { '<managed>': toJson({ forceLoginMethod: 'gateway' }) }, {}],
    ['~/.aws/config', { '~/.aws/config': 'SECRET' }, { provider: 'bedrock' }],
    ['~/.claude/remote-settings.json', { '~/.claude/remote-settings.json': toJson({ model: 'SECRET' }) }, {}],
  ])('%s makes the model unknown, and is named without its value', (name, files, options) => {
    const { resolve, loaded } = loadProject(files, options);
    expect(resolve('Explore')).toMatchObject({ status: 'unknown', reason: expect.stringContaining(name) });
    expect(loaded.notes?.join()).toContain(name);
    expect(JSON.stringify(loaded)).not.toContain('SECRET');
  });

  test.each([
    ['a switch that is off', {}, { CLAUDE_CODE_SAFE_MODE: '0' }],
    ['an extra body without a model', {}, { CLAUDE_CODE_EXTRA_BODY: '{"temperature":0}' }],
    ['an embedding host with nothing to override', {}, { CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST: '1' }],
    ["a managed key in a project's settings", { [SETTINGS]: toJson({ availableModelsMatch: 'exact' }) }, {}],
    ['a login method other than a gateway', { '<managed>': toJson({ forceLoginMethod: 'console' }) }, {}],
    ['an AWS profile without Bedrock', { '~/.aws/config': '' }, {}],
    [
      'an AWS profile with a region variable',
      { '~/.aws/config': '' },
      { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'us-east-1' },
    ],
    ["a managed key's default", { '<managed>': toJson({ availableModelsMatch: 'prefix' }) }, {}],
    [
      'server-managed settings without a model setting',
      { '~/.claude/remote-settings.json': toJson({ permissions: {} }) },
      {},
    ],
  ])('%s leaves the model known', (_, files, env) => {
    const { resolve, loaded } = loadProject(files, { env });
    expect([resolve('main').status, loaded.notes]).toEqual(['runs', []]);
  });

  test('one that affects only the effort leaves the model known', () => {
    const { resolve } = loadProject({}, { env: { ANTHROPIC_CUSTOM_MODEL_OPTION_SUPPORTED_CAPABILITIES: 'effort' } });
    expect(resolve('main')).toMatchObject({ model: 'claude-opus-5-6', effort: 'unknown' });
  });
});

describe('a hook for Agent calls', () => {
  const SCRIPT = 'print({ updatedInput: { model: "SECRET" } })';
  const createHooks = (matcher: string | undefined, command: string) =>
    toJson({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command }] }] } });
  const hostArgs = ['--plugin-dir', 'kit'];

  test.each([
    [SETTINGS, { [SETTINGS]: createHooks('Bash|Task', SCRIPT) }],
    [SETTINGS, { [SETTINGS]: createHooks(undefined, 'python3 "${CLAUDE_PROJECT_DIR}/a.py"'), 'a.py': SCRIPT }],
    ['~/.claude/settings.json', { '~/.claude/settings.json': createHooks('*', '$HOME/hooks/a'), '~/hooks/a': SCRIPT }],
    [
      'kit/hooks/hooks.json',
      { 'kit/hooks/hooks.json': createHooks('Agent', '$CLAUDE_PLUGIN_ROOT/a.sh'), 'kit/a.sh': SCRIPT },
    ],
    [
      'kit/hooks/hooks.json',
      {
        'kit/hooks/hooks.json': toJson({ modules: ['./a.js'] }),
        'kit/hooks/a.js': "on('agent.spawn', () => ({ model }))",
      },
    ],
  ])('in %s makes the model of agents unknown if it sets one', (path, files) => {
    const { resolve, loaded } = loadProject(files, { hostArgs });
    expect([resolve('main').status, resolve('Plan').status]).toEqual(['runs', 'unknown']);
    expect(loaded.notes?.join()).toContain(path);
    expect(JSON.stringify(loaded)).not.toContain('SECRET');
  });

  test.each([
    ['matches another tool', { [SETTINGS]: createHooks('Bash|TaskCreate', SCRIPT) }],
    ['only logs the model', { [SETTINGS]: createHooks('Agent', './log.sh'), 'log.sh': 'jq .tool_input.model' }],
    ['is managed and sets nothing', { '<managed>': createHooks('*', 'true') }],
  ])('that %s leaves the model known', (_, files) => {
    const { resolve, loaded } = loadProject(files);
    expect([resolve('Plan').status, loaded.notes]).toEqual(['runs', []]);
  });
});

describe('managed settings', () => {
  function loadConfig(path: string, options: Partial<WorkspaceOptions>, managedSettings?: string) {
    const root = options.root ?? '/repo';
    const tree = createMemoryTree(
      new Map([
        [path, toJson({ model: 'policy-model' })],
        [`${root}/.keep`, ''],
      ]),
    );
    const workspace = new Workspace({ tree, root, start: '.', hasGit: true, ...options });
    return JSON.stringify(
      host.load(workspace, '.', { launch: {}, env: {}, extraDirectories: [], managedSettings }).config,
    );
  }

  test.each([
    ['/etc/claude-code/managed-settings.json', '/home', '/repo'],
    ['/Library/Application Support/ClaudeCode/managed-settings.d/10-models.json', '/Users/me', '/repo'],
    ['C:/Program Files/ClaudeCode/managed-settings.json', 'C:/Users/me', 'C:/repo'],
  ])('%s is read only under --user', (path, home, root) => {
    expect(loadConfig(path, { home, root })).toContain('policy-model');
    expect(loadConfig(path, { root })).not.toContain('policy-model');
  });

  test('the drop-ins of a named file outside the repo are read', () => {
    const options = { dropInDirectories: ['/org/policy.d'] };
    expect(loadConfig('/org/policy.d/10-models.json', options, '/org/policy.json')).toContain('policy-model');
  });
});

test('each --plugin-dir loads, in either spelling', () => {
  const files = Object.fromEntries(['a', 'b', 'c'].map((name) => [`~/${name}/agents/x.md`, createMarkdown('x')]));
  const hostArgs = ['--plugin-dir=~/a', '--plugin-dir=~/b', '--plugin-dir', '~/c'];
  expect(loadProject(files, { hostArgs }).defined).toEqual(['a:x', 'b:x', 'c:x']);
});

test('permissions.defaultMode starts the conversation in plan mode, unless a flag names another mode', () => {
  const files = { [SETTINGS]: toJson({ model: 'opusplan', permissions: { defaultMode: 'plan' } }) };
  expect(loadProject(files).resolve('main').model).toBe('claude-opus-5-6');
  expect(loadProject(files, { hostArgs: ['--permission-mode', 'default'] }).resolve('main').model).toBe(
    'claude-sonnet-5-6',
  );
});
