import { describe, expect, test } from 'vitest';
import { getLoginNotes } from '../../../src/audit/login-note.ts';
import { resolveSetup } from '../../../src/audit/analysis.ts';
import { getRangeBetween } from '../../../src/engine/range.ts';
import { host } from '../../../src/hosts/claude-code/index.ts';
import { createCaseSetup } from '../../../src/verify/predict.ts';
import { createAgentFile, loadProject, SETTINGS, toJson } from './support.ts';

const TEAMS = { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1' };
const TOKEN = { CLAUDE_CODE_OAUTH_TOKEN: 'SECRET' };

const createAccountFile = (organizationType: string, seatTier?: string) => ({
  '~/.claude.json': toJson({ userID: 'SECRET', oauthAccount: { organizationType, seatTier, emailAddress: 'SECRET' } }),
});

describe('inferring the login', () => {
  const pro = createAccountFile('claude_pro');

  test.each([
    ['a plan', pro, {}, 'pro'],
    ['a Team Premium seat', createAccountFile('claude_team', 'team_premium'), {}, 'max'],
    ['an unknown kind of account', createAccountFile('other'), {}, undefined],
    ['damaged account data', { '~/.claude.json': '{' }, {}, undefined],
    [
      'a moved configuration directory',
      { '~/work/.claude.json': pro['~/.claude.json'] },
      { CLAUDE_CONFIG_DIR: '~/work' },
      'pro',
    ],
    ['a token beside a plan', pro, TOKEN, 'token'],
    ['a key beside a token', pro, { ...TOKEN, ANTHROPIC_API_KEY: 'SECRET' }, 'api-key'],
    ['apiKeyHelper beside a plan', { ...pro, [SETTINGS]: toJson({ apiKeyHelper: 'SECRET' }) }, {}, 'api-key'],
    ['a profile beside a plan', pro, { ANTHROPIC_PROFILE: 'SECRET' }, 'api-key'],
    ['an organization without a federation rule', pro, { ANTHROPIC_ORGANIZATION_ID: 'SECRET' }, 'pro'],
    ["a token in a project's settings", { [SETTINGS]: toJson({ env: TOKEN }) }, {}, undefined],
  ])('%s', (_, files, env, expected) => {
    const { loaded } = loadProject(files, { env });
    expect((loaded.config as { login?: { value: string } }).login?.value).toBe(expected);
    expect(JSON.stringify(loaded)).not.toContain('SECRET');
  });

  test('the plan selects the default model, and no credentials file is read', () => {
    const { workspace, resolve, loaded } = loadProject({ ...pro, '~/.claude/.credentials.json': '{}' });
    expect(resolve('main', '2.1.278').model).toBe('claude-sonnet-5');
    expect(loaded.assumes).toContain('login pro (from the account data)');
    expect([...workspace.filesRead]).toEqual(['/home/.claude.json']);
  });

  test('a CI step does not read the account data', () => {
    expect(loadProject(pro, { assume: { isCiStep: true } }).workspace.filesRead.size).toBe(0);
  });

  test('an assumed login overrides the account data, and a cloud provider overrides both', () => {
    expect(loadProject(pro, { login: 'max' }).resolve('main', '2.1.278').model).toBe('claude-opus-5');
    expect(loadProject(pro, { provider: 'vertex' }).resolve('main', '2.1.278').model).toBe('claude-opus-5');
  });
});

describe('the note on an unknown login', () => {
  function getNotes(files: Record<string, string>, floor = '2.1.190', login?: string) {
    const { workspace, assumptions } = createCaseSetup({ files, login });
    const loaded = host.load(workspace, '.', assumptions);
    const setup = { host, name: 'default', directory: '.', project: '.', assumptions, loaded, diagnostics: [] };
    return getLoginNotes([resolveSetup(setup, getRangeBetween(host.data, floor))]);
  }
  const inheriting = createAgentFile('reviewer');

  test('names the plans and their releases', () => {
    const [note] = getNotes({ ...inheriting, ...createAgentFile('scout', 'model: haiku') });
    expect(note).toContain('1 subagent run on another model with pro or team (2.1.190 to 2.1.278)');
    expect(note).toContain('enterprise (2.1.190 to 2.1.250)');
  });

  test('is omitted where it changes no subagent of the repo', () => {
    expect(getNotes({})).toEqual([]);
    expect(getNotes(createAgentFile('scout', 'model: haiku'))).toEqual([]);
    expect(getNotes({ ...inheriting, [SETTINGS]: toJson({ model: 'opus' }) })).toEqual([]);
    expect(getNotes(inheriting, '2.1.280')).toEqual([]);
    expect(getNotes(inheriting, '2.1.190', 'api-key')).toEqual([]);
  });
});

describe('web-fetch', () => {
  test('exists with a plan from 2.1.287, on Haiku', () => {
    const { resolve } = loadProject({}, { login: 'max' });
    expect([resolve('web-fetch', '2.1.286').status, resolve('web-fetch').model]).toEqual([
      'absent',
      'claude-haiku-5-5',
    ]);
  });

  test.each([
    {},
    { login: 'token' },
    { login: 'max', provider: 'bedrock' },
    { login: 'max', env: { DISABLE_TELEMETRY: '0' } },
    { login: 'max', env: { CLAUDE_CODE_WEB_FETCH_AGENT: '0' } },
    { env: { CLAUDE_CODE_WEB_FETCH_AGENT: '1', CLAUDE_CODE_DISABLE_WEB_FETCH: '1' } },
  ])('is not listed with %j', (options) => expect(loadProject({}, options).resolve('web-fetch')).toBeUndefined());

  test('remains if an opt-out switch is off', () => {
    expect(loadProject({}, { login: 'max', env: { DO_NOT_TRACK: '0' } }).resolve('web-fetch').status).toBe('runs');
  });

  test("runs on the conversation's model if the allowlist omits Haiku", () => {
    const files = {
      [SETTINGS]: toJson({ availableModels: ['opus', 'sonnet'], env: { CLAUDE_CODE_SUBAGENT_MODEL: 'sonnet' } }),
    };
    expect(loadProject(files, { login: 'max' }).resolve('web-fetch').model).toBe('claude-opus-5-6');
  });
});

describe('the default teammate', () => {
  const VARIABLES = { CLAUDE_CODE_SUBAGENT_MODEL: 'claude-sonnet-4-6', CLAUDE_CODE_SUBAGENT_EFFORT: 'max' };

  // Each row is the request of an in-process teammate in an interactive session of that release.
  test.each([
    ['2.1.190', 'sonnet', {}, 'claude-opus-4-8', 'high'],
    ['2.1.232', 'sonnet', {}, 'claude-opus-5', 'high'],
    ['2.1.233', 'claude-opus-4-6', {}, 'claude-opus-5', 'high'],
    ['2.1.234', 'claude-opus-4-6', {}, 'claude-opus-4-6', 'high'],
    ['2.1.251', 'sonnet', {}, 'claude-sonnet-5', 'high'],
    ['2.1.358', 'sonnet', {}, 'claude-sonnet-5-6', 'medium'],
    ['2.1.232', 'sonnet', VARIABLES, 'claude-sonnet-4-6', 'high'],
    ['2.1.358', 'sonnet', VARIABLES, 'claude-sonnet-4-6', 'high'],
  ])('on %s under a lead on %s with %j', (release, leadModel, env, model, effort) => {
    const { resolve } = loadProject({ [SETTINGS]: toJson({ model: leadModel, env: { ...TEAMS, ...env } }) });
    expect(resolve('teammate', release)).toMatchObject({ model, effort });
  });

  test('is unknown while teammateDefaultModel applies', () => {
    const { resolve } = loadProject({ '~/.claude.json': toJson({ teammateDefaultModel: null }) }, { env: TEAMS });
    expect([resolve('teammate', '2.1.233').status, resolve('teammate', '2.1.234').status]).toEqual(['unknown', 'runs']);
  });

  test('is not listed without agent teams, or for a script', () => {
    expect(loadProject({}).resolve('teammate')).toBeUndefined();
    expect(loadProject({}, { env: TEAMS, hostArgs: ['-p'] }).resolve('teammate')).toBeUndefined();
  });
});
