import type { Analysis } from '../../audit/analysis.ts';
import type { Repo, Report } from '../../audit/report.ts';
import type { LocationTable } from '../findings.ts';
import { summarizeInstalledReleases } from '../installed-release.ts';
import { indentLines, styleText, wrapText, type Line, type Terminal } from '../terminal/lines.ts';
import { formatTable } from '../terminal/table.ts';

export function formatInstalledReleases(repo: Repo<Analysis>, { width }: Terminal): Line[] {
  return summarizeInstalledReleases(repo).flatMap(({ headline, moves }) => [
    ...wrapText(headline, width, 'bold'),
    ...indentLines(wrapText(moves, width - 2)),
  ]);
}

/** Wraps and dims the footer `lines`. A line that starts with a space is indented. */
export function formatFooter(lines: readonly string[], { width }: Terminal): Line[] {
  return lines.flatMap((line) =>
    line.startsWith(' ') ? indentLines(wrapText(line.trim(), width - 2, 'dim')) : wrapText(line, width, 'dim'),
  );
}

export function formatFailures({ failures }: Pick<Report, 'failures'>): Line[] {
  return failures.map(({ dir, message }) => [styleText('red', 'not audited'), `  ${dir}: ${message}`]);
}

export function formatLocationRows(rows: LocationTable['rows']): Line[] {
  const cells = rows.map((row) => [styleText('cyan', row.location), row.excerpt, styleText('dim', row.label)]);
  return formatTable(cells, 3);
}
