/** The `normalized` effort scheme: the host maps each effort to a level of the model that runs. */

import { UNKNOWN_EFFORT, type SourceCandidate } from '../../../core/resolution.ts';
import { createBuiltInSetting, type Setting } from '../../../core/setting.ts';
import { MODELS_DEFAULT } from '../../shared/precedence.ts';
import type { GetBehaviour } from '../types.ts';
import { createEffortError, type ResolvedEffort } from './effort.ts';
import { getCapability, getLevels, normalizeInheritedLevel, normalizeLevel } from './effort-scale.ts';
import { TOGGLE_LEVELS, type Capability } from './effort-scale.ts';
import type { Target } from './references.ts';

const OPENAI_LEVELS = ['low', 'medium', 'high'];

/** The level in the request, `null` for none, or `undefined` if the API client rejects the level. */
type SentLevel = string | null | undefined;

function getChatLevel({ provider }: Target, capability: Capability, level?: string): SentLevel {
  const { protocol, declaredLevels, modelScale } = capability;
  if (protocol === 'deepseek')
    return provider.thinking === 'disabled' || level === 'disabled' ? null : (level ?? 'high');
  if (protocol === 'kimi-k3') return level ?? 'max';
  if (level === undefined) return null;
  if (protocol === 'glm') return ['enabled', 'disabled'].includes(level) ? null : undefined;
  if (declaredLevels ?? modelScale) return level;
  if (level === 'max') return 'high';
  return OPENAI_LEVELS.includes(level) ? level : undefined;
}

function getAnthropicLevel({ provider, model }: Target, { protocol }: Capability, level?: string): SentLevel {
  const { thinking, endpoint } = provider;
  if (level === undefined || thinking === 'disabled') return null;
  if (protocol === 'deepseek' || endpoint === 'deepseek') {
    const isPro = /^(?:deepseek-v4-pro$|claude-opus)/i.test(model);
    if (level === 'low') return isPro ? 'high' : 'low';
    if (level === 'xhigh') return isPro ? 'max' : 'high';
    if (level === 'medium') return 'high';
    return level === 'high' || level === 'max' ? level : null;
  }
  return protocol === 'anthropic' && thinking !== 'enabled' && !TOGGLE_LEVELS.includes(level) ? level : null;
}

function getSentLevel(target: Target, capability: Capability, level?: string): SentLevel {
  if (capability.protocol === 'none') return null;
  if (target.provider.kind === 'openai') return getChatLevel(target, capability, level);
  if (target.provider.kind === 'anthropic') return getAnthropicLevel(target, capability, level);
  return level === 'disabled' || level === 'off' ? 'none' : (level ?? null);
}

/** Whether the host drops `effort`, the default of all subagents, for `target` instead of failing the spawn. */
export function isInheritedEffortDropped(target: Target, effort: Setting, getBehaviour: GetBehaviour): boolean {
  const capability = getCapability(target, getBehaviour);
  return !!capability && !effort.isDynamic && !normalizeInheritedLevel(capability, effort.value.toLowerCase());
}

/** `requested` is a subagent's own effort, which must be valid. `sessionEffort` replaces the provider's `effort`. */
export function resolveNormalizedEffort(
  target: Target,
  getBehaviour: GetBehaviour,
  requested?: Setting,
  sessionEffort?: Setting,
): ResolvedEffort {
  const capability = getCapability(target, getBehaviour);
  const { effort } = target.provider;
  const setting = requested ?? sessionEffort ?? effort;
  if (!capability || setting?.isDynamic) return { level: UNKNOWN_EFFORT, candidates: [] };
  const { declaredLevels, defaultEffort } = capability;
  const levels = getLevels(capability);
  const isValid = (level = ''): boolean =>
    !['', 'auto', 'off'].includes(level) && (levels.length === 0 || levels.includes(level));
  const hasDefault = declaredLevels?.includes(defaultEffort?.value ?? '') === true;
  const fallback = declaredLevels?.[0] ?? getSentLevel(target, capability);
  const candidates: SourceCandidate[] = [
    { source: "the provider's effort", setting: effort, isSkipped: !isValid(effort?.value) },
    { source: 'default_effort', setting: defaultEffort, isSkipped: !hasDefault },
    { source: MODELS_DEFAULT, setting: fallback ? createBuiltInSetting(fallback) : undefined },
  ];

  const value = setting?.value.toLowerCase();
  const stored = requested && value && value !== 'auto' ? normalizeLevel(capability, value) : value;
  const defaultLevel = hasDefault ? defaultEffort?.value : declaredLevels?.[0];
  const level = getSentLevel(target, capability, isValid(stored) ? stored : defaultLevel);
  if (level !== undefined && (stored !== undefined || !requested)) return { level, candidates };
  const cause = setting ?? defaultEffort ?? createBuiltInSetting(defaultLevel ?? '');
  return { level: null, candidates, error: createEffortError(cause, target, levels) };
}
