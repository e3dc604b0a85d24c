import { formatReleaseSpan } from '../core/format.ts';
import type { Message } from '../core/message.ts';
import { findDecidingEntry, type Diagnostic } from '../core/resolution.ts';
import type { Catalogue } from '../engine/catalogue.ts';
import { changesFamily } from '../engine/model-change.ts';
import { isInSpan } from '../engine/range.ts';
import type { Span, Timeline } from '../engine/timeline.ts';
import { findModelTransitions, hasKnownSource, type Transition } from '../engine/transitions.ts';
import { createMessage } from './messages.ts';
import { describePriceOnRelease } from './newest-price.ts';
import type { CommandSuggestion, NonEmptyArray, Rule, SetupRule, Violation } from './rule.ts';
import {
  classifyModelTransition,
  collectTransitionViolations,
  describeTransitions,
  findCommonChange,
  isCertain,
  isSameEntry,
  type ClassifiedTransition,
  type TransitionViolation,
} from './transition-violations.ts';

export interface Flip extends ClassifiedTransition {
  /** The later transition that reverts this one. */
  reversal?: Transition;
  /** The flip changes the model family, and the range ends in a different family than it starts in. */
  isPermanent: boolean;
  /** The whole timeline, which tells whether the flip is its only change of precedence. */
  spans?: readonly Span[];
  /** What `describe` needs to price the flip on the newest release. */
  pricing?: { catalogue: Catalogue; release: string };
}

/** The result of planning `fix` for one finding and one value of `--keep`. */
export interface FixAdvice {
  /** The other arguments with which it succeeds. Unset if there are none. */
  args?: string[];
  /** Set if it removes the flips of only some subagents. */
  partial?: { fixedCount: number; totalCount: number };
}

export interface FlipViolation extends TransitionViolation<Flip> {
  /** By value of `--keep`. Unset if no plan was needed. */
  advice?: Partial<Record<Keep, FixAdvice>>;
}

export interface ModelFlip {
  rule: Rule;
  violation: FlipViolation;
}

export type Keep = 'old' | 'new';

export function isModelFlip(item: { rule: Rule; violation: Violation }): item is ModelFlip {
  return item.rule === modelFlip;
}

/** A flip that a later release reverts needs a fix only if the pin lies between the two, as after a bump. */
function isActiveFlip({ setup: { pin }, classified: { transition, reversal } }: FlipViolation): boolean {
  return !reversal || (pin !== undefined && isInSpan(pin, { from: transition.after.from, to: reversal.before.to }));
}

/** The `model-flip` violations that `fix` is expected to remove. Named setups are hypothetical. */
export function selectActiveFlips(items: readonly { rule: Rule; violation: Violation }[]): ModelFlip[] {
  return items.filter(isModelFlip).filter(({ violation }) => !violation.setup.isNamed && isActiveFlip(violation));
}

/** The flips of one finding that `fix` has to remove: those of user-defined subagents, or else all. */
export function selectPrimaryFlips(flips: readonly ModelFlip[]): readonly ModelFlip[] {
  const userDefined = flips.filter(({ violation }) => violation.subagent.file !== null);
  return userDefined.length > 0 ? userDefined : flips;
}

/** A model that works today, or on a later release, is not rejected: its diagnostic may be less severe than a flip. */
function isRejectedModel({ rule, availability }: Diagnostic): boolean {
  return rule === 'invalid-model' && !availability?.isUpcoming && !availability?.isCausedByOldRelease;
}

/** Excludes invalid models, and spawn failures that a release fixes: other rules report those. */
function isFlip({ before, after, cause }: Transition): boolean {
  if (before.resolution.status === 'fails') return false;
  const diagnostics = [before, after].flatMap(({ resolution }) => resolution.diagnostics ?? []);
  return (cause?.kind ?? 'order') === 'order' && !diagnostics.some(isRejectedModel);
}

/** No edit restores an unknown model, or a full id that still decides but that the new release rewrites. */
function canRestoreModel({ before: { resolution }, after }: Transition): boolean {
  const entry = findDecidingEntry(resolution.precedence);
  const isSameSetting = isSameEntry(entry, findDecidingEntry(after.resolution.precedence));
  return Boolean(resolution.model) && !(isSameSetting && entry?.setting?.value === resolution.model);
}

export function findModelFlips(timeline: Timeline, catalogue: Catalogue): Flip[] {
  const resolutions = timeline.spans.map(({ resolution }) => resolution).filter(hasKnownSource);
  const [first, last] = [resolutions[0], resolutions.at(-1)];
  const endsInOtherFamily = first !== undefined && last !== undefined && changesFamily(first, last, catalogue);

  const flips: Flip[] = [];
  for (const transition of findModelTransitions(timeline).filter(isFlip)) {
    const entersFamily = ({ before }: Transition): boolean =>
      changesFamily(before.resolution, transition.after.resolution, catalogue);
    const previous = flips.at(-1);
    if (previous && !previous.reversal && entersFamily(transition) && !entersFamily(previous.transition)) {
      previous.reversal = transition;
      previous.isPermanent = false;
      continue;
    }
    const classified = classifyModelTransition(transition, catalogue);
    // With an unknown model and no contributing setting, the user has nothing to change.
    if (!isCertain(transition) && classified.contributions.length === 0) continue;
    flips.push({ ...classified, isPermanent: isCertain(transition) && entersFamily(transition) && endsInOtherFamily });
  }
  return flips;
}

