/** The installed release under `--user`, as unescaped text. */
import type { Analysis } from '../audit/analysis.ts';
import type { Repo } from '../audit/report.ts';
import type { Finding } from '../core/finding.ts';
import { formatCount } from '../core/format.ts';
import { compareVersions } from '../core/release-data.ts';
import { isInSpan, isPastData } from '../engine/range.ts';
import { DEFAULT_SETUP, type Setup } from '../engine/setup.ts';

const MAX_MOVES = 5;

export interface InstalledSummary {
  headline: string;
  moves: string[];
}

export function getInstalledRelease({ installedReleases }: Repo<Analysis>, hostId: string | null): string | undefined {
  return installedReleases?.find(({ host }) => host.id === hostId)?.release;
}

/** A workflow or a container installs its own release, so only default setups get a mark. */
export function getInstalledInRange(repo: Repo<Analysis>, { host, name, range }: Setup): string | undefined {
  const release = getInstalledRelease(repo, host.id);
  return name === DEFAULT_SETUP && release !== undefined && isInSpan(release, range) ? release : undefined;
}

/** `columns` holds the first release of each column, oldest first. */
export function findInstalledColumn(columns: readonly string[], release: string | undefined): string | undefined {
  return release && columns.findLast((column) => compareVersions(column, release) <= 0);
}

/** For each installed host, what lies between its release and the newest one. */
export function summarizeInstalledReleases({ installedReleases = [] }: Repo<Analysis>): InstalledSummary[] {
  return installedReleases.map(({ host, release, newestRelease, moves }) => {
    const installed = `${host.title} ${release} is installed`;
    if (compareVersions(release, newestRelease) >= 0) {
      const isUnverified = release !== newestRelease && isPastData(host.data, release);
      const caveat = `which is newer than the data: add --range '>=${newestRelease} <=${release}' --measure to run it`;
      return {
        headline: isUnverified ? `${installed}, ${caveat}.` : `${installed}; no release in range is newer.`,
        moves,
      };
    }
    const update = `${installed}. Updating to ${newestRelease} moves`;
    const omitted =
      moves.length > MAX_MOVES ? [`and ${formatCount(moves.length - MAX_MOVES, 'other group')} of subagents`] : [];
    return {
      headline: moves.length > 0 ? `${update}:` : `${update} no subagent to another model family.`,
      moves: [...moves.slice(0, MAX_MOVES), ...omitted],
    };
  });
}

/** Moves the findings on releases after the installed one to the front. */
export function sortUpcomingFirst(repo: Repo, findings: readonly Finding[]): Finding[] {
  const isUpcoming = ({ host, release }: Finding): number =>
    Number(compareVersions(release ?? '', getInstalledRelease(repo, host) ?? '') > 0);
  return findings.toSorted((a, b) => isUpcoming(b) - isUpcoming(a));
}
