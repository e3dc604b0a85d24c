import {
  compareVersions,
  countReleasesBefore,
  countReleasesThrough,
  isInUncertainRange,
  isVersion,
  type ReleaseData,
} from '../core/release-data.ts';

/** The releases that a setup is evaluated on. */
export interface Range {
  from: string;
  to: string;
  /** Oldest first. */
  releases: readonly string[];
  /** The semver range, if the user gave one. It may allow releases that the data lacks. */
  spec?: string;
}

function toRange(releases: readonly string[]): Range | undefined {
  const [from, to] = [releases[0], releases.at(-1)];
  return from === undefined || to === undefined ? undefined : { from, to, releases };
}

/** `range` with other `releases`, in any order. It is unchanged if there are none. */
export function replaceReleases(range: Range, releases: readonly string[]): Range {
  return { ...range, ...toRange([...new Set(releases)].sort(compareVersions)) };
}

/** The version after `release` in a sequence of patch releases. It may not be published. */
export function getNextPatch(release: string): string {
  return release.replace(/\d+$/, (patch) => String(Number(patch) + 1));
}

/** Both bounds are inclusive. */
export function isInSpan(release: string, { from, to }: { from: string; to: string }): boolean {
  return compareVersions(from, release) <= 0 && compareVersions(release, to) <= 0;
}

export function isBeforeData(data: ReleaseData, release: string): boolean {
  return compareVersions(release, Object.keys(data.releases)[0] ?? release) < 0;
}

export function isPastData(data: ReleaseData, release: string): boolean {
  return isVersion(release) && compareVersions(release, data.verified.through) > 0;
}

/** The end of `releases`, oldest first, that is newer than the data. */
export function getReleasesPastData(data: ReleaseData, releases: readonly string[]): string[] {
  return releases.slice(releases.findLastIndex((release) => !isPastData(data, release)) + 1);
}

/** Whether an unlisted `version` is evaluated: it is newer than the data, or within the range of an undated change. */
function isImplied(data: ReleaseData, version: string): boolean {
  return isPastData(data, version) || data.changes.some((change) => isInUncertainRange(change, version));
}

/** From one version to another. A bound newer than the data is kept, and an older one becomes the oldest release. */
export function getRangeBetween(data: ReleaseData, from: string, to = data.verified.through): Range {
  const published = Object.keys(data.releases);
  const last = compareVersions(from, to) > 0 ? from : to;
  const firstIndex = countReleasesBefore(published, from);
  const inside = published.slice(firstIndex, countReleasesThrough(published, last));
  const impliedBounds = [...new Set([from, last])].filter((end) => !inside.includes(end) && isImplied(data, end));
  const next = published[firstIndex] ?? from;
  const releases = impliedBounds.length > 0 ? [...inside, ...impliedBounds].sort(compareVersions) : inside;
  return toRange(releases) ?? { from: next, to: next, releases: [next] };
}

/**
 * The releases in a semver range, or a proposal by its id. Versions past the data count where the range names them.
 * Returns `invalid` for text that is no range, and `empty` for a range that holds no release.
 */
export async function parseRange(data: ReleaseData, text: string): Promise<Range | 'invalid' | 'empty'> {
  if (data.proposals?.some(({ id }) => id === text)) return { from: text, to: text, releases: [text] };
  const { default: SemverRange } = await import('semver/classes/range.js');
  let range: InstanceType<typeof SemverRange>;
  try {
    range = new SemverRange(text.trim() || 'empty');
  } catch (error) {
    // semver throws a `TypeError` for every invalid range.
    if (!(error instanceof TypeError)) throw error;
    return 'invalid';
  }
  const bounds = range.set.flat().flatMap(({ semver, operator }) => {
    if (!isVersion(semver.version)) return [];
    const offset = operator === '>' ? 1 : operator === '<' && semver.patch > 0 ? -1 : 0;
    return `${semver.major}.${semver.minor}.${semver.patch + offset}`;
  });
  const implied = bounds.filter((version) => isImplied(data, version));
  const releases = [...new Set([...Object.keys(data.releases), ...implied])].sort(compareVersions);
  const result = toRange(releases.filter((release) => range.test(release)));
  return result ? { ...result, spec: text } : 'empty';
}
