import { findDecidingEntry } from '../../../core/resolution.ts';
import { createBuiltInSetting, type Setting } from '../../../core/setting.ts';
import { propagateUnknown, type Unknown } from '../../shared/unknown.ts';
import type { ListSource, MainModelSource } from '../behaviours.ts';
import { DEFAULT_MODEL, MAIN_MODEL, REDIRECTS } from '../load/variables.ts';
import { hasLongContext, normalizeAlias } from '../model-ids.ts';
import { getListPolicy, resolveAllowedModel, resolveDefaultModel } from './allowed-models.ts';
import { checkLists, getAllowlist, lacksLongContextEntry } from './allowlist.ts';
import { checkMainAgentFlag, loadMainAgent } from './main-agent.ts';
import { createLiteralModel, expandModel, isLeftUnexpanded, prependTransformation, type Model } from './models.ts';
import { selectModel, type CandidateSelection, type ModelCandidate, type ModelSelection } from './selection.ts';
import { isPlanMode } from './permission-mode.ts';
import type { Session } from './session.ts';

/** The values of the main model that plan mode replaces, with their replacements. */
const PLAN_MODE_ALIASES = new Map(Object.entries({ opusplan: 'opus', haiku: 'sonnet' }));
const INVALID_DEFAULTS = ['default', 'inherit', 'opusplan', 'haiku'];

function isEnforcementRequested(session: Session): boolean {
  return session.settings.enforceAvailableModels?.value === 'true';
}

/** On a cloud provider and some plans, a user who redirects Sonnet but not Opus stays on Sonnet, unless a list is enforced. */
function getDefaultAlias(session: Session): string {
  const { login, provider, exactProvider } = session;
  const redirectsOnlySonnet = session.getVariable(REDIRECTS.sonnet) && !session.getVariable(REDIRECTS.opus);
  const staysOnSonnet =
    redirectsOnlySonnet &&
    !isEnforcementRequested(session) &&
    (provider !== 'anthropic' || session.getBehaviour('loginsKeptOnRedirectedSonnet').includes(login));
  if (staysOnSonnet) return 'sonnet';
  return session.getBehaviour(`alias.${login === 'api-key' ? exactProvider : login}.default`);
}

function resolveMainValue(session: Session, value: string, source: ListSource = 'mainModel'): Model {
  const model = expandModel(session, value);
  if (!getListPolicy(session, source).isEnforced) return model;
  const allowlist = getAllowlist(session);
  if (allowlist && lacksLongContextEntry(session, value, allowlist.entries)) {
    return propagateUnknown({ ...model, blockedBy: allowlist }, allowlist);
  }
  const unexpanded = checkLists(session, createLiteralModel(normalizeAlias(value)));
  const isAllowedByName = !unexpanded.blockedBy && !session.getBehaviour('allowlistSeesRedirects');
  return propagateUnknown(isAllowedByName ? model : resolveAllowedModel(session, value, source), unexpanded);
}

/** The first start may change `value` in user settings, and no file shows whether that start has happened. */
function checkFirstStart(session: Session, value: string): Unknown | undefined {
  if (value === session.getBehaviour('rewrittenAtFirstStart')) {
    return { reason: `the first start in a home directory pins ${value} in user settings to an older model` };
  }
  if (!session.getBehaviour('firstStartClearsModel') || value === getDefaultAlias(session)) return undefined;
  return { reason: 'the first start in a home directory discards the model in user settings' };
}

function resolveSettingsValue(session: Session, value: string): Model {
  if (session.layers.find(({ model }) => model)?.scope !== 'user') return resolveMainValue(session, value);
  const isListedOpus = value === 'opus' && session.provider === 'anthropic' && getAllowlist(session);
  const rewrittenValue = isListedOpus && session.getBehaviour('addsLongContextToUserOpus') ? 'opus[1m]' : value;
  return propagateUnknown(resolveMainValue(session, rewrittenValue), checkFirstStart(session, value));
}

/** The host expands the main agent's model twice, which matters if an alias is redirected to a retired id. */
function resolveMainAgentValue(session: Session, value: string): Model {
  const expanded = expandModel(session, value);
  const isFinal = isLeftUnexpanded(session, value) || expandModel(session, expanded.id).id === expanded.id;
  if (isFinal) return resolveMainValue(session, value, 'mainAgent');
  const model = resolveMainValue(session, expanded.id, 'mainAgent');
  return propagateUnknown(
    { ...model, transformations: [...expanded.transformations, ...model.transformations] },
    expanded,
  );
}

function isValidDefault(session: Session, { value }: Setting): boolean {
  if (INVALID_DEFAULTS.includes(normalizeAlias(value)) || isEnforcementRequested(session)) return false;
  return session.supports(DEFAULT_MODEL);
}

