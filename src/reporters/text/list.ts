import { getSetups, type Analysis } from '../../audit/analysis.ts';
import type { Report } from '../../audit/report.ts';
import { deduplicate, getOrCompute, groupBy } from '../../core/collections.ts';
import { formatReleaseSpan, truncateText } from '../../core/format.ts';
import { findDecidingEntry, type ResolvedModel } from '../../core/resolution.ts';
import type { Catalogue } from '../../engine/catalogue.ts';
import { isInSpan } from '../../engine/range.ts';
import { formatSetupTitle } from '../../engine/setup.ts';
import type { Span } from '../../engine/timeline.ts';
import { buildGrid, formatEffortLabel, formatRowName, formatShortModel, type Grid } from '../grid.ts';
import { findInstalledColumn, getInstalledInRange } from '../installed-release.ts';
import { formatFooterLines } from '../messages.ts';
import { formatMinimumReleases } from '../minimum-release.ts';
import { indentLines, joinParagraphs, renderLines, styleText, wrapText } from '../terminal/lines.ts';
import type { Line, Style, Terminal } from '../terminal/lines.ts';
import { formatTable, getLineWidth, getMaxLineWidth, getSegmentWidth } from '../terminal/table.ts';
import { formatFailures, formatFooter, formatInstalledReleases } from './sections.ts';

/** Cheapest family first. The styles repeat for further families from the config file. */
const FAMILY_STYLES: readonly Style[] = ['green', 'cyan', 'yellow', 'magenta'];
const COLUMN_GAP = 2;

export function getModelStyle({ status, model }: ResolvedModel, catalogue: Catalogue): Style | undefined {
  if (status !== 'runs') return status === 'fails' ? 'red' : 'dim';
  const rank = catalogue.families.indexOf(catalogue.getFamily(model) ?? '');
  return FAMILY_STYLES[rank % FAMILY_STYLES.length];
}

/** `installedRelease` is only set if it is in the grid's range. */
type MarkedGrid = Grid & { installedRelease?: string };

/** Returns the one or two lines of a cell. */
type CellFormatter = (resolution: ResolvedModel) => Line[];

/** The offset of each column, by release. A cell spans all columns up to the next change in its row. */
function computeColumnOffsets({ columns, rows }: Grid, formatCell: CellFormatter): Map<string, number> {
  const offsets = new Map(columns.map((release) => [release, 0]));
  const distinctRows = deduplicate(rows.map(({ spans }) => spans));
  for (const [index, release] of columns.entries()) {
    const previousRelease = columns[index - 1];
    if (!previousRelease) continue;
    const headerEnd = (offsets.get(previousRelease) ?? 0) + previousRelease.length;
    const cellEnds = distinctRows.flatMap((spans) => {
      const previous = spans[spans.findIndex(({ from }) => from === release) - 1];
      return previous ? (offsets.get(previous.from) ?? 0) + getMaxLineWidth(formatCell(previous.resolution)) : [];
    });
    offsets.set(release, Math.max(headerEnd, ...cellEnds) + COLUMN_GAP);
  }
  return offsets;
}

/** One row for each subagent and one column for each release at which some row changes. */
function formatHorizontalGrid(grid: MarkedGrid, formatCell: CellFormatter, catalogue: Catalogue): Line[] {
  const offsets = computeColumnOffsets(grid, formatCell);
  const getWidth = (from: string, to = from): number => (offsets.get(to) ?? 0) - (offsets.get(from) ?? 0);
  const formatSpanLine = (spans: readonly Span[], lineIndex: number): Line =>
    spans.flatMap(({ from, resolution }, index) => {
      const cell = formatCell(resolution)[lineIndex] ?? [];
      const padding = Math.max(getWidth(from, spans[index + 1]?.from) - getLineWidth(cell), 0);
      const dashes = lineIndex === 0 && padding > COLUMN_GAP + 2 ? ` ${'─'.repeat(padding - COLUMN_GAP - 1)}` : '';
      return [...cell, styleText(getModelStyle(resolution, catalogue), dashes), ' '.repeat(padding - dashes.length)];
    });
  const formatSpans = (spans: readonly Span[]): Line[] => {
    const hasTwoLines = spans.some(({ resolution }) => formatCell(resolution).length > 1);
    return (hasTwoLines ? [0, 1] : [0]).map((lineIndex) => formatSpanLine(spans, lineIndex));
  };

  const rows = grid.rows.map(({ subagent, spans }) => ({ name: truncateText(formatRowName(subagent), 60), spans }));
  const nameWidth = getMaxLineWidth(rows.map(({ name }) => [name])) + COLUMN_GAP;
  const headers = grid.columns.map((release, index) => release.padEnd(getWidth(release, grid.columns[index + 1])));
  const cache = new Map<readonly Span[], Line[]>();
  const body = rows.flatMap(({ name, spans }) => {
    const [firstLine = [], ...otherLines] = getOrCompute(cache, spans, formatSpans);
    return [[name, ' '.repeat(nameWidth - getSegmentWidth(name)), ...firstLine], ...indentLines(otherLines, nameWidth)];
  });
  const markerOffset = offsets.get(findInstalledColumn(grid.columns, grid.installedRelease) ?? '');
  const marker = styleText('blue', `▼ ${grid.installedRelease} installed`);
  const markerLines = markerOffset === undefined ? [] : indentLines([[marker]], nameWidth + markerOffset);
  return [...markerLines, [styleText('bold', 'from'.padEnd(nameWidth) + headers.join(''))], ...body];
}

