import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type Server } from 'node:http';
import type { ListenOptions } from 'node:net';
import { json } from 'node:stream/consumers';

export interface StubRequest {
  /** The request path and query string. */
  url: string;
  headers: IncomingHttpHeaders;
  /** Parsed JSON; `undefined` for anything else. */
  body: unknown;
}

export interface Reply {
  contentType: string;
  body: string | Buffer;
}

/** Handles one request; `undefined` results in status 404. `stop` kills the program. */
export type Responder = (request: StubRequest, stop: () => void) => Reply | undefined | Promise<Reply | undefined>;

export type RequestHandler = (request: StubRequest) => Promise<Reply | undefined>;

export function createJsonReply(data: unknown): Reply {
  return { contentType: 'application/json', body: JSON.stringify(data) };
}

/** Encodes server-sent events. An object is serialized as JSON, and its `type`, if any, is the event name. */
export function createEventStreamReply(events: readonly (object | string)[]): Reply {
  const frames = events.map((event) => {
    if (typeof event === 'string') return `data: ${event}\n\n`;
    return `${'type' in event ? `event: ${String(event.type)}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  });
  return { contentType: 'text/event-stream', body: frames.join('') };
}

async function readRequest(message: IncomingMessage): Promise<StubRequest> {
  const body = await json(message).catch((error: unknown) => {
    // The request is incomplete if the program was killed while sending it.
    if (!(error instanceof SyntaxError) && message.complete) throw error;
  });
  return { url: message.url ?? '/', headers: message.headers, body };
}

/** Starts an HTTP server that forwards no request. `handleRequest` must not reject. */
export async function startStubServer(address: ListenOptions, handleRequest: RequestHandler): Promise<Server> {
  const server = createServer((message, response) => {
    void readRequest(message)
      .then(handleRequest)
      .then((reply) => {
        response.writeHead(reply ? 200 : 404, { 'content-type': reply?.contentType ?? 'application/json' });
        response.end(reply?.body ?? '{}');
      });
  });
  await once(server.listen(address), 'listening');
  return server;
}
