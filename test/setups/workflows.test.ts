import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { formatMessage } from '../../src/core/message.ts';
import table from '../../data/claude-code-action.json' with { type: 'json' };
import schema from '../../schemas/claude-code-action.schema.json' with { type: 'json' };
import { getFlagValue } from '../../src/hosts/shared/flags.ts';
import { PACKAGE, discoverFixture, VARIABLE, summarizeVariables, WORKFLOW, createWorkflow } from './support.ts';

const JOB = `${WORKFLOW}#review`;
const ACTION = 'anthropics/claude-code-action';

describe('a workflow run step', () => {
  test.each([
    'claude -p "review (all)" --model haiku',
    'timeout 600 ~/.local/bin/claude --model=haiku -p hi > out.txt 2>&1',
    'git diff | claude -p "line one\nline two" \\\n  --model "$MODEL"',
    'OUT="$(claude -p "why (not)" --model haiku)"',
    'claude -p $(cat prompt.md) --model haiku',
    'if ! npx claude --model haiku; then exit 1; fi',
    `npx -y -p ${PACKAGE} claude --model haiku`,
    'mise x claude -- claude --model haiku',
  ])('starts the host: %s', async (run) => {
    const { setups } = await discoverFixture(createWorkflow([{ run, env: { MODEL: 'haiku' } }]));
    expect(setups.map(({ assumptions }) => getFlagValue(assumptions.args, '--model')?.value)).toEqual(['haiku']);
  });

  test.each(['claude --version', 'claude plugin validate .', 'ls .claude', 'which claude', 'echo claude -p'])(
    'does not: %s',
    async (run) => expect((await discoverFixture(createWorkflow([{ run }]))).setups).toEqual([]),
  );

  test('sees the variables of the workflow, the job, earlier steps, the step and the command', async () => {
    const set = (value: string) => ({ env: { [VARIABLE]: value } });
    const steps = [
      { run: 'claude' },
      { run: `echo "${VARIABLE}=earlier" >> "$GITHUB_ENV"\nclaude`, name: 'same step' },
      { run: 'claude', id: 'later' },
      { run: `claude\n${VARIABLE}=command claude`, name: 'step', ...set('step') },
      { run: 'claude', name: 'expression', ...set('${{ secrets.MODEL }}') },
      { run: `echo ${VARIABLE}=maybe >> $GITHUB_ENV`, if: 'failure()' },
      { run: 'claude' },
    ];
    expect(await summarizeVariables(createWorkflow(steps, set('job'), set('workflow')))).toEqual({
      [JOB]: 'job',
      [`${JOB}/same step`]: 'job',
      [`${JOB}/later`]: 'earlier',
      [`${JOB}/step`]: 'step',
      [`${JOB}/step (2)`]: 'command',
      [`${JOB}/expression`]: '?',
      [`${JOB} (2)`]: '?',
    });
    expect(await summarizeVariables(createWorkflow([{ run: 'claude' }], {}, set('workflow')))).toEqual({
      [JOB]: 'workflow',
    });
  });

  test('gives each setting in the script its own source reference', async () => {
    const { setups } = await discoverFixture(createWorkflow([{ run: `${VARIABLE}=haiku claude --model opus` }]));
    const { env, args } = setups[0]!.assumptions;
    expect([env[VARIABLE], getFlagValue(args, '--model')].map((setting) => setting?.sourceRef?.key?.slice(-2))).toEqual(
      [
        ['run', VARIABLE],
        ['run', '--model'],
      ],
    );
  });

  test('starts in its working directory, on the release that the job installed', async () => {
    const steps = [
      { run: `npm i -g ${PACKAGE}@$VERSION` },
      { run: 'claude' },
      { run: 'cd b && claude' },
      { run: 'claude', 'working-directory': 'checkout' },
      { run: 'cd /home && claude' },
    ];
    const job = { defaults: { run: { 'working-directory': './a/' } }, env: { VERSION: '2.1.240' } };
    const files = { ...createWorkflow(steps, job), 'a/b/file': '' };
    const { setups } = await discoverFixture(files);
    expect(setups.map(({ directory }) => directory)).toEqual(['a', 'a/b', '.', '.']);
    expect(setups[0]!.pin).toMatchObject({
      version: '2.1.240',
      sourceRef: { key: ['jobs', 'review', 'env', 'VERSION'] },
    });
    expect((await discoverFixture(files, { cwd: 'a/b' })).setups).toHaveLength(1);
  });
});

test.each([
  ['repeat a long script', `a: &s {run: claude ${'x'.repeat(100_000)}}\njobs: {a: {steps: [${'*s,'.repeat(100)}]}}`],
  ['refer to themselves', 'jobs: &claude {a: *claude}'],
])('a workflow whose aliases %s is skipped', async (_, text) => {
  const { setups, workspace } = await discoverFixture({ [WORKFLOW]: text });
  expect(setups).toEqual([]);
  expect(formatMessage(workspace.skippedPaths.get(WORKFLOW))).toContain('it contains more than');
});

