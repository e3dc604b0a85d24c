import { countWhile } from '../core/collections.ts';
import type { Message } from '../core/message.ts';

export type ParseResult = { data: unknown; error?: undefined } | { data?: undefined; error: ParseError };

/** A syntax error. It never quotes the file, which may contain secrets. */
export interface ParseError {
  /** A noun phrase, such as `a trailing comma`. */
  message: Message;
  line: number;
}

export function hasByteOrderMark(text: string): boolean {
  return text.startsWith('\uFEFF');
}

export function stripByteOrderMark(text: string): string {
  return hasByteOrderMark(text) ? text.slice(1) : text;
}

/** The offset at which each line of `text` starts. */
export function getLineStarts(text: string): number[] {
  const starts = [0];
  for (let index = text.indexOf('\n'); index >= 0; index = text.indexOf('\n', index + 1)) starts.push(index + 1);
  return starts;
}

/** The 1-based number of the line that contains `offset`, given the result of {@link getLineStarts}. */
export function findLine(lineStarts: readonly number[], offset: number): number {
  return countWhile(lineStarts, (start) => start <= offset);
}

/** {@link findLine} for a single lookup in `text`, which may be too large to index. */
export function getLineAtOffset(text: string, offset: number): number {
  let line = 1;
  for (let index = text.indexOf('\n'); index >= 0 && index < offset; index = text.indexOf('\n', index + 1)) line++;
  return line;
}
