import { stringify } from 'smol-toml';
import { isRecord } from '../../core/collections.ts';
import { parseJson, parseJsonc } from '../../workspace/json.ts';
import { hasByteOrderMark } from '../../workspace/parse-result.ts';
import { parseToml } from '../../workspace/toml.ts';

/**
 * What to copy from parsed data. `value`: a scalar or an array of scalars. `type`: a placeholder of the same type.
 * An object or a function gives a rule per key; keys without a rule are dropped.
 */
export type RedactionRule =
  'value' | 'type' | { readonly [key: string]: RedactionRule } | ((key: string) => RedactionRule | undefined);

/** Invalid as both JSON and TOML. */
const UNPARSABLE_TEXT = '{"broken\n';

function getChildRule(rule: RedactionRule, key: string): RedactionRule | undefined {
  if (typeof rule === 'string') return undefined;
  if (typeof rule === 'function') return rule(key);
  return Object.hasOwn(rule, key) ? rule[key] : undefined;
}

/** Copies what `rule` allows. A value of an unexpected type keeps that type, so that the host still rejects it. */
export function redactData(data: unknown, rule: RedactionRule): unknown {
  if (Array.isArray(data)) {
    // Nested arrays are emptied, because YAML aliases can expand them exponentially.
    return rule === 'type' ? [] : data.map((item) => redactData(item, Array.isArray(item) ? 'type' : rule));
  }
  if (isRecord(data)) {
    const entries = Object.entries(data).flatMap(([key, value]) => {
      const childRule = getChildRule(rule, key);
      return childRule ? [[key, redactData(value, childRule)]] : [];
    });
    return Object.fromEntries(entries);
  }
  if (rule === 'value') return data;
  if (typeof data === 'number') return Number.isInteger(data) ? Math.sign(data) : 0.5;
  return typeof data === 'string' ? data && 'x' : data;
}

export function copyByteOrderMark(original: string, text: string): string {
  return hasByteOrderMark(original) ? `\uFEFF${text}` : text;
}

export function redactJson(text: string, rule: RedactionRule): string {
  return rewriteJson(text, (data) => redactData(data, rule));
}

/** Replaces the data in JSON `text`. The result has a comment, a trailing comma or a syntax error if `text` has one. */
export function rewriteJson(text: string, transform: (data: unknown) => unknown): string {
  if (!/\S/.test(text)) return text;
  const { data, error } = parseJsonc(text);
  if (error) return UNPARSABLE_TEXT;
  const json = JSON.stringify(transform(data), undefined, 2);
  const comment = parseJson(text, { trailingCommas: true }).error ? '// comment\n' : '';
  const comma = parseJson(text, { comments: true }).error ? ',' : '';
  return copyByteOrderMark(text, comment + json.replace(/\n?[\]}]$/, `${comma}$&`));
}

/** Redacts TOML `text`. The result has a syntax error if `text` has one. */
export function redactToml(text: string, rule: RedactionRule): string {
  const { data, error } = parseToml(text);
  return error ? UNPARSABLE_TEXT : copyByteOrderMark(text, stringify(redactData(data, rule)));
}

/** `--flag=value` for each entry of `values` that is set. */
export function formatFlags(values: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(values).flatMap(([flag, value]) => (value ? `--${flag}=${value}` : []));
}
