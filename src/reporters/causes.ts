import type { Report } from '../audit/report.ts';
import { deduplicate, groupBy, sumBy } from '../core/collections.ts';
import { compareSeverity } from '../core/finding.ts';
import { createModelChangeViolation, formatMoveCause } from '../rules/model-change.ts';
import type { CheckJson } from './json/types.ts';

/** The findings of one cause. The rule, the severity and the release are those of the most severe one. */
export type CauseGroup = NonNullable<CheckJson['causes']>[number];

/** Groups the findings of all repos by cause. Sorted by severity, then by the number of repos. */
export function groupFindingsByCause({ repos }: Report): CauseGroup[] {
  const entries = repos.flatMap(({ dir, findings }) => findings.map((finding) => ({ dir, finding })));
  const causes = [...groupBy(entries, ({ finding }) => finding.cause).values()].map((group): CauseGroup => {
    const [{ dir, finding }] = group.sort((a, b) => compareSeverity(a.finding, b.finding));
    const { rule, severity, host, message, release, explanation } = finding;
    const genericSummary = release && explanation ? `${release}: ${explanation}` : `As in ${dir}: ${message}`;
    const summary = group.every((entry) => entry.finding.message === message) ? message : genericSummary;
    const subagents = sumBy(group, (entry) => entry.finding.subagents.length);
    return { rule, severity, host, release, summary, repos: group.map((entry) => entry.dir), subagents };
  });
  return causes.sort((a, b) => compareSeverity(a, b) || b.repos.length - a.repos.length);
}

/** The subagents of all repos that one cause moves in one way, such as `Haiku to Opus (40x the list price)`. */
export type MoveTotal = NonNullable<CheckJson['moveTotals']>[number];

/** Totals the moves of all repos. Sorted by cause, then by the number of subagents. */
export function getMoveTotals({ repos }: Report): MoveTotal[] {
  const entries = repos.flatMap(({ dir, comparison, catalogue }) =>
    (comparison?.moved ?? []).map((move) => {
      const { isEffort, label } = createModelChangeViolation(move, catalogue);
      const id = [dir, move.setup.host.id, move.subagent.kind, move.subagent.name, move.subagent.file].join('\0');
      return { dir, id, cause: formatMoveCause(move), change: isEffort ? `effort ${label}` : label };
    }),
  );
  const totals = Array.from(groupBy(entries, ({ cause, change }) => `${cause}\0${change}`).values(), (group) => ({
    cause: group[0].cause,
    change: group[0].change,
    repos: deduplicate(group.map(({ dir }) => dir)),
    subagents: new Set(group.map(({ id }) => id)).size,
  }));
  return totals.sort((a, b) => Number(a.cause > b.cause) - Number(a.cause < b.cause) || b.subagents - a.subagents);
}
