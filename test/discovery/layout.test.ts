import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { ListJson } from '../../src/reporters/json/types.ts';
import type { Files } from '../git/repo.ts';
import { createRepo, FLIP, formatAgent, formatJson, RANGE, REVIEWER, runCheck, runCli } from '../support/cli.ts';
import { runJson, SETTINGS, summarizeFindings } from '../support/cli.ts';

const CODEX_ROLE = 'name = "scout"\ndescription = "d"\nmodel = "gpt-5.4-mini"\ndeveloper_instructions = "x"\n';
const OPENCODE_AGENT = '---\ndescription: d\nmode: subagent\nmodel: openai/gpt-5\n---\nBody.\n';

async function listDefinitions(files: Files, directory = '.', ...args: string[]) {
  const { subagents }: ListJson = await runJson(
    'list',
    join(createRepo({ ...files, '.git/HEAD': '' }).root, directory),
    ...args,
  );
  return subagents.flatMap(({ host, project, file }) => (file ? `${host} ${project} ${file}` : [])).sort();
}

/** Runs `check` without an operand, in a repo of `files`. */
async function runInRepo(files: Files, ...args: string[]) {
  const original = process.cwd();
  onTestFinished(() => process.chdir(original));
  process.chdir(createRepo(files).root);
  return (await runCli(...args)).out.replaceAll(/\s+/g, ' ');
}

describe('a dotfiles directory stands for the home directory', () => {
  test.each([
    'configs/claude',
    'home/private_dot_claude',
    'claude/.claude',
    'claude/dot-claude',
    '.config/claude',
    '.',
  ])('in %s', async (directory) => {
    const [settings, reviewer] = [join(directory, 'settings.json'), join(directory, 'agents/reviewer.md')];
    const result = await runCheck({ [settings]: FLIP[SETTINGS], [reviewer]: FLIP[REVIEWER] }, ...RANGE);
    expect(summarizeFindings(result)).toEqual([
      expect.stringContaining(`error model-flip 2.1.251 ${settings}:3 reviewer`),
    ]);
    expect(result.repos[0].hosts[0].assumptions).not.toContain('no user settings');
  });

  test('for every host', async () => {
    const files = {
      'dot_codex/agents/scout.toml': CODEX_ROLE,
      'gemini/.gemini/agents/a.md': formatAgent('a'),
      'kimi/agents/b.md': formatAgent('b'),
      'opencode/.config/opencode/agent/c.md': OPENCODE_AGENT,
    };
    expect(await listDefinitions(files)).toEqual([
      'codex dot_codex dot_codex/agents/scout.toml',
      'gemini-cli gemini gemini/.gemini/agents/a.md',
      'kimi-code kimi kimi/agents/b.md',
      'opencode opencode/.config/opencode opencode/.config/opencode/agent/c.md',
    ]);
  });

  test.each([
    ['dot_claude/settings.json.tmpl', '{"model": {{ .model | quote }}, "permissions": {}}'],
    ['dot_claude/private_settings.json', '{"model": "haiku"}'],
    ['dot_codex/config.toml.tmpl', 'model = {{ .model | quote }}\nmodel_reasoning_effort = "low"\n'],
    ['dot_gemini/private_settings.json', '{"model": {"name": "gemini-2.5-pro"}}'],
  ])('with unknown models if chezmoi generates %s', async (path, text) => {
    const { subagents }: ListJson = await runJson('list', createRepo({ [path]: text }).root);
    const spans = subagents.filter(({ kind }) => kind === 'main').flatMap(({ timeline }) => timeline);
    expect(new Set(spans.map(({ status }) => status))).toEqual(new Set(['unknown']));
    expect(JSON.stringify(spans)).toContain(`${path} is not modelled`);
  });

  test("unless it is Antigravity's, whose settings resemble Gemini CLI's", async () => {
    const files = {
      [SETTINGS]: '{}',
      'config/antigravity/settings.json': formatJson({ general: { previewFeatures: true } }),
      'config/antigravity/skills/a/SKILL.md': formatAgent('a'),
    };
    expect(await runInRepo(files)).not.toContain('Gemini CLI');
  });

  test('unless it is source code that is named after a host', async () => {
    const result = await runCheck({ 'src/gemini/settings.json': '{"retries": 3,}' });
    expect(result.repos[0].hosts).toEqual([]);
  });
});

