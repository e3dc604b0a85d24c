import type { UsageReport, UsageRow, Verdict } from '../../usage/types.ts';
import { indentLines, joinParagraphs, renderLines, styleText, wrapText } from '../terminal/lines.ts';
import type { Line, Style, Terminal } from '../terminal/lines.ts';
import { formatTable, getMaxLineWidth } from '../terminal/table.ts';
import { formatFooter, formatLocationRows } from '../text/sections.ts';
import { buildExplanations, formatForecast, formatTotal, formatUsageFooter, type Explanation } from './sentences.ts';
import { buildChart, buildColumns, formatReasons, type ChartBar, type Column } from './table.ts';

const MAX_ROWS = 25;
const MAX_REASONS = 8;
const CHART_HEIGHT = 4;
const BLOCKS = ' ▁▂▃▄▅▆▇█';
const VERDICT_STYLES: Record<Verdict, Style> = {
  'as-predicted': 'dim',
  'caller-chose': 'cyan',
  differs: 'red',
  unknown: 'yellow',
};

function formatExplanation(explanation: Explanation, width: number): Line[] {
  const { headline, otherMoves, causes, settings, fixCommands } = explanation;
  const details = [
    ...wrapText(otherMoves, width - 2),
    ...wrapText(causes, width - 2, 'dim'),
    ...formatLocationRows(settings),
    ...fixCommands.map((command) => [`To keep the old models: ${command}`]),
  ];
  return [...wrapText(headline, width, 'bold'), ...indentLines(details)];
}

function formatRows(rows: readonly UsageRow[], columns: readonly Column[]): Line[] {
  const cellsByColumn = columns.map(({ heading, isNumeric, getText }) => {
    const texts = [heading, ...rows.map(getText)];
    const width = isNumeric ? Math.max(...texts.map(({ length }) => length)) : 0;
    return texts.map((text) => text.padStart(width));
  });
  const getTexts = (lineIndex: number): string[] => cellsByColumn.map((cells) => cells[lineIndex] ?? '');
  const body = rows.map(({ verdict }, rowIndex) =>
    getTexts(rowIndex + 1).map((text, index) =>
      index === columns.length - 1 ? styleText(VERDICT_STYLES[verdict], text) : text,
    ),
  );
  return formatTable([getTexts(0).map((text) => styleText('bold', text)), ...body]);
}

function formatUsageTable(report: UsageReport, width: number, maxRowCount: number): Line[] {
  const [rows, columns] = [report.rows.slice(0, maxRowCount), buildColumns(report)];
  const fullTable = formatRows(rows, columns);
  const mainColumns = columns.filter(({ isDetail }) => !isDetail);
  const table = getMaxLineWidth(fullTable) <= width ? fullTable : formatRows(rows, mainColumns);
  const omittedCount = report.rows.length - rows.length;
  if (omittedCount > 0) table.push([styleText('dim', `and ${omittedCount} smaller rows, all in --verbose`)]);
  return table;
}

/** A marker under the day of each upgrade, followed by the release where there is space for it. */
function formatUpgradeMarkers(bars: readonly ChartBar[], barWidth: number): string {
  const marked = [...bars.entries()].filter(([, { upgradeText }]) => upgradeText !== '');
  return marked.reduce((line, [index, { upgradeText }], markIndex) => {
    const space = ((marked[markIndex + 1]?.[0] ?? Infinity) - index) * barWidth;
    return line.padEnd(index * barWidth) + (upgradeText.length + 2 < space ? `▲ ${upgradeText}` : '▲');
  }, '');
}

/** Shows the most recent days that fit `width`. Returns no lines for a single day. */
export function formatChart(report: UsageReport, width: number): Line[] {
  const chart = buildChart(report);
  const bars = chart.bars.slice(-Math.max(width - 12, 2));
  if (bars.length < 2) return [];
  const barWidth = bars.length * 2 <= width - 12 ? 2 : 1;
  const stepsPerLine = BLOCKS.length - 1;
  const lines = Array.from({ length: CHART_HEIGHT }, (_, lineIndex) =>
    bars.map(({ fraction }) => {
      const steps = Math.ceil(fraction * CHART_HEIGHT * stepsPerLine) - (CHART_HEIGHT - 1 - lineIndex) * stepsPerLine;
      return BLOCKS.charAt(Math.min(Math.max(steps, 0), stepsPerLine)).repeat(barWidth);
    }),
  );
  const peak = bars.reduce((highest, bar) => (bar.fraction > highest.fraction ? bar : highest));
  const markers = formatUpgradeMarkers(bars, barWidth);
  const subtitle = `  ${bars[0]?.date} to ${bars.at(-1)?.date}, up to ${peak.valueText}`;
  return [
    [styleText('bold', chart.title), styleText('dim', subtitle)],
    ...lines.map((blocks) => [styleText('cyan', blocks.join(''))]),
    ...(markers ? [[styleText('yellow', markers)]] : []),
  ];
}

export function formatUsageText(report: UsageReport, terminal: Terminal, isVerbose = false): string {
  const { width } = terminal;
  const [forecastHeadline, ...forecastCaveats] = formatForecast(report);
  const blocks = [
    forecastHeadline !== undefined && [
      ...wrapText(forecastHeadline, width, 'bold'),
      ...indentLines(wrapText(forecastCaveats, width - 2)),
    ],
    ...buildExplanations(report, isVerbose).map((explanation) => formatExplanation(explanation, width)),
    report.rows.length > 0 && formatUsageTable(report, width, isVerbose ? Infinity : MAX_ROWS),
    wrapText(formatReasons(report).slice(0, isVerbose ? Infinity : MAX_REASONS), width),
    formatChart(report, width),
    [...formatFooter(formatUsageFooter(report), terminal), ...wrapText(formatTotal(report), width, 'bold')],
  ];
  return renderLines(joinParagraphs(blocks), terminal);
}
