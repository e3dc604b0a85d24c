import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  createRepo,
  FLIP,
  formatAgent,
  formatJson,
  RANGE,
  REVIEWER,
  runCli,
  runJson,
  SETTINGS,
} from '../support/cli.ts';
import { createWorkflow } from '../setups/support.ts';
import { listFixCommands } from './support.ts';

const REASONIX_TASK = {
  'reasonix.toml':
    'default_model = "deepseek/deepseek-v4-pro"\n[agent]\nsubagent_model = "deepseek/deepseek-v4-flash"\n',
};

const CODEX_IN_CI = {
  '.codex/config.toml': 'model = "gpt-5.4-mini"\n',
  ...createWorkflow([{ run: 'npm i -g @openai/codex\ncodex exec --sandbox workspace-write hi' }]),
};

async function listSuggestions(root: string, ...args: string[]) {
  const { out } = await runCli('check', root, ...args);
  return Array.from(out.matchAll(/ {2}(?:Keep|Accept) .*?: (.*?)(?= {2}|$)/gm), ([, text = '']) =>
    text.replace(` ${root}`, ''),
  );
}

test('no edit keeps the old model of a built-in that ignores every setting', async () => {
  expect(await listSuggestions(createRepo(REASONIX_TASK).root, '--range', 'reasonix@1.38.11 - 2.61.0')).toEqual([
    'stay on 1.39.1 or earlier',
    expect.stringContaining('fix --keep new'),
  ]);
});

test('no edit keeps a model of project settings that a CI run stops reading', async () => {
  expect(await listSuggestions(createRepo(CODEX_IN_CI).root, '--range', 'codex@0.168.0 - 0.169.0')).toEqual([
    'stay on 0.168.0 or earlier',
    'require 0.169.0 or later',
  ]);
});

test('a command selects its finding if the flip of another cannot be fixed', async () => {
  const { findings } = await runJson('check', 'fixtures/three-hosts');
  const [keepOld] = listFixCommands(findings[0]);
  expect(keepOld?.join(' ')).toBe('fix --keep old --finding model-flip@2.1.251 fixtures/three-hosts');
  expect((await runCli(...keepOld!, '--dry-run')).code).toBe(0);
});

test('a finding counts the subagents that fix can handle, if that is not all of them', async () => {
  const { root } = createRepo({
    ...FLIP,
    'node_modules/agents/installed.md': formatAgent('installed', 'model: opus'),
    '.subagent-audit.json': formatJson({ version: 1, paths: { extra: ['node_modules/agents'] } }),
  });
  expect((await listSuggestions(root, '--range', '2.1.190 - 2.1.252'))[0]).toBe(
    'stay on 2.1.250 or earlier (fix can do it for only 1 of the 2 subagents)',
  );
});

test('no command is suggested whose edits would exceed the ceiling', async () => {
  const { root } = createRepo({
    [SETTINGS]: formatJson({ env: { CLAUDE_CODE_SUBAGENT_MODEL: 'sonnet' }, model: 'opus' }),
    [REVIEWER]: formatAgent('reviewer', 'model: haiku'),
    '.subagent-audit.json': formatJson({ version: 1, ceiling: { family: 'sonnet' } }),
  });
  expect((await runCli('fix', root, '--keep', 'new', '--dry-run', ...RANGE)).code).toBe(1);
  expect((await listSuggestions(root, ...RANGE)).slice(0, 2)).toEqual([
    expect.stringContaining('fix --keep old'),
    'require 2.1.251 or later',
  ]);
});

const MODELS = ['haiku', 'sonnet', 'opus', 'inherit', 'claude-opus-4-6', 'acme-large'];
const optionalModel = fc.option(fc.constantFrom(...MODELS), { nil: undefined });

const claudeCodeRepo = fc.record({
  settingsPath: fc.constantFrom(SETTINGS, SETTINGS, '.claude/settings.local.json'),
  variable: optionalModel,
  model: fc.option(fc.constantFrom('haiku', 'sonnet', 'opus'), { nil: undefined }),
  availableModels: fc.constantFrom(undefined, undefined, undefined, ['sonnet', 'haiku'], ['opus']),
  agentModels: fc.array(optionalModel, { maxLength: 2 }),
  range: fc.constantFrom('2.1.190 - 2.1.260', '2.1.190 - 2.1.260', '2.1.60 - 2.1.260'),
});

test('every fix command that check prints makes an edit and exits 0', async () => {
  let commandCount = 0;
  const property = fc.asyncProperty(
    claudeCodeRepo,
    async ({ settingsPath, variable, agentModels, range, ...settings }) => {
      const agents = agentModels.map((model, index) => [
        `.claude/agents/a${index}.md`,
        formatAgent(`a${index}`, ...(model ? [`model: ${model}`] : [])),
      ]);
      const files = {
        [settingsPath]: formatJson({ ...settings, env: { CLAUDE_CODE_SUBAGENT_MODEL: variable } }),
        ...Object.fromEntries(agents),
      };
      for (const finding of (await runJson('check', createRepo(files).root, '--range', range)).findings) {
        for (const command of listFixCommands(finding)) {
          const { code, edits } = await runJson('fix', ...command.slice(1), '--dry-run');
          expect({ command, code }).toEqual({ command, code: 0 });
          expect(edits).not.toEqual([]);
          commandCount++;
        }
      }
    },
  );
  await fc.assert(property, { numRuns: 40 });
  expect(commandCount).toBeGreaterThan(20);
});
