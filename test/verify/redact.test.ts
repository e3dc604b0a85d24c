import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { driver } from '../../src/hosts/claude-code/driver/index.ts';
import { redactDefinition } from '../../src/hosts/claude-code/driver/contents.ts';
import { readFrontMatter } from '../../src/hosts/claude-code/load/front-matter.ts';
import { host } from '../../src/hosts/claude-code/index.ts';
import type { Case } from '../../src/verify/case.ts';
import { createProjectCase } from '../../src/verify/project-case.ts';
import { createPredictor, createCaseSetup } from '../../src/verify/predict.ts';
import { redactData, redactJson, redactToml } from '../../src/verify/redact/data.ts';
import { redactMarkdown } from '../../src/verify/redact/markdown.ts';
import { parseJson } from '../../src/workspace/json.ts';
import { parseToml } from '../../src/workspace/toml.ts';
import { readObservedCases } from '../support/observed.ts';

function copyClaudeCodeCase(original: Omit<Case, 'id' | 'spawns'>) {
  const { workspace, assumptions } = createCaseSetup(original);
  return createProjectCase(host, driver, workspace, assumptions);
}

describe('redaction of structured data', () => {
  test('keeps allowed values, and only the type of a value of an unexpected type', () => {
    const data = {
      model: { token: 'secret' },
      agents: 'secret',
      list: [{ id: 'a', key: 'secret' }],
      constructor: 'secret',
    };
    expect(redactData(data, { model: 'value', agents: {}, list: { id: 'value' } })).toEqual({
      model: {},
      agents: 'x',
      list: [{ id: 'a' }],
    });
  });

  test.each([
    ['{"model":"a","key":"secret"}', undefined],
    ['\uFEFF{"model":"a"}', undefined],
    ['{"model":"a" /* secret */}', 'workspace/comment'],
    ['{"model":"a","key":["secret",]}', 'workspace/trailingComma'],
  ])('preserves the syntax error, if any, of the JSON text %s', (text, messageId) => {
    const redacted = redactJson(text, { model: 'value' });
    expect(parseJson(redacted).error?.message.id).toBe(messageId);
    expect(parseJson(redacted, { comments: true, trailingCommas: true }).data).toEqual({ model: 'a' });
    expect(redacted[0] === '\uFEFF').toBe(text[0] === '\uFEFF');
    expect(redacted).not.toContain('secret');
  });

  test('replaces unparsable JSON and TOML with an unparsable placeholder', () => {
    const [json, toml] = [redactJson('{"key": secret}', {}), redactToml('key = secret', {})];
    expect([parseJson(json).data, parseToml(toml).data]).toEqual([undefined, undefined]);
    expect(json + toml).not.toContain('secret');
  });

  test('drops keys without a rule from TOML and valid front matter', () => {
    expect(redactToml('model = "a"\n[mcp.x]\ncommand = "secret"', { model: 'value' }).trim()).toBe('model = "a"');
    const markdown = redactMarkdown('---\nmodel: a\nkey: secret\n---\nsecret', (key) =>
      key === 'model' ? 'value' : undefined,
    );
    expect(markdown).toBe('---\nmodel: a\n---\nDo this: $ARGUMENTS\n');
  });
});

