import { getOrCompute, isRecord } from '../../../core/collections.ts';
import { copyBoundedBlock } from '../../../workspace/front-matter.ts';
import { getLineAtOffset, hasByteOrderMark, stripByteOrderMark } from '../../../workspace/parse-result.ts';
import type { ParseResult } from '../../../workspace/parse-result.ts';
import { parseYaml } from '../../../workspace/yaml.ts';
import type { DefinitionLoadError } from '../types.ts';
import { createMessage } from './messages.ts';

/** Front matter as the most tolerant release parses it, with the errors that affect other releases. */
export interface FrontMatter {
  /** If no release can parse the block, the result of `scanSimpleKeys`. */
  keys: Record<string, unknown>;
  loadErrors: DefinitionLoadError[];
  /** Set if a `---` inside a line ends the block early: that line, and the keys that follow it. */
  truncation?: { line: number; lostKeys: Record<string, unknown> };
}

const OPENING = /^---[ \t\r]*\n/;
const FENCE = '---';
const KEY_LINE = /^([A-Za-z_-]+):[ \t]+(\S.*)$/;
const COMMENT = /^[\w-]+: [^"'\n].* #/m;
const TAB_INDENT = /^\t/m;
const SYMBOLS = /[{}[\]*&#!|>%@`]/;

/** The repairs that some release applies to invalid YAML. Each is both a parser feature and a message id. */
const REPAIRS = ['colon', 'crlf', 'tab', 'repeatedKey'] as const;
type Repair = (typeof REPAIRS)[number];

/** A block without a match is the same with and without the repair. */
const REPAIRED_TEXT: Partial<Record<Repair, RegExp>> = { crlf: /\r/, tab: TAB_INDENT };

function quoteValue(line: string, quotesColons: boolean): string {
  if (!SYMBOLS.test(line) && line.indexOf(':') === line.lastIndexOf(':')) return line;
  const [, key, value] = KEY_LINE.exec(line) ?? [];
  if (!value || /^(["']).*\1$/.test(value)) return line;
  return SYMBOLS.test(value) || (quotesColons && value.includes(': ')) ? `${key}: ${JSON.stringify(value)}` : line;
}

const DIALECT = { lineOffset: 1 };

/** Most combinations of `repairs` produce the same text, so `cache` stores the result for each text. */
function parseWithRepairs(block: string, repairs: readonly Repair[], cache: Map<string, ParseResult>): ParseResult {
  const parse = (text: string): ParseResult => {
    const strict = getOrCompute(cache, text, () => parseYaml(text, DIALECT));
    const isLenient = repairs.includes('repeatedKey') && strict.error?.message.id === 'workspace/duplicateKey';
    return isLenient ? parseYaml(text, { ...DIALECT, allowDuplicateKeys: true }) : strict;
  };
  const unmodified = TAB_INDENT.test(block) ? undefined : parse(block);
  if (unmodified && !unmodified.error) return unmodified;
  // No release repairs CRLF lines if one of them has a comment.
  const lines = block.split(repairs.includes('crlf') && !COMMENT.test(block) ? /\r?\n/ : '\n');
  const text = lines.map((line) => quoteValue(line, repairs.includes('colon'))).join('\n');
  return parse(repairs.includes('tab') ? text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length)) : text);
}

/** Recovers the top-level `key: value` lines of text that is not valid YAML. */
function scanSimpleKeys(block: string): Record<string, unknown> {
  const lines = block.matchAll(/^([\w-]+):[ \t]*["']?([^\r\n"']*)/gm);
  return Object.fromEntries(
    [...lines].map(([, key = '', value = '']) => [key, value.replace(/(?:^|\s)#.*/, '').trim()]),
  );
}

function getKeys({ data }: ParseResult): Record<string, unknown> {
  return isRecord(data) ? data : {};
}

function readBlock(block: string): FrontMatter {
  const unmodified = parseYaml(block, DIALECT);
  if (!unmodified.error && !TAB_INDENT.test(block)) return { keys: getKeys(unmodified), loadErrors: [] };

  const cache = new Map([[block, unmodified]]);
  const plain = parseWithRepairs(block, [], cache);
  if (!plain.error) return { keys: getKeys(plain), loadErrors: [] };

  const repaired = parseWithRepairs(block, REPAIRS, cache);
  if (repaired.error) {
    const error = { cause: createMessage('invalidYaml'), line: repaired.error.line };
    return { keys: scanSimpleKeys(block), loadErrors: [error] };
  }
  const loadErrors = REPAIRS.flatMap((repair): DefinitionLoadError[] => {
    if (REPAIRED_TEXT[repair]?.test(block) === false) return [];
    const others = REPAIRS.filter((other) => other !== repair);
    const { error } = parseWithRepairs(block, others, cache);
    return error ? [{ cause: createMessage(repair), line: error.line, toleratedBy: repair }] : [];
  });
  return { keys: getKeys(repaired), loadErrors };
}

/** The text up to the next line that starts with `---`. */
function sliceToFence(text: string): string {
  const end = text.indexOf(`\n${FENCE}`);
  return end < 0 ? '' : copyBoundedBlock(text.slice(0, end));
}

/** Returns `undefined` if `source` has no opening fence. */
export function readFrontMatter(source: string): FrontMatter | undefined {
  const text = stripByteOrderMark(source);
  const start = OPENING.exec(text)?.[0].length;
  if (start === undefined) {
    if (!OPENING.test(text.trimStart())) return undefined;
    const keys = scanSimpleKeys(sliceToFence(text.trimStart()));
    return { keys, loadErrors: [{ cause: createMessage('lateFrontMatter') }] };
  }
  const end = text.indexOf(FENCE, start);
  if (end < 0) {
    const [firstParagraph = ''] = text.slice(start).split(/\n\s*\n/, 1);
    return { keys: scanSimpleKeys(firstParagraph), loadErrors: [{ cause: createMessage('unclosedFrontMatter') }] };
  }

  const frontMatter = readBlock(copyBoundedBlock(text.slice(start, end)));
  if (text[end - 1] !== '\n') {
    const lostKeys = scanSimpleKeys(sliceToFence(text.slice(end)));
    frontMatter.truncation = { line: getLineAtOffset(text, end), lostKeys };
  }
  if (hasByteOrderMark(source)) {
    frontMatter.loadErrors.unshift({ cause: createMessage('byteOrderMark'), toleratedBy: 'byteOrderMark' });
  }
  return frontMatter;
}

/** Returns `undefined` for a skill or command that sets no model or agent and is not forked. Most are not parsed. */
export function readSkillFrontMatter(source: string): FrontMatter | undefined {
  const end = source.indexOf(`\n${FENCE}`, source.indexOf(FENCE) + 1);
  return /fork|^(?:model|agent):/m.test(source.slice(0, end)) ? readFrontMatter(source) : undefined;
}