describe('claude-code-action', () => {
  async function start(inputs: object, { ref = 'v1.0.200', env = {}, files = {} } = {}) {
    const { setups } = await discoverFixture({
      ...files,
      ...createWorkflow([{ uses: `${ACTION}@${ref}`, with: inputs, env }]),
    });
    const { assumptions, diagnostics, pin } = setups[0]!;
    return { ...assumptions, pin, diagnostics, model: getFlagValue(assumptions.args, '--model') };
  }

  test('has a table that follows its schema and gives each ref one release', () => {
    expect(new Ajv().validate(schema, table)).toBe(true);
    const refs = Object.values(table.refsByRelease).flat();
    expect(new Set(refs).size).toBe(refs.length);
  });

  const KNOWN = '24dcd50c0568f0fc9e9211213a4fd2d9eb15c4e0';
  const UNKNOWN = 'f'.repeat(40);

  test.each([
    ['v1.0.161', '2.1.197', undefined],
    ['v1.0.162', '2.1.198', undefined],
    ['beta', '1.0.88', undefined],
    [`${KNOWN} # v1.0.161`, '2.1.240', undefined],
    [`${UNKNOWN} # tag=v1.0.161`, '2.1.197', undefined],
    [`${UNKNOWN} # v1`, undefined, '@ffffffffff is not in the table'],
    ['v1.0.999', undefined, '@v1.0.999 is not in the table'],
    ['v1', undefined, '@v1 floats'],
    ['constructor', undefined, '@constructor floats'],
  ])('the ref %s determines the pinned release', async (ref, version, note) => {
    const { pins, notes } = await discoverFixture({
      [WORKFLOW]: `jobs:\n  a:\n    steps:\n      - uses: ${ACTION}@${ref}\n`,
    });
    expect(pins[0]?.version).toBe(version);
    expect(notes.join()).toMatch(note ?? /^$/);
  });

  test("pins nothing with the user's own executable", async () => {
    expect((await start({ path_to_claude_code_executable: '/bin/claude' })).pin).toBeUndefined();
  });

  test.each([
    ['--allowedTools Bash(gh:*)\n# --model opus\n--model "haiku"', { value: 'haiku' }],
    ['--model ${{ inputs.model || "a b" }}', { isDynamic: true }],
    ['--max-turns 5 ${{ inputs.more }}', { isDynamic: true }],
    ['--model haiku --max-turns ${{ inputs.turns }}', { value: 'haiku' }],
  ])('reads claude_args: %j', async (args, model) => {
    expect((await start({ claude_args: args })).model).toMatchObject(model);
  });

  test('prefers ANTHROPIC_MODEL to --model, from v1.0.176', async () => {
    const on = (ref: string) => start({ claude_args: '--model haiku' }, { ref, env: { ANTHROPIC_MODEL: 'opus' } });
    expect(await on('v1.0.175')).toMatchObject({ model: { value: 'haiku' }, diagnostics: [] });
    expect(await on('v1.0.176')).toMatchObject({
      model: { value: 'opus' },
      diagnostics: [{ value: 'haiku', conflictingSetting: { value: 'opus' } }],
    });
  });

  test('takes the provider from its inputs alone', async () => {
    const { env, diagnostics } = await start({ use_vertex: true }, { env: { CLAUDE_CODE_USE_BEDROCK: 1 } });
    expect(Object.keys(env)).toEqual(['CLAUDE_CODE_USE_VERTEX']);
    const message = { id: 'claude-code-load/overwrittenVariable', args: { input: 'use_bedrock' } };
    expect(diagnostics).toMatchObject([{ message }]);
  });

  test('scrubs the environment for users without write access, unless the step opts out', async () => {
    const name = 'CLAUDE_CODE_SUBPROCESS_ENV_SCRUB';
    const inputs = { allowed_non_write_users: '*' };
    expect((await start(inputs)).env[name]?.value).toBe('1');
    expect((await start(inputs, { env: { [name]: 0 } })).env[name]?.value).toBe('0');
  });

  test('reads settings as JSON or as a path', async () => {
    const text = '{"model": "haiku"}';
    expect((await start({ settings: text })).userSettings?.value).toBe(text);
    const { userSettings } = await start({ settings: './ci.json' }, { files: { 'ci.json': text } });
    expect(userSettings).toEqual({ value: text, sourceRef: { path: 'ci.json' } });
    expect((await start({ settings: '${{ vars.SETTINGS }}' })).userSettings?.isDynamic).toBe(true);
  });

  test('has model inputs before v1 only', async () => {
    const inputs = { model: 'haiku', claude_env: `TOKEN: secret\n${VARIABLE}: opus` };
    expect(await start(inputs, { ref: 'beta' })).toMatchObject({
      model: { value: 'haiku' },
      env: { [VARIABLE]: { value: 'opus' } },
      diagnostics: [],
    });
    const { model, diagnostics } = await start(inputs, { ref: 'v1' });
    expect(model).toBeUndefined();
    expect(diagnostics!.map(({ rule, value }) => [rule, value])).toEqual([
      ['ignored-setting', 'haiku'],
      ['ignored-setting', undefined],
    ]);
  });
});
