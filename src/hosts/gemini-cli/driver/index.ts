import type { Case, Spawn } from '../../../verify/case.ts';
import { runConversation, INITIAL_PROMPT, type ToolCallRequest } from '../../../verify/conversation.ts';
import type { Driver } from '../../../verify/driver.ts';
import { getArrayAtPath, type Turn } from '../../../verify/protocols/protocol.ts';
import { data, INVESTIGATOR, getLatestBehaviour } from '../behaviours.ts';
import { writeUserState } from './user-state.ts';
import { createGeminiProtocol } from './protocol.ts';
import { redactConfig } from './redact.ts';
import type { Config, Input } from '../types.ts';

const STUB_ENVIRONMENT = {
  GEMINI_API_KEY: 'dummy',
  GOOGLE_GEMINI_BASE_URL: '<stub>',
  GOOGLE_GENAI_USE_VERTEXAI: 'false',
  GOOGLE_GENAI_USE_GCA: 'false',
  GEMINI_CLI_NO_RELAUNCH: 'true',
};

/** The parameter of each built-in agent, on releases without `invoke_agent`. A custom agent takes `query`. */
const INPUT_PARAMETERS = new Map([
  [INVESTIGATOR, 'objective'],
  ['cli_help', 'question'],
  ['generalist', 'request'],
]);

const SPAWN_ERROR_PATTERN =
  /(?:agent|tool) .*(?:not found|does not exist)|params\/agent_name must|invalid discriminator/i;

function createSpawnCall({ name }: Spawn, prompt: string, { tools }: Turn): ToolCallRequest {
  if (tools.includes('invoke_agent')) return { name: 'invoke_agent', input: { agent_name: name, prompt } };
  const input = { [INPUT_PARAMETERS.get(name) ?? 'query']: prompt };
  if (tools.includes('delegate_to_agent')) return { name: 'delegate_to_agent', input: { agent_name: name, ...input } };
  // On these releases each agent is a tool, so a `name` that belongs to a real tool must not be called.
  const toolName = getLatestBehaviour('toolNames').includes(name) ? 'no_such_agent' : name;
  return { name: toolName, input: { ...input, query: prompt } };
}

/** The browser agent starts an MCP server, and a remote agent calls its endpoint. */
function listUnobservableAgents({ launch }: Case): unknown[] {
  return ['browser_agent', ...getArrayAtPath(launch, 'remote')];
}

export const driver: Driver<Config, Input> = {
  package: {
    name: data.package,
    executables: [`${data.package}/bundle/gemini.js`, `${data.package}/dist/index.js`],
    flags: ['--omit=optional'],
  },
  managedPaths: ['/etc/gemini-cli/settings.json', '/Library/Application Support/GeminiCli/settings.json'],
  spawnsPerRun: 24,
  redactConfig,
  listUnobservableAgents,
  async run(testCase, environment) {
    const { spawns, env, launch, hostArgs = [] } = testCase;
    writeUserState(testCase, environment);
    const unsafeAgents = listUnobservableAgents(testCase);
    const safeSpawns = spawns.filter(({ kind, name }) => kind === 'main' || !unsafeAgents.includes(name));
    const observations = await runConversation(environment, safeSpawns, {
      protocol: createGeminiProtocol(launch?.router === 'simple'),
      args: ['--yolo', ...hostArgs, '--prompt', INITIAL_PROMPT],
      env: { ...env, ...STUB_ENVIRONMENT },
      callsPerTurn: 8,
      createSpawnCall,
      isSpawnRejected: ({ text }) => SPAWN_ERROR_PATTERN.test(text),
      startupErrorPattern: /Please fix the configuration file/,
    });
    const unobserved = { result: null, note: 'It would connect to a server other than the stub.' };
    return spawns.map((spawn) => observations[safeSpawns.indexOf(spawn)] ?? unobserved);
  },
};
