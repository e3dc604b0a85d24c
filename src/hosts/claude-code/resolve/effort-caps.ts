/** Lowers an effort level to what settings and the model allow. */

import { UNKNOWN_EFFORT } from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import type { EffortSupport } from '../behaviours.ts';
import { OMIT_THINKING, THINKING_BUDGET } from '../load/variables.ts';
import { parseModelName } from '../model-ids.ts';
import { expandModel } from './models.ts';
import { getOriginalId, type ModelRef } from './overrides.ts';
import type { Session } from './session.ts';

/** The value in a `modelSettings` table for `model`: the one under its id, else the first whose key resolves to it. */
export function findModelEntry(
  session: Session,
  model: ModelRef,
  entries: readonly [string, Setting][] = [],
): Setting | undefined {
  if (entries.length === 0 || !session.supports('modelSettings')) return undefined;
  const getName = (ref: ModelRef): string => parseModelName(getOriginalId(session, ref)) ?? ref.id;
  const matchesId = (id: string): boolean => getName({ id }) === getName(model);
  const matchesAlias = (key: string): boolean =>
    (!parseModelName(key) || session.getBehaviour('retiredKeysMeanOpus')) && matchesId(expandModel(session, key).id);
  return (entries.find(([key]) => matchesId(key)) ?? entries.find(([key]) => matchesAlias(key)))?.[1];
}

/** The cap of each layer for `model`. */
function getSettingsCaps(session: Session, model: ModelRef): Setting[] {
  if (!session.settings.maxEffortLevel && !session.settings.maxEffortByModel) return [];
  const caps = session.layers.flatMap(({ maxEffortByModel, maxEffortLevel }) => {
    const entries = maxEffortByModel?.filter(([, { value }]) => session.getBehaviour('effortLevels').includes(value));
    return findModelEntry(session, model, entries) ?? maxEffortLevel ?? [];
  });
  return caps.length > 0 && session.supports('maxEffortLevel') ? caps : [];
}

/** A cap of `high` if thinking is off and `model` rejects a higher level without it. A budget overrides the setting. */
function getThinkingCap(session: Session, model: ModelRef): Setting | undefined {
  const budget = session.getVariable(THINKING_BUDGET);
  const setting = budget ?? session.settings.alwaysThinkingEnabled;
  const isOff = budget ? !(Number.parseInt(budget.value, 10) > 0) : setting?.value === 'false';
  if (!setting || !isOff || session.isEnabled(OMIT_THINKING)) return undefined;
  const name = parseModelName(getOriginalId(session, model)) ?? '';
  const isCapped =
    session.getBehaviour('modelsCappedWithoutThinking').includes(name) &&
    session.getBehaviour('providersCappedWithoutThinking').includes(session.exactProvider);
  return isCapped ? { ...setting, value: 'high' } : undefined;
}

/** Caps `level` at the lowest cap for `model`. A level that the model does not support becomes `high`. */
export function toRequestLevel(session: Session, model: ModelRef, level: string, support: EffortSupport): string {
  const caps = getSettingsCaps(session, model).concat(getThinkingCap(session, model) ?? []);
  if (caps.some(({ isDynamic }) => isDynamic)) return UNKNOWN_EFFORT;
  const limits = [level, ...caps.map(({ value }) => value)];
  const lowest = session.getBehaviour('effortLevels').find((candidate) => limits.includes(candidate)) ?? level;
  return support.levels.includes(lowest) ? lowest : 'high';
}
