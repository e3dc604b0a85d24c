import { expect, test } from 'vitest';
import { host } from '../../../src/hosts/opencode/index.ts';
import { resolveFixture } from '../../support/hosts.ts';

const MODEL = 'claude-haiku-4-5';
const PLUGIN = '.opencode/plugins/a.js';
const LIBRARY = {
  'lib/inert.ts': 'export default () => ({ event() {} });',
  'lib/router/index.ts': "export default () => ({ 'chat.params'(_, out) { out.options.reasoningEffort = 'low'; } });",
};

function resolveWithPlugins(plugin: unknown[], source?: string, hostArgs: string[] = []) {
  const config = JSON.stringify({ plugin, agent: { scout: { mode: 'subagent', model: `anthropic/${MODEL}` } } });
  const files = { ...LIBRARY, 'opencode.json': config, ...(source && { [PLUGIN]: source }) };
  const { answers, loaded } = resolveFixture(host, { files, hostArgs }, { user: false });
  return { model: answers.scout?.model, notes: loaded.notes };
}

test('a listed plugin makes the model unknown, and one note names each without its URL or its options', () => {
  expect(resolveWithPlugins(['notify@1.2.0', ['@acme/auth', { key: 'k' }], 'https://u:p@example.test/a.js'])).toEqual({
    model: null,
    notes: [expect.stringContaining('unknown: notify, @acme/auth and an entry in opencode.json. ')],
  });
});

test.each([
  ['opencode-wakatime', MODEL],
  ['@tarquinen/opencode-dcp@latest', MODEL],
  ['superpowers@git+https://github.com/obra/superpowers.git#v7.1.0', MODEL],
  ['superpowers@git+https://example.test/superpowers.git', null],
  ['opencode-wakatime@npm:other', null],
  ['constructor', null],
  ['./lib/inert.ts', MODEL],
  ['./lib/router', null],
  ['./missing.js', null],
])('the listed plugin %s gives the model %s', (specifier, model) => {
  const result = resolveWithPlugins([specifier]);
  expect([result.model, result.notes?.length]).toEqual([model, model ? 0 : 1]);
});

test.each([
  ['export default () => ({ event() {} });', MODEL],
  ['export default () => ({ config(c) { c.skills = {}; } });', MODEL],
  ["export { default } from '../../lib/inert.js';", MODEL],
  ["import './a.js';", MODEL],
  ["export { default } from '../../lib/router';", null],
  ["export { default } from './missing.js';", null],
  ["export { Plugin } from 'a-package';", null],
  ["export default () => ({ config(c) { c.model = 'a/b'; } });", null],
])('the local plugin %j gives the model %s', (source, model) => {
  const result = resolveWithPlugins([], source);
  expect([result.model, result.notes?.join().includes(PLUGIN)]).toEqual([model, model === null]);
});

test('--pure disables plugins', () => {
  expect(resolveWithPlugins(['notify'], 'config: model', ['--pure'])).toEqual({ model: MODEL, notes: [] });
});
