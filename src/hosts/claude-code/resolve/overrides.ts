/** Maps a replacement id in `modelOverrides` back to the original model. */

import type { Setting } from '../../../core/setting.ts';
import { REDIRECTS } from '../load/variables.ts';
import { findFamily, hasLongContext, toRequestId } from '../model-ids.ts';
import type { Layer } from '../types.ts';
import type { Session } from './session.ts';

export interface ModelRef {
  id: string;
  /** The value had the `[1m]` suffix, which is not part of `id`. */
  hasLongContext?: boolean;
  /** The Anthropic API id that `toProviderModel` replaced, if it did. */
  canonicalId?: string;
}

export function getOverrides({ settings }: Session, layers: readonly Layer[]): [string, Setting][] {
  return settings.modelOverrides ? layers.flatMap((layer) => layer.modelOverrides ?? []) : [];
}

/** The ids that the `modelOverrides` of `layers` replace with `model`. */
export function getOriginalIds(session: Session, model: ModelRef, layers = session.layers): string[] {
  if (!session.settings.modelOverrides) return [];
  // An exclusive managed allowlist ignores `[1m]` on every release.
  const matchesSuffix = (value: string): boolean =>
    hasLongContext(value) === Boolean(model.hasLongContext) ||
    layers !== session.layers ||
    session.getBehaviour('overridesIgnoreLongContext');
  const originalIds = getOverrides(session, layers)
    .filter(([, { value }]) => toRequestId(value) === model.id && matchesSuffix(value))
    .map(([originalId]) => originalId);
  return originalIds.length > 0 && session.supports('modelOverrides') ? originalIds : [];
}

/** The first id that `modelOverrides` replaces with `model`, else the id of `model`. */
export function getOriginalId(session: Session, model: ModelRef): string {
  return getOriginalIds(session, model)[0] ?? model.id;
}

/** Whether `model` is a renamed Opus, or redirect of `opus`, to which the release may add `[1m]`, and then fail to recognise it. */
export function mayAddLongContext(session: Session, model: ModelRef): boolean {
  const [originalId] = getOriginalIds(session, model);
  if (!originalId || session.provider !== 'anthropic') return false;
  // The default model gets `[1m]` on some accounts, whichever model `opus` is redirected to.
  if (findFamily(originalId) !== 'opus') return session.getVariable(REDIRECTS.opus)?.value === model.id;
  const hasUserOpus = session.layers.some((layer) => layer.scope === 'user' && layer.model?.value === 'opus');
  return hasUserOpus || (session.getBehaviour('autoLongContextModels')?.includes(originalId) ?? true);
}
