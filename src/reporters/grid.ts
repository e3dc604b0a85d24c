import { getOrCompute, deduplicate } from '../core/collections.ts';
import type { Subagent } from '../engine/host.ts';
import { compareVersions } from '../core/release-data.ts';
import { UNKNOWN_EFFORT, type ResolvedModel } from '../core/resolution.ts';
import { toCanonicalModelId } from '../engine/catalogue.ts';
import { formatOutcome } from '../engine/model-change.ts';
import type { Setup } from '../engine/setup.ts';
import { mergeSpans } from '../engine/transitions.ts';
import type { Span, Timeline } from '../engine/timeline.ts';

/** A setup as a table: one row for each subagent, one column for each release interval in which no row changes. */
export interface Grid {
  /** The first release of each interval. */
  columns: string[];
  /** Subagents with equal inputs share their spans. */
  rows: { subagent: Subagent; spans: Span[] }[];
}

export function buildGrid({ subagentTimelines }: Setup): Grid {
  const cache = new Map<Timeline, Span[]>();
  const rows = subagentTimelines.map(({ subagent, timeline }) => ({
    subagent,
    spans: getOrCompute(cache, timeline, () => mergeSpans(timeline.spans)),
  }));
  const columns = deduplicate([...cache.values()].flat().map(({ from }) => from));
  return { columns: columns.sort(compareVersions), rows };
}

function shortenModelId(id: string): string {
  return /^claude-(.*)/s.exec(toCanonicalModelId(id))?.[1] ?? id;
}

/** A label for a table cell, without the vendor prefix. `explain` and the JSON output have the full ids. */
export function formatShortModel(resolution: ResolvedModel): string {
  if (resolution.status === 'choice') return (resolution.candidates ?? []).map(shortenModelId).join(' or ');
  if (resolution.status === 'fails' || (resolution.status === 'unknown' && !resolution.symbolicModel))
    return resolution.status;
  return shortenModelId(formatOutcome(resolution));
}

export function formatEffortLabel({ status, effort }: ResolvedModel): string {
  if (status !== 'runs' || effort === null) return '';
  return effort === UNKNOWN_EFFORT ? 'effort?' : effort;
}

export function formatModelAndEffort(resolution: ResolvedModel): string {
  return `${formatShortModel(resolution)} ${formatEffortLabel(resolution)}`.trim();
}

export function formatRowName({ kind, name, file }: Subagent): string {
  return kind === 'skill' && file !== null ? `/${name}` : name;
}
