import { deduplicateBy, getOrCompute } from '../core/collections.ts';
import type { FileSourceRef, RelatedLocation } from '../core/finding.ts';
import { formatCount, formatList, truncateText } from '../core/format.ts';
import { formatMessage, type Message } from '../core/message.ts';
import type { Setting, SourceRef } from '../core/setting.ts';
import type { Subagent } from '../engine/host.ts';
import { detectSyntax } from '../workspace/locate/index.ts';
import type { Violation } from './rule.ts';

/** Whether `sourceRef` is the same for every subagent, rather than relative to its definition file. */
export function isShared(sourceRef: SourceRef | undefined): boolean {
  return !sourceRef || sourceRef.path !== undefined;
}

/** Defaults the `path` of `sourceRef` to the definition file of `subagent`. */
export function toFileSourceRef(sourceRef: SourceRef | undefined, subagent?: Subagent): FileSourceRef | undefined {
  const path = sourceRef?.path ?? subagent?.file;
  return sourceRef && path ? { path, key: sourceRef.key, line: sourceRef.line } : undefined;
}

function formatExcerpt(value: string | boolean, sourceRef?: FileSourceRef, source?: string): string {
  const key = sourceRef?.key?.findLast((segment) => typeof segment === 'string');
  if (!sourceRef || key === undefined)
    return source ? `${source}${/^\w+$/.test(source) ? '=' : ': '}${value}` : `${value}`;
  const name = truncateText(key);
  const syntax = detectSyntax(sourceRef.path);
  if (syntax === 'json') return `"${name}": ${JSON.stringify(value)}`;
  return syntax === 'toml' ? `${name} = ${JSON.stringify(value)}` : `${name}: ${value}`;
}

/** `source` is the name shown for a setting that has no key, such as an environment variable. */
export function createRelatedLocation(
  setting: Partial<Setting> & { source?: string },
  label: Message,
  subagent?: Subagent,
): RelatedLocation {
  const { value, writtenValue, origin, source } = setting;
  const sourceRef = toFileSourceRef(setting.sourceRef, subagent);
  const excerpt = value === undefined ? '' : formatExcerpt(writtenValue ?? truncateText(value), sourceRef, source);
  return { sourceRef, origin, excerpt, label: formatMessage(label) };
}

/** Removes duplicates, and locations with neither `sourceRef` nor `origin`. */
export function deduplicateLocations(locations: readonly RelatedLocation[]): RelatedLocation[] {
  return deduplicateBy(
    locations.filter(({ sourceRef, origin }) => sourceRef ?? origin),
    ({ sourceRef, origin, excerpt }) =>
      `${sourceRef?.path ?? origin} ${sourceRef?.key?.join() ?? sourceRef?.line} ${excerpt}`,
  );
}

export type SubagentScope = Pick<Violation, 'subagent' | 'affectedSubagents'>;

const subagentCache = new WeakMap<readonly SubagentScope[], readonly Subagent[]>();

/** The distinct subagents of `violations`, in order. Cached, because there can be thousands. */
export function getAffectedSubagents(violations: readonly SubagentScope[]): readonly Subagent[] {
  return getOrCompute(subagentCache, violations, () =>
    deduplicateBy(
      violations.flatMap(({ subagent, affectedSubagents }) => affectedSubagents ?? subagent ?? []),
      ({ kind, name }) => `${kind === 'skill'} ${name}`,
    ),
  );
}

/** Above this, {@link formatSubagents} gives a count instead of names. */
export const MAX_NAMED_SUBAGENTS = 3;

/** `reviewer`, `a and b`, `7 subagents`, `the main conversation and 7 subagents`. */
export function formatSubagents(subagents: readonly Subagent[]): string {
  const others = subagents.filter(({ kind }) => kind !== 'main');
  const names =
    others.length > MAX_NAMED_SUBAGENTS ? [formatCount(others.length, 'subagent')] : others.map(({ name }) => name);
  return formatList(others.length < subagents.length ? ['the main conversation', ...names] : names);
}

export function formatAffected(violations: readonly SubagentScope[]): string {
  return formatSubagents(getAffectedSubagents(violations));
}

/** Lists up to `maxCount` names, or only one if the names are long. */
export function formatSubagentNames(subagents: readonly Subagent[], maxCount = 3): string {
  const names = subagents.map(({ name }) => name);
  return formatList(names, names.slice(0, maxCount + 1).join().length > 20 * (maxCount + 1) ? 1 : maxCount);
}
