import type { SourceCandidate } from '../../../core/resolution.ts';
import { mergeLayers } from '../../shared/layers.ts';
import {
  CALLERS_MODEL,
  findEffectiveSetting,
  MAIN_MODEL,
  skipCandidate,
  skipCandidates,
  type ModelAndEffort,
} from '../../shared/precedence.ts';
import type { Session } from './session.ts';
import type { SpawnTool } from './spawn-tool.ts';

/** The sources of a request's model and effort, highest precedence first. */
export type Candidates = Record<keyof ModelAndEffort, SourceCandidate[]>;

export function createRoleCandidate(role: ModelAndEffort, key: keyof ModelAndEffort): SourceCandidate {
  return { source: `the role's ${key}`, setting: role[key] };
}

/** The sources that a spawn call requests, before its role is applied. */
export function getRequestedCandidates({ getBehaviour, launch, layers }: Session, tool: SpawnTool): Candidates {
  const caller = { source: CALLERS_MODEL, setting: launch.spawnModel };
  const callerModel = tool.acceptsModel ? caller : skipCandidate(caller, 'the spawn tool takes no model');
  if (!getBehaviour('subagentDefaults')) return { model: [callerModel], effort: [] };
  const { model, effort } = mergeLayers(layers.map((layer) => layer.subagentDefaults));
  return {
    model: [callerModel, { source: 'agents.default_subagent_model', setting: model }],
    effort: [{ source: 'agents.default_subagent_reasoning_effort', setting: effort }],
  };
}

/** The sources for a role that sets nothing: `requested`, then the main conversation. */
export function getInheritedCandidates(session: Session, requested: Candidates): Candidates {
  const model = findEffectiveSetting(requested.model);
  const { setting, note } = session.mainModel;
  const source = model ? "the requested model's default" : 'the main effort';
  const mainEffort = model ? undefined : findEffectiveSetting(session.effortCandidates);
  return {
    model: [...requested.model, { source: MAIN_MODEL, setting, note }],
    effort: [...requested.effort, { source, setting: mainEffort ?? session.getDefaultEffort(model ?? setting) }],
  };
}

/** The sources on a release that merges `role` over the config files, discarding `requested` and `--model`. */
export function getReloadedCandidates(session: Session, role: ModelAndEffort, requested: Candidates): Candidates {
  const getRoleAndProfile = (key: keyof ModelAndEffort): SourceCandidate[] => {
    const candidates = [createRoleCandidate(role, key), ...session.getProfileCandidates(key)];
    return candidates.length > 1 && session.getBehaviour('profileOverridesRole') ? candidates.reverse() : candidates;
  };
  const overridden = [...requested.model, session.modelFlag].filter(({ setting }) => setting);
  const discarded = skipCandidates(overridden, 'discarded when the role file is applied');
  return {
    model: [...getRoleAndProfile('model'), ...discarded, ...session.getLayerCandidates('model'), session.defaultModel],
    effort: [...getRoleAndProfile('effort'), ...session.getLayerCandidates('effort')],
  };
}
