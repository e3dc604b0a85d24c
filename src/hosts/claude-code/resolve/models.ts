/** Expands a configured value to a model id: aliases, redirects, regions and `modelOverrides`. */

import type { Transformation } from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import { propagateUnknown, trackValue, type MaybeUnknown, type Tracked } from '../../shared/unknown.ts';
import type { Family, Provider } from '../behaviours.ts';
import {
  DEFAULT_REGION,
  DISABLE_LONG_CONTEXT,
  DISABLE_REMAP,
  REDIRECTS,
  REGION,
  REGION_PREFIX,
} from '../load/variables.ts';
import * as ids from '../model-ids.ts';
import { getOverrides, type ModelRef } from './overrides.ts';
import type { Session } from './session.ts';

export interface BlockingList {
  key: 'availableModels' | 'deniedModels';
  setting: Setting;
}

/** A model id, with the transformations that led to it from a configured value. */
export interface Model extends ModelRef, MaybeUnknown {
  transformations: Transformation[];
  /** The list that prevents the model from running. */
  blockedBy?: BlockingList;
}

const AMBIGUOUS_BEST = { reason: 'best may mean opus if a list blocks the redirect of fable' };

/** The model of a value that is not an alias. */
export function createLiteralModel(value: string): Model {
  return { id: ids.toRequestId(value), transformations: [], hasLongContext: ids.hasLongContext(value) };
}

/** Records a transformation that changes `model` to `id`. */
export function appendTransformation(model: Model, id: string, transformation: Transformation): Model {
  return { id, transformations: [...model.transformations, transformation], unknown: model.unknown };
}

/** Records a transformation that led to `model`. */
export function prependTransformation(model: Model, transformation: Transformation): Model {
  return { ...model, transformations: [transformation, ...model.transformations] };
}

export function isDeprecated(session: Session, id: string, provider: Provider): boolean {
  const name = ids.parseModelName(id) ?? '';
  if (!session.getBehaviour(`deprecatedModels.${provider}`).includes(name)) return false;
  if (provider !== 'anthropic' || !session.isEnabled(DISABLE_REMAP)) return true;
  return !session.getBehaviour('modelsDeprecatedByRemap').includes(name);
}

/** The id on each provider of the model in `id`, if the release knows that model. */
export function getProviderIds({ getBehaviour }: Session, id: string): Record<Provider, string> | undefined {
  return getBehaviour(`model.${ids.parseModelName(id)}`) ?? undefined;
}

function resolveRegionPrefix(session: Session): Tracked<string> {
  const prefix = session.getVariable(REGION_PREFIX);
  if (prefix && session.supports(REGION_PREFIX)) return trackValue(prefix.value, prefix);
  const region = session.getVariable(REGION) ?? session.getVariable(DEFAULT_REGION);
  const prefixes = region && session.getBehaviour('bedrockRegionPrefixes');
  if (!prefixes) return { value: 'us' };
  return trackValue(Object.entries(prefixes).find(([start]) => region.value.startsWith(start))?.[1] ?? 'us', region);
}

/** Applies the `modelOverrides` of `layers`, or else the region, to one of the release's own ids for the provider. */
export function resolveProviderModel(session: Session, id: string, layers = session.layers): Model {
  const [originalId, setting] =
    getOverrides(session, layers).find(([key]) => key === getProviderIds(session, id)?.anthropic) ?? [];
  if (setting && session.supports('modelOverrides')) {
    return prependTransformation(createLiteralModel(setting.value), {
      note: `modelOverrides replaces ${originalId}`,
      setting,
    });
  }
  if (!ids.getRegionPrefix(id)) return { id, transformations: [] };
  const { value, unknown } = resolveRegionPrefix(session);
  return { id: ids.replaceRegionPrefix(id, value), transformations: [], unknown };
}

/** The release's id for an alias, before redirects and overrides. It is `family` if the release lacks the alias. */
export function getAliasTarget(session: Session, family: Family): Tracked<string> {
  const regionalAliases = session.provider === 'bedrock' ? session.getBehaviour('regionalAliases') : null;
  const prefix = regionalAliases ? resolveRegionPrefix(session) : undefined;
  const regionalId = prefix && regionalAliases?.[prefix.value]?.[family];
  return trackValue(regionalId ?? session.getBehaviour(`alias.${session.exactProvider}.${family}`), prefix);
}

