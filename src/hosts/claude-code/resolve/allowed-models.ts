/** Selects the model that runs instead of one that a list blocks. */

import { propagateUnknown } from '../../shared/unknown.ts';
import { getRowNames, type Family, type ListPolicy, type ListSource } from '../behaviours.ts';
import { REDIRECTS } from '../load/variables.ts';
import { findFamily, getAliasFamily, parseModelName } from '../model-ids.ts';
import { checkLists, getAllowlist } from './allowlist.ts';
import * as models from './models.ts';
import { expandModel, type Model } from './models.ts';
import type { Session } from './session.ts';

/** The sources for which the allowlist is checked for an alias instead of the original of its renamed target. */
const MAIN_SOURCES: readonly ListSource[] = ['mainModel', 'modelFlag', 'mainAgent', 'planMode'];
const NO_DEFAULT_ENTRY = { reason: 'the enforced availableModels has no entry that can be the default' };

export function getListPolicy(session: Session, source: ListSource): ListPolicy {
  return session.hasLists ? session.getBehaviour(`allowlist.${source}`) : { isEnforced: false, fallbackProviders: [] };
}

/** The first of `preferred` and `fallbacks` that is not blocked, else `preferred`. It depends on all before it. */
function selectFirstAllowed(preferred: Model, fallbacks: readonly Model[]): Model {
  const candidates = [preferred, ...fallbacks];
  const index = candidates.findIndex(({ blockedBy }) => !blockedBy);
  return propagateUnknown(candidates[index] ?? preferred, ...(index < 0 ? candidates : candidates.slice(0, index)));
}

/** The checked models of `family`, from the alias's target in any region down to the oldest, except deprecated ones. */
function getFallbackModels(
  session: Session,
  family: Family,
  startsAtAnthropicTarget = session.getBehaviour('familiesFromAnthropicTarget').includes(family),
): Model[] {
  const { provider } = session;
  const knownIds = getRowNames('model').flatMap((name) => session.getBehaviour(`model.${name}`)?.[provider] ?? []);
  const targetProvider = startsAtAnthropicTarget ? 'anthropic' : session.exactProvider;
  const targetName = parseModelName(session.getBehaviour(`alias.${targetProvider}.${family}`));
  return knownIds
    .slice(0, knownIds.findIndex((id) => parseModelName(id) === targetName) + 1)
    .filter((id) => findFamily(id) === family && !models.isDeprecated(session, id, provider))
    .toReversed()
    .map((id) => {
      // On the Anthropic API, the lists must also allow the model under its original id.
      const original = provider === 'anthropic' ? checkLists(session, models.createLiteralModel(id)) : undefined;
      if (original?.blockedBy) return original;
      const model = models.resolveProviderModel(session, id, session.policyLayers);
      return checkLists(session, propagateUnknown(model, original));
    });
}

/** The model of `value` under the list policy of `source`: a blocked alias may fall back to an older model. */
export function resolveAllowedModel(session: Session, value: string, source: ListSource): Model {
  const { isEnforced, fallbackProviders } = getListPolicy(session, source);
  if (!isEnforced) return expandModel(session, value);
  const family = getAliasFamily(value);
  const model = checkLists(session, expandModel(session, value), MAIN_SOURCES.includes(source) ? family : undefined);
  if (!model.blockedBy || !family || !fallbackProviders.includes(session.provider)) return model;
  if (session.provider !== 'anthropic' && session.getVariable(REDIRECTS[family])) return model;
  const fallback = selectFirstAllowed(model, getFallbackModels(session, family));
  const { key, setting } = model.blockedBy;
  return models.prependTransformation(fallback, { note: `${key} steps ${family} down to ${fallback.id}`, setting });
}

/** The model in the API request. One that runs although a managed list blocks it is not mapped to the provider. */
export function toRequestModel(session: Session, selected: Model): Model {
  const model = session.policyLayers === session.layers ? selected : checkLists(session, selected);
  const mapped = model.blockedBy ? model : models.toProviderModel(session, model);
  if (mapped === model) return model;
  // A `modelOverrides` entry does not apply if only its replacement id is denied.
  const replacement = checkLists(session, mapped);
  if (replacement.blockedBy?.key !== 'deniedModels') return replacement;
  const original = propagateUnknown(checkLists(session, model), replacement);
  return original.blockedBy ? propagateUnknown(mapped, original) : models.toProviderModel(session, original, []);
}

