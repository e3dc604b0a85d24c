import { createBehaviourLookup } from '../../../core/release-data.ts';
import type { Case, Spawn } from '../../../verify/case.ts';
import { runConversation, INITIAL_PROMPT, type ToolCallRequest } from '../../../verify/conversation.ts';
import type { Driver, Observation, TestEnvironment } from '../../../verify/driver.ts';
import { data, DEFAULT_ROLE } from '../behaviours.ts';
import { parseCodexRequest, SPAWN_TOOL } from './protocol.ts';
import { redactConfig } from './redact.ts';
import { USER_CONFIG } from '../load/sources.ts';
import type { Config, Input } from '../types.ts';

const TRUSTED_PROJECT_TABLE = '[projects."<repo>"]\ntrust_level = "trusted"\n';

/** Passed with `-c`, which overrides every config file. */
const STUB_OVERRIDES = [
  'model_provider="stub"',
  'model_providers.stub={name="stub",base_url="<stub>/v1",env_key="STUB_KEY",wire_api="responses"}',
  'analytics.enabled=false',
];

const SPAWN_ERROR_PATTERN =
  /unknown (?:agent_type|variant)|not available|Unknown model|is not supported for|could not resolve the child|No models are available|Full-history fork|unsupported call/;

const STARTUP_ERROR_PATTERN =
  /Error loading config|config\.toml:\d+:\d+: |config profile .* not found|legacy .*profile|'--trust' as a value|No models are available/;

/** The v2 tool forks by default. The stub disables the fork when it names a role or a model, as a real caller does. */
function createSpawnCall({ name, model }: Spawn, message: string, launch: Case['launch']): ToolCallRequest {
  const role = name === DEFAULT_ROLE ? undefined : name;
  const fork = launch?.fork ?? ((role ?? model) ? false : 'omit');
  const forkInput = fork === 'omit' ? {} : { fork_context: fork, fork_turns: fork ? 'all' : 'none' };
  return {
    name: SPAWN_TOOL,
    input: { message, task_name: 'probe', agent_type: role, model, reasoning_effort: launch?.effort, ...forkInput },
  };
}

async function runCase(testCase: Case, environment: TestEnvironment): Promise<Observation[]> {
  const { files, spawns, hostArgs = [], launch } = testCase;
  const trustedConfig = `${files[USER_CONFIG] ?? ''}\n${TRUSTED_PROJECT_TABLE}`;
  if (launch?.trusted !== false) environment.writeFile(USER_CONFIG, trustedConfig);
  const features = createBehaviourLookup(data, environment.release)('onByDefault') ? [] : ['features.collab=true'];
  const overrideArgs = [...STUB_OVERRIDES, ...features].flatMap((override) => ['-c', override]);
  return runConversation(environment, spawns, {
    protocol: parseCodexRequest,
    args: ['exec', '--skip-git-repo-check', ...hostArgs, ...overrideArgs, INITIAL_PROMPT],
    env: { STUB_KEY: 'dummy' },
    createSpawnCall: (spawn, message) => createSpawnCall(spawn, message, launch),
    isSpawnRejected: ({ text }) => SPAWN_ERROR_PATTERN.test(text),
    isFork: () => true,
    startupErrorPattern: STARTUP_ERROR_PATTERN,
    outputNoisePattern: /^(?:Warning: -c\/--config|Reading additional input).*$/gm,
  });
}

export const driver = {
  package: { name: data.package, executables: [`${data.package}/bin/codex.js`] },
  managedPaths: ['/etc/codex/config.toml', '/etc/codex/managed_config.toml', '/etc/codex/requirements.toml'],
  // Codex limits the number of open subagents, including those that have finished.
  spawnsPerRun: 1,
  translatedInputs: ['projects.*.trust_level', 'sandbox_mode', 'default_permissions'],
  redactConfig,
  run: runCase,
} satisfies Driver<Config, Input> as Driver;
