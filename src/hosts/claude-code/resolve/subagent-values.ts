/** Resolves a configured value in each source of a subagent's model. */

import { findDecidingEntry } from '../../../core/resolution.ts';
import { propagateUnknown, trackValue, type Tracked } from '../../shared/unknown.ts';
import { FAMILIES, type AliasSource, type BuiltInAgent, type Family } from '../behaviours.ts';
import { REDIRECTS, SMALL_MODEL } from '../load/variables.ts';
import * as ids from '../model-ids.ts';
import { getListPolicy, resolveAllowedModel } from './allowed-models.ts';
import { checkLists } from './allowlist.ts';
import { resolveConversationModel, resolveMainModel } from './main-model.ts';
import * as models from './models.ts';
import type { Model } from './models.ts';
import { getOriginalIds, mayAddLongContext } from './overrides.ts';
import type { Session } from './session.ts';

const ALIAS_VARIABLES = [...Object.values(REDIRECTS), SMALL_MODEL] as const;
const UNMODELLED_TEAMMATE = {
  reason: "teammateDefaultModel and the model lists are not modelled for a teammate's default",
};
const AMBIGUOUS_FAMILY = { reason: "modelOverrides gives the main model's id to models of two families" };
const AMBIGUOUS_REDIRECT = {
  reason: 'the release may add [1m] to the redirect of opus, and then not find it in modelOverrides',
};
const AMBIGUOUS_SUFFIX = {
  reason: 'the release may add [1m] to an Opus that modelOverrides renames, and availableModels then blocks it',
};

function resolveAllowedValue(session: Session, value: string, source: 'agent' | 'skill'): Model {
  const model = resolveAllowedModel(session, value, source);
  if (model.blockedBy || !getListPolicy(session, source).isEnforced || !mayAddLongContext(session, model)) return model;
  const suffixed = resolveAllowedModel(session, `${ids.stripContextSuffix(value)}[1m]`, source);
  const isAmbiguous = suffixed.blockedBy !== undefined || suffixed.id !== model.id;
  return propagateUnknown(model, model, suffixed, isAmbiguous && AMBIGUOUS_SUFFIX);
}

/** On Bedrock, a subagent runs in the main model's region, unless `value` has its own region prefix. */
function applyMainRegion(session: Session, value: string, model: Model): Model {
  if (model.blockedBy || session.provider !== 'bedrock') return model;
  if (ids.getRegionPrefix(value) && !session.getBehaviour('appliesMainRegionToAllSources')) return model;
  const mainModel = resolveMainModel(session).model;
  const prefix = ids.getRegionPrefix(mainModel.id);
  const id = prefix ? ids.replaceRegionPrefix(model.id, prefix) : model.id;
  const note = `the main model's region is ${prefix}`;
  return propagateUnknown(id === model.id ? model : models.appendTransformation(model, id, { note }), model, mainModel);
}

/** Whether the provider is a cloud provider and no variable redirects the alias `family`. */
function isCloudDefault(session: Session, family: Family): boolean {
  return session.provider !== 'anthropic' && !session.getVariable(REDIRECTS[family]);
}

/** Whether an agent's alias matches the main model: by its id, by its original id, or because it has no family. */
function matchesMainModel(session: Session, family: Family, mainModel: Model): Tracked<boolean> {
  const { getBehaviour } = session;
  if (ids.findFamily(mainModel.id) === family)
    return { value: models.getAliasTarget(session, family).value !== family };
  const [firstId = mainModel.id, ...otherIds] = getOriginalIds(session, mainModel).filter(
    (id) => models.getProviderIds(session, id) ?? !getBehaviour('overridesNeedKnownModel'),
  );
  const isSameFamily = ids.findFamily(firstId) === family;
  const ambiguity = otherIds.some((id) => (ids.findFamily(id) === family) !== isSameFamily) && AMBIGUOUS_FAMILY;
  if (isSameFamily) {
    const checked = checkLists(session, mainModel);
    const mayLoseFamily =
      family !== 'opus' && mayAddLongContext(session, mainModel) && !getBehaviour('overridesIgnoreLongContext');
    const isInherited = !checked.blockedBy || getBehaviour('tracksOverriddenOpus');
    return trackValue(isInherited, ambiguity, checked, mayLoseFamily && AMBIGUOUS_REDIRECT);
  }
  // A model that a variable assigns to an alias has a family, whatever its id.
  const isAssigned = ALIAS_VARIABLES.some(
    (name) => ids.stripContextSuffix(session.getVariable(name)?.value ?? '') === mainModel.id,
  );
  const { unknownMainAliases = [] } = getBehaviour('aliasInheritsMainModel.agent');
  const hasNoFamily = !ids.findFamily(firstId) && !isAssigned;
  // Unlike `isCloudDefault`, this includes the providers that otherwise follow the Anthropic API.
  const isProviderDefault = session.exactProvider !== 'anthropic' && !session.getVariable(REDIRECTS[family]);
  return trackValue(hasNoFamily && isProviderDefault && unknownMainAliases.includes(family), ambiguity);
}

