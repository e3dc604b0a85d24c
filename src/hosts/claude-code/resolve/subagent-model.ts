import type { Diagnostic } from '../../../core/resolution.ts';
import { isUserSetting, type Setting } from '../../../core/setting.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import { CALLERS_MODEL, MAIN_MODEL, skipCandidate } from '../../shared/precedence.ts';
import { propagateUnknown, trackValue, type MaybeUnknown, type Tracked } from '../../shared/unknown.ts';
import { FORCE, isTruthy, SUBAGENT_MODEL } from '../load/variables.ts';
import type { ActiveAgent } from './active-agent.ts';
import { getMainModelSetting, resolveConversationModel, resolveMainModel, resolvePlanModeModel } from './main-model.ts';
import { createMessage } from './messages.ts';
import { isDeprecated, type Model } from './models.ts';
import { selectModel, type ModelCandidate, type ModelSelection } from './selection.ts';
import { isPlanMode } from './permission-mode.ts';
import type { Session } from './session.ts';
import { resolveAgentValue, resolveBuiltInValue, resolveSkillValue, resolveVariableValue } from './subagent-values.ts';

/** The agent that is started, and the forked skill that it is started for, if any. */
export interface Spawn {
  agent: ActiveAgent;
  skill?: { model?: Setting };
}

const AMBIGUOUS_RESUME = { reason: 'whether an old model is kept on resume depends on the provider' };

function createVariableCandidate(session: Session): ModelCandidate {
  const setting = session.getVariable(SUBAGENT_MODEL);
  const isSkipped = setting?.value === 'inherit' && session.getBehaviour('variableInherit') === 'unset';
  const note = isSkipped ? 'inherit is the same as not set' : undefined;
  const resolveValue = (value: string): Model => resolveVariableValue(session, value);
  return { source: SUBAGENT_MODEL, setting, isSkipped, note, isTriedAfterBlock: true, resolveValue };
}

function isLostOnResume(session: Session, setting: Setting): Tracked<boolean> {
  const { getBehaviour, provider } = session;
  if (!getBehaviour('resumeKeepsModel')) return trackValue(true, setting);
  const model = resolveAgentValue(session, setting.value);
  const isDropped =
    !model.blockedBy && getBehaviour('resumeDropsDeprecatedModel') && isDeprecated(session, model.id, 'anthropic');
  const isAmbiguous = isDropped && provider !== 'anthropic' && model.transformations.some((step) => step.setting);
  return trackValue(isDropped && provider === 'anthropic', setting, model, isAmbiguous && AMBIGUOUS_RESUME);
}

/** The model that the caller passes, or that of a forked skill. `unknown` applies to whether it is skipped. */
function createCallerCandidate(session: Session, { skill, agent }: Spawn): ModelCandidate & MaybeUnknown {
  if (skill) {
    const isSkipped = skill.model?.value === 'inherit' && !session.getBehaviour('skillInherits');
    const resolveValue = (value: string): Model => resolveSkillValue(session, value);
    return { source: "the skill's model", setting: skill.model, isSkipped, resolveValue };
  }
  const { spawnModel: setting, resumed } = session.launch;
  const resolveValue = (value: string): Model => resolveAgentValue(session, value);
  const candidate = { source: CALLERS_MODEL, setting, resolveValue };
  if (!setting) return candidate;
  if (agent.isFork || !session.supports('spawnModel')) return { ...candidate, isSkipped: true, note: 'ignored' };
  if (!resumed) return candidate;
  const { value: isSkipped, unknown } = isLostOnResume(session, setting);
  return { ...candidate, isSkipped, note: isSkipped ? 'lost on resume' : undefined, unknown };
}

function createAgentCandidate(session: Session, { model, builtIn }: ActiveAgent): ModelCandidate {
  const resolveValue = (value: string): Model =>
    builtIn ? resolveBuiltInValue(session, value, builtIn) : resolveAgentValue(session, value);
  return { source: "the agent's model", setting: model, resolveValue };
}

function isForced(session: Session, { agent, skill }: Spawn): Tracked<boolean> {
  const setting = session.getVariable(FORCE);
  if (!setting || agent.isFork || skill?.model?.value === 'inherit') return { value: false };
  return trackValue(isTruthy(setting.value) && session.supports(FORCE), setting);
}

/** Reports the model in a definition if `variable` overrides it with a different `model`. */
function checkOverride(session: Session, { agent, skill }: Spawn, model: Model, isForce: boolean): Diagnostic[] {
  const setting = skill?.model ?? agent.model;
  if (!isUserSetting(setting)) return [];
  const { id, blockedBy } = resolveAgentValue(session, setting.value);
  if (!blockedBy && id === model.id) return [];
  const variable = isForce ? FORCE : SUBAGENT_MODEL;
  const message = createMessage('overriddenModel', { variable });
  return [createIgnoredSettingDiagnostic(setting, message, session.getVariable(variable))];
}

function isInPlanMode(session: Session, { agent }: Spawn): boolean {
  if (!isPlanMode(session)) return agent.planMode === true;
  return agent.planMode !== false || !session.getBehaviour('agentModeLeavesPlanMode');
}

export function resolveSubagentModel(session: Session, spawn: Spawn): ModelSelection {
  const variable = createVariableCandidate(session);
  const hasVariable = variable.setting !== undefined && !variable.isSkipped;
  const force = isForced(session, spawn);
  const applyForce = (candidate: ModelCandidate): ModelCandidate =>
    force.value ? skipCandidate(candidate, `overridden by ${FORCE}`) : candidate;
  const caller = createCallerCandidate(session, spawn);
  const agent = createAgentCandidate(session, spawn.agent);
  // FORCE without the variable does not lift the cap of a built-in agent.
  const keepsCap = spawn.agent.builtIn?.maxFamily !== undefined && !hasVariable;
  const candidates = { variable, caller: applyForce(caller), agent: keepsCap ? agent : applyForce(agent) };

  // FORCE moves the variable to the top. Otherwise a variable that is not set is listed last.
  let ordered = session.getBehaviour('precedence.subagentModel').map((source) => candidates[source]);
  const others = ordered.filter((candidate) => candidate !== variable);
  if (force.value) ordered = [variable, ...others];
  else if (!hasVariable) ordered = [...others, variable];

  const selection = selectModel(session, ordered, { source: MAIN_MODEL, setting: getMainModelSetting(session) });
  const model = propagateUnknown(selection.model ?? resolveConversationModel(session), force, caller, selection);
  if (ordered[0] === variable) selection.diagnostics.push(...checkOverride(session, spawn, model, force.value));
  if (!isInPlanMode(session, spawn) || spawn.agent.isFork || !session.getBehaviour('planModeMovesSubagents')) {
    return { ...selection, model };
  }
  const planModeModel = resolvePlanModeModel(session);
  const finalModel = propagateUnknown(planModeModel ?? model, model, resolveMainModel(session).model);
  return { ...selection, model: finalModel, modelBeforePlanMode: model };
}
