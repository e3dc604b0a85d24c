/** A session in the compact form that worker threads return and that the cache stores. */
import { truncateText } from '../core/format.ts';
import type { Attribution, LoggedRequest, LoggedSpawn, LogReader, TokenCounts } from '../logs/reader.ts';
import type { UsageReport } from './types.ts';

export interface SessionSummary {
  attributions: Attribution[];
  spawns: LoggedSpawn[];
  skippedFiles: UsageReport['skippedFiles'];
}

export interface PackedSession {
  /** A {@link SessionSummary} as JSON Lines: first `spawns` and `skippedFiles`, then one line per attribution. */
  summary: string;
  /** The bytes of a `Float64Array` with {@link FIELD_COUNT} numbers per request. */
  requests: Uint8Array;
}

export interface PackedRequest {
  idHash: number;
  time: number;
  sessionTime: number;
  attributionIndex: number;
  isOutputIncomplete: boolean;
  tokens: TokenCounts;
}

const FIELD_COUNT = 10;

/** A positive 53-bit hash: two 32-bit multiplicative hashes with different constants. */
function hashText(text: string): number {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x5bd1e995);
    high ^= high >>> 15;
  }
  return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 16)) >>> 0) || 1;
}

function isSameAttribution(a: Attribution, b: Attribution): boolean {
  for (const key in a) if (!Object.is(a[key as keyof Attribution], b[key as keyof Attribution])) return false;
  return true;
}

export function packSession(reader: LogReader, files: readonly string[]): PackedSession {
  const summary: Omit<SessionSummary, 'attributions'> = { spawns: [], skippedFiles: [] };
  const skipFile = (path: string, reason: string): void => {
    if (!summary.skippedFiles.some((file) => file.path === path)) summary.skippedFiles.push({ path, reason });
  };
  const indexes = new Map<string, number>();
  const fields: number[] = [];
  let previous: { attribution: Attribution; index: number } | undefined;

  function addRequest({ id, time, sessionTime, attribution, tokens, isOutputIncomplete }: LoggedRequest): void {
    if (Number.isNaN(time)) return skipFile(files.at(-1) ?? '', 'a request has no time; the others were read');
    if (!previous || !isSameAttribution(attribution, previous.attribution)) {
      const { name, model } = attribution;
      const stored = { ...attribution, name: truncateText(name), model: truncateText(model, 200) };
      previous = { attribution, index: indexes.getOrInsert(JSON.stringify(stored), indexes.size) };
    }
    fields.push(hashText(id), time, sessionTime || time, previous.index, isOutputIncomplete ? 1 : 0);
    fields.push(tokens.input, tokens.output, tokens.cacheRead, tokens.cacheWrite, tokens.cacheWrite1h);
  }

  for (const entry of reader.readSession(files, skipFile)) {
    if ('key' in entry) summary.spawns.push(entry);
    else addRequest(entry);
  }
  return {
    summary: [JSON.stringify(summary), ...indexes.keys()].join('\n'),
    requests: new Uint8Array(new Float64Array(fields).buffer),
  };
}

/** Sessions share most attributions, so `cache` makes each distinct one parse once and be the same object. */
export function parseSummary(summary: string, cache: Map<string, Attribution>): SessionSummary {
  const [firstLine = '', ...lines] = summary.split('\n');
  const attributions = lines.map((line) => cache.getOrInsertComputed(line, JSON.parse));
  return { ...(JSON.parse(firstLine) as SessionSummary), attributions };
}

export function forEachRequest(requests: Uint8Array, visitRequest: (request: PackedRequest) => void): void {
  const { buffer, byteOffset, byteLength } = requests;
  const fields = new Float64Array(buffer, byteOffset, byteLength / Float64Array.BYTES_PER_ELEMENT);
  let index = 0;
  const readField = (): number => fields[index++] ?? 0;
  while (index + FIELD_COUNT <= fields.length) {
    visitRequest({
      idHash: readField(),
      time: readField(),
      sessionTime: readField(),
      attributionIndex: readField(),
      isOutputIncomplete: readField() === 1,
      tokens: {
        input: readField(),
        output: readField(),
        cacheRead: readField(),
        cacheWrite: readField(),
        cacheWrite1h: readField(),
      },
    });
  }
}
