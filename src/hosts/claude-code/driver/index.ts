import type { Spawn } from '../../../verify/case.ts';
import { runConversation, INITIAL_PROMPT, type ToolCallRequest } from '../../../verify/conversation.ts';
import type { Driver, TestEnvironment } from '../../../verify/driver.ts';
import { parseAnthropicRequest } from '../../../verify/protocols/anthropic.ts';
import type { ToolResult, Turn } from '../../../verify/protocols/protocol.ts';
import { redactConfig } from './redact.ts';
import { API_KEY, OAUTH_TOKEN } from '../load/login-variables.ts';
import { DISABLE_SKILLS_FLAG } from '../load/session-flags.ts';
import { PROVIDER_SWITCHES, WEB_FETCH_AGENT } from '../load/variables.ts';

const PACKAGE_NAME = '@anthropic-ai/claude-code';
const { platform, arch } = process;

/** Every provider's endpoint is the stub, because a settings file can select any provider. */
const STUB_ENV = {
  ANTHROPIC_BASE_URL: '<stub>',
  ANTHROPIC_BEDROCK_BASE_URL: '<stub>',
  CLAUDE_CODE_SKIP_BEDROCK_AUTH: '1',
  AWS_EC2_METADATA_DISABLED: 'true',
  ANTHROPIC_VERTEX_BASE_URL: '<stub>',
  CLAUDE_CODE_SKIP_VERTEX_AUTH: '1',
  ANTHROPIC_VERTEX_PROJECT_ID: 'dummy',
  METADATA_SERVER_DETECTION: 'none',
  ANTHROPIC_FOUNDRY_BASE_URL: '<stub>',
  ANTHROPIC_FOUNDRY_API_KEY: 'dummy',
  ANTHROPIC_BEDROCK_MANTLE_BASE_URL: '<stub>',
  CLAUDE_CODE_SKIP_MANTLE_AUTH: '1',
  ANTHROPIC_AWS_BASE_URL: '<stub>',
  ANTHROPIC_AWS_WORKSPACE_ID: 'dummy',
  CLAUDE_CODE_SKIP_ANTHROPIC_AWS_AUTH: '1',
  ANTHROPIC_GOOGLE_CLOUD_BASE_URL: '<stub>',
  ANTHROPIC_GOOGLE_CLOUD_WORKSPACE_ID: 'dummy',
  ANTHROPIC_GOOGLE_CLOUD_PROJECT: 'dummy',
  CLAUDE_CODE_SKIP_ANTHROPIC_GOOGLE_CLOUD_AUTH: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  // Some releases write to `/tmp` regardless of `TMPDIR`.
  CLAUDE_CODE_TMPDIR: '<home>',
};

/** Without `--strict-mcp-config`, the host also searches the project's ancestor directories for MCP servers. */
const FLAGS = ['--strict-mcp-config', '--allowedTools=Agent,Task,Skill,SendMessage'];

/** Otherwise plan mode sends a classifier request for each spawn, which contains the spawn's prompt. */
const PLAN_MODE = ['plan', '--settings', '{"useAutoModeDuringPlan":false}'];

const MANAGED_PATHS = [
  '/etc/claude-code/managed-settings.json',
  '/etc/claude-code/managed-settings.d',
  '/etc/claude-code/managed-mcp.json',
  '/Library/Application Support/ClaudeCode',
  '/Library/Managed Preferences/com.anthropic.claudecode.plist',
  `/Library/Managed Preferences/${process.env.USER}/com.anthropic.claudecode.plist`,
];

/** Plugins are passed with `--plugin-dir`, credentials become a dummy login, and flags refer to redacted copies. */
const TRANSLATED_INPUTS = [
  'permissions.defaultMode',
  'enabledPlugins',
  '--plugin-dir',
  '--agents',
  '--settings',
  '--add-dir',
  '--permission-mode',
  API_KEY,
  OAUTH_TOKEN,
];

/** Their absence shows nothing: one depends on a feature flag from the real API, and the other on an interactive session. */
const UNOBSERVABLE_AGENTS = ['web-fetch', 'teammate'];

const REGIONS = { AWS_REGION: 'us-east-1', CLOUD_ML_REGION: 'us-east5' };

