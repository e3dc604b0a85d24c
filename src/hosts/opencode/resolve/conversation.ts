import {
  applyPrecedence,
  createEmptyResolution,
  type Resolution,
  type SourceCandidate,
} from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import type { Launch } from '../../../engine/host.ts';
import { createSpawnFailure } from '../../shared/diagnostics.ts';
import { getEffectiveValue } from '../../shared/layers.ts';
import { createCandidates, findEffectiveSetting, MAIN_MODEL } from '../../shared/precedence.ts';
import { createUnknownResolution } from '../../shared/unknown.ts';
import { DEFAULT_PRIMARY, type BehaviourLookup } from '../behaviours.ts';
import type { Definition, Session } from '../types.ts';
import { createAgentVariantCandidate, resolveEffort, type VariantCandidates } from './effort.ts';
import { findModel, findNearMiss } from './models.ts';
import { sortByPrecedence } from './order.ts';
import { checkRetirement } from './retirement.ts';

/** The main conversation, and the settings that a subagent can inherit from it. */
export interface Parent {
  resolution: Resolution;
  agent: readonly Definition[];
  model?: Setting;
  variant?: Setting;
}

export function getLoadedDefinitions(definitions: readonly Definition[], getBehaviour: BehaviourLookup): Definition[] {
  return sortByPrecedence(definitions, getBehaviour).filter(({ loadError }) => !loadError?.isSkipped);
}

/** One candidate per layer that sets a model. An empty string in the first of them unsets the model. */
export function createModelCandidates(source: string, layers: readonly { model?: Setting }[]): SourceCandidate[] {
  const settings = layers.flatMap(({ model }) => model ?? []);
  const isSkipped = settings[0]?.value === '';
  return createCandidates(source, settings).map((candidate) => ({ ...candidate, isSkipped }));
}

/** Resolves the model and the effort of one API request by `agent`. */
export function resolveRequest(
  models: SourceCandidate[],
  variants: VariantCandidates,
  agent: readonly Definition[],
  session: Session,
): Resolution {
  const precedence = applyPrecedence(models);
  const setting = findEffectiveSetting(models);
  const { model, error, unknown } = setting ? findModel(setting, session) : {};
  if (error) return { ...createSpawnFailure(setting, error), precedence };

  const details = { precedence, ...resolveEffort(variants, agent, model, session.getBehaviour) };
  if (model) {
    const diagnostics = [
      ...(details.diagnostics ?? []),
      ...findNearMiss(setting, model),
      ...checkRetirement(setting, model.id, session),
    ];
    return { status: 'runs', model: model.id, transformations: model.transformations, ...details, diagnostics };
  }
  if (unknown) return createUnknownResolution(unknown, details);
  const reason = session.config.hasHome
    ? 'no model is set, so the host takes the one that was last used'
    : 'the repo sets no main model';
  return createUnknownResolution({ reason }, { ...details, symbolicModel: MAIN_MODEL });
}

/** The definitions of the agent that runs the main conversation, or `undefined` if it is unknown or disabled. */
function findPrimaryAgent({ config, layers, getBehaviour }: Session): Definition[] | undefined {
  const findAgent = (name?: string): Definition[] | undefined => {
    const primary = config.primaries.find((candidate) => candidate.name === name);
    const definitions = primary && getLoadedDefinitions(primary.definitions, getBehaviour);
    return definitions && !getEffectiveValue(definitions, 'disable') ? definitions : undefined;
  };
  if (config.flags.agent?.isDynamic) return undefined;
  const configured = getEffectiveValue(layers, 'defaultAgent');
  return (
    findAgent(config.flags.agent?.value) ??
    findAgent(configured && getBehaviour('hasDefaultAgent') ? configured : DEFAULT_PRIMARY)
  );
}

export function resolveConversation(session: Session, launch: Launch): Parent {
  const agent = findPrimaryAgent(session);
  if (!agent) return { resolution: createEmptyResolution('unknown', 'the primary agent is not known'), agent: [] };
  const { flags } = session.config;
  const models = [
    { source: '--model', setting: launch.mainModel ?? flags.model },
    ...createModelCandidates("the primary agent's model", agent),
    ...createModelCandidates('model', session.layers),
  ];
  const model = findEffectiveSetting(models);
  const usesOwnModel = model !== undefined && getEffectiveValue(agent, 'model')?.value === model.value;
  const variants: VariantCandidates = [
    { source: '--variant', setting: flags.variant },
    createAgentVariantCandidate(agent, usesOwnModel, session.getBehaviour),
  ];
  const resolution = resolveRequest(models, variants, agent, session);
  return { resolution, agent, model, variant: findEffectiveSetting(variants) };
}
