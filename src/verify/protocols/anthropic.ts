import { randomUUID } from 'node:crypto';
import { unescape } from 'node:querystring';
import { getValueAtPath } from '../../core/collections.ts';
import { createEventStreamReply, createJsonReply, type Reply, type StubRequest } from '../stub.ts';
import { createAwsEventStreamReply } from './aws-events.ts';
import {
  getArrayAtPath,
  getMessagesByRole,
  getStringAtPath,
  getMessageText,
  type Protocol,
  type ToolCall,
  type ToolResult,
} from './protocol.ts';

/** Bedrock and Vertex specify the model in the URL path. */
const MODEL_IN_PATH = /\/models?\/(.+)(?:\/invoke|:(?:streamR|r)awPredict)/;

type Block = { type: 'text'; text: string } | ({ type: 'tool_use' } & ToolCall);

function createBlockEvents(block: Block, index: number): object[] {
  const [empty, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

function createMessageReply({ url, body }: StubRequest, model: string, calls: readonly ToolCall[]): Reply {
  const toolUses = calls.map((call): Block => ({ type: 'tool_use', ...call }));
  const content: Block[] = toolUses.length > 0 ? toolUses : [{ type: 'text', text: 'ok' }];
  const end = { stop_reason: toolUses.length > 0 ? 'tool_use' : 'end_turn' };
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, usage };
  const events = [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap(createBlockEvents),
    { type: 'message_delta', delta: end, usage },
    { type: 'message_stop' },
  ];
  if (url.includes('/invoke-with-response-stream')) return createAwsEventStreamReply(events);
  return getValueAtPath(body, ['stream'])
    ? createEventStreamReply(events)
    : createJsonReply({ ...message, content, ...end });
}

function parseToolResults(message: unknown): ToolResult[] {
  return getArrayAtPath(message, 'content').flatMap((block) => {
    const id = getStringAtPath(block, 'tool_use_id');
    const failed = getValueAtPath(block, ['is_error']) === true;
    return id === undefined ? [] : { id, text: getMessageText(block), failed };
  });
}

/** Parses a request to Anthropic's Messages API, including the Bedrock, Vertex and Foundry variants. */
export const parseAnthropicRequest: Protocol = (request) => {
  const { url, body } = request;
  if (/count.?tokens/.test(url)) return createJsonReply({ input_tokens: 1 });
  const model = getStringAtPath(body, 'model') ?? MODEL_IN_PATH.exec(unescape(url))?.[1];
  const messages = getMessagesByRole(body, 'user');
  if (model === undefined || messages.length === 0) return undefined;
  return {
    model,
    effort: getStringAtPath(body, 'output_config', 'effort') ?? null,
    tools: getArrayAtPath(body, 'tools').flatMap((tool) => getStringAtPath(tool, 'name') ?? []),
    prompt: messages.map(getMessageText).join('\n'),
    results: messages.flatMap(parseToolResults),
    reply: (calls) => createMessageReply(request, model, calls),
  };
};
