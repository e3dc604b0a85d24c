/** Sentences about a whole run that several formats share. They are unescaped: each format escapes them itself. */
import { getSetups, type Analysis, type HostAnalysis } from '../audit/analysis.ts';
import type { Audit } from '../audit/check.ts';
import { MARKERS } from '../audit/hosts.ts';
import type { Repo } from '../audit/report.ts';
import { formatDate, getDaysBetween } from '../core/dates.ts';
import { deduplicate } from '../core/collections.ts';
import { SEVERITIES, type Finding } from '../core/finding.ts';
import { formatCount, formatList, formatReleaseSpan } from '../core/format.ts';
import { formatMessage } from '../core/message.ts';
import { getReleasesPastData, isBeforeData } from '../engine/range.ts';
import { formatSetupLabel, getSubagentGroups } from '../engine/setup.ts';
import type { Span } from '../engine/timeline.ts';
import { formatSubagents, getAffectedSubagents } from '../rules/related-locations.ts';
import { formatUnaudited } from './unaudited.ts';

const STALE_AFTER_DAYS = 30;
const MAX_UNKNOWN_REASONS = 2;
const MAX_SKIPPED_PATHS = 3;

function formatRange({ host, range, rangeSource, upgradeBase, pins: [pin] }: HostAnalysis): string {
  const sourceLabels = {
    given: 'as given',
    pin: `from the pin in ${pin?.sourceRef.path}`,
    floor: 'the default range: the repo pins no version',
  };
  const source = upgradeBase === undefined ? sourceLabels[rangeSource] : `including the upgrade since ${upgradeBase}`;
  return `${host.title} ${formatReleaseSpan(range)} (${source})`;
}

/** An unknown model produces no finding, so the footer reports it. */
function formatUnknownResolutions(setups: HostAnalysis['setups']): string[] {
  const isUnknown = ({ resolution }: Span): boolean => resolution.status === 'unknown' && !resolution.symbolicModel;
  const unknowns = setups.flatMap(getSubagentGroups).flatMap(({ timeline, subagents }) => {
    const reason = timeline.spans.find(isUnknown)?.resolution.reason;
    return reason === undefined ? [] : { affectedSubagents: subagents, reason };
  });
  return [...Map.groupBy(unknowns, ({ reason }) => reason)].slice(0, MAX_UNKNOWN_REASONS).map(([reason, group]) => {
    return `Unknown for ${formatSubagents(getAffectedSubagents(group))} on some or all releases: ${reason}.`;
  });
}

/** The limits of a host's release data that affect this run. */
export function formatDataCaveats({ host: { title, data }, setups }: HostAnalysis, today: Date): string[] {
  const { through, date } = data.verified;
  const ageInDays = getDaysBetween(date, formatDate(today));
  const oldPin = setups.find(({ pin }) => pin && isBeforeData(data, pin))?.pin;
  return [
    setups.some(({ range, measurements }) =>
      getReleasesPastData(data, range.releases).some((release) => !measurements?.releases[release]),
    ) && `Releases after ${through} are assumed unchanged, unless a change is known: --measure runs them for real.`,
    ...formatUnknownResolutions(setups),
    oldPin && `The pin on ${oldPin} is older than the data, which starts at ${Object.keys(data.releases)[0]}.`,
    ageInDays > STALE_AFTER_DAYS &&
      `The data on ${title} is ${ageInDays} days old: upgrade subagent-audit to cover newer releases.`,
  ].filter((line) => typeof line === 'string');
}