describe('masked front matter', () => {
  const maskDefinition = (text: string) => redactDefinition(text, readFrontMatter(text));
  const line = fc.constantFrom(
    ...`name: scout|name: "scout" # secret|model: opus[1m]|model:haiku|Model: haiku|effort: low|context: fork
description: Use when: secret|description: "a \\"secret\\"\\n"|description: a --- secret|description: >|description:|  secret text
\t- secret|<example>|user: "secret"|tools: [Read, secret|hooks:|  Stop: [{command: secret}]|  name: secret|# secret|
when: \`secret\`|note: 'it''s secret|note: !\`secret\`|a: &secret 1|b: *secret|"\\x68ooks": secret|{|}|name: a, hooks: secret`.split(
      /[|\n]/,
    ),
  );
  const definition = fc
    .tuple(
      fc.constantFrom('', '\uFEFF', '\n'),
      fc.array(line, { maxLength: 6 }),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('---', ''),
    )
    .map(
      ([before, lines, end, delimiter]) =>
        before + ['---', 'agent: first', ...lines, delimiter, 'Run !`secret`.', ''].join(end),
    );

  test('contains no hook, shell command or other original text', async () => {
    await fc.assert(
      fc.property(definition, (text) => {
        expect(maskDefinition(text)).not.toMatch(/secret|ooks|`/);
      }),
      { numRuns: 1000 },
    );
  });

  test('parses to the same settings and load errors as the original', async () => {
    const summarizeFrontMatter = (text: string) => {
      const { keys, loadErrors, truncation } = readFrontMatter(text)!;
      const scalars = loadErrors.some(({ toleratedBy }) => !toleratedBy)
        ? []
        : ['model', 'effort', 'context'].map((key) => keys[key]);
      // The continuation of a value is masked, so only its first word is compared.
      const firstWords = scalars.map((value) => (typeof value === 'string' ? value.split(/\s/)[0] : typeof value));
      return { loadErrors: loadErrors.map(({ cause }) => cause), truncation: truncation?.line, firstWords };
    };
    await fc.assert(
      fc.property(definition, (text) => {
        fc.pre(!text.includes('\\x68'));
        expect(summarizeFrontMatter(maskDefinition(text))).toEqual(summarizeFrontMatter(text));
      }),
      { numRuns: 1000 },
    );
  });

  test('keeps a model value that starts on the next line', () => {
    expect(readFrontMatter(maskDefinition('---\nmodel: >-\n  haiku\n---\n'))?.keys).toEqual({ model: 'haiku' });
  });
});

describe('the redacted copy of a Claude Code project', () => {
  test.each(readObservedCases(host.id).filter(({ id }) => id !== 'behaves-as'))(
    'resolves like the original for case $id',
    (stored) => {
      const original = { ...stored, hostArgs: undefined };
      const copy = copyClaudeCodeCase(original);
      // The copy passes every plugin and added directory with a flag, so it also loads on releases without the original's location.
      const hasNewLocation = /PLUGIN_\w*DIR|skills\/[^/]+\/\.claude-plugin|additionalDirectories/.test(
        JSON.stringify(original),
      );
      // The copy starts in the permission mode that the newest release selects.
      const releases =
        hasNewLocation || original.launch?.omitsPermissionMode ? ['2.1.358'] : ['2.1.0', '2.1.250', '2.1.358'];
      // The copy runs without a terminal and so has no teammate, which `verify` names as not observable.
      // It also lacks the variable for web-fetch and the not-modelled inputs, which `verify` names as not passed.
      const predictOriginal = createPredictor(host, original);
      const spawns = copy.spawns.filter((spawn) => {
        const { reason = '' } = predictOriginal(spawn, '2.1.358');
        return !['teammate', 'web-fetch'].includes(spawn.name) && !reason.endsWith('is not modelled');
      });
      const predictAll = (testCase: Case) => {
        const predictSpawn = createPredictor(host, testCase);
        const all = releases.flatMap((release) => spawns.map((spawn) => predictSpawn(spawn, release)));
        return all.map(({ status, model, effort }) => [status, model, effort]);
      };
      expect(predictAll(copy)).toEqual(predictAll(original));
    },
  );

  test('contains no hook, server, helper, endpoint or credential', () => {
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'secret' }] }] };
    const env = {
      ANTHROPIC_BASE_URL: 'secret',
      ANTHROPIC_API_KEY: 'secret',
      NODE_OPTIONS: 'secret',
      ANTHROPIC_MODEL: 'opus',
    };
    const settings = JSON.stringify({
      model: 'haiku',
      hooks,
      env,
      apiKeyHelper: 'secret',
      statusLine: { command: 'secret' },
    });
    const skill = '---\ncontext: fork\nallowed-tools: Bash(secret)\n---\n!`secret`\n```!\nsecret\n```\n';
    const files = {
      '.claude/settings.json': settings,
      '~/.claude/settings.json': settings,
      '<managed>': settings,
      '~/.claude/.credentials.json': 'secret',
      '.mcp.json': 'secret',
      'CLAUDE.md': 'secret',
      '.claude/skills/s/SKILL.md': skill,
      '.claude-plugin/marketplace.json': JSON.stringify({
        plugins: [{ name: 'kit', source: './kit', hooks, mcpServers: 'secret' }],
      }),
      'kit/hooks/hooks.json': 'secret',
      'kit/skills/s/SKILL.md': skill,
    };
    const copy = copyClaudeCodeCase({ files, env });
    expect(JSON.stringify(copy)).not.toContain('secret');
    expect(JSON.parse(copy.files['<managed>']!)).toEqual({ model: 'haiku', env: { ANTHROPIC_MODEL: 'opus' } });
    expect(copy.spawns.filter(({ kind }) => kind === 'skill').map(({ name }) => name)).toEqual(['s', 'kit:s']);
    expect(copy.files['~/plugins/0/kit/.claude-plugin/plugin.json']).toBe('{"name":"kit"}');
  });

  test('keeps the structure of a malformed hook, but not its command', () => {
    const hooks = { Stop: [{ command: 'secret' }, { hooks: [{ type: 'command', command: 'secret' }] }] };
    const copy = copyClaudeCodeCase({ files: { '.claude/settings.json': JSON.stringify({ hooks }) } });
    expect(JSON.parse(copy.files['.claude/settings.json']!)).toEqual({ hooks: { Stop: [{}, { hooks: [] }] } });
  });

  test('includes the other definitions if one exceeds the parser limits', () => {
    const deep = `---\nname: deep\nnote: ${'['.repeat(500)}${']'.repeat(500)}\n---\n`;
    const valid = '---\nname: valid\ndescription: x\nmodel: haiku\n---\n';
    const copy = copyClaudeCodeCase({ files: { '.claude/agents/deep.md': deep, '.claude/agents/valid.md': valid } });
    expect(copy.files['.claude/agents/valid.md']).toContain('model: haiku');
  });

  test('moves CLAUDE_CONFIG_DIR into the temporary home directory', () => {
    const copy = copyClaudeCodeCase({
      files: { '~/work/settings.json': '{"model":"haiku"}' },
      env: { CLAUDE_CONFIG_DIR: '<home>/work' },
    });
    expect(Object.keys(copy.files)).toEqual(['~/.claude/settings.json']);
    expect(copy.env).not.toHaveProperty('CLAUDE_CONFIG_DIR');
  });
});
