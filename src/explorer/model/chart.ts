import { resolveSetup } from '../../audit/analysis.ts';
import { getOrCompute, deduplicate } from '../../core/collections.ts';
import type { Subagent } from '../../engine/host.ts';
import { compareVersions } from '../../core/release-data.ts';
import type { Catalogue } from '../../engine/catalogue.ts';
import { getReleasesPastData, type Range } from '../../engine/range.ts';
import type { Setup } from '../../engine/setup.ts';
import type { Span, Timeline } from '../../engine/timeline.ts';
import { buildGrid } from '../../reporters/grid.ts';
import type { PageSetup } from '../snapshot/deserialize.ts';
import { Scale } from './scale.ts';
import { buildChartTransitions, type ChartTransition } from './transitions.ts';

export interface Row {
  subagent: Subagent;
  timeline: Timeline;
  /** The timeline's spans, with neighbours of equal model and effort merged. */
  mergedSpans: Span[];
  transitions: ChartTransition[];
  flips: ChartTransition[];
}

/** A setup resolved across a range, with the layout needed to render it. */
export interface Chart {
  setup: Setup;
  catalogue: Catalogue;
  rows: Row[];
  /** The first release of each interval in which no row changes. */
  columns: string[];
  scale: Scale;
  /** The releases in range that are newer than the verified data and were not measured. */
  unverifiedReleases: string[];
}

export function buildChart(pageSetup: PageSetup, range: Range, catalogue: Catalogue): Chart {
  const setup = resolveSetup(pageSetup, range);
  const grid = buildGrid(setup);
  const cache = new Map<Timeline, ChartTransition[]>();
  const rows = setup.subagentTimelines.map(({ subagent, timeline }, index): Row => {
    const transitions = getOrCompute(cache, timeline, () => buildChartTransitions(timeline, catalogue));
    const flips = transitions.filter(({ isFlip }) => isFlip);
    return { subagent, timeline, mergedSpans: grid.rows[index]?.spans ?? [], transitions, flips };
  });
  const newerReleases = getReleasesPastData(setup.host.data, range.releases);
  const unverifiedReleases = newerReleases.filter((release) => !setup.measurements?.releases[release]);
  const columns = deduplicate([...grid.columns, ...newerReleases]).sort(compareVersions);
  return { setup, catalogue, rows, columns, scale: new Scale(range.releases, columns), unverifiedReleases };
}
