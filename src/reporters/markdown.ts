import { getSetups, type Analysis } from '../audit/analysis.ts';
import type { Repo, Report } from '../audit/report.ts';
import type { Finding } from '../core/finding.ts';
import { formatCount, formatList } from '../core/format.ts';
import { formatPriceRatio } from '../engine/model-change.ts';
import { formatSetupTitle, type Setup } from '../engine/setup.ts';
import { findSpan } from '../engine/transitions.ts';
import { getMoveTotals, groupFindingsByCause, type CauseGroup, type MoveTotal } from './causes.ts';
import { escapeMarkdown, formatCodeSpan } from './escape.ts';
import { buildLocationTable, formatIntroduction } from './findings.ts';
import { buildGrid, formatModelAndEffort, formatRowName } from './grid.ts';
import { findInstalledColumn, getInstalledInRange, summarizeInstalledReleases } from './installed-release.ts';
import { formatBulletList, formatMarkdownTable, joinBlocks, type Block } from './markdown-blocks.ts';
import { formatFooterLines, formatResultSummary } from './messages.ts';
import { buildHostComparisons, type HostComparison } from './host-comparison.ts';
import { formatMinimumReleases } from './minimum-release.ts';
import { formatVersionBumps, groupModelChanges } from './model-changes.ts';

function formatFinding(repo: Repo, finding: Finding): Block[] {
  const { severity, rule, message, details = [], suggestions = [] } = finding;
  const { rows, overflowNote } = buildLocationTable(repo, finding);
  const cells = rows.map(({ location, excerpt, label }) => [
    ...[location, excerpt].map(formatCodeSpan),
    escapeMarkdown(label),
  ]);
  if (overflowNote) cells.push([overflowNote, '', '']);
  return [
    `**${severity}** ${formatCodeSpan(rule)} ${escapeMarkdown(message)}.`,
    severity !== 'note' && escapeMarkdown(formatIntroduction(finding).join(' ')),
    cells.length > 0 && formatMarkdownTable(['Location', 'Setting', 'Role'], cells),
    formatBulletList([...details, ...suggestions]),
  ];
}

function formatModelChangeTable(repo: Repo): Block {
  const rows = groupModelChanges(repo).map(({ modelChange: { from, to, priceRatio }, names, scope }) => {
    const countPrefix = names.length > 3 ? `${formatCount(names.length, 'subagent')}: ` : '';
    const price = priceRatio === null ? 'unknown' : formatPriceRatio(priceRatio);
    return [countPrefix + names.map(formatCodeSpan).join(', '), ...[from, to, price, scope].map(escapeMarkdown)];
  });
  return rows.length > 0 && formatMarkdownTable(['This change moves', 'Before', 'After', 'Price', 'On'], rows);
}

/** The cells of the columns `Repos` and `Subagents`. */
function formatReach({ repos, subagents }: CauseGroup | MoveTotal): string[] {
  return [`${repos.length}: ${escapeMarkdown(formatList(repos, 10))}`, String(subagents)];
}

function formatCauseTable(report: Report): Block {
  const groups = groupFindingsByCause(report);
  const rows = groups.map((group) => [
    group.severity,
    formatCodeSpan(group.rule),
    escapeMarkdown(group.summary),
    ...formatReach(group),
  ]);
  return rows.length > 0 && formatMarkdownTable(['Severity', 'Rule', 'Cause', 'Repos', 'Subagents'], rows);
}

function formatMoveTotalTable(report: Report): Block {
  const totals = getMoveTotals(report);
  const rows = totals.map((total) => [
    formatCodeSpan(total.cause),
    escapeMarkdown(total.change),
    ...formatReach(total),
  ]);
  return rows.length > 0 && formatMarkdownTable(['Cause', 'Moves', 'Repos', 'Subagents'], rows);
}

function formatFailures({ failures }: Report<Analysis>): Block {
  return formatBulletList(failures.map(({ dir, message }) => `Not audited: ${dir}: ${message}`));
}

function formatInstalledReleases(repo: Repo<Analysis>): Block[] {
  return summarizeInstalledReleases(repo).flatMap(({ headline, moves }) => [
    escapeMarkdown(headline),
    formatBulletList(moves),
  ]);
}

export function formatCheckMarkdown(report: Report): string {
  const repoBlocks = report.repos.flatMap((repo) => [
    report.isMultiRepo && `### ${escapeMarkdown(repo.dir)}`,
    ...formatInstalledReleases(repo),
    escapeMarkdown([formatResultSummary(repo), ...formatVersionBumps(repo)].join(' ')),
    formatModelChangeTable(repo),
    ...repo.findings.flatMap((finding) => formatFinding(repo, finding)),
    '---',
    formatBulletList(formatFooterLines(repo, report.today)),
  ]);
  const totals = report.isMultiRepo ? [formatMoveTotalTable(report), formatCauseTable(report)] : [];
  return joinBlocks(['## subagent-audit', ...totals, formatFailures(report), ...repoBlocks]);
}

function formatSetupTable(setup: Setup, installedRelease?: string): Block {
  const { columns, rows } = buildGrid(setup);
  const cells = rows.map(({ subagent, spans }) => [
    formatCodeSpan(formatRowName(subagent)),
    ...columns.map((release) => {
      const resolution = findSpan(spans, release)?.resolution;
      return resolution ? escapeMarkdown(formatModelAndEffort(resolution)) : '';
    }),
  ]);
  const installedColumn = findInstalledColumn(columns, installedRelease);
  const headings = columns.map(
    (release) => `from ${release}${release === installedColumn ? ` (${installedRelease} installed)` : ''}`,
  );
  return formatMarkdownTable(['Subagent', ...headings], cells);
}

function formatHostComparison({ title, header, rows }: HostComparison): Block[] {
  const cells = rows.map(([name = '', ...others]) => [formatCodeSpan(name), ...others.map(escapeMarkdown)]);
  return [title !== '' && `### ${escapeMarkdown(title)}`, formatMarkdownTable(header, cells)];
}

export function formatListMarkdown(report: Report<Analysis>, isSideBySide = false): string {
  const blocks = report.repos.flatMap((repo) => [
    ...formatInstalledReleases(repo),
    ...(isSideBySide
      ? buildHostComparisons(repo, report).flatMap(formatHostComparison)
      : getSetups(repo).flatMap((setup) => [
          `### ${escapeMarkdown(`${report.isMultiRepo ? `${repo.dir}: ` : ''}${formatSetupTitle(setup)}`)}`,
          formatSetupTable(setup, getInstalledInRange(repo, setup)),
        ])),
    formatBulletList([...formatMinimumReleases(repo), ...formatFooterLines(repo, report.today)]),
  ]);
  return joinBlocks([...blocks, formatFailures(report)]);
}
