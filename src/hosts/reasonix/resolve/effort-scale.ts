/** The levels that a model accepts under the `normalized` effort scheme. */

import { getValueAtPath } from '../../../core/collections.ts';
import type { Setting } from '../../../core/setting.ts';
import type { EffortScale } from '../behaviours.ts';
import type { GetBehaviour } from '../types.ts';
import type { Target } from './references.ts';

/** Values that switch thinking on or off, and are not a depth. */
export const TOGGLE_LEVELS = ['enabled', 'adaptive', 'disabled', 'none', 'off'];

/** The provider kinds whose requests were measured. */
const MEASURED_KINDS = ['openai', 'anthropic', 'responses'];

export interface Capability {
  /** The `reasoning_protocol`, explicit or implied. */
  protocol?: string;
  /** The provider's `supported_efforts`, where they apply. */
  declaredLevels?: string[];
  defaultEffort?: Setting;
  /** The scale that the model's id implies, unless the provider names another protocol. */
  modelScale?: EffortScale;
  /** The scales in which an effort is looked up, in order. The first has the model's levels. */
  scales: EffortScale[];
}

function inferProtocol({ provider: { kind, endpoint } }: Target, declaredLevels: string[] = []): string | undefined {
  if (endpoint === 'deepseek') return kind === 'openai' ? 'deepseek' : undefined;
  const hasDepthLevel = declaredLevels.some((level) => !TOGGLE_LEVELS.includes(level));
  return kind === 'anthropic' && hasDepthLevel ? 'anthropic' : undefined;
}

/** Returns `undefined` if the levels depend on the host's vendor catalogue or were not measured. */
export function getCapability(target: Target, getBehaviour: GetBehaviour): Capability | undefined {
  const { provider, model } = target;
  const { kind, endpoint } = provider;
  if (!MEASURED_KINDS.includes(kind)) return undefined;
  const protocolScales = getBehaviour('effortScales');
  const override = provider.overrides?.find((entry) => entry.model.toLowerCase() === model.toLowerCase());
  const explicit = [override?.protocol, provider.protocol].find((name) => name && Object.hasOwn(protocolScales, name));
  const selectScale = (scale?: EffortScale): EffortScale | undefined =>
    (endpoint === 'deepseek' && scale?.onDeepSeek) || scale;
  const entries = getBehaviour('effortModels').filter(({ ids }) => ids.includes(model.toLowerCase()));
  const entry = entries.find(({ kinds }) => kinds.includes(kind));

  // The host fills in the levels of DeepSeek's models on its Anthropic-style API.
  const implicitLevels = kind === 'anthropic' && endpoint === 'deepseek' ? selectScale(entries[0])?.levels : undefined;
  const levels = override?.levels ?? provider.levels ?? implicitLevels;
  const isKnown = { local: true, deepseek: levels ?? entry, remote: levels, vendor: false }[endpoint];
  if (!isKnown || (explicit === 'glm' && /^glm/i.test(model))) return undefined;

  const declaredLevels = explicit === 'none' || explicit === 'kimi-k3' ? undefined : levels;
  const implicitDefault = levels === implicitLevels && levels ? { value: 'high' } : provider.defaultEffort;
  const defaultEffort = override?.levels ? override.defaultEffort : implicitDefault;
  const protocol = explicit ?? entry?.protocol ?? inferProtocol(target, levels);
  const modelScale = entry?.protocol === protocol ? selectScale(entry) : undefined;
  // Without a protocol, the kind `anthropic` has only the toggle that the `glm` protocol has.
  const scaleName = protocol ?? (kind === 'anthropic' ? 'glm' : 'none');
  const protocolScale = selectScale(getValueAtPath(protocolScales, [scaleName]) as EffortScale | undefined);
  const inferred = explicit === 'openai' ? [protocolScale, modelScale] : [modelScale, protocolScale];
  const scales = declaredLevels ? [{ levels: declaredLevels }] : inferred.flatMap((scale) => scale ?? []);
  return { protocol, declaredLevels, defaultEffort, modelScale, scales };
}

export function getLevels({ scales }: Capability): string[] {
  return scales[0]?.levels ?? [];
}

/** The level that the host stores for `value`, or `undefined` if it rejects the value. */
export function normalizeLevel({ scales, modelScale, declaredLevels }: Capability, value: string): string | undefined {
  for (const { levels, aliases } of declaredLevels || !modelScale ? scales : [modelScale, ...scales]) {
    const level = levels.includes(value) ? value : getValueAtPath(aliases, [value]);
    if (typeof level === 'string') return level;
  }
  return undefined;
}

/** Like `normalizeLevel` for a default of all subagents, which takes only DeepSeek's aliases and a model's own. */
export function normalizeInheritedLevel(capability: Capability, value: string): string | undefined {
  const levels = getLevels(capability);
  if (levels.includes(value)) return value;
  if (value === 'max' || (capability.protocol !== 'deepseek' && !capability.modelScale)) return undefined;
  const level = normalizeLevel(capability, value);
  return level !== undefined && levels.includes(level) ? level : undefined;
}
