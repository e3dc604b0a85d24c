import { getOutcomeKey, type ResolvedModel } from '../core/resolution.ts';
import { capitalizeText, truncateText, formatList } from '../core/format.ts';
import type { Catalogue } from './catalogue.ts';

/** A label for the model or the status of `answer`. */
export function formatOutcome(answer: ResolvedModel): string {
  if (answer.model !== null) return truncateText(answer.model);
  if (answer.status === 'choice') return `a choice of ${formatList(answer.candidates ?? [], 4, 'or')}`;
  if (answer.status === 'fails') return 'a failed start';
  return answer.status === 'absent' ? 'not loaded' : (answer.symbolicModel ?? 'an unknown model');
}

/** Whether two answers are of different families or, where either has none, differ at all. */
export function changesFamily(before: ResolvedModel, after: ResolvedModel, catalogue: Catalogue): boolean {
  const [from, to] = [catalogue.getFamily(before.model), catalogue.getFamily(after.model)];
  return from !== null && to !== null ? from !== to : getOutcomeKey(before) !== getOutcomeKey(after);
}

/** A change of model, with its labels. Baselines store `label`, so its wording is fixed. */
export interface ModelChange {
  /** `Haiku to Opus`, or the ids where the family stays or is unknown. */
  label: string;
  from: string;
  to: string;
  priceRatio: number | null;
  /** The label, with the change in list price where it is known. */
  labelWithPrice: string;
}

export function createModelChange(before: ResolvedModel, after: ResolvedModel, catalogue: Catalogue): ModelChange {
  const byFamily = changesFamily(before, after, catalogue);
  const getName = (answer: ResolvedModel): string => {
    const family = byFamily ? catalogue.getFamily(answer.model) : null;
    return family === null ? formatOutcome(answer) : capitalizeText(family);
  };
  const [from, to] = [getName(before), getName(after)];
  const label = `${from} to ${to}`;
  const priceRatio = catalogue.getPriceRatio(before.model, after.model);
  const labelWithPrice = priceRatio === null ? label : `${label} (${formatPriceRatio(priceRatio)})`;
  return { label, from, to, priceRatio, labelWithPrice };
}

export function formatPriceRatio(ratio: number): string {
  return ratio === 1 ? 'the same list price' : `${Number(ratio.toPrecision(2))}x the list price`;
}
