import { compareVersions, type Change } from '../../core/release-data.ts';
import type { Catalogue } from '../../engine/catalogue.ts';
import { changesFamily, createModelChange } from '../../engine/model-change.ts';
import type { Timeline } from '../../engine/timeline.ts';
import {
  findEffortTransitions,
  findModelTransitions,
  findTransitions,
  hasKnownSource,
} from '../../engine/transitions.ts';
import type { Transition } from '../../engine/transitions.ts';

/** `other` means that the list price is equal or unknown. */
export type PriceDirection = 'more expensive' | 'cheaper' | 'other';

/** A release at which a subagent's model, effort or load status changes. */
export interface ChartTransition {
  release: string;
  /** The last release with the old resolution. */
  previousRelease: string;
  description: string;
  direction: PriceDirection;
  cause: Change | undefined;
  /** `false` if only an alias's target within its family or the default effort changes. */
  isFlip: boolean;
}

function toChartTransition(transition: Transition, description: string, isFlip: boolean, ratio = 1): ChartTransition {
  const { before, after, cause } = transition;
  const direction = ratio === 1 ? 'other' : ratio > 1 ? 'more expensive' : 'cheaper';
  return { release: after.from, previousRelease: before.to, description, direction, cause, isFlip };
}

/** The transitions at which a subagent starts or stops loading. */
function findLoadingTransitions(timeline: Timeline): Transition[] {
  return findTransitions(timeline, (answer) => hasKnownSource(answer) || answer.status === 'absent', hasKnownSource);
}

/** In release order. An effort transition is omitted if the model changes in the same release. */
export function buildChartTransitions(timeline: Timeline, catalogue: Catalogue): ChartTransition[] {
  const transitions = [...findModelTransitions(timeline), ...findLoadingTransitions(timeline)];
  const modelTransitions = transitions.map((transition) => {
    const [before, after] = [transition.before.resolution, transition.after.resolution];
    const { labelWithPrice, priceRatio } = createModelChange(before, after, catalogue);
    const isFamilyChange = catalogue.getFamily(after.model) !== null && changesFamily(before, after, catalogue);
    const isFlip = transition.cause?.kind !== 'alias' || isFamilyChange;
    return toChartTransition(transition, labelWithPrice, isFlip, priceRatio ?? 1);
  });
  const effortTransitions = findEffortTransitions(timeline)
    .filter(({ after }) => modelTransitions.every(({ release }) => release !== after.from))
    .map((transition) => {
      const levels = [transition.before, transition.after].map(({ resolution }) => resolution.effort ?? 'none');
      return toChartTransition(transition, `effort from ${levels.join(' to ')}`, transition.cause?.kind === 'order');
    });
  return [...modelTransitions, ...effortTransitions].sort((a, b) => compareVersions(a.release, b.release));
}
