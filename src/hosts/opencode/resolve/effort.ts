import { formatMessage, type Message } from '../../../core/message.ts';
import { applyPrecedence, UNKNOWN_EFFORT, type Resolution, type SourceCandidate } from '../../../core/resolution.ts';
import { createBuiltInSetting, type Setting } from '../../../core/setting.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import { getEffectiveValue } from '../../shared/layers.ts';
import { findEffectiveSetting, MODELS_DEFAULT, skipCandidate } from '../../shared/precedence.ts';
import type { BehaviourLookup } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { Definition } from '../types.ts';
import type { Model } from './models.ts';

export interface VariantCandidate extends SourceCandidate {
  /** Set if the configuration, and not the release, is why the candidate is skipped. */
  skipCause?: Message;
}

/** The conversation's variant, then the agent's own. */
export type VariantCandidates = [VariantCandidate, VariantCandidate];

function skipVariant(candidate: VariantCandidate, skipCause: Message): VariantCandidate {
  return { ...candidate, isSkipped: true, note: formatMessage(skipCause), skipCause };
}

export function createAgentVariantCandidate(
  agent: readonly Definition[],
  usesOwnModel: boolean,
  getBehaviour: BehaviourLookup,
): VariantCandidate {
  const candidate = { source: "the agent's variant", setting: getEffectiveValue(agent, 'variant') };
  if (!candidate.setting) return candidate;
  const applies = getBehaviour('agentVariant');
  if (applies === 'never') return skipCandidate(candidate, 'this release has no such key');
  return applies === 'always' || usesOwnModel ? candidate : skipVariant(candidate, createMessage('variantNeedsModel'));
}

function isSpecialModel(model: Model, getBehaviour: BehaviourLookup): boolean {
  return getBehaviour('specialModels').some((part) => model.id.toLowerCase().includes(part));
}

function getEffortLevel(setting: Setting): string {
  return setting.isDynamic ? UNKNOWN_EFFORT : setting.value;
}

/** The effort that `variant` sets, or `undefined` if `model` has no such variant. */
function getVariantEffort(variant: Setting, model: Model, getBehaviour: BehaviourLookup): string | undefined {
  if (variant.isDynamic) return UNKNOWN_EFFORT;
  const name = variant.value;
  const declared = model.declarations.flatMap(({ variants }) => variants.filter((entry) => entry.name === name));
  if (declared.some(({ disabled }) => disabled)) return undefined;
  const effort = getEffectiveValue(declared, 'effort');
  if (effort) return getEffortLevel(effort);

  const supportsReasoning = getEffectiveValue(model.declarations, 'reasoning') ?? model.isInCatalogue;
  const isGenerated = supportsReasoning && getBehaviour('variantNames').includes(name);
  if (!isGenerated) return declared.length > 0 ? UNKNOWN_EFFORT : undefined;
  if (isSpecialModel(model, getBehaviour)) return UNKNOWN_EFFORT;
  return model.isInCatalogue || getBehaviour('commonVariants').includes(name) ? name : UNKNOWN_EFFORT;
}

function getDefaultEffort(model: Model, getBehaviour: BehaviourLookup): Setting | undefined {
  if (isSpecialModel(model, getBehaviour)) return { ...createBuiltInSetting(UNKNOWN_EFFORT), isDynamic: true };
  const effort = getBehaviour('defaultEfforts').find(({ part }) => model.id.includes(part))?.effort;
  return effort ? createBuiltInSetting(effort) : undefined;
}

/** Reports the agent's variant if it is skipped, unless it equals the effective `effort`. */
function diagnoseVariant(variant: VariantCandidate | undefined, effort: string | null): Resolution['diagnostics'] {
  const { setting, skipCause: cause } = variant ?? {};
  if (!setting || !cause || setting.value === effort) return [];
  return [createIgnoredSettingDiagnostic(setting, createMessage('variantIgnored', { cause }))];
}

/** The host looks up only the first of `variants` that applies. If it exists, it overrides every `reasoningEffort`. */
export function resolveEffort(
  variants: VariantCandidates,
  agent: readonly Definition[],
  model: Model | undefined,
  getBehaviour: BehaviourLookup,
): Pick<Resolution, 'effort' | 'effortPrecedence' | 'diagnostics'> {
  const agentOption = { source: "the agent's reasoningEffort", setting: getEffectiveValue(agent, 'effort') };
  if (!model) {
    const diagnostics = diagnoseVariant(variants[1], UNKNOWN_EFFORT);
    return { effort: UNKNOWN_EFFORT, effortPrecedence: applyPrecedence([...variants, agentOption]), diagnostics };
  }

  const selected = variants.find(({ setting, isSkipped }) => setting && !isSkipped);
  const level = selected?.setting && getVariantEffort(selected.setting, model, getBehaviour);
  const checkedVariants = variants.map((candidate) => {
    if (candidate !== selected) return { ...candidate, isSkipped: true };
    return level ? candidate : skipVariant(candidate, createMessage('unknownVariant'));
  });
  const candidates = [
    ...checkedVariants,
    agentOption,
    { source: "the model's reasoningEffort", setting: getEffectiveValue(model.declarations, 'effort') },
    { source: MODELS_DEFAULT, setting: getDefaultEffort(model, getBehaviour) },
  ];
  const setting = findEffectiveSetting(candidates);
  const effort = level ?? (setting ? getEffortLevel(setting) : null);
  const diagnostics = diagnoseVariant(checkedVariants[1], effort);
  return { effort, effortPrecedence: applyPrecedence(candidates), diagnostics };
}
