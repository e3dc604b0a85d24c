import { dump } from 'js-yaml/browser';
import { getOrCompute } from '../../core/collections.ts';
import { parseFrontMatter } from '../../workspace/front-matter.ts';
import { redactData, copyByteOrderMark, type RedactionRule } from './data.ts';

type RuleLookup = (key: string) => RedactionRule | undefined;

/** Replaces every prompt. Hosts substitute a skill's arguments for `$ARGUMENTS`. */
const PLACEHOLDER_BODY = 'Do this: $ARGUMENTS\n';

const KEY = /^([ \t]*)(["']?([\w-]+)["']?[ \t]*:)/;

/** The prefix of a value that can be a name or an id. It cannot contain another key, a command or a comment. */
const PLAIN_PREFIX = /^[\p{L}\p{M}\p{N} \t_.:/@+()[\]"'-]*/u;

/** Matches the text after a key whose value starts on the next line. */
const MULTILINE_START = /^\s*(?:[|>][+-]?\s*)?$/;

const TOKEN = /(\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}))|\\[a-zA-Z]|([\p{L}\p{M}\p{N}]+)|`/gu;

/** Words that determine the type of a value or the indentation of a block scalar. */
const SYNTAX_WORD = /^(?:\d|true|false|null)$/;

/** Returns a word of the same character class (digits, letters or mixed), which a host's parser may distinguish. */
function createPlaceholderWord(word: string, index: number): string {
  if (/^\d+$/.test(word)) return `1${index}`;
  if (!/^[a-z]+$/i.test(word)) return `zz${index}`;
  return `zz${String(index).replace(/\d/g, (digit) => 'abcdefghij'.charAt(Number(digit)))}`;
}

/** Returns a function that replaces each word with a consistent placeholder and preserves YAML punctuation. */
function createWordMasker(): (text: string) => string {
  const words = new Map<string, string>();
  const replaceToken = (token: string, characterCode?: string, word?: string): string => {
    // Escape sequences could encode a key. A backtick could start a shell command; YAML treats `@` the same way.
    if (characterCode) return '\\n';
    if (token === '`') return '@';
    if (!word || SYNTAX_WORD.test(word)) return token;
    return getOrCompute(words, word, () => createPlaceholderWord(word, words.size));
  };
  return (text) => text.replace(TOKEN, replaceToken);
}

/** Splits `text` after the line that closes the front matter. Unclosed front matter extends to the end. */
function splitHeadAndBody(text: string): [head: string, body: string] {
  if (!text.trimStart().startsWith('---')) return ['', text];
  const delimiter = text.indexOf('\n---', text.indexOf('---'));
  const end = (delimiter < 0 ? 0 : text.indexOf('\n', delimiter + 1) + 1) || text.length;
  return [text.slice(0, end), text.slice(end)];
}

/**
 * Masks every word of the front matter except the top-level keys that `getRule` allows, and preserves its syntax,
 * including errors. For hosts that repair front matter and ignore unknown keys. `model` is the value as the host
 * parses it, which after a repair may include a comment.
 */
export function maskMarkdown(text: string, getRule: RuleLookup, model?: unknown): string {
  const [head, body] = splitHeadAndBody(text);
  const maskWords = createWordMasker();
  const maskAfterPlainPrefix = (value: string): string => {
    const end = PLAIN_PREFIX.exec(value.trim() === model ? value.replaceAll('#', ' ') : value)?.[0].length;
    return value.slice(0, end) + maskWords(value.slice(end));
  };
  let topLevelIndent: string | undefined;
  let isInValue = false;
  const lines = head.split('\n').map((line) => {
    const [, indent, label = '', key] = KEY.exec(line) ?? [];
    topLevelIndent ??= indent;
    isInValue &&=
      /^[ \t]/.test(line) && !/:(?:\s|$)/.test(line) && PLAIN_PREFIX.exec(line)?.[0].trimEnd() === line.trimEnd();
    if (isInValue) return line;
    const rule = key && indent === topLevelIndent && getRule(key);
    if (!rule) return maskWords(line);
    const value = line.slice(`${indent}${label}`.length);
    isInValue = rule === 'value' && MULTILINE_START.test(value);
    return `${indent}${label}${rule === 'value' ? maskAfterPlainPrefix(value) : maskWords(value)}`;
  });
  return lines.join('\n') + (/\S/.test(body) ? PLACEHOLDER_BODY : '');
}

/** Keeps only the front matter keys that `getRule` allows. Front matter that is not valid YAML is masked instead. */
export function redactMarkdown(text: string, getRule: RuleLookup): string {
  const frontMatter = parseFrontMatter(text);
  if (!frontMatter || frontMatter.error) return maskMarkdown(text, getRule);
  const redacted = `---\n${dump(redactData(frontMatter.keys, getRule))}---\n${frontMatter.hasBody ? PLACEHOLDER_BODY : ''}`;
  return copyByteOrderMark(text, text.includes('\r\n') ? redacted.replaceAll('\n', '\r\n') : redacted);
}