/** For a narrow terminal: one block for each group of subagents with equal spans, and one row for each span. */
function formatVerticalGrid({ rows, installedRelease }: MarkedGrid, catalogue: Catalogue, width: number): Line[] {
  const formatCells = ({ from, to, resolution }: Span): Line => [
    `${formatReleaseSpan({ from, to })}${installedRelease !== undefined && isInSpan(installedRelease, { from, to }) ? ' (installed)' : ''}`,
    styleText(getModelStyle(resolution, catalogue), formatShortModel(resolution)),
    styleText('dim', formatEffortLabel(resolution)),
    styleText('dim', resolution.reason ?? findDecidingEntry(resolution.precedence)?.source ?? ''),
  ];
  const keys = new Map<Span[], string>();
  const groups = groupBy(rows, ({ spans }) => getOrCompute(keys, spans, () => JSON.stringify(spans.map(formatCells))));
  const blocks = [...groups.values()].map((group) => {
    const names = group.map(({ subagent }) => formatRowName(subagent)).join(', ');
    const cells = group[0].spans.map(formatCells);
    const fullTable = formatTable(cells);
    const table =
      getMaxLineWidth(fullTable) <= width - 2 ? fullTable : formatTable(cells.map((row) => row.slice(0, -1)));
    return [...wrapText(names, width, 'bold'), ...indentLines(table)];
  });
  return joinParagraphs(blocks);
}

/** Uses the first layout that fits `width`: the effort beside the model, the effort below the model, or vertical. */
function formatGrid(grid: MarkedGrid, catalogue: Catalogue, width: number): Line[] {
  for (const isStacked of [false, true]) {
    const formatCell: CellFormatter = (resolution) => {
      const model = styleText(getModelStyle(resolution, catalogue), formatShortModel(resolution));
      const effort = formatEffortLabel(resolution);
      if (!effort) return [[model]];
      return isStacked ? [[model], [styleText('dim', effort)]] : [[model, ' ', styleText('dim', effort)]];
    };
    const lines = formatHorizontalGrid(grid, formatCell, catalogue);
    if (getMaxLineWidth(lines) <= width) return lines;
  }
  return formatVerticalGrid(grid, catalogue, width);
}

export function formatListText(report: Report<Analysis>, terminal: Terminal): string {
  const blocks = report.repos.flatMap((repo) => {
    const setups = getSetups(repo);
    const tables = setups.map((setup) => {
      const title = `${report.isMultiRepo ? `${repo.dir}: ` : ''}${formatSetupTitle(setup)}`;
      const grid = { ...buildGrid(setup), installedRelease: getInstalledInRange(repo, setup) };
      const table = formatGrid(grid, repo.catalogue, terminal.width);
      return report.isMultiRepo || setups.length > 1 ? [[styleText('bold', title)], ...table] : table;
    });
    const footerLines = [...formatMinimumReleases(repo), ...formatFooterLines(repo, report.today)];
    return [formatInstalledReleases(repo, terminal), ...tables, formatFooter(footerLines, terminal)];
  });
  return renderLines(joinParagraphs([...blocks, formatFailures(report)]), terminal);
}
