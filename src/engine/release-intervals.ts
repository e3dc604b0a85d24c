import { countWhile, deduplicate, getOrCompute } from '../core/collections.ts';
import {
  countReleasesBefore,
  countReleasesThrough,
  getBehaviourChanges,
  type Change,
  type ReleaseData,
} from '../core/release-data.ts';

/** The value of one behaviour over consecutive release intervals. */
interface BehaviourInterval {
  value: unknown;
  /** The changes to it that these releases may or may not have. `value` excludes them. */
  undatedChanges?: readonly Change[];
  /** The index of the first later release interval in which the value may differ. */
  until: number;
}

/** Consecutive releases with equal behaviours. */
export interface ReleaseInterval {
  from: string;
  to: string;
  /** The changes since the previous interval. */
  introducedChanges: readonly Change[];
  getBehaviourInterval: (behaviour: string) => BehaviourInterval;
}

/** Indexes in a list of releases: a change is uncertain from `uncertainFrom`, and applies from `appliesFrom`. */
interface ChangeBounds {
  uncertainFrom: number;
  appliesFrom: number;
}

const publishedIndexCache = new WeakMap<ReleaseData['releases'], Map<string, number>>();

/** Locates each change in `versions`. Published releases are compared by index, because parsing hundreds is slow. */
function locateChanges(data: ReleaseData, versions: readonly string[]): Map<Change, ChangeBounds> {
  const published = Object.keys(data.releases);
  const publishedIndexes = getOrCompute(
    publishedIndexCache,
    data.releases,
    () => new Map(published.map((release, index) => [release, index])),
  );
  const versionIndexes = versions.map(
    (version) => publishedIndexes.get(version) ?? countReleasesBefore(published, version) - 1,
  );
  const bounds = new Map<Change, ChangeBounds>();
  for (const change of data.changes) {
    const changeIndex = publishedIndexes.get(change.release);
    const appliesFrom =
      changeIndex === undefined
        ? countReleasesBefore(versions, change.release)
        : countWhile(versionIndexes, (index) => index < changeIndex);
    const uncertainFrom = change.after === undefined ? appliesFrom : countReleasesThrough(versions, change.after);
    bounds.set(change, { uncertainFrom, appliesFrom });
  }
  return bounds;
}

function computeIntervals(data: ReleaseData, releases: readonly string[]): ReleaseInterval[] {
  const { changes, baseline } = data;
  const proposal = data.proposals?.find(({ id }) => id === releases[0]);
  const versions = proposal ? [proposal.base] : releases;
  const bounds = locateChanges(data, versions);
  const changesByIndex = Map.groupBy(changes, (change) => bounds.get(change)?.appliesFrom ?? 0);
  const uncertainIndexes = Array.from(bounds.values(), ({ uncertainFrom }) => uncertainFrom);
  const startIndexes = deduplicate([0, ...changesByIndex.keys(), ...uncertainIndexes])
    .filter((index) => index < versions.length)
    .sort((a, b) => a - b);

  const findBehaviourInterval = (name: string, start: number): BehaviourInterval => {
    let value = baseline[name];
    let undatedChanges: Change[] | undefined;
    let end = Infinity;
    for (const change of getBehaviourChanges(changes, name)) {
      const { uncertainFrom = 0, appliesFrom = 0 } = bounds.get(change) ?? {};
      if (appliesFrom <= start) value = change.sets[name];
      else if (start < uncertainFrom) end = Math.min(end, uncertainFrom);
      else {
        (undatedChanges ??= []).push(change);
        end = Math.min(end, appliesFrom);
      }
    }
    if (proposal && Object.hasOwn(proposal.sets, name)) value = proposal.sets[name];
    return { value, undatedChanges, until: end < versions.length ? startIndexes.indexOf(end) : Infinity };
  };
  return startIndexes.map((start, intervalIndex) => {
    const cache = new Map<string, BehaviourInterval>();
    const findInterval = (name: string): BehaviourInterval => findBehaviourInterval(name, start);
    return {
      from: releases[start] ?? '',
      to: releases[(startIndexes[intervalIndex + 1] ?? versions.length) - 1] ?? '',
      introducedChanges: changesByIndex.get(start) ?? [],
      getBehaviourInterval: (name) => getOrCompute(cache, name, findInterval),
    };
  });
}

/** By list of releases, which many setups share. `refresh` replaces the changes and the baseline of its data. */
const intervalCache = new WeakMap<
  readonly string[],
  Pick<ReleaseData, 'changes' | 'baseline'> & { intervals: readonly ReleaseInterval[] }
>();

/** Groups `releases`, oldest first, into intervals. A proposal's id forms an interval of its own. */
export function buildReleaseIntervals(data: ReleaseData, releases: readonly string[]): readonly ReleaseInterval[] {
  const { changes, baseline } = data;
  const cached = intervalCache.get(releases);
  if (cached?.changes === changes && cached.baseline === baseline) return cached.intervals;
  const intervals = computeIntervals(data, releases);
  intervalCache.set(releases, { changes, baseline, intervals });
  return intervals;
}
