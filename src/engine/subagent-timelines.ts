import { getOrCompute } from '../core/collections.ts';
import type { Host, Launch, LoadedProject, Subagent } from './host.ts';
import type { ReleaseInterval } from './release-intervals.ts';
import { Timeline } from './timeline.ts';

export interface SubagentTimeline {
  subagent: Subagent;
  /** Shared by the subagents of one setup whose inputs are equal. */
  timeline: Timeline;
}

export function getInputKey({ input }: Subagent): string {
  return JSON.stringify(input);
}

/** Resolves every subagent of a setup, once for each distinct input. `timelines` caches them by `getInputKey`. */
export function buildTimelines(
  host: Host,
  loaded: LoadedProject,
  launch: Launch,
  intervals: readonly ReleaseInterval[],
  timelines: Map<string, Timeline> = new Map(),
): SubagentTimeline[] {
  return loaded.subagents.map((subagent) => ({
    subagent,
    timeline: getOrCompute(
      timelines,
      getInputKey(subagent),
      () =>
        new Timeline((getBehaviour) => host.resolve(loaded.config, subagent.input, getBehaviour, launch), intervals),
    ),
  }));
}
