/** Resolves an agent that the release has loaded. */

import { UNKNOWN_EFFORT, type Resolution, type SourceCandidate } from '../../../core/resolution.ts';
import { createBuiltInSetting, type Setting } from '../../../core/setting.ts';
import { addDiagnostics, createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import {
  CALLERS_MODEL,
  findEffectiveSetting,
  MAIN_MODEL,
  skipCandidate,
  skipCandidates,
  type ModelAndEffort,
} from '../../shared/precedence.ts';
import { createMessage } from '../messages.ts';
import type { Context, Definition } from '../types.ts';
import { getMainModelCandidates } from './conversation.ts';
import { addEffort } from './effort.ts';
import { AUTO, INHERIT, selectModel } from './model.ts';

const BUILT_INS_DEFAULT = "the built-in's default";
const USER_OVERRIDE = 'subagents.agents';
const OVERRIDE_INHERITS = 'user settings say inherit';

/** Exactly one of `definition` and `builtIn` is set. */
export interface ActiveAgent {
  definition?: Definition;
  builtIn?: string;
  override: ModelAndEffort;
}

function getDefinedModel({ config, getBehaviour }: Context, { definition, builtIn }: ActiveAgent): SourceCandidate {
  if (definition) {
    const candidate = { source: "the agent's model", setting: definition.model };
    const isInherited = definition.model?.value === INHERIT && getBehaviour('acceptsInherit');
    return isInherited ? { ...candidate, isSkipped: true, note: 'inherits' } : candidate;
  }
  const model = config.hasCustomProvider ? getBehaviour(`alias.${builtIn}`) : undefined;
  return { source: BUILT_INS_DEFAULT, setting: model ? createBuiltInSetting(model) : undefined };
}

/** The sources that are specific to the agent, highest precedence first. */
function getOwnModelCandidates(context: Context, agent: ActiveAgent): SourceCandidate[] {
  const defined = getDefinedModel(context, agent);
  const caller = { source: CALLERS_MODEL, setting: context.launch.spawnModel };
  const override = { source: USER_OVERRIDE, setting: agent.override.model };
  if (agent.definition?.isModelRequired && context.getBehaviour('readsModelPolicy')) return [defined, caller, override];
  if (override.setting?.value !== INHERIT) return [caller, override, defined];
  return [caller, ...skipCandidates([override, defined], OVERRIDE_INHERITS)];
}

/** Why every source that is specific to the agent is skipped, if there is a reason. */
function findSkipReason({ config, getBehaviour }: Context, mainModel: Setting | undefined): string | undefined {
  if (config.hasCustomProvider)
    return getBehaviour('customProviderHonoursModels') ? undefined : 'ignored on a custom provider';
  return mainModel?.value === AUTO && getBehaviour('autoOverridesAgents') ? 'ignored under Auto' : undefined;
}

function getOwnEffortCandidates({ config, getBehaviour }: Context, agent: ActiveAgent): SourceCandidate[] {
  const { definition, builtIn, override } = agent;
  const builtInEffort = builtIn && config.hasCustomProvider ? getBehaviour('builtInEfforts')[builtIn] : undefined;
  const setting = builtInEffort ? createBuiltInSetting(builtInEffort) : definition?.effort;
  const defined = { source: "the agent's effort", setting };
  const isUnread = definition?.effort && !getBehaviour('readsAgentEffort');
  const candidates = [
    { source: USER_OVERRIDE, setting: override.effort },
    isUnread ? skipCandidate(defined, 'not read') : defined,
  ];
  return override.effort?.value === INHERIT ? skipCandidates(candidates, OVERRIDE_INHERITS) : candidates;
}

/** Under GitHub's routing, the sources contradict each other on the defaults of most built-ins. */
function hasUnknownDefault({ config, getBehaviour }: Context, { builtIn, override }: ActiveAgent): boolean {
  if (builtIn === undefined || config.hasCustomProvider || override.model) return false;
  return !getBehaviour('builtInsOnMainModel').includes(builtIn);
}

function resolveEffort(context: Context, agent: ActiveAgent, selected: Resolution): Resolution {
  const resolution = addEffort(context, selected, getOwnEffortCandidates(context, agent));
  // If there is no effort to inherit, some releases fall back to the agent's effort and others send none.
  const mayFallBack = agent.override.effort?.value === INHERIT && agent.definition?.effort && !resolution.effort;
  return mayFallBack && context.getBehaviour('customProviderSendsEffort')
    ? { ...resolution, effort: UNKNOWN_EFFORT }
    : resolution;
}

export function resolveActiveAgent(context: Context, agent: ActiveAgent): Resolution {
  const main = { source: MAIN_MODEL, setting: findEffectiveSetting(getMainModelCandidates(context)) };
  const own = getOwnModelCandidates(context, agent);
  const skipReason = findSkipReason(context, main.setting);
  const selected =
    !skipReason && hasUnknownDefault(context, agent)
      ? selectModel(context, own, BUILT_INS_DEFAULT)
      : selectModel(context, [...(skipReason ? skipCandidates(own, skipReason) : own), main], MAIN_MODEL);
  const resolution = resolveEffort(context, agent, selected);
  const model = agent.definition?.model;
  const isModelIgnored = model && model.value !== INHERIT && skipReason && context.config.hasCustomProvider;
  if (!isModelIgnored) return resolution;
  return addDiagnostics(resolution, [createIgnoredSettingDiagnostic(model, createMessage('modelIgnored'))]);
}