/** The values of `--keep` that could remove the finding of `violations`. */
export function listKeeps(violations: readonly FlipViolation[]): Keep[] {
  const { transition, reversal } = violations[0]?.classified ?? {};
  const { isMeasured, status } = transition?.after.resolution ?? {};
  // `fix` confirms an edit with the data, which lacks a measured change.
  if (reversal || isMeasured || violations.every(({ setup }) => setup.isNamed)) return [];
  const canKeepOld = violations.some(({ classified }) => canRestoreModel(classified.transition));
  return [...(canKeepOld ? ['old' as const] : []), ...(status === 'fails' ? [] : ['new' as const])];
}

function createSuggestions(violations: NonEmptyArray<FlipViolation>): (Message | CommandSuggestion)[] {
  const { transition, reversal } = violations[0].classified;
  const { before, after } = transition;
  if (reversal) {
    const releases = formatReleaseSpan({ from: after.from, to: reversal.before.to });
    return [createMessage('avoidReleases', { releases, release: reversal.after.from })];
  }
  if (violations.every(({ setup }) => setup.isNamed)) return [createMessage('requireRelease', { release: after.from })];

  const userDefined = violations.filter(({ subagent }) => subagent.file !== null);
  const primary = userDefined.length > 0 ? userDefined : violations;
  const oldModel = findCommonChange(primary, 'from') ?? createMessage('oldModels');
  const newModel = findCommonChange(primary, 'to') ?? createMessage('newModels');
  const { advice = { old: { args: userDefined.length > 0 ? [] : ['--allow', 'agents'] }, new: { args: [] } } } =
    violations[0];
  const keeps = listKeeps(violations);
  const createSuggestion = (keep: Keep, label: Message, alternative: Message): Message | CommandSuggestion => {
    const { args, partial }: FixAdvice = (keeps.includes(keep) && advice[keep]) || {};
    if (args) return { label, args: ['fix', '--keep', keep, ...args] };
    return partial ? createMessage('withPartialFix', { alternative, ...partial }) : alternative;
  };
  const keepOld = createSuggestion(
    'old',
    createMessage('keepOld', { model: oldModel }),
    createMessage('stayOnRelease', { model: oldModel, release: before.to }),
  );
  if (!keeps.includes('new')) return [keepOld];
  const moveToRelease = createMessage('moveToRelease', { model: newModel, release: after.from });
  return [keepOld, createSuggestion('new', createMessage('keepNew', { model: newModel }), moveToRelease)];
}

/** Prices the most expensive move of a user-defined subagent, or else of a built-in. */
function describeNewestPrice(violations: NonEmptyArray<TransitionViolation<Flip>>): Message[] {
  const getRatio = ({ classified }: TransitionViolation): number => classified.change.priceRatio ?? 0;
  const userDefined = violations.filter(({ subagent }) => subagent.file !== null);
  const candidates: readonly TransitionViolation<Flip>[] = userDefined.length > 0 ? userDefined : violations;
  const violation = candidates.reduce((a, b) => (getRatio(b) > getRatio(a) ? b : a));
  const { pricing } = violation.classified;
  const message = pricing && describePriceOnRelease(violation, pricing.release, pricing.catalogue);
  return message ? [message] : [];
}

export const modelFlip: SetupRule<FlipViolation> = {
  id: 'model-flip',
  summary: 'A setting takes precedence on some releases and not on others, so a subagent changes its model.',
  help: 'Run `subagent-audit fix --keep old` or `--keep new` so that every release agrees, or pin a newer release.',

  detect: (setup, { catalogue, newestReleases }) =>
    collectTransitionViolations(
      setup,
      (timeline) => {
        const pricing = { catalogue, release: newestReleases?.get(setup.host.id) ?? setup.range.to };
        return findModelFlips(timeline, catalogue).map((flip) => ({ ...flip, spans: timeline.spans, pricing }));
      },
      ({ transition, reversal, isPermanent }, isUserDefined) => ({
        severity: isPermanent && isUserDefined ? 'error' : 'warning',
        ...(reversal && { group: `${transition.cause?.id} until ${reversal.after.from}` }),
      }),
    ),

  describe(violations) {
    const description = { ...describeTransitions(violations), suggestions: createSuggestions(violations) };
    const { reversal } = violations[0].classified;
    if (!reversal)
      return { ...description, details: [...describeNewestPrice(violations), ...(description.details ?? [])] };
    const message = createMessage('reversedFlip', { flip: description.message, release: reversal.after.from });
    return { ...description, message, explanation: [...(description.explanation ?? []), reversal.cause?.summary] };
  },
};
