/** Adds inventoried keys to the redacted copy of a settings file or a definition. */

import { dump } from 'js-yaml/browser';
import { stringify } from 'smol-toml';
import { getValueAtPath, isRecord } from '../../core/collections.ts';
import type { InputKind, InventoryEntry } from '../../core/inventory.ts';
import { parseFrontMatter } from '../../workspace/front-matter.ts';
import { parseJsonc } from '../../workspace/json.ts';
import { InputError } from '../../workspace/messages.ts';
import { parseToml } from '../../workspace/toml.ts';
import { copyByteOrderMark, rewriteJson } from '../redact/data.ts';
import { isSafeValue } from './values.ts';

/** An inventory entry, with its key path in a document. */
export interface DocumentInput {
  entry: InventoryEntry;
  kind: InputKind;
  pattern: readonly string[];
  isPassed: boolean;
}

interface Syntax {
  kinds: readonly InputKind[];
  /** `undefined` if `text` is invalid. */
  parse(text: string): unknown;
  /** Returns `text`, changed to contain `data`, which has only gained keys. */
  update(text: string, data: Record<string, unknown>): string;
}

const JSON_SYNTAX: Syntax = {
  kinds: ['setting'],
  parse: (text) => parseJsonc(text).data,
  update: (text, data) => rewriteJson(text, () => data),
};

/** A TOML file can be a definition too. */
const TOML_SYNTAX: Syntax = {
  kinds: ['setting', 'front-matter'],
  parse: (text) => parseToml(text).data,
  update: (text, data) => copyByteOrderMark(text, stringify(data)),
};

const MARKDOWN_SYNTAX: Syntax = {
  kinds: ['front-matter'],
  parse(text) {
    const frontMatter = parseFrontMatter(text);
    return frontMatter?.error ? undefined : frontMatter?.keys;
  },
  // Lines are appended, because the punctuation of the existing ones can decide whether a host loads the file.
  update(text, data) {
    const { keys = {} } = parseFrontMatter(text) ?? {};
    const added = Object.entries(data).filter(([key]) => !Object.hasOwn(keys, key));
    const lines = added.length > 0 ? dump(Object.fromEntries(added)) : '';
    return text.replace(/(\r?\n)(?=---)/, (lineEnd) => lineEnd + lines.replaceAll('\n', lineEnd));
  },
};

function getSyntax(path: string): Syntax {
  if (/\.md$/i.test(path)) return MARKDOWN_SYNTAX;
  return /\.toml$/i.test(path) ? TOML_SYNTAX : JSON_SYNTAX;
}

/** A file above the parser's limits is treated as invalid. The audit reports it. */
function tryParse(syntax: Syntax, text: string): unknown {
  try {
    return syntax.parse(text);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  }
}

/** The key paths in `data` that match `pattern`, in which `*` is any key or index. */
function expandPattern(data: unknown, [segment, ...rest]: readonly string[]): string[][] {
  if (segment === undefined) return [[]];
  if (typeof data !== 'object' || data === null) return [];
  const keys = segment === '*' ? Object.keys(data) : [segment].filter((key) => Object.hasOwn(data, key));
  return keys.flatMap((key) => expandPattern(getValueAtPath(data, [key]), rest).map((path) => [key, ...path]));
}

/** Sets a missing value. A table that only `*` matches is never created, because the driver may have renamed it. */
function addValue(data: unknown, [key = '', ...rest]: string[], pattern: readonly string[], value: unknown): boolean {
  if (typeof data !== 'object' || data === null || key === '__proto__') return false;
  if (Object.hasOwn(data, key))
    return rest.length > 0 && addValue(getValueAtPath(data, [key]), rest, pattern.slice(1), value);
  if (!isRecord(data) || pattern.slice(0, -1).includes('*') || !isSafeValue([key, ...rest])) return false;
  data[key] = rest.reduceRight((child, name) => ({ [name]: child }), value);
  return true;
}

/** Returns `copy` with the safe inputs of `original` that it lacks, and the inputs that it still lacks. */
export function addDocumentInputs(
  path: string,
  original: string,
  copy: string,
  inputs: readonly DocumentInput[],
): { text: string; dropped: InventoryEntry[] } {
  const syntax = getSyntax(path);
  const [originalData, data] = [tryParse(syntax, original), tryParse(syntax, copy)];
  // An invalid file keeps its error, and nothing is added to it.
  if (!isRecord(originalData) || !isRecord(data)) return { text: copy, dropped: [] };
  let hasChanged = false;
  const dropped: InventoryEntry[] = [];
  for (const { entry, kind, pattern, isPassed } of inputs) {
    const keyPaths = syntax.kinds.includes(kind) ? expandPattern(originalData, pattern) : [];
    for (const keyPath of isPassed ? keyPaths : []) {
      const value = getValueAtPath(originalData, keyPath);
      if (isSafeValue(value) && addValue(data, keyPath, pattern, value)) hasChanged = true;
    }
    if (keyPaths.length > 0 && expandPattern(data, pattern).length < keyPaths.length) dropped.push(entry);
  }
  return { text: hasChanged ? syntax.update(copy, data) : copy, dropped };
}