/** An alias in `ANTHROPIC_DEFAULT_MODEL` may fall back under `deniedModels`, but never under `availableModels`. */
function resolveDefaultVariableValue(session: Session, value: string): Model {
  const model = checkLists(session, expandModel(session, value));
  return model.blockedBy?.key === 'deniedModels' ? resolveAllowedModel(session, value, 'defaultVariable') : model;
}

function selectMainModel(session: Session): CandidateSelection {
  const defaultVariable = session.getVariable(DEFAULT_MODEL);
  const agentModel = loadMainAgent(session)?.model;
  const candidates: Record<MainModelSource, ModelCandidate> = {
    modelFlag: {
      source: '--model',
      setting: session.launch.mainModel ?? session.config.flags.model,
      resolveValue: (value) => resolveMainValue(session, value, 'modelFlag'),
    },
    mainAgent: {
      source: "the main agent's model",
      setting: agentModel,
      isSkipped: agentModel?.value === 'inherit',
      ignoresPlanMode: true,
      resolveValue: (value) => resolveMainAgentValue(session, value),
    },
    variable: {
      source: MAIN_MODEL,
      setting: session.getVariable(MAIN_MODEL),
      resolveValue: (value) => resolveMainValue(session, value),
    },
    settings: {
      source: 'model in settings',
      setting: session.settings.model,
      resolveValue: (value) => resolveSettingsValue(session, value),
    },
    defaultVariable: {
      source: DEFAULT_MODEL,
      setting: defaultVariable,
      isSkipped: defaultVariable && !isValidDefault(session, defaultVariable),
      isTriedAfterBlock: true,
      resolveValue: (value) => resolveDefaultVariableValue(session, value),
    },
  };
  const ordered = session.getBehaviour('precedence.mainModel').map((source) => candidates[source]);
  const fallback = { source: 'the default model', setting: createBuiltInSetting(getDefaultAlias(session)) };
  const selection = selectModel(session, ordered, fallback);
  return propagateUnknown(selection, !candidates.modelFlag.setting && checkMainAgentFlag(session));
}

/** Fast mode can replace the default Opus and the `opus` that a user saved, depending on the account. */
function checkFastMode(session: Session, { selected }: CandidateSelection): Unknown | undefined {
  if (session.settings.fastMode?.value !== 'true' || session.exactProvider !== 'anthropic') return undefined;
  const isSaved = session.layers.some(({ scope, model }) => scope === 'user' && model === selected?.setting);
  const value = selected ? isSaved && selected.setting?.value : getDefaultAlias(session);
  if (!value || normalizeAlias(value) !== 'opus' || !session.getBehaviour('fastModeKeepsOlderOpus')) return undefined;
  return { reason: 'fastMode selects an older Opus if the account may use fast mode' };
}

function computeMainModel(session: Session): ModelSelection {
  const selection = session.memoize(selectMainModel);
  const model = selection.model ?? resolveDefaultModel(session, getDefaultAlias(session));
  return { ...selection, model: propagateUnknown(model, selection, checkFastMode(session, selection)) };
}

/** The model of the conversation outside plan mode. */
export function resolveMainModel(session: Session): ModelSelection {
  return session.memoize(computeMainModel);
}

/** Whether the host exits at start-up because it needs the default model, which is denied and has no replacement. */
export function isDefaultModelRejected(session: Session): boolean {
  if (!session.settings.deniedModels || session.unknownProvider) return false;
  const { blockedBy, unknown } = resolveMainModel(session).model;
  return blockedBy !== undefined && !unknown;
}

/** The setting that decides the main model. It does not expand the default alias, so it reads fewer behaviours. */
export function getMainModelSetting(session: Session): Setting | undefined {
  return findDecidingEntry(session.memoize(selectMainModel).precedence)?.setting;
}

/** The model that plan mode substitutes for the main model, if any. */
export function resolvePlanModeModel(session: Session): Model | undefined {
  const { model: mainModel, selected } = resolveMainModel(session);
  if (!selected?.setting || selected.ignoresPlanMode) return undefined;
  const { setting } = selected;
  const alias = PLAN_MODE_ALIASES.get(normalizeAlias(setting.value));
  // An alias that has fallen back to an older model counts as that model's full id.
  if (!alias || expandModel(session, setting.value).id !== mainModel.id) return undefined;
  const model = propagateUnknown(resolveAllowedModel(session, alias, 'planMode'), mainModel);
  if (model.blockedBy) return propagateUnknown(mainModel, model);
  const suffixed = { ...model, hasLongContext: model.hasLongContext || hasLongContext(setting.value) };
  return prependTransformation(suffixed, { note: `in plan mode, ${setting.value} means ${alias}`, setting });
}

/** The model that the conversation runs on, and that a subagent inherits. */
export function resolveConversationModel(session: Session): Model {
  return (isPlanMode(session) && resolvePlanModeModel(session)) || resolveMainModel(session).model;
}
