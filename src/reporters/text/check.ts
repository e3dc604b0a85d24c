import type { Repo, Report } from '../../audit/report.ts';
import { groupBy } from '../../core/collections.ts';
import type { Finding, RelatedLocation, Severity } from '../../core/finding.ts';
import { formatCount, formatList } from '../../core/format.ts';
import { getMoveTotals, groupFindingsByCause, type CauseGroup } from '../causes.ts';
import { buildLocationTable, formatIntroduction, formatLocation } from '../findings.ts';
import { sortUpcomingFirst } from '../installed-release.ts';
import * as messages from '../messages.ts';
import { formatVersionBumps, groupModelChanges } from '../model-changes.ts';
import { createSection, indentLines, joinParagraphs, renderLines, styleText, wrapText } from '../terminal/lines.ts';
import type { Line, Style, Terminal } from '../terminal/lines.ts';
import { formatUnaudited } from '../unaudited.ts';
import { formatFailures, formatFooter, formatInstalledReleases, formatLocationRows } from './sections.ts';

const SEVERITY_STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', note: 'blue' };

/** The least width at which text wraps after the name of a repo. */
const MIN_WIDTH = 40;

const isNote = ({ severity }: Finding): boolean => severity === 'note';

function formatHeadline({ severity, rule, message }: Pick<Finding, 'severity' | 'rule' | 'message'>): Line {
  const styledMessage = styleText(severity === 'note' ? undefined : 'bold', message);
  return [styleText(SEVERITY_STYLES[severity], severity), '  ', styleText('dim', rule), '  ', styledMessage];
}

/** A note is compact: it has no explanation and no blank lines. */
function formatFinding(repo: Repo, finding: Finding, terminal: Terminal): Line[] {
  const width = terminal.width - 2;
  const { setups, details = [], suggestions = [] } = finding;
  const { rows, overflowNote = [] } = buildLocationTable(repo, finding);
  const joinedSuggestions = suggestions.join('      ');
  const fitsOneLine = suggestions.length > 1 && joinedSuggestions.length <= width;
  const paragraphs: Line[][] = [
    wrapText(formatIntroduction(isNote(finding) ? { setups } : finding), width),
    [...formatLocationRows(rows), ...wrapText(overflowNote, width, 'dim'), ...wrapText(details, width)],
    // A suggestion may end in a command, which a line break would split.
    fitsOneLine ? [[joinedSuggestions]] : suggestions.map((text) => [text]),
  ];
  return [formatHeadline(finding), ...indentLines(isNote(finding) ? paragraphs.flat() : joinParagraphs(paragraphs))];
}

function formatModelChanges(repo: Repo, { width }: Terminal): Line[] {
  const lines = groupModelChanges(repo).flatMap(({ summary, scope, names, omitsNames }) => [
    [summary, styleText('dim', `  on ${scope}`)],
    ...(omitsNames ? indentLines(wrapText(names.join(', '), width - 4, 'dim')) : []),
  ]);
  return [...wrapText(formatVersionBumps(repo), width), ...createSection('This change moves', lines)];
}

function formatSingleRepo(repo: Repo, today: Date, terminal: Terminal): Line[] {
  const { staged, verbose } = repo.request.options;
  const { bumps = [], moved = [], notes = [] } = repo.comparison ?? {};
  const result = messages.formatResultSummary(repo);
  // The pre-commit hook shows its output on every commit, so a commit that changes nothing gets one line.
  if (staged && !verbose && [repo.findings, bumps, moved, notes].every(({ length }) => length === 0))
    return [[styleText('dim', `${messages.formatReadSummary(repo)} `), styleText('green', result)]];
  const footer = formatFooter(messages.formatFooterLines(repo, today), terminal);
  if (repo.hosts.length > 0 || repo.findings.length > 0)
    footer.push([styleText(repo.isFailing ? 'red' : 'green', result)]);
  return joinParagraphs([
    formatInstalledReleases(repo, terminal),
    ...sortUpcomingFirst(repo, repo.findings)
      .filter((finding) => !isNote(finding))
      .map((finding) => formatFinding(repo, finding, terminal)),
    formatModelChanges(repo, terminal),
    repo.findings.filter(isNote).flatMap((finding) => formatFinding(repo, finding, terminal)),
    footer,
  ]);
}

