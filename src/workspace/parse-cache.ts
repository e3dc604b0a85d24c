import { getOrCompute } from '../core/collections.ts';
import { estimateMemoryBytes, LIMITS, MIB } from './limits.ts';
import { createMessage, InputError } from './messages.ts';

export type Parser<Result> = (text: string) => Result;

/** The results of parsing the files of one workspace, within `LIMITS.parsedBytes`. */
export class ParseCache {
  private readonly resultsByParser = new Map<unknown, Map<string, unknown>>();
  private parsedBytes = 0;

  /** The results of `parser` by path. A file that is missing or skipped has `undefined`. */
  getResults<Result>(parser: Parser<Result>): Map<string, Result | undefined> {
    return getOrCompute(this.resultsByParser, parser, () => new Map()) as Map<string, Result | undefined>;
  }

  /** Copies the results of `source` that mark `path` as skipped. */
  copySkippedResults(source: ParseCache, path: string): void {
    for (const [parser, results] of source.resultsByParser) {
      if (results.has(path) && results.get(path) === undefined)
        getOrCompute(this.resultsByParser, parser, () => new Map()).set(path, undefined);
    }
  }

  /** Calls `parser`, and throws an `InputError` if its result would exceed the memory limit. */
  parseWithinLimit<Result>(path: string, text: string, parser: Parser<Result>): Result {
    const result = parser(text);
    // Parsed strings can be slices that retain `text`. Front matter is copied first, so Markdown is not retained.
    const totalBytes = this.parsedBytes + estimateMemoryBytes(result) + (path.endsWith('.md') ? 0 : text.length);
    if (totalBytes > LIMITS.parsedBytes) {
      throw new InputError(createMessage('memoryExceeded', { mebibytes: LIMITS.parsedBytes / MIB }));
    }
    this.parsedBytes = totalBytes;
    return result;
  }
}