/** Whether the alias `value` of `family` resolves to the main model in `source`. */
function inheritsMainModel(session: Session, value: string, family: Family, source: AliasSource): Tracked<boolean> {
  const { providers, cloudModels = [] } = session.getBehaviour(`aliasInheritsMainModel.${source}`);
  const { model: mainModel, precedence } = resolveMainModel(session);
  const isSameFamily = ids.findFamily(mainModel.id) === family;
  // `cloudModels` does not apply to a main model that the alias of another family is redirected to.
  const mainAlias = ids.getAliasFamily(findDecidingEntry(precedence)?.setting?.value ?? '') ?? family;
  const isCloudMatch =
    isSameFamily &&
    mainAlias === family &&
    isCloudDefault(session, family) &&
    cloudModels.includes(ids.parseModelName(models.getAliasTarget(session, family).value) ?? '');
  const isEnabled = providers.includes(session.provider);
  if (source !== 'agent') return { value: isCloudMatch || (isEnabled && isSameFamily) };

  const canMatch = !isCloudMatch && isEnabled && !ids.hasLongContext(value);
  const match = canMatch ? matchesMainModel(session, family, mainModel) : { value: isCloudMatch };
  if (!match.value) return match;
  const checked = checkLists(session, mainModel);
  return trackValue(!checked.blockedBy || !session.getBehaviour('sameFamilyNeedsAllowed'), match, checked);
}

/** The main model if `value` is an alias that inherits it in `source`, else `model`. */
function applyAliasInheritance(session: Session, value: string, source: AliasSource, model: Model): Model {
  const family = ids.getAliasFamily(value);
  if (!family || (source !== 'agent' && !isCloudDefault(session, family))) return model;
  const mainModel = resolveMainModel(session).model;
  const inherits = inheritsMainModel(session, value, family, source);
  if (!inherits.value) return propagateUnknown(model, mainModel, inherits);
  const target = models.resolveAlias(session, family);
  const note = `${family} means the main model, ${mainModel.id}`;
  const inherited = target.id === mainModel.id ? mainModel : models.prependTransformation(mainModel, { note });
  return propagateUnknown(inherited, mainModel, inherits, target);
}

/** Resolves `value` in an agent's definition or in the call that spawns the agent. */
export function resolveAgentValue(session: Session, value: string): Model {
  if (value === 'inherit') return resolveConversationModel(session);
  const model = applyMainRegion(session, value, resolveAllowedValue(session, value, 'agent'));
  return applyAliasInheritance(session, value, 'agent', model);
}

export function resolveSkillValue(session: Session, value: string): Model {
  if (value === 'inherit') return resolveConversationModel(session);
  let model = resolveAllowedValue(session, value, 'skill');
  if (getListPolicy(session, 'skill').fallbackProviders.includes(session.provider)) {
    // A blocked alias that can fall back is resolved as an agent's is, so it may inherit the main model.
    const checked = checkLists(session, models.expandModel(session, value));
    if (checked.blockedBy) model = propagateUnknown(applyAliasInheritance(session, value, 'agent', model), checked);
  }
  model = applyAliasInheritance(session, value, 'skill', model);
  if (model.blockedBy) return model;
  // The host expands a skill's model twice, which matters if an alias is redirected to a retired id.
  const { id, transformations, unknown } = models.isLeftUnexpanded(session, value)
    ? models.createLiteralModel(model.id)
    : models.expandModel(session, model.id);
  model = { ...model, id, transformations: [...model.transformations, ...transformations] };
  const hasMainRegion = session.provider === 'bedrock' && session.getBehaviour('appliesMainRegionToAllSources');
  return propagateUnknown(hasMainRegion ? applyMainRegion(session, value, model) : model, model, unknown);
}

export function resolveVariableValue(session: Session, value: string): Model {
  const { getBehaviour } = session;
  if (value === 'inherit' && getBehaviour('variableInherit') === 'main') return resolveConversationModel(session);
  if (!getBehaviour('variableExpands')) return { id: value, transformations: [] };
  const model = resolveAllowedValue(session, value, 'agent');
  // Where the variable has the highest precedence, the host resolves it without regard to the main model.
  if (getBehaviour('precedence.subagentModel')[0] === 'variable') return model;
  return applyAliasInheritance(session, value, 'variable', applyMainRegion(session, value, model));
}

/** Resolves the `value` of a built-in `agent`, which may have a cap on the model that it inherits. */
export function resolveBuiltInValue(session: Session, value: string, agent: BuiltInAgent & { name: string }): Model {
  const { name, maxFamily, capsUnknownModels } = agent;
  if (agent.isTeammate) {
    const isUnknown = session.config.hasTeammateDefault || session.hasLists;
    const model = models.expandModel(session, value);
    return propagateUnknown(model, model, isUnknown && UNMODELLED_TEAMMATE);
  }
  if (value === agent.subscriptionModel && checkLists(session, models.expandModel(session, value)).blockedBy) {
    return resolveConversationModel(session);
  }
  if (!maxFamily || value !== 'inherit' || session.exactProvider !== 'anthropic')
    return resolveAgentValue(session, value);
  const family = ids.findFamily(resolveMainModel(session).model.id);
  const isCapped = family ? FAMILIES.indexOf(family) > FAMILIES.indexOf(maxFamily) : capsUnknownModels;
  if (!isCapped) return resolveConversationModel(session);
  const note = `${name} is capped at ${maxFamily}`;
  return models.prependTransformation(resolveAgentValue(session, maxFamily), { note });
}
