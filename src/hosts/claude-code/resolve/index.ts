import { formatMessage } from '../../../core/message.ts';
import type { BehaviourLookup } from '../../../core/release-data.ts';
import { createEmptyResolution, type Diagnostic, type Resolution } from '../../../core/resolution.ts';
import type { Launch } from '../../../engine/host.ts';
import {
  addDiagnostics,
  createIgnoredSettingDiagnostic,
  getStartupFailure,
  type LoadError,
} from '../../shared/diagnostics.ts';
import { createUnknownResolution } from '../../shared/unknown.ts';
import { applyUnmodelledInputs } from '../../shared/unmodelled-inputs.ts';
import type { Behaviours } from '../behaviours.ts';
import { FORCE, SUBAGENT_EFFORT } from '../load/variables.ts';
import { WEB_FETCH } from '../load/web-fetch.ts';
import type { Agent, Config, Input, Skill } from '../types.ts';
import { createLoadDiagnostic, getSkillModel, loadAgent } from './active-agent.ts';
import { toRequestModel } from './allowed-models.ts';
import { isValidSettingsLevel } from './effort-levels.ts';
import { resolveEffort, type EffortInputs } from './effort.ts';
import { isMainAgentRejected } from './main-agent.ts';
import { isDefaultModelRejected, resolveConversationModel, resolveMainModel } from './main-model.ts';
import { createMessage } from './messages.ts';
import type { ModelSelection } from './selection.ts';
import { Session } from './session.ts';
import { resolveSubagentModel } from './subagent-model.ts';

const DUPLICATE_NAME = { reason: 'two definitions in one directory share the name' };

/** The variables that older releases ignore, each with the message that reports it. */
const NEWER_VARIABLES = [
  [FORCE, 'unsupportedForce'],
  [SUBAGENT_EFFORT, 'unsupportedSubagentEffort'],
] as const;

function buildResolution(
  session: Session,
  selection: ModelSelection,
  diagnostics: Diagnostic[],
  effortInputs?: EffortInputs,
): Resolution {
  const { precedence } = selection;
  const model = toRequestModel(session, selection.model);
  const unknown = session.unknownProvider ?? model.unknown;
  if (unknown) return createUnknownResolution(unknown, { precedence, diagnostics });
  const effort = resolveEffort(session, model, effortInputs, selection.modelBeforePlanMode);
  return {
    status: 'runs',
    model: model.id,
    precedence,
    transformations: model.transformations,
    ...effort,
    diagnostics: [...diagnostics, ...selection.diagnostics, ...effort.diagnostics],
  };
}

/** Reports the settings files that the release drops, and the settings that it ignores for every subagent. */
function checkSettings(session: Session): Diagnostic[] {
  const diagnostics = session.discoveredLayers.flatMap(
    (layer) => session.findLoadError(layer.loadErrors)?.diagnostic ?? [],
  );
  for (const { effortLevel } of session.layers) {
    if (!effortLevel || isValidSettingsLevel(session, effortLevel)) continue;
    const message = createMessage('invalidEffortLevel', { value: effortLevel.value });
    diagnostics.push(createIgnoredSettingDiagnostic(effortLevel, message));
  }
  for (const [name, messageId] of NEWER_VARIABLES) {
    const setting = session.getVariable(name);
    if (setting && !session.supports(name))
      diagnostics.push(createIgnoredSettingDiagnostic(setting, createMessage(messageId)));
  }
  return [...diagnostics, ...session.config.diagnostics];
}

function resolveMain(session: Session): Resolution {
  const main = resolveMainModel(session);
  const selection = { ...main, model: resolveConversationModel(session), modelBeforePlanMode: main.model };
  return buildResolution(session, selection, checkSettings(session));
}