/** The model that an allowlist `entry` makes the default. An alias means its own target, whatever its redirect. */
function getEntryModel(session: Session, entry: string): Model {
  const family = getAliasFamily(entry);
  if (!family) return checkLists(session, expandModel(session, entry));
  const target = models.getAliasTarget(session, family);
  const model = models.resolveProviderModel(session, target.value, session.policyLayers);
  return checkLists(session, propagateUnknown(model, target));
}

/** Whether `availableModels` applies to the default model. If managed settings exist, only they can enforce it. */
function isAllowlistEnforced(session: Session): boolean {
  const layer = session.layers.find(({ scope }) => scope === 'managed') ?? session.settings;
  if (!layer.availableModels && layer !== session.settings) return false;
  return layer.enforceAvailableModels?.value === 'true' && session.supports('enforceAvailableModels');
}

/** The models that the entries of `availableModels` can make the default. */
function getListedDefaults(session: Session): Model[] {
  // Only on Foundry, where users name their deployments, can the default be a model of no known family.
  return (getAllowlist(session)?.entries ?? [])
    .filter((entry) => findFamily(entry) ?? session.provider === 'foundry')
    .map((entry) => getEntryModel(session, entry));
}

/**
 * The models that `alias` offers in place of a denied default. On a cloud provider they include newer models of its
 * family, except those in `previousDefaults`, unless the alias is redirected out of that family.
 */
function getDefaultCandidates(session: Session, alias: string): Model[] {
  const model = resolveAllowedModel(session, alias, 'mainModel');
  const family = getAliasFamily(alias);
  if (!model.blockedBy || session.provider === 'anthropic' || !family || findFamily(model.id) !== family)
    return [model];
  const previousDefaults = session.getBehaviour('previousDefaults') ?? {};
  const fallbacks = getFallbackModels(session, family, true);
  return [model, ...fallbacks.filter(({ id }) => !Object.hasOwn(previousDefaults, parseModelName(id) ?? ''))];
}

/** The replacements of a denied default `alias`: cheaper families, then the entries of a managed `availableModels`. */
function getDeniedDefaultFallbacks(session: Session, alias: string): Model[] {
  const hasManagedList = session.layers.some(({ scope, availableModels }) => scope === 'managed' && availableModels);
  return [
    ...[alias, 'sonnet', 'haiku'].flatMap((value) => getDefaultCandidates(session, value)),
    ...(hasManagedList ? getListedDefaults(session) : []),
  ];
}

/** The older model that an enforced, non-empty allowlist makes the default if it blocks the target of `alias`. */
function findPreviousDefault(session: Session, alias: string): Model | undefined {
  const family = getAliasFamily(alias);
  if (!family || session.getVariable(REDIRECTS[family]) || !getAllowlist(session)?.entries.length) return undefined;
  const target = models.getAliasTarget(session, family);
  const name = session.getBehaviour('previousDefaults')?.[parseModelName(target.value) ?? ''];
  const id = name && models.getProviderIds(session, name)?.[session.provider];
  return id ? checkLists(session, propagateUnknown(models.resolveProviderModel(session, id), target)) : undefined;
}

/**
 * The default main model. Only `deniedModels` and an enforced allowlist can replace the target of `alias`.
 * The result has `blockedBy` only if the target is denied and nothing replaces it.
 */
export function resolveDefaultModel(session: Session, alias: string): Model {
  const target = checkLists(session, expandModel(session, alias));
  if (!target.blockedBy) return target;
  const isEnforced = isAllowlistEnforced(session);
  const previous = isEnforced ? findPreviousDefault(session, alias) : undefined;
  const model = previous ? propagateUnknown(previous, target) : target;
  const { key, setting } = model.blockedBy ?? target.blockedBy;
  const { blockedBy, ...selected } = selectFirstAllowed(model, [
    ...(isEnforced ? getListedDefaults(session) : []),
    ...(key === 'deniedModels' ? getDeniedDefaultFallbacks(session, alias) : []),
  ]);
  if (!blockedBy) return models.prependTransformation(selected, { note: `${key} replaces the default`, setting });
  if (key === 'deniedModels') return { ...selected, blockedBy };
  return propagateUnknown(selected, selected, isEnforced && session.provider !== 'anthropic' && NO_DEFAULT_ENTRY);
}
