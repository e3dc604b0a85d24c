import type { Message } from '../../../core/message.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import { createBuiltInSetting, type Setting } from '../../../core/setting.ts';
import { createDuplicateNameDiagnostic, createNotLoadedDiagnostic } from '../../shared/diagnostics.ts';
import type { BuiltInAgent } from '../behaviours.ts';
import { DISABLE_AGENT_VIEW, DISABLE_BUILT_INS, DISABLE_EXPLORE_PLAN, isTruthy } from '../load/variables.ts';
import { hasSubscriptionFlags, WEB_FETCH } from '../load/web-fetch.ts';
import type { Agent, Definition, DefinitionLoadError } from '../types.ts';
import { createMessage } from './messages.ts';
import { overridesAgentMode } from './permission-mode.ts';
import type { Session } from './session.ts';

/** The agent that one release loads from the definitions of one name. */
export interface ActiveAgent {
  model?: Setting;
  effort?: Setting;
  /** Whether the agent's own permission mode is plan mode. Unset if it inherits the conversation's. */
  planMode?: boolean;
  /** Set if no definition replaces the built-in agent. */
  builtIn?: BuiltInAgent & { name: string };
  /** The built-in `fork`, which always continues on the conversation's model. */
  isFork?: boolean;
  /** Another definition in the same directory has another model, so the order of the files decides. */
  hasDuplicate?: boolean;
}

export interface AgentLoadResult {
  /** Undefined if nothing of the name loads. */
  active?: ActiveAgent;
  diagnostics: Diagnostic[];
}

export function createLoadDiagnostic({ path }: Definition, error: DefinitionLoadError, outcome: Message): Diagnostic {
  return createNotLoadedDiagnostic({ ...error, sourceRef: { path, line: error.line ?? 1 } }, outcome);
}

function findEffectiveDefinition(session: Session, definitions: Definition[]): Definition | undefined {
  const [first] = definitions;
  if (!first?.source?.inProject || session.getBehaviour('nearerAgentWins')) return first;
  return definitions.findLast(({ source }) => source?.inProject);
}

function normalizeInherit(setting: Setting): Setting {
  const { value } = setting;
  return value !== 'inherit' && value.trim().toLowerCase() === 'inherit' ? { ...setting, value: 'inherit' } : setting;
}

/** An agent's model as the release stores it, or `undefined` if the release ignores the value. */
function getAgentModel({ getBehaviour }: Session, { model, plugin }: Definition): Setting | undefined {
  if (!model) return undefined;
  const exactAliases = getBehaviour('exactAliases');
  if (!exactAliases) return normalizeInherit(model);
  return plugin || exactAliases.includes(model.value) ? model : undefined;
}

export function getSkillModel({ getBehaviour }: Session, { model }: Definition): Setting | undefined {
  const normalized = model && normalizeInherit(model);
  return normalized === model || getBehaviour('skillInheritAnyCase') ? normalized : model;
}

function isExplorePlanDisabled(session: Session): boolean {
  if (!session.settings.env[DISABLE_EXPLORE_PLAN]) return false;
  const ignoresProject = session.config.flags.agent?.value && session.getBehaviour('agentFlagHidesProjectSwitch');
  const layer = session.layers.find(
    ({ env, isInProject }) => env[DISABLE_EXPLORE_PLAN] && !(ignoresProject && isInProject),
  );
  return isTruthy(layer?.env[DISABLE_EXPLORE_PLAN]?.value ?? '') && session.supports(DISABLE_EXPLORE_PLAN);
}

function isBuiltInDisabled(session: Session, name: string): boolean {
  if (name === 'claude' && (session.settings.disableAgentView || session.isEnabled(DISABLE_AGENT_VIEW))) return true;
  if ((name === 'Explore' || name === 'Plan') && isExplorePlanDisabled(session)) return true;
  return name !== 'fork' && session.isEnabled(DISABLE_BUILT_INS) && session.supports(DISABLE_BUILT_INS);
}

function loadBuiltIn(session: Session, name: string | undefined): ActiveAgent | undefined {
  const builtIn = name && !isBuiltInDisabled(session, name) && session.getBehaviour(`builtIn.${name}`);
  if (!builtIn) return undefined;
  const { config, launch } = session;
  const subscriptionModel =
    builtIn.subscriptionModel && hasSubscriptionFlags(config, launch) && builtIn.subscriptionModel;
  if (name === WEB_FETCH && !subscriptionModel && !config.webFetch?.isEnabled) return undefined;
  const value = subscriptionModel || builtIn.model;
  const model = value ? createBuiltInSetting(value) : undefined;
  return { model, builtIn: { ...builtIn, name }, isFork: name === 'fork' };
}

function toDisplaySetting({ model, path }: Definition): Setting {
  return model ?? { value: 'no model', sourceRef: { path, key: ['name'] } };
}

/** `outcome` states what runs if `definition` does not load. */
function checkDefinition(session: Session, definition: Definition, outcome: Message): Diagnostic[] {
  const error = session.findLoadError(definition.loadErrors);
  if (!error) return definition.diagnostics ?? [];
  const ignored = createMessage(definition.model ? 'frontMatterWithModelIgnored' : 'frontMatterIgnored');
  return [createLoadDiagnostic(definition, error, definition.loadsWithoutFrontMatter ? ignored : outcome)];
}

export function loadAgent(session: Session, agent: Agent): AgentLoadResult {
  const definitions = agent.definitions.filter(({ requires }) => !requires || session.supports(requires));
  const loaded = definitions.filter(
    ({ loadsWithoutFrontMatter, loadErrors }) => loadsWithoutFrontMatter || !session.findLoadError(loadErrors),
  );
  const effective = findEffectiveDefinition(session, loaded);
  const fallback = loadBuiltIn(session, agent.builtIn);
  const outcome = createMessage(effective ? 'replacedByDefinition' : fallback ? 'replacedByBuiltIn' : 'notLoaded');
  const diagnostics = definitions.flatMap((definition) => checkDefinition(session, definition, outcome));
  if (!effective) return { active: fallback, diagnostics };
  if (session.findLoadError(effective.loadErrors)) return { active: {}, diagnostics };

  const definedModel = getAgentModel(session, effective);
  const duplicate = loaded
    .filter(({ source }) => source?.directory === effective.source?.directory)
    .find((definition) => getAgentModel(session, definition)?.value !== definedModel?.value);
  if (duplicate) {
    const [setting, conflictingSetting] = [toDisplaySetting(effective), toDisplaySetting(duplicate)];
    diagnostics.push(createDuplicateNameDiagnostic(setting, 'fileOrderPicks', conflictingSetting));
  }
  const model = fallback?.builtIn?.isOverridable === false ? fallback.model : definedModel;
  const isEffortIgnored = effective.plugin && effective.effort && !session.supports('pluginEffort');
  const effort = isEffortIgnored ? undefined : effective.effort;
  const planMode =
    effective.plugin || effective.planMode === undefined || overridesAgentMode(session)
      ? undefined
      : effective.planMode;
  return { active: { model, effort, planMode, hasDuplicate: duplicate !== undefined }, diagnostics };
}
