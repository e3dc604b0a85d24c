import type { Message } from '../core/message.ts';
import { createBehaviourLookup, type BehaviourLookup } from '../core/release-data.ts';
import type { Catalogue } from '../engine/catalogue.ts';
import { formatPriceRatio } from '../engine/model-change.ts';
import { createMessage } from './messages.ts';
import type { TransitionViolation } from './transition-violations.ts';

/**
 * The price of a flip on `release`, where aliases may point to other models: the subagent is resolved there with and
 * without the change that causes the flip. Returns `undefined` if the ratio is unknown or the same as at the flip.
 */
export function describePriceOnRelease(
  { setup, subagent, classified }: TransitionViolation,
  release: string,
  catalogue: Catalogue,
): Message | undefined {
  const { host, loaded, assumptions } = setup;
  const { before, cause } = classified.transition;
  const { priceRatio } = classified.change;
  if (!cause || priceRatio === null) return undefined;
  const getOldBehaviour = createBehaviourLookup(host.data, before.to);
  const getNewBehaviour = createBehaviourLookup(host.data, release);
  const resolveModel = (revertedBehaviours: object): string | null => {
    const getBehaviour: BehaviourLookup = (name) =>
      Object.hasOwn(revertedBehaviours, name) ? getOldBehaviour(name) : getNewBehaviour(name);
    return host.resolve(loaded.config, subagent.input, getBehaviour, assumptions.launch).model;
  };
  const [from, to] = [resolveModel(cause.sets), resolveModel({})];
  const newestRatio = catalogue.getPriceRatio(from, to);
  if (!from || !to || from === to || newestRatio === null) return undefined;
  const ratio = formatPriceRatio(newestRatio);
  if (ratio === formatPriceRatio(priceRatio)) return undefined;
  return createMessage('priceOnRelease', { release, name: subagent.name, from, to, ratio });
}
