import type { Spawn } from '../../../verify/case.ts';
import { runConversation, INITIAL_PROMPT, type ToolCallRequest } from '../../../verify/conversation.ts';
import type { Driver } from '../../../verify/driver.ts';
import { parseAnthropicRequest } from '../../../verify/protocols/anthropic.ts';
import { parseChatRequest } from '../../../verify/protocols/chat.ts';
import type { Protocol, ToolResult } from '../../../verify/protocols/protocol.ts';
import { data } from '../behaviours.ts';
import { redactConfig, UNSUPPORTED_API_PATH } from './redact.ts';
import type { Config, Input } from '../types.ts';

const STUB_ENV = {
  KIMI_MODEL_BASE_URL: '<stub>/v1',
  KIMI_MODEL_API_KEY: 'dummy',
  KIMI_DISABLE_TELEMETRY: '1',
  KIMI_CODE_NO_AUTO_UPDATE: '1',
};

/** Matches the host's error when its configuration fails a spawn or the startup. */
const CONFIG_ERROR_PATTERN = new RegExp(
  [
    'Subagent (?:profile|type) "',
    'Unknown agent type',
    'Invalid (?:args for tool|model|configuration)',
    'model parameter is required',
    'is not configured',
    'No model configured',
    'is reserved',
    'must define',
    'declares no off effort',
    'does not support thinking',
    '\\[secondary_model',
  ].join('|'),
);

const parseRequest: Protocol = (request) => {
  if (request.url.includes(UNSUPPORTED_API_PATH)) return undefined;
  return parseChatRequest(request) ?? parseAnthropicRequest(request);
};

function createSpawnCall({ name, model }: Spawn, prompt: string): ToolCallRequest {
  return { name: 'Agent', input: { description: 'Probe', prompt, subagent_type: name, model } };
}

function createResumeCall({ text }: ToolResult, prompt: string): ToolCallRequest {
  return { name: 'Agent', input: { description: 'Probe', prompt, resume: /agent_id: (\S+)/.exec(text)?.[1] } };
}

export const driver: Driver<Config, Input> = {
  package: { name: data.package, executables: [`${data.package}/dist/main.mjs`], flags: ['--omit=optional'] },
  spawnsPerRun: 48,
  redactConfig,
  run({ spawns, env, hostArgs = [] }, environment) {
    return runConversation(environment, spawns, {
      protocol: parseRequest,
      args: [...hostArgs, '--prompt', INITIAL_PROMPT],
      env: { ...env, ...STUB_ENV },
      createSpawnCall,
      createResumeCall,
      isSpawnRejected: ({ text }) => CONFIG_ERROR_PATTERN.test(text),
      startupErrorPattern: CONFIG_ERROR_PATTERN,
    });
  },
};