function getProviderEnv(provider: string | undefined): Record<string, string> {
  return Object.fromEntries(PROVIDER_SWITCHES.flatMap(([id, name]) => (id === provider ? [[name, '1']] : [])));
}

/** Signs in with a dummy credential, and returns its variables. A plan's token never expires, so it is not refreshed. */
function createLogin(environment: TestEnvironment, login = 'api-key'): Record<string, string> {
  if (login === 'api-key' || login === 'token') return { [login === 'token' ? OAUTH_TOKEN : API_KEY]: 'dummy' };
  const claudeAiOauth = {
    accessToken: 'dummy',
    refreshToken: 'dummy',
    expiresAt: Date.UTC(2100, 0),
    scopes: ['user:inference', 'user:profile'],
    subscriptionType: login,
  };
  environment.writeFile('~/.claude/.credentials.json', JSON.stringify({ claudeAiOauth }));
  return {};
}

/** A forked skill has no agent id, so it cannot be resumed. */
function normalizeSpawn(spawn: Spawn): Spawn {
  return spawn.kind === 'skill' ? { ...spawn, resumed: false } : spawn;
}

function createSpawnCall({ kind, name, model }: Spawn, prompt: string, { tools }: Turn): ToolCallRequest {
  if (kind === 'skill') return { name: 'Skill', input: { skill: name, args: prompt } };
  const input = { description: 'Probe', prompt, subagent_type: name, model };
  return { name: tools.includes('Task') ? 'Task' : 'Agent', input };
}

function createResumeCall({ text }: ToolResult, message: string): ToolCallRequest {
  return { name: 'SendMessage', input: { to: /agentId: (\w+)/.exec(text)?.[1], summary: 'Probe', message } };
}

/** A skill that reports `Launching skill` runs in the main conversation and starts no subagent. */
function isInlineSkillLaunch({ text }: ToolResult, { inline }: Spawn): boolean {
  return !inline && text.startsWith('Launching skill');
}

function isSpawnRejected(result: ToolResult, spawn: Spawn, hostArgs: readonly string[]): boolean {
  if (UNOBSERVABLE_AGENTS.includes(spawn.name)) return false;
  // A deny rule or the main agent's `tools` disables the tool too, but the skill then still runs as a slash command.
  if (result.text.includes('Skill is disabled')) return hostArgs.includes(DISABLE_SKILLS_FLAG);
  return /Agent type '.*' not found|Unknown skill/.test(result.text) || isInlineSkillLaunch(result, spawn);
}

export const driver: Driver = {
  package: {
    name: PACKAGE_NAME,
    executables: [
      `${PACKAGE_NAME}-${platform}-${arch}/claude`,
      `${PACKAGE_NAME}-${platform}-${arch}-musl/claude`,
      `${PACKAGE_NAME}/cli.js`,
    ],
    // Some releases ship ripgrep without its executable bit, and then find no agents.
    helpers: [`${PACKAGE_NAME}/vendor/ripgrep/${arch}-${platform}/rg`],
  },
  managedPaths: MANAGED_PATHS,
  variablesKey: 'env',
  translatedInputs: TRANSLATED_INPUTS,
  // The stub has no feature flags, so the agent would not run on a subscription's model.
  conflictingInputs: [WEB_FETCH_AGENT],
  listUnobservableAgents: () => UNOBSERVABLE_AGENTS,
  spawnsPerRun: 48,
  redactConfig,
  run: ({ spawns, env, provider, login, planMode, hostArgs = [], launch }, environment) =>
    runConversation(environment, spawns.map(normalizeSpawn), {
      protocol: parseAnthropicRequest,
      args: [
        '--print',
        INITIAL_PROMPT,
        // Without the flag, `permissions.defaultMode` in settings selects the mode.
        ...(launch?.omitsPermissionMode ? [] : ['--permission-mode', ...(planMode ? PLAN_MODE : ['default'])]),
        ...hostArgs,
        ...FLAGS,
      ],
      env: { ...REGIONS, ...getProviderEnv(provider), ...env, ...createLogin(environment, login), ...STUB_ENV },
      callsPerTurn: 8,
      createSpawnCall,
      createResumeCall,
      isSpawnRejected: (result, spawn) => isSpawnRejected(result, spawn, hostArgs),
      isInlineRun: isInlineSkillLaunch,
      isFork: ({ kind, name }) => kind === 'agent' && name === 'fork',
    }),
};