/** One repo in a run on several: a summary line, then one line for each error and warning. Each names the repo. */
function formatRepoOverview(repo: Repo, terminal: Terminal): Line[] {
  const summary = `${messages.formatReadSummary(repo)} ${messages.formatResultSummary(repo)}`;
  // A proposal is outside the repo, where the primary location of a finding never is.
  const isPreview = repo.comparison !== undefined && repo.comparison.ref === undefined;
  const getCause = (finding: Finding): RelatedLocation | Finding =>
    (isPreview && finding.relatedLocations[0]) || finding;
  const headlines = repo.findings
    .filter((finding) => !isNote(finding))
    .flatMap((finding) =>
      repo.request.options.verbose
        ? formatFinding(repo, finding, terminal)
        : [[...formatHeadline(finding), styleText('cyan', `  ${formatLocation(repo, getCause(finding))}`)]],
    );
  const indented = { ...terminal, width: Math.max(terminal.width - repo.dir.length - 2, MIN_WIDTH) };
  const lines = [...headlines, ...formatModelChanges(repo, indented), ...formatFooter(formatUnaudited(repo), indented)];
  return [
    [styleText('bold', repo.dir), styleText('dim', `  ${repo.hosts.length > 0 ? summary : 'Found nothing to read.'}`)],
    ...lines.map((line) => (line.length === 0 ? line : [styleText('dim', `${repo.dir}  `), ...line])),
  ];
}

function formatCause({ severity, rule, summary, repos, subagents }: CauseGroup, { width }: Terminal): Line[] {
  const counts = `${formatCount(repos.length, 'repo')}, ${formatCount(subagents, 'subagent')}`;
  const details = wrapText(`${counts}: ${formatList(repos, 5)}`, width - 2);
  return [formatHeadline({ severity, rule, message: summary }), ...indentLines(details)];
}

function formatMultipleRepos(report: Report, terminal: Terminal): Line[] {
  const { repos, failures, today } = report;
  const causeLines = groupFindingsByCause(report).flatMap((cause) => formatCause(cause, terminal));
  const totalLines = getMoveTotals(report).map((total) => [
    `${total.cause}: ${total.change}`,
    styleText('dim', `  ${formatCount(total.subagents, 'subagent')} in ${formatList(total.repos, 3)}`),
  ]);
  const assumptions = groupBy(repos, (repo) => messages.formatAssumptions(repo, today).join('\0'));
  const footerLines = [...assumptions.values()].flatMap((group) => {
    const directories = group.map(({ dir }) => dir);
    const lines = messages.formatAssumptions(group[0], today);
    return lines.map((line) => (line.startsWith(' ') ? line : `${formatList(directories, 3)}: ${line}`));
  });
  const footer = formatFooter(footerLines, terminal);
  const failingCount = repos.filter(({ isFailing }) => isFailing).length;
  const severityCounts = messages.formatSeverityCounts(repos.flatMap(({ findings }) => findings));
  const total = `${formatCount(repos.length, 'repo')} audited, ${failingCount} failing, ${failures.length} not audited: ${severityCounts}.`;
  return joinParagraphs([
    [...repos.flatMap((repo) => formatRepoOverview(repo, terminal)), ...formatFailures(report)],
    createSection('Moves by cause', totalLines),
    causeLines.length > 0 && [[styleText('bold', 'By cause')], ...causeLines],
    [...footer, [styleText(failingCount + failures.length > 0 ? 'red' : 'green', total)]],
  ]);
}

export function formatCheckText(report: Report, terminal: Terminal): string {
  const [repo] = report.repos;
  if (!repo || report.isMultiRepo) return renderLines(formatMultipleRepos(report, terminal), terminal);
  return renderLines(formatSingleRepo(repo, report.today, terminal), terminal);
}