describe('loose definitions', () => {
  const MIXED = {
    'agents/a.md': formatAgent('a', 'model: opus'),
    'agents/b.md': formatAgent('b', 'model: gemini-2.5-pro'),
    'agents/c.md': OPENCODE_AGENT,
    'agents/d.agent.md': formatAgent('d', 'model: Claude Sonnet 4.5'),
    'agents/scout.toml': CODEX_ROLE,
  };
  const READERS = [
    'claude-code . agents/a.md',
    'codex . agents/scout.toml',
    'copilot-cli . agents/d.agent.md',
    'gemini-cli . agents/b.md',
    'opencode . agents/c.md',
  ];

  test('are each read by their own host', async () => {
    expect(await listDefinitions(MIXED)).toEqual(READERS);
    expect(await listDefinitions(MIXED, 'agents')).toEqual(READERS);
    expect(await listDefinitions(MIXED, '.', '--host', 'claude-code')).toEqual(READERS.slice(0, 1));
  });

  test('give the same report with and without the operand .', async () => {
    const report = await runInRepo(MIXED);
    expect(report).toContain('Copilot CLI');
    expect((await runCli('.')).out.replaceAll(/\s+/g, ' ')).toBe(report);
  });

  test('without a sign are read by the selected host', async () => {
    const files = { 'pack/a.md': formatAgent('a') };
    expect(await listDefinitions(files, 'pack', '--host', 'kimi-code')).toEqual(['kimi-code . pack/a.md']);
  });

  test('that repeat a name form separate projects', async () => {
    const files = { 'en/a.md': formatAgent('a', 'model: opus'), 'fr/a.md': formatAgent('a', 'model: haiku') };
    expect(await listDefinitions(files)).toEqual(['claude-code . en/a.md', 'claude-code fr fr/a.md']);
  });

  test('include forked skills and commands', async () => {
    const text = formatAgent('x', 'context: fork');
    const files = { 'skills/a/SKILL.md': text, 'skills/a/notes.md': formatAgent('n'), 'commands/git/b.md': text };
    expect(await listDefinitions(files)).toEqual([
      'claude-code . commands/git/b.md',
      'claude-code . skills/a/SKILL.md',
    ]);
  });

  test('replace an inherited agent of the same name', async () => {
    const files = { [REVIEWER]: formatAgent('reviewer'), 'kit/b.md': formatAgent('reviewer', 'model: haiku') };
    expect(await listDefinitions(files, 'kit')).toEqual(['claude-code . kit/b.md']);
  });

  test("do not make their host read the repo's .claude directory", async () => {
    const files = { [REVIEWER]: formatAgent('reviewer', 'model: haiku'), 'kit/a.agent.md': formatAgent('a') };
    expect(await listDefinitions(files, 'kit')).toEqual([`claude-code . ${REVIEWER}`, 'copilot-cli . kit/a.agent.md']);
  });

  test('in paths.extra are not read by another host of the repo', async () => {
    const config = formatJson({ version: 1, paths: { extra: ['team'] } });
    const files = { '.subagent-audit.json': config, '.gemini/settings.json': '{}', 'team/a.md': formatAgent('a') };
    expect(await listDefinitions(files)).toEqual(['claude-code . team/a.md']);
  });
});

test("a host's own directory stands for its project", async () => {
  const files = { '.gemini/agents/a.md': formatAgent('a'), '.gemini/settings.json': '{"model":{"name":"pro"}}' };
  expect(await listDefinitions(files, '.gemini')).toEqual(['gemini-cli . .gemini/agents/a.md']);
});

test.each([
  ['.cursor/agents/a.md', formatAgent('a'), 'the Cursor agents in .cursor/agents.'],
  ['.kiro/agents/a.json', '{}', 'the Kiro agents in .kiro/agents.'],
  ['my kit/agents/x/a.md', formatAgent('a'), "or run: subagent-audit 'my kit/agents'"],
  ['roles/scout.toml', CODEX_ROLE, 'the Codex definitions in roles.'],
  ['agents/a.md', '---\ndescription: d\n---\n', 'the agents in agents, whose host is unknown.'],
  ['examples/app/.claude/agents/a.md', formatAgent('a'), 'the agents in examples/app, below a test'],
  ['docs/es/agents/a.md', formatAgent('a'), 'vendor directory. Run: subagent-audit docs/es/agents'],
  ['kit/settings/model/cheap.json', '{"model": "haiku"}', 'alternative settings in kit/settings.'],
  ['.claude/settings-cheap.json', '{"model": "haiku"}', 'alternative settings in .claude/settings-cheap.json.'],
  ['dot_claude/agents/a.md.tmpl', formatAgent('a'), 'dot_claude/agents/a.md.tmpl, which chezmoi'],
])('%s is named as not audited', async (path, text, expected) => {
  expect(await runInRepo({ [SETTINGS]: '{}', [path]: text })).toContain(expected);
});

test.each([
  ['a marketplace', 'kit/.claude-plugin/marketplace.json', '{"plugins": []}'],
  ['a skill', 'kit/SKILL.md', formatAgent('kit')],
])('the agents directory of %s is named as not audited', async (_name, path, text) => {
  const files = { [SETTINGS]: '{}', [path]: text, 'kit/agents/a.md': formatAgent('a', 'model: haiku') };
  expect(await runInRepo(files)).toContain('or run: subagent-audit kit/agents');
});

test('a note that applies to several hosts is printed once', async () => {
  const output = await runInRepo({
    [SETTINGS]: '{}',
    '.codex/config.toml': '',
    '.github/workflows/a.yml': 'on: push\njobs:\n  a:\n    uses: acme/ci/.github/workflows/b.yml@v1\n',
  });
  expect(output.match(/Not read, and may start/g)).toHaveLength(1);
});

test('a repo with only documentation besides its agents has no such line', async () => {
  const files = {
    ...FLIP,
    'site/a.md': formatAgent('a'),
    'docs/agents/intro.md': '# Agents',
    'src/agents/README.md': '',
    'src/settings/car.json': '{"model": "T"}',
  };
  expect(await runInRepo(files)).not.toContain('Not audited');
});
