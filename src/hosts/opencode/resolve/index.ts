import { createEmptyResolution, type Resolution, type SourceCandidate } from '../../../core/resolution.ts';
import type { Launch } from '../../../engine/host.ts';
import {
  addDiagnostics,
  createIgnoredSettingDiagnostic,
  createSpawnFailure,
  createStartupFailure,
  getStartupFailure,
} from '../../shared/diagnostics.ts';
import { getEffectiveValue } from '../../shared/layers.ts';
import { MAIN_MODEL, skipCandidate } from '../../shared/precedence.ts';
import { createUnknownResolution } from '../../shared/unknown.ts';
import { applyUnmodelledInputs } from '../../shared/unmodelled-inputs.ts';
import { BUILT_IN_PRIMARIES, type BehaviourLookup } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { Config, Definition, Input, NamedDefinitions, Session } from '../types.ts';
import {
  createModelCandidates,
  getLoadedDefinitions,
  resolveConversation,
  resolveRequest,
  type Parent,
} from './conversation.ts';
import { diagnoseDefinition, diagnoseDuplicate } from './diagnostics.ts';
import { createAgentVariantCandidate } from './effort.ts';
import { findModel } from './models.ts';
import { isRead, sortByPrecedence } from './order.ts';

interface SpawnContext extends Session {
  parent: Parent;
}

function resolveSpawn(
  context: SpawnContext,
  agent: readonly Definition[],
  commandModels: SourceCandidate[],
): Resolution {
  const { parent, getBehaviour } = context;
  const hasOwnModel = Boolean(getEffectiveValue(agent, 'model')?.value);
  if (!hasOwnModel && parent.resolution.precedence.length === 0) return parent.resolution;
  let inherited: SourceCandidate = { source: "the conversation's variant", setting: parent.variant };
  if (hasOwnModel) inherited = skipCandidate(inherited, 'not passed to an agent with a model');
  else if (parent.variant && !getBehaviour('inheritsVariant'))
    inherited = skipCandidate(inherited, "the conversation's variant is not inherited");
  const agentModels = createModelCandidates("the agent's model", agent);
  const models = [...agentModels, ...commandModels, { source: MAIN_MODEL, setting: parent.model }];
  const agentVariant = createAgentVariantCandidate(agent, hasOwnModel, getBehaviour);
  return resolveRequest(models, [inherited, agentVariant], agent, context);
}

function isBuiltIn(name: string | undefined, { getBehaviour }: Session): boolean {
  return name !== undefined && getBehaviour('builtIns').includes(name);
}

function resolveCommand(command: Definition[], agents: NamedDefinitions[], context: SpawnContext): Resolution {
  const named = agents.find(({ name }) => name === getEffectiveValue(command, 'agent'));
  const agent = named ? getLoadedDefinitions(named.definitions, context.getBehaviour) : context.parent.agent;
  if (getEffectiveValue(agent, 'disable')) return createEmptyResolution('fails', 'its agent is disabled');
  if (named && agent.length === 0 && !isBuiltIn(named.name, context) && !BUILT_IN_PRIMARIES.has(named.name)) {
    return createEmptyResolution(context.config.hasHome ? 'fails' : 'unknown', 'no definition of its agent was found');
  }
  const resolution = resolveSpawn(context, agent, createModelCandidates("the command's model", command));
  const [commandModel, agentModel] = [getEffectiveValue(command, 'model'), getEffectiveValue(agent, 'model')];
  if (!commandModel?.value || !agentModel?.value || commandModel.value === agentModel.value) return resolution;
  // The host looks up the command's model even though the agent's model overrides it.
  const { error } = findModel(commandModel, context);
  if (error) return { ...createSpawnFailure(commandModel, error), precedence: resolution.precedence };
  const message = createMessage('commandModelOverridden');
  return addDiagnostics(resolution, [createIgnoredSettingDiagnostic(commandModel, message, agentModel)]);
}

function resolveSubagent(input: Exclude<Input, { kind: 'main' }>, context: SpawnContext): Resolution {
  const definitions = getLoadedDefinitions(input.definitions, context.getBehaviour);
  if (definitions.length === 0 && !(input.kind === 'agent' && isBuiltIn(input.builtIn, context))) {
    return createEmptyResolution('absent', 'this release loads no definition of it');
  }
  if (getEffectiveValue(definitions, 'disable')) return createEmptyResolution('absent', 'it is disabled');
  const duplicate = diagnoseDuplicate(definitions);
  if (duplicate) {
    return createEmptyResolution('unknown', 'two files in one directory define it', { diagnostics: [duplicate] });
  }
  if (input.kind === 'agent') return resolveSpawn(context, definitions, []);
  return resolveCommand(definitions, input.agents, context);
}

function resolveInput(config: Config, input: Input, getBehaviour: BehaviourLookup, launch: Launch): Resolution {
  if (config.unknown) return createUnknownResolution(config.unknown);
  const startupErrors = config.startupErrors.filter(
    (error) => isRead(error, getBehaviour) && !(error.toleratedBy && getBehaviour(error.toleratedBy)),
  );
  const startupFailure = getStartupFailure(startupErrors, input.kind === 'main');
  if (startupFailure) return startupFailure;

  const session = { config, getBehaviour, date: launch.date, layers: sortByPrecedence(config.layers, getBehaviour) };
  const parent = resolveConversation(session, launch);
  if (input.kind === 'main') {
    const inventedKeys = session.layers.flatMap((layer) => layer.inventedKeys);
    return addDiagnostics(parent.resolution, inventedKeys);
  }
  const mainModelError = parent.model && findModel(parent.model, session).error;
  if (mainModelError) return createStartupFailure(mainModelError);
  const diagnostics = input.definitions.flatMap((definition) => diagnoseDefinition(definition, getBehaviour) ?? []);
  return addDiagnostics(resolveSubagent(input, { ...session, parent }), diagnostics);
}

export function resolve(config: Config, input: Input, getBehaviour: BehaviourLookup, launch: Launch): Resolution {
  return applyUnmodelledInputs(resolveInput(config, input, getBehaviour, launch), config.unmodelledInputs);
}
