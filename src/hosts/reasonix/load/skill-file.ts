import { getOrCompute, isRecord } from '../../../core/collections.ts';
import type { KeyPath, Setting } from '../../../core/setting.ts';
import { parseFrontMatter } from '../../../workspace/front-matter.ts';
import type { ParseError } from '../../../workspace/parse-result.ts';
import { unindentFences } from '../../shared/definition-files.ts';

/** The keys that make a flat file under `.claude/skills` a skill. */
const SKILL_KEY = /^[ \t]*(?:name|description|runas|context|agent|allowed-tools|model|effort)[ \t]*:/im;

const SUBAGENT_LINE = /^(?:run[-_]?as:\W*subagent|context:\W*fork|agent: *\S)/im;

/** Matches the prefix that makes duplicate keys unique, so that every occurrence is parsed. */
const INDEX_PREFIX = /^\d+~/;

export interface SkillFile {
  /** The values of each lower-case key, in file order. The last one wins. They may contain secrets. */
  keys: Map<string, Setting[]>;
  error?: ParseError;
  /** The `lenient` loader's `keys`, if the YAML is invalid. */
  lineKeys?: Map<string, Setting[]>;
  hasSkillKey: boolean;
  /** The front matter appears to declare a subagent, whether or not the host accepts it. */
  isIntendedAsSubagent: boolean;
  /** The `key: value` lines, which the `fixed` scheme reads without a YAML parser. */
  rawLines: Map<string, string>;
}

/** Text replacements that make our YAML parser behave like the host's. */
const DIALECT_REWRITES: readonly [RegExp, string][] = [
  // `null` is an ordinary string, and tags are ignored.
  [/: +(null|~)(?=\r?$)/gim, ': "$1"'],
  [/: +!\w+ /g, ': '],
  // `[file?]` and `"a\/b"` are syntax errors. In other contexts the replacement is valid too.
  [/(?<=\w)\?/g, '{'],
  [/\\\//g, '\\q'],
];

function applyDialect(block: string): string {
  let keyIndex = 0;
  const indexedBlock = block.replace(/^(?=[\w-]+:)/gm, () => `${keyIndex++}~`);
  return DIALECT_REWRITES.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), indexedBlock);
}

function toText(value: unknown): string {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  return items.flatMap((item) => (typeof item === 'object' ? [] : String(item as string).trim() || [])).join(', ');
}

/** The host hoists the keys of nested maps to the top level. */
function flattenKeys(root: Record<string, unknown>): SkillFile['keys'] {
  const keys: SkillFile['keys'] = new Map();
  // A YAML alias makes one value appear under many keys.
  const visited = new Set<unknown>();
  const textCache = new Map<unknown, string>();
  const visitMap = (map: Record<string, unknown>, parentKey: KeyPath): void => {
    visited.add(map);
    for (const [indexedName, value] of Object.entries(map)) {
      const name = indexedName.replace(INDEX_PREFIX, '');
      const key = [...parentKey, name];
      if (isRecord(value) && !visited.has(value)) visitMap(value, key);
      const text = getOrCompute(textCache, value, () => toText(value));
      if (text) getOrCompute(keys, name.toLowerCase(), () => []).push({ value: text, sourceRef: { key } });
    }
  };
  visitMap(root, []);
  return keys;
}

/** Reads each unindented `key: value` line. It removes quotes, and keeps a comment as part of the value. */
function parseKeyLines(block: string): SkillFile['keys'] {
  const keys: SkillFile['keys'] = new Map();
  for (const [, name = '', text = ''] of block.matchAll(/^([^\s#:][^:\n]*):(.*)/gm)) {
    // The text of a comment is redacted, because it may be a secret.
    const value = text
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2')
      .replace(/#.*/, '#…')
      .trim();
    keys.set(name.trim().toLowerCase(), value ? [{ value, sourceRef: { key: [name.trim()] } }] : []);
  }
  return keys;
}

export function parseSkill(text: string): SkillFile {
  let block = '';
  const frontMatter = parseFrontMatter(unindentFences(text), {
    allowDuplicateKeys: true,
    repair: (rawBlock) => applyDialect((block = rawBlock)),
  });
  const rawLines = (text.startsWith('---') ? block : '').matchAll(/^(name|runAs|model):(.*)/gm);
  return {
    keys: flattenKeys(frontMatter?.keys ?? {}),
    error: frontMatter?.error,
    lineKeys: frontMatter?.error && parseKeyLines(block),
    hasSkillKey: SKILL_KEY.test(block),
    isIntendedAsSubagent: SUBAGENT_LINE.test(block),
    rawLines: new Map([...rawLines].map(([, key = '', value = '']) => [key, value.trim()])),
  };
}

export function getSkillSetting({ keys }: SkillFile, key: string): Setting | undefined {
  return keys.get(key)?.at(-1);
}

export function isSubagent(skill: SkillFile): boolean {
  const [runAs, context, agent] = ['runas', 'context', 'agent'].map((key) => getSkillSetting(skill, key)?.value);
  return runAs === 'subagent' || context?.toLowerCase() === 'fork' || agent !== undefined;
}
