import type { UsageReport } from '../../usage/types.ts';
import { escapeMarkdown, formatCodeSpan } from '../escape.ts';
import { formatBulletList, formatMarkdownTable, joinBlocks } from '../markdown-blocks.ts';
import { renderLines } from '../terminal/lines.ts';
import { buildExplanations, formatForecast, formatTotal, formatUsageFooter, type Explanation } from './sentences.ts';
import { buildColumns, formatReasons } from './table.ts';
import { formatChart } from './text.ts';

const CHART_WIDTH = 100;

function formatExplanation({ headline, otherMoves, causes, settings, fixCommands }: Explanation): string[] {
  const items = [
    ...settings.map(
      (row) => `- ${formatCodeSpan(row.location)}: ${formatCodeSpan(row.excerpt)} ${escapeMarkdown(row.label)}`,
    ),
    ...fixCommands.map((command) => `- To keep the old models: ${formatCodeSpan(command)}`),
  ];
  return [
    `**${escapeMarkdown(headline)}**`,
    [...otherMoves, ...causes].map(escapeMarkdown).join(' '),
    items.join('\n'),
  ];
}

export function formatUsageMarkdown(report: UsageReport): string {
  const columns = buildColumns(report);
  const headings = columns.map(({ heading }) => escapeMarkdown(heading));
  const cells = report.rows.map((row) => columns.map(({ getText }) => escapeMarkdown(getText(row))));
  const chart = renderLines(formatChart(report, CHART_WIDTH), { colour: false });
  return joinBlocks([
    '## Subagent usage',
    formatForecast(report).map(escapeMarkdown).join(' '),
    ...buildExplanations(report).flatMap(formatExplanation),
    escapeMarkdown(formatTotal(report)),
    cells.length > 0 && formatMarkdownTable(headings, cells),
    formatBulletList(formatReasons(report)),
    chart && `\`\`\`text\n${chart}\`\`\``,
    formatBulletList(formatUsageFooter(report).map((line) => line.trim())),
  ]);
}
