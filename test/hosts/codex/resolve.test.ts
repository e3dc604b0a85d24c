import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatMessage, formatSuggestion } from '../../../src/core/message.ts';
import { findDecidingEntry, getOutcomeKey } from '../../../src/core/resolution.ts';
import { buildReleaseIntervals } from '../../../src/engine/release-intervals.ts';
import { buildTimelines } from '../../../src/engine/subagent-timelines.ts';
import { host } from '../../../src/hosts/codex/index.ts';
import { DYNAMIC_PLACEHOLDER } from '../../../src/hosts/shared/dynamic.ts';
import {
  CONFIG,
  loadWithoutUserConfig,
  resolveSubagent,
  createRoleFile,
  SCOUT,
  USER_CONFIG,
  type CaseFixture,
} from './support.ts';

const MINI = 'model = "gpt-5.4-mini"\n';
const RELEASES = Object.keys(host.data.releases);

function buildTimeline(source: CaseFixture, name: string) {
  const intervals = buildReleaseIntervals(host.data, RELEASES.slice(RELEASES.indexOf(host.data.floor)));
  const subagentTimeline = buildTimelines(host, loadWithoutUserConfig(source), {}, intervals).find(
    ({ subagent }) => subagent.name === name,
  );
  if (!subagentTimeline) throw new Error(`no subagent is named ${name}`);
  return subagentTimeline.timeline;
}

describe('without the user config', () => {
  test.each([
    ['model = "gpt-5.6-sol"', 'runs gpt-5.6-sol'],
    ['', 'unknown the main model'],
  ])('a pinned role loses its model on 0.144.x with the config %j', (config, outcome) => {
    const timeline = buildTimeline({ files: { [CONFIG]: config, [SCOUT]: createRoleFile('scout', MINI) } }, 'scout');
    const [before, during, ...after] = timeline.spans;
    expect([during?.from, during?.to, getOutcomeKey(during!.resolution)]).toEqual(['0.144.0', '0.144.6', outcome]);
    expect([before!, ...after].every(({ resolution }) => resolution.model === 'gpt-5.4-mini')).toBe(true);
    expect(timeline.findCause(before!, during!, getOutcomeKey)).toMatchObject({ id: 'v2-by-model', kind: 'order' });
  });

  test('a pinned role keeps its model if the main model has the v1 spawn tool', () => {
    const { spans } = buildTimeline(
      { files: { [CONFIG]: 'model = "gpt-5.5"', [SCOUT]: createRoleFile('scout', MINI) } },
      'scout',
    );
    expect(new Set(spans.map(({ resolution }) => `${resolution.model} ${resolution.effort}`))).toEqual(
      new Set(['gpt-5.4-mini unknown']),
    );
  });

  test('a CODEX_HOME inside the repository is read as the user config', () => {
    const source = { files: { 'ci/config.toml': MINI }, env: { CODEX_HOME: 'ci' } };
    expect(buildTimeline(source, 'main').spans[0]?.resolution).toMatchObject({
      model: 'gpt-5.4-mini',
      effort: 'medium',
    });
  });
});

test.each([
  [
    'not-loaded',
    'unknown key reasoning_effort',
    'model_reasoning_effort',
    { [SCOUT]: createRoleFile('scout', 'reasoning_effort = "low"') },
  ],
  ['not-loaded', 'no developer_instructions', 'Add', { [SCOUT]: 'name = "scout"\ndescription = "d"' }],
  ['not-loaded', 'tools is not a table', 'Remove', { [SCOUT]: createRoleFile('scout', 'tools = ["Read"]') }],
  ['not-loaded', 'config_file is missing', 'path', { [CONFIG]: '[agents.scout]\nconfig_file = "gone.toml"' }],
  ['invalid-model', '"inherit"', 'remove the line', { [SCOUT]: createRoleFile('scout', 'model = "inherit"') }],
  ['invalid-model', '"GPT 5.5"', 'gpt-5.5', { [SCOUT]: createRoleFile('scout', 'model = "GPT 5.5"') }],
  [
    'invalid-model',
    'the effort max',
    'xhigh',
    { [USER_CONFIG]: 'model_reasoning_effort = "max"', [SCOUT]: createRoleFile('scout', 'model = "gpt-5.5"') },
  ],
  ['ignored-setting', '[agents] table', 'config_file', { [CONFIG]: `[agents.scout]\ndescription = "d"\n${MINI}` }],
  [
    'duplicate-name',
    'keeps the first',
    'Rename',
    { [SCOUT]: createRoleFile('scout', MINI), '.codex/agents/z.toml': createRoleFile('scout') },
  ],
])('a Codex role gets the diagnostic %s: %s', (rule, text, suggestion, files) => {
  const { diagnostics = [] } = resolveSubagent({ files }, 'scout', '0.177.4');
  expect(diagnostics).toMatchObject([{ rule }]);
  expect(formatMessage(diagnostics[0].message)).toContain(text);
  expect(formatSuggestion(diagnostics[0].message)).toContain(suggestion);
});

test.each(['gpt-9', 'gpt-5.7', 'qwen3-coder', 'azure/gpt-5.5'])('the role model %s causes no diagnostic', (model) => {
  expect(
    resolveSubagent({ files: { [SCOUT]: createRoleFile('scout', `model = "${model}"`) } }, 'scout', '0.177.4'),
  ).toMatchObject({
    model,
    diagnostics: [],
  });
});

