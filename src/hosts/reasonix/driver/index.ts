import { createBehaviourLookup } from '../../../core/release-data.ts';
import type { Case, Spawn } from '../../../verify/case.ts';
import { runConversation, INITIAL_PROMPT, type ToolCallRequest } from '../../../verify/conversation.ts';
import type { Driver, Observation, TestEnvironment } from '../../../verify/driver.ts';
import { data } from '../behaviours.ts';
import { APPROVALS_FILE } from '../load/approvals.ts';
import { TASK } from '../load/subagents.ts';
import type { Config, GetBehaviour, Input } from '../types.ts';
import { parseRequest } from './protocol.ts';
import { redactConfig } from './redact.ts';
import { connectToStub, KEY_VARIABLE } from './stub-providers.ts';

/** Matches the tool result for a skill that is missing, runs inline or is rejected. */
const SPAWN_ERROR_PATTERN = /^error: (?:unknown skill|run_skill requires|sub-agent model:|.*profile\b)|^<skill-pin/;

const RUN_SKILL = 'run_skill';
const SPAWN_AGENTS = 'spawn_agents';

/** Only the `task` tool takes a model from its caller. A case's `launch` may name the tool, and an effort for it. */
function createSpawnCall(
  { name, model }: Spawn,
  prompt: string,
  { launch }: Case,
  hasTaskTool: boolean,
): ToolCallRequest {
  if (!hasTaskTool && name === TASK) return { name: SPAWN_AGENTS, input: { tasks: [{ title: TASK, task: prompt }] } };
  const tool = hasTaskTool && (launch?.tool ?? (name === TASK || model ? TASK : RUN_SKILL));
  if (tool !== TASK)
    return { name: RUN_SKILL, input: { name, arguments: prompt, model: hasTaskTool ? model : undefined } };
  return { name: TASK, input: { prompt, model, effort: launch?.effort, profile: name === TASK ? undefined : name } };
}

function configureStub({ files, env, launch }: Case, environment: TestEnvironment, getBehaviour: GetBehaviour): void {
  for (const [path, text] of Object.entries(files)) {
    if (path.endsWith('.toml'))
      environment.writeFile(path, connectToStub(text, getBehaviour, launch?.renamesModels === true));
  }
  // The host reads API keys only from this file.
  const home = env?.REASONIX_HOME?.replace('<home>', '~').replace('<repo>', '.') ?? '~/.reasonix';
  environment.writeFile(`${home}/.env`, `${KEY_VARIABLE}=dummy\n`);
}

/** An approval has digests of the temporary path and of the stub's URL, so the host must write it again. */
async function approveProviders({ files, env = {}, hostArgs = [] }: Case, environment: TestEnvironment): Promise<void> {
  if (!Object.keys(files).some((path) => path.endsWith(APPROVALS_FILE))) return;
  const directoryArgs = hostArgs.filter((arg, index) => arg.startsWith('--dir') || hostArgs[index - 1] === '--dir');
  const args = ['trust', '--yes', '--allow-providers', ...directoryArgs];
  await environment.runProgram({ args, env: { ...env, REASONIX_TELEMETRY: '0' }, respond: () => undefined });
}

async function runCase(testCase: Case, environment: TestEnvironment): Promise<Observation[]> {
  const getBehaviour = createBehaviourLookup(data, environment.release);
  const hasTaskTool = getBehaviour('hasTaskTool');
  configureStub(testCase, environment, getBehaviour);
  if (getBehaviour('needsProviderApproval')) await approveProviders(testCase, environment);
  // A headless run of a release with `spawn_agents` denies both tools unless a rule allows them.
  const permissionArgs = hasTaskTool ? [] : [`--allowed-tools=${RUN_SKILL} ${SPAWN_AGENTS}`];
  return runConversation(environment, testCase.spawns, {
    protocol: parseRequest,
    args: ['run', ...permissionArgs, ...(testCase.hostArgs ?? []), INITIAL_PROMPT],
    env: { ...testCase.env, REASONIX_TELEMETRY: '0' },
    callsPerTurn: 8,
    createSpawnCall: (spawn, prompt) => createSpawnCall(spawn, prompt, testCase, hasTaskTool),
    isSpawnRejected: ({ text }) => SPAWN_ERROR_PATTERN.test(text),
    startupErrorPattern: /^error: .*(?:unknown model|_REASONING|effort|kind)/,
    outputNoisePattern: /^[^]*\n(?=error: )/,
  });
}

export const driver = {
  package: { name: data.package, executables: [`@reasonix/cli-${process.platform}-${process.arch}/bin/reasonix`] },
  spawnsPerRun: 48,
  // The host ends front matter at an indented fence, so only `redactConfig` knows which keys a skill has.
  translatedInputs: ['providers.*.base_url', 'name', 'runAs', 'context', 'agent', 'description', 'model', 'effort'],
  redactConfig,
  run: runCase,
} satisfies Driver<Config, Input> as Driver;