export function resolveAlias(session: Session, family: Family): Model {
  const target = getAliasTarget(session, family);
  if (target.value === family) return { id: family, transformations: [] };
  const redirect = session.getVariable(REDIRECTS[family]);
  const model = redirect ? createLiteralModel(redirect.value) : resolveProviderModel(session, target.value);
  const transformation = { note: `${family} means ${model.id}`, setting: redirect };
  return propagateUnknown(prependTransformation(model, transformation), target, redirect);
}

/** The family alias that `name` is a synonym of, if any. */
function findSynonym(session: Session, name: string): string | undefined {
  const { getBehaviour, provider } = session;
  if (name === 'opusplan') return 'sonnet';
  if (name === 'best' && getBehaviour('alias.best') !== 'best') {
    if (session.getVariable(REDIRECTS.fable) && getBehaviour('bestFollowsRedirect')) return 'fable';
    return session.exactProvider === 'anthropic' ? getBehaviour('alias.best') : 'opus';
  }
  if (provider !== 'anthropic' || !getBehaviour('retiredModels').includes(name)) return undefined;
  return session.isEnabled(DISABLE_REMAP) ? undefined : 'opus';
}

function resolveBaseModel(session: Session, value: string): Model {
  const family = ids.getAliasFamily(value);
  if (family) return resolveAlias(session, family);
  const alias = findSynonym(session, ids.normalizeAlias(value));
  if (!alias) return createLiteralModel(value);
  const note = `${ids.stripContextSuffix(value)} means ${alias}`;
  const isRedirectListed = alias === 'fable' && session.hasLists && session.getVariable(REDIRECTS.fable) !== undefined;
  const model = prependTransformation(resolveBaseModel(session, alias), { note });
  return propagateUnknown(model, model, isRedirectListed && AMBIGUOUS_BEST);
}

/** Whether the release sends `value` as it is written, without its `[1m]`, because the 1M context window is disabled. */
export function isLeftUnexpanded(session: Session, value: string): boolean {
  if (!ids.hasLongContext(value) || !session.isEnabled(DISABLE_LONG_CONTEXT)) return false;
  return !session.getBehaviour('expandsDisabledLongContext');
}

/** The model of `value` in a definition, a setting or a variable. A `[1m]` suffix is recorded as a transformation. */
export function expandModel(session: Session, value: string): Model {
  if (isLeftUnexpanded(session, value)) {
    const note = `${DISABLE_LONG_CONTEXT} leaves a value with [1m] unexpanded`;
    return {
      id: ids.toRequestId(value),
      transformations: [{ note, setting: session.getVariable(DISABLE_LONG_CONTEXT) }],
    };
  }
  const model = resolveBaseModel(session, value);
  if (!ids.hasLongContext(value) || session.isEnabled(DISABLE_LONG_CONTEXT)) return model;
  const note = '[1m] asks for the 1M context window';
  return { ...appendTransformation(model, model.id, { note }), hasLongContext: true };
}

function toMantleId({ getBehaviour }: Session, id: string): string {
  const name = ids.parseModelName(id) ?? id;
  return getBehaviour('modelsMissingOnMantle').includes(name) ? id : `anthropic.${name}`;
}

/** Maps an Anthropic API id to its `modelOverrides` entry or the provider's id. Otherwise returns `model` itself. */
export function toProviderModel(session: Session, model: Model, layers = session.policyLayers): Model {
  const { provider, exactProvider } = session;
  if (provider === 'anthropic' && getOverrides(session, layers).length === 0) return model;
  const providerIds = getProviderIds(session, model.id);
  if (providerIds?.anthropic !== model.id || !session.getBehaviour('mapsIdsToProvider')) return model;
  const providerId = provider === 'foundry' ? model.id : providerIds[provider];
  const mapped = resolveProviderModel(
    session,
    exactProvider === 'mantle' ? toMantleId(session, model.id) : providerId,
    layers,
  );
  if (mapped.id === model.id) return model;
  const [transformation = { note: `on ${exactProvider}, ${model.id} is ${mapped.id}` }] = mapped.transformations;
  const transformations = [...model.transformations, transformation];
  return propagateUnknown({ ...mapped, transformations, canonicalId: model.id }, model);
}