/** For each host, a line with its range, then indented lines with its assumptions, setups and caveats. */
export function formatAssumptions({ hosts }: Analysis, today: Date): string[] {
  return hosts.flatMap((hostAnalysis, index) => {
    const { assumes, setups } = hostAnalysis;
    // A note about a CI file can apply to every host, and is printed for the first.
    const earlierNotes = new Set(hosts.slice(0, index).flatMap((earlier) => earlier.notes));
    const notes = hostAnalysis.notes.filter((note) => !earlierNotes.has(note));
    const setupLabels = deduplicate(setups.map(formatSetupLabel));
    return [
      formatRange(hostAnalysis),
      assumes.length > 0 && `  Assumes: ${assumes.join('; ')}.`,
      setupLabels.length > 1 && `  Setups: ${formatList(setupLabels, 5)}.`,
      ...[...notes, ...formatDataCaveats(hostAnalysis, today)].map((note) => `  ${note}`),
    ].filter((line) => typeof line === 'string');
  });
}

export function countDefinitions(analysis: Analysis): number {
  const files = getSetups(analysis).flatMap(({ loaded }) => loaded.subagents.map(({ file }) => file));
  return new Set(files.filter(Boolean)).size;
}

/** The number of files and definitions read or, if there are none, the paths that were searched. */
export function formatReadSummary(repo: Repo<Analysis>): string {
  const fileCount = repo.request.workspace.filesRead.size;
  const definitionCount = countDefinitions(repo);
  const directory = repo.dir === '.' ? 'this directory' : repo.dir;
  const sentences = [
    fileCount > 0 && repo.hosts.length > 0
      ? `Read ${formatCount(fileCount, 'file')}, with ${formatCount(definitionCount, 'subagent definition')}.`
      : `Found nothing to read in ${directory}. Looked for agents, skills and settings in ${formatList(MARKERS)}.`,
    definitionCount === 0 &&
      !repo.listUnaudited().length &&
      'To audit agents that are stored elsewhere, pass their directory.',
    repo.request.fixturePath && 'The directory is a fixture, so it is audited as a separate repo.',
  ];
  return sentences.filter(Boolean).join(' ');
}

/** An audit reports these paths as `not-audited`. Other commands have no findings, and would omit them silently. */
function formatSkippedPaths(repo: Analysis): string[] {
  if ('findings' in repo) return [];
  const groups = Map.groupBy(repo.request.workspace.skippedPaths, ([, reason]) => formatMessage(reason));
  return Array.from(groups, ([reason, entries]) => {
    const paths = entries.map(([path]) => path);
    return `The results exclude ${formatList(paths, MAX_SKIPPED_PATHS)}: ${reason}.`;
  });
}

/** The pre-commit hook and the Action pass the option to full audits too, so it is not a usage error. */
function formatUnusedPriceRatio(repo: Analysis | Audit): string[] {
  const isUnused = repo.request.options.maxPriceRatio !== undefined && 'findings' in repo && !repo.comparison;
  return isUnused ? ['--max-price-ratio has no effect without --base or --staged: it limits what a change moves.'] : [];
}

/** The lines that end the report of one repo. A line that starts with a space is nested under the previous one. */
export function formatFooterLines(repo: Repo<Analysis>, today: Date): string[] {
  return [
    ...formatAssumptions(repo, today),
    formatReadSummary(repo),
    ...formatSkippedPaths(repo),
    ...formatUnaudited(repo),
    ...formatUnusedPriceRatio(repo),
  ];
}

export function formatSeverityCounts(findings: readonly Finding[]): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? formatCount(count, severity) : [];
  });
  return counts.join(', ') || 'no findings';
}

export function formatResultSummary({ findings, accepted, omittedNotes, comparison }: Audit): string {
  const omitted = [
    comparison?.unchanged &&
      `${formatCount(comparison.unchanged, 'finding')} ${comparison.ref === undefined ? 'already present' : 'that the base has too'}`,
    accepted && `${accepted} accepted`,
    omittedNotes && `${formatCount(omittedNotes, 'routine note')}, in --verbose`,
  ].filter((text) => typeof text === 'string');
  const suffix = omitted.length > 0 ? ` (not shown: ${omitted.join(', ')})` : '';
  const comparisonLabel = comparison?.ref === undefined ? 'With the proposal' : `Since ${comparison.ref}`;
  return `${comparison ? comparisonLabel : 'Result'}: ${formatSeverityCounts(findings)}${suffix}.`;
}
