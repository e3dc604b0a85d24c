import type { Setting } from '../../../core/setting.ts';
import { parseToml } from '../../../workspace/toml.ts';
import { Field } from '../../shared/field.ts';
import { getFlagValue, getFlagValues } from '../../shared/flags.ts';

interface CommandLine {
  model?: Setting;
  profile?: Setting;
  /** Each override as a document with one key, highest precedence first. */
  overrides: Field[];
}

export const IGNORE_USER_CONFIG = '--ignore-user-config';

/** Codex parses the value of `key=value` as TOML, and falls back to a plain string. */
function parseOverride({ value: assignment, sourceRef }: Setting): Field[] {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (key === undefined || value === undefined) return [];
  const quotedKey = key.trim().replace(/(?<=^|\.)[^.]*/g, (segment) => JSON.stringify(segment));
  const quotedValue = JSON.stringify(value.trim().replace(/^["']|["']$/g, ''));
  const data = parseToml(`${quotedKey}=${value}`).data ?? parseToml(`${quotedKey}=${quotedValue}`).data;
  return data ? [new Field(data, { getProvenance: () => ({ sourceRef }) })] : [];
}

export function parseCommandLine(args: readonly Setting[] = []): CommandLine {
  const assignments = [
    ...getFlagValues(args, '--config', '-c'),
    ...getFlagValues(args, '--enable').map((feature) => ({ ...feature, value: `features.${feature.value}=true` })),
    ...getFlagValues(args, '--disable').map((feature) => ({ ...feature, value: `features.${feature.value}=false` })),
  ];
  return {
    model: getFlagValue(args, '--model', '-m'),
    profile: getFlagValue(args, '--profile', '-p'),
    overrides: assignments.flatMap(parseOverride).reverse(),
  };
}