function resolveAgent(session: Session, input: Agent): Resolution {
  const { active: agent, diagnostics } = loadAgent(session, input);
  if (!agent) {
    const error = session.findLoadError(input.definitions[0]?.loadErrors);
    const reason = error ? formatMessage(error.cause) : 'this release has no such agent';
    return createEmptyResolution('absent', reason, { diagnostics });
  }
  if (agent.hasDuplicate) return createUnknownResolution(DUPLICATE_NAME, { diagnostics });
  const usesSubagentVariable = !agent.isFork && !agent.builtIn?.isTeammate && agent.builtIn?.name !== WEB_FETCH;
  const effortInputs = { definition: agent.effort, usesSubagentVariable };
  const resolution = buildResolution(session, resolveSubagentModel(session, { agent }), diagnostics, effortInputs);
  return applyUnmodelledInputs(resolution, session.config.spawnHooks);
}

function resolveSkill(session: Session, { definition, agents }: Skill): Resolution {
  if (definition.requires && !session.supports(definition.requires)) {
    return createEmptyResolution('absent', "this release does not read the skill's location");
  }
  if (definition.plugin && !session.getBehaviour('pluginSkillsFork')) {
    return createEmptyResolution('absent', "this release runs a plugin's skill in the conversation");
  }
  if (definition.unlisted && !session.getBehaviour('unlistedSkillsLoad')) {
    return createEmptyResolution('absent', "this release loads only the skills that the plugin's manifest lists");
  }
  const error = session.findLoadError(definition.loadErrors);
  if (error) {
    const diagnostics = [createLoadDiagnostic(definition, error, createMessage('skillNotForked'))];
    return createEmptyResolution('absent', formatMessage(error.cause), { diagnostics });
  }
  const agent = agents.map((input) => loadAgent(session, input).active).find(Boolean) ?? {};
  if (agent.hasDuplicate) return createUnknownResolution(DUPLICATE_NAME);
  const effort = definition.effort && session.supports('skillEffort') ? definition.effort : agent.effort;
  const selection = resolveSubagentModel(session, { agent, skill: { model: getSkillModel(session, definition) } });
  return buildResolution(session, selection, definition.diagnostics ?? [], { definition: effort });
}

function resolveInput(session: Session, input: Input): Resolution {
  if (input.kind === 'main') return resolveMain(session);
  if (session.isBare) {
    return createEmptyResolution('absent', 'bare mode has no tool that starts a subagent');
  }
  return input.kind === 'agent' ? resolveAgent(session, input) : resolveSkill(session, input);
}

/** Why the host finds no agent or no model for the conversation. An input that is not modelled could supply either. */
function findStartupError(session: Session): LoadError | undefined {
  const { flags, unmodelledInputs } = session.config;
  if (flags.agentsFile && !session.supports('agentsFile') && !session.getBehaviour('tolerates.invalidAgentsFlag')) {
    return { sourceRef: flags.agentsFile.sourceRef, cause: createMessage('agentsFileRejected') };
  }
  if (unmodelledInputs?.some(({ affects }) => affects !== 'effort')) return undefined;
  if (isMainAgentRejected(session))
    return { sourceRef: flags.agent?.sourceRef, cause: createMessage('mainAgentRejected') };
  if (!isDefaultModelRejected(session)) return undefined;
  return { sourceRef: session.settings.deniedModels?.setting.sourceRef, cause: createMessage('defaultModelDenied') };
}

export function resolveSubagent(
  config: Config,
  input: Input,
  getBehaviour: BehaviourLookup<Behaviours>,
  launch: Launch,
): Resolution {
  const session = new Session(config, getBehaviour, launch);
  const resolution = applyUnmodelledInputs(resolveInput(session, input), config.unmodelledInputs);
  const startupError = findStartupError(session);
  const failure = startupError && getStartupFailure([startupError], input.kind === 'main');
  if (failure) return addDiagnostics(failure, resolution.diagnostics ?? []);
  const isBroken = session.discoveredLayers.some(
    (layer) => layer.scope === 'managed' && !session.layers.includes(layer),
  );
  if (!isBroken || getBehaviour('brokenManaged') === 'ignored') return resolution;
  const status = getBehaviour('brokenManaged') === 'stops' ? 'fails' : 'unknown';
  return createEmptyResolution(status, 'the managed settings cannot be read', { diagnostics: resolution.diagnostics });
}
