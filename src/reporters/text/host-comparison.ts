import type { Analysis } from '../../audit/analysis.ts';
import type { Report } from '../../audit/report.ts';
import { truncateText } from '../../core/format.ts';
import { buildHostComparisons, type HostComparison } from '../host-comparison.ts';
import { formatFooterLines } from '../messages.ts';
import { joinParagraphs, renderLines, styleText, type Line, type Terminal } from '../terminal/lines.ts';
import { formatTable } from '../terminal/table.ts';
import { formatFailures, formatFooter } from './sections.ts';

const MAX_CELL_LENGTH = 60;

function formatComparison({ title, header, rows }: HostComparison): Line[] {
  const body = rows.map((row) =>
    row.map((cell, index) =>
      styleText(index === row.length - 1 ? 'yellow' : undefined, truncateText(cell, MAX_CELL_LENGTH)),
    ),
  );
  const table = formatTable([header.map((cell) => styleText('bold', cell)), ...body]);
  return title ? [[styleText('bold', title)], ...table] : table;
}

export function formatHostComparisonText(report: Report<Analysis>, terminal: Terminal): string {
  const blocks = report.repos.flatMap((repo) => [
    ...buildHostComparisons(repo, report).map(formatComparison),
    formatFooter(formatFooterLines(repo, report.today), terminal),
  ]);
  return renderLines(joinParagraphs([...blocks, formatFailures(report)]), terminal);
}
