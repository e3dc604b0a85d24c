import { crc32 } from 'node:zlib';
import type { Reply } from '../stub.ts';

const HEADERS = { ':message-type': 'event', ':event-type': 'chunk', ':content-type': 'application/json' };
const STRING_TYPE = 7;

/** Bytes per frame for two lengths and two checksums. */
const FRAME_OVERHEAD = 16;

function encodeUint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function appendChecksum(...parts: Buffer[]): Buffer {
  const bytes = Buffer.concat(parts);
  return Buffer.concat([bytes, encodeUint32(crc32(bytes))]);
}

function encodeHeader([name, value]: [string, string]): Buffer {
  return Buffer.from([name.length, ...Buffer.from(name), STRING_TYPE, 0, value.length, ...Buffer.from(value)]);
}

function encodeFrame(event: object): Buffer {
  const headers = Buffer.concat(Object.entries(HEADERS).map(encodeHeader));
  const payload = Buffer.from(JSON.stringify({ bytes: Buffer.from(JSON.stringify(event)).toString('base64') }));
  const frameLength = FRAME_OVERHEAD + headers.length + payload.length;
  const prelude = appendChecksum(encodeUint32(frameLength), encodeUint32(headers.length));
  return appendChecksum(prelude, headers, payload);
}

/** Encodes `events` in the AWS event stream format, which Bedrock uses for responses. */
export function createAwsEventStreamReply(events: readonly object[]): Reply {
  return { contentType: 'application/vnd.amazon.eventstream', body: Buffer.concat(events.map(encodeFrame)) };
}
