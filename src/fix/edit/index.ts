import { getValueAtPath, groupBy, isRecord } from '../../core/collections.ts';
import type { Message } from '../../core/message.ts';
import type { Edit } from '../../engine/host.ts';
import type { KeyPath } from '../../core/setting.ts';
import { parseFrontMatter } from '../../workspace/front-matter.ts';
import { parseJson } from '../../workspace/json.ts';
import { detectSyntax, type Syntax } from '../../workspace/locate/index.ts';
import { InputError } from '../../workspace/messages.ts';
import { stripByteOrderMark, type ParseResult } from '../../workspace/parse-result.ts';
import { parseToml } from '../../workspace/toml.ts';
import { parseYaml } from '../../workspace/yaml.ts';
import { isEqualData } from '../equality.ts';
import { createMessage } from '../messages.ts';
import { editJson } from './json.ts';
import type { Editor, TextChange } from './splice.ts';
import { editToml } from './toml.ts';
import { editFrontMatter, editYaml } from './yaml.ts';

const SYNTAXES: Record<Syntax, { edit: Editor; parse: (text: string) => ParseResult }> = {
  json: {
    edit: editJson,
    parse: (text) => parseJson(text.trim() ? text : '{}', { comments: true, trailingCommas: true }),
  },
  toml: { edit: editToml, parse: parseToml },
  yaml: { edit: editYaml, parse: parseYaml },
  markdown: {
    edit: editFrontMatter,
    parse(text) {
      const { keys = {}, error } = parseFrontMatter(text, { allowDuplicateKeys: true }) ?? {};
      return error ? { error } : { data: keys };
    },
  },
};

/** Parses the text of the file at `path`. Returns the `InputError` if the text exceeds a limit. */
function parseSource(source: string, path: string): ParseResult | InputError {
  try {
    return SYNTAXES[detectSyntax(path)].parse(stripByteOrderMark(source));
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Whether `before` and `after` are equal except at the key paths. A missing table equals an empty one. */
function isEqualExceptAtKeys(before: unknown, after: unknown, keys: readonly KeyPath[]): boolean {
  if (keys.some(({ length }) => length === 0)) return true;
  const keysByName = groupBy(keys, ([name]) => String(name));
  const getOtherEntries = (data: unknown): unknown[] =>
    Object.entries(data ?? {}).filter(([name]) => !keysByName.has(name));
  return (
    isEqualData(getOtherEntries(before), getOtherEntries(after)) &&
    keysByName.entries().every(([name, group]) =>
      isEqualExceptAtKeys(
        getValueAtPath(before, [name]),
        getValueAtPath(after, [name]),
        group.map((key) => key.slice(1)),
      ),
    )
  );
}

/** An empty `key` is the body of a Markdown file, which is not part of its data. */
function isApplied(data: unknown, { key, value }: Edit): boolean {
  return key.length > 0 && getValueAtPath(data, key) === (value ?? undefined);
}

/** Parses `text` again only for edits that exclude each other. Returns `undefined` if any edit is impossible. */
function runEditor(editor: Editor, source: string, edits: readonly Edit[]): string | undefined {
  let text: string | undefined = source;
  for (let pending = edits; pending.length > 0 && text !== undefined;) {
    const locateEdit = editor(text);
    const [changes, deferred, usedKeys]: [TextChange[], Edit[], Set<string>] = [[], [], new Set()];
    for (const edit of pending) {
      const change = locateEdit(edit);
      if (!change) return undefined;
      if (change.exclusionKey !== undefined && usedKeys.has(change.exclusionKey)) deferred.push(edit);
      else changes.push(change);
      if (change.exclusionKey !== undefined) usedKeys.add(change.exclusionKey);
    }
    for (const change of changes.sort((a, b) => a.offset - b.offset).reverse())
      text = text === undefined ? text : change.apply(text);
    pending = deferred;
  }
  return text;
}

/** The text of a file after some edits, and the edits that changed it. */
export interface EditResult {
  text: string;
  applied: Edit[];
  /** Why the first edit that failed is impossible. */
  refusal?: Message;
}

/** Whether `text` has the values of `edits`, and otherwise those of `before`. */
function hasOnlyEdits(before: unknown, text: string, path: string, edits: readonly Edit[]): boolean {
  const after = parseSource(text, path);
  if (after instanceof InputError || after.error) return false;
  const keys = edits.map(({ key }) => key);
  return (
    isEqualExceptAtKeys(before, after.data, keys) &&
    // A continuation line of the old value would be appended to the new one.
    edits.every((edit) => edit.value === null || edit.key.length === 0 || isApplied(after.data, edit))
  );
}

/**
 * Applies all `edits` to `source`, whose parse is `before`, or none if any other value would change. Front matter that
 * is not valid YAML cannot be compared, and is edited line by line.
 */
function tryEdits(source: string, before: ParseResult, path: string, edits: readonly Edit[]): EditResult {
  const syntax = detectSyntax(path);
  const text = stripByteOrderMark(source);
  const applied = edits.filter((edit) => before.error || !isApplied(before.data, edit));
  if (!applied[0]) return { text: source, applied };
  const result = runEditor(SYNTAXES[syntax].edit, syntax === 'json' && text.trim() === '' ? '{}\n' : text, applied);
  if (result !== undefined && (before.error || hasOnlyEdits(before.data, result, path, applied)))
    return { text: source.slice(0, source.length - text.length) + result, applied: result === text ? [] : applied };
  const refusal = before.error
    ? createMessage('syntaxError', { line: before.error.line })
    : createMessage('unsupportedLayout', { key: applied[0].key.join('.') });
  return { text: source, applied: [], refusal };
}

/** Isolates the edits that fail by bisection. `source` is parsed again only after an edit has changed it. */
function bisectEdits(source: string, before: ParseResult, path: string, edits: readonly Edit[]): EditResult {
  const result = tryEdits(source, before, path, edits);
  if (!result.refusal || edits.length === 1) return result;
  const middle = Math.ceil(edits.length / 2);
  const first = bisectEdits(source, before, path, edits.slice(0, middle));
  const rest = edits.slice(middle);
  const second = first.text === source ? bisectEdits(source, before, path, rest) : applyEdits(first.text, path, rest);
  return {
    text: second.text,
    applied: [...first.applied, ...second.applied],
    refusal: first.refusal ?? second.refusal,
  };
}

/** Applies as many of `edits` as possible to `source`, the text of the file at `path`. */
export function applyEdits(source: string, path: string, edits: readonly Edit[]): EditResult {
  const refuseFile = (refusal: Message): EditResult => ({ text: source, applied: [], refusal });
  // U+FFFD replaces bytes that are not valid UTF-8, which writing the file would destroy.
  if (source.includes('\uFFFD')) return refuseFile(createMessage('notUtf8'));
  const before = parseSource(source, path);
  if (before instanceof InputError) return refuseFile(before.reason);
  if (before.error && detectSyntax(path) !== 'markdown')
    return refuseFile(createMessage('syntaxError', { line: before.error.line }));
  return bisectEdits(source, before, path, edits);
}

/** Returns a test of whether a key of the file is set to exactly a value, rather than to a string that contains it. */
export function createValueMatcher(text: string, path: string): (edit: Edit) => boolean {
  const parsed = parseSource(text, path);
  if (parsed instanceof InputError) return () => false;
  const { data, error } = parsed;
  return ({ key, value }) => {
    if (error) return detectSyntax(path) === 'markdown';
    const actual = getValueAtPath(data, key);
    return !isRecord(actual) && String(actual).trim() === String(value).trim();
  };
}
