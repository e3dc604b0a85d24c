import { applyPrecedence, findDecidingEntry, UNKNOWN_EFFORT } from '../../../core/resolution.ts';
import type { Resolution, SourceCandidate } from '../../../core/resolution.ts';
import { createBuiltInSetting } from '../../../core/setting.ts';
import { MODELS_DEFAULT, skipCandidates } from '../../shared/precedence.ts';
import type { Context } from '../types.ts';
import { getMainEffortCandidates } from './conversation.ts';

/** The host's catalogue may have such an id even if the data does not. */
const VENDOR_MODEL = /^(?:claude|gpt|gemini|grok|kimi|mai|o\d)/i;

/** `undefined` if it is not known whether `model` takes an effort, and `null` if it does not. */
function getDefaultEffort({ getBehaviour }: Context, model: string): string | null | undefined {
  const defaults = getBehaviour('defaultEfforts');
  if (Object.hasOwn(defaults, model)) return defaults[model];
  return VENDOR_MODEL.test(model) ? undefined : null;
}

/**
 * Adds the effort to `resolution`. A subagent's `own` sources are sent with any model, and the conversation's
 * sources only with a model that takes an effort.
 */
export function addEffort(context: Context, resolution: Resolution, own: readonly SourceCandidate[] = []): Resolution {
  const inherited = getMainEffortCandidates(context);
  const { hasCustomProvider } = context.config;
  if (resolution.model === null) return resolution;
  if (hasCustomProvider && !context.getBehaviour('customProviderSendsEffort')) {
    const skipped = skipCandidates([...own, ...inherited], 'not sent to a custom provider');
    return { ...resolution, effort: null, effortPrecedence: applyPrecedence(skipped) };
  }
  const defaultEffort = getDefaultEffort(context, resolution.model);
  const fallback = defaultEffort && hasCustomProvider ? createBuiltInSetting(defaultEffort) : undefined;
  const effortPrecedence = applyPrecedence([
    ...own,
    ...(defaultEffort === null ? skipCandidates(inherited, 'the model takes no effort') : inherited),
    { source: MODELS_DEFAULT, setting: fallback },
  ]);
  const setting = findDecidingEntry(effortPrecedence)?.setting;
  const isOwn = setting && own.some((candidate) => candidate.setting === setting);
  // Under GitHub's routing, the docs establish only an explicit effort on a model that takes one.
  const isKnown = hasCustomProvider ? isOwn || defaultEffort !== undefined : setting && defaultEffort;
  const effort = isKnown && !setting?.isDynamic ? (setting?.value ?? null) : UNKNOWN_EFFORT;
  return { ...resolution, effort, effortPrecedence };
}