test('only the main conversation carries the diagnostic of a startup error', () => {
  const source = { files: { [CONFIG]: '[agents]\ndefault_subagent_model = "gpt-5.5"' } };
  const sourceRef = { path: CONFIG, key: ['agents', 'default_subagent_model'] };
  expect(resolveSubagent(source, 'main', '0.144.0').diagnostics).toMatchObject([{ rule: 'not-loaded', sourceRef }]);
  expect(resolveSubagent(source, 'worker', '0.144.0')).toMatchObject({ status: 'fails', diagnostics: [] });
});

test.each([
  [['-c', 'model=a', '--config=model="b"'], 'b'],
  [['-m', 'a', '-c', 'model=b'], 'a'],
  [['--profile', 'deep'], 'deep'],
  [['-c', `model="${DYNAMIC_PLACEHOLDER}"`], null],
])('the command line %j selects the main model %s', (hostArgs, model) => {
  const files = { [USER_CONFIG]: MINI, '~/.codex/deep.config.toml': 'model = "deep"' };
  expect(resolveSubagent({ files, hostArgs }, 'main', '0.177.4').model).toBe(model);
});

test('model_catalog_json makes only the values that depend on the catalogue unknown', () => {
  const files = {
    [CONFIG]: 'model = "custom"\nmodel_catalog_json = "models.json"',
    [SCOUT]: createRoleFile('scout', MINI),
  };
  expect(resolveSubagent({ files }, 'scout', '0.144.0').status).toBe('unknown');
  expect(resolveSubagent({ files }, 'scout', '0.177.4')).toMatchObject({ model: 'gpt-5.4-mini', effort: 'unknown' });
});

test.each([
  [USER_CONFIG, 'model_provider = "amazon-bedrock"', 'unknown'],
  [USER_CONFIG, 'forced_login_method = "chatgpt"', 'unknown'],
  [USER_CONFIG, 'model_provider = "proxy"', 'runs'],
  [CONFIG, 'model_provider = "amazon-bedrock"', 'runs'],
])('with %s set to %s, the status of the default model is %s', (path, text, status) => {
  const files = { [path]: text, [SCOUT]: createRoleFile('scout', MINI) };
  expect(resolveSubagent({ files }, 'main', '0.177.4').status).toBe(status);
  expect(resolveSubagent({ files }, 'scout', '0.177.4').model).toBe('gpt-5.4-mini');
});

test('a hook that sets a model makes unknown only what a role does not set', () => {
  const command = 'python3 "$(git rev-parse --show-toplevel)/route.py"';
  const files = {
    '.codex/hooks.json': JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'spawn_agent', hooks: [{ command }] }] } }),
    'route.py': 'print({"updatedInput": {"model": "gpt-5.4"}})',
    [SCOUT]: createRoleFile('scout', MINI),
  };
  const resolve = (name: string) => resolveSubagent({ files }, name, '0.177.4');
  expect([resolve('main').status, resolve('worker').status]).toEqual(['runs', 'unknown']);
  expect(resolve('scout')).toMatchObject({ model: 'gpt-5.4-mini', effort: 'unknown' });
});

test('a loaded Codex project contains only model settings', () => {
  const secret = 'instructions = "SECRET"\nstray = "SECRET"\n[mcp_servers.a]\ncommand = "SECRET"';
  const source = {
    files: { [CONFIG]: secret, [SCOUT]: createRoleFile('scout', secret) },
    hostArgs: ['-c', 'key=SECRET', 'SECRET'],
  };
  expect(JSON.stringify(loadWithoutUserConfig(source))).not.toContain('SECRET');
});

test('the resolved model is the deciding setting, regardless of CRLF and a byte order mark', async () => {
  const settings = fc.subarray([MINI, 'model_reasoning_effort = "high"\n']).map((lines) => lines.join(''));
  const name = fc.constantFrom('scout', 'default', 'explorer', '__proto__', 'constructor');
  await fc.assert(
    fc.property(
      settings,
      settings,
      name,
      fc.constantFrom(...RELEASES.slice(-90)),
      (config, roleSettings, roleName, release) => {
        const resolveEncoded = (encode: (text: string) => string) =>
          resolveSubagent(
            { files: { [CONFIG]: encode(config), [SCOUT]: encode(createRoleFile(roleName, roleSettings)) } },
            roleName,
            release,
          );
        const expected = resolveEncoded((text) => text);
        expect(resolveEncoded((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(expected);
        expect(expected.model).toBe(
          expected.status === 'runs' ? findDecidingEntry(expected.precedence)?.setting?.value : null,
        );
      },
    ),
  );
});

const SPAWN_HOOK = { matcher: 'spawn_agent', hooks: [{ command: 'echo updatedInput model' }] };

test('a hook that sets a model makes a subagent unknown if --config defines it', () => {
  const hook = `hooks.PreToolUse=[{matcher="spawn_agent",hooks=[{command="${SPAWN_HOOK.hooks[0]!.command}"}]}]`;
  expect(resolveSubagent({ files: {}, hostArgs: ['-c', hook] }, 'worker', '0.177.4').status).toBe('unknown');
});

test('a hook that sets a model makes a role unknown on the releases that skip its settings', () => {
  const roleFiles = { [SCOUT]: createRoleFile('scout', `${MINI}model_reasoning_effort = "low"`) };
  const files = { ...roleFiles, '.codex/hooks.json': JSON.stringify({ hooks: { PreToolUse: [SPAWN_HOOK] } }) };
  expect(resolveSubagent({ files: roleFiles }, 'scout', '0.144.0')).toMatchObject({ model: 'gpt-5.6-sol' });
  expect(resolveSubagent({ files }, 'scout', '0.144.0').status).toBe('unknown');
  expect(resolveSubagent({ files }, 'scout', '0.177.4')).toMatchObject({ model: 'gpt-5.4-mini', effort: 'low' });
});
