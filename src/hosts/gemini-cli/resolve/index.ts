import type { Resolution, SourceCandidate } from '../../../core/resolution.ts';
import { createBuiltInSetting } from '../../../core/setting.ts';
import type { Launch } from '../../../engine/host.ts';
import { addDiagnostics, createIgnoredSettingDiagnostic, getStartupFailure } from '../../shared/diagnostics.ts';
import { DEFAULT_MODEL, findEffectiveSetting, skipCandidate } from '../../shared/precedence.ts';
import { createUnknownResolution } from '../../shared/unknown.ts';
import { applyUnmodelledInputs } from '../../shared/unmodelled-inputs.ts';
import type { BehaviourLookup } from '../behaviours.ts';
import { canAffectSubagent } from '../load/unmodelled.ts';
import { createMessage } from '../messages.ts';
import type { Config, Context, Input } from '../types.ts';
import { resolveAgent } from './agent.ts';
import { resolveAlias } from './models.ts';
import { resolveRequest } from './request.ts';

/** The configurable sources of the main model, highest precedence first. An empty value counts as unset. */
function getMainCandidates({ config, getBehaviour }: Context, launch: Launch): SourceCandidate[] {
  const env = config.withoutLocalEnv && getBehaviour('canIgnoreLocalEnv') ? config.withoutLocalEnv : config;
  const settings = config.modelSettings.map(({ isFlat, ...setting }): SourceCandidate => {
    const candidate = { source: 'model.name', setting };
    return isFlat && !getBehaviour('readsFlatModelKey')
      ? skipCandidate(candidate, 'written as a plain model key')
      : candidate;
  });
  return [
    { source: '--model', setting: launch.mainModel ?? config.modelFlag },
    { source: 'GEMINI_MODEL', setting: env.modelVariable },
    ...(settings.length > 0 ? settings : [{ source: 'model.name' }]),
  ].map((candidate: SourceCandidate) => (candidate.setting?.value === '' ? { source: candidate.source } : candidate));
}

function resolveInput(config: Config, input: Input, getBehaviour: BehaviourLookup, launch: Launch): Resolution {
  if (config.unknown) return createUnknownResolution(config.unknown);
  const startupFailure = getStartupFailure(config.startupErrors, input.kind === 'main');
  if (startupFailure) return startupFailure;

  const context = { config, input, getBehaviour };
  const candidates = getMainCandidates(context, launch);
  const configured = findEffectiveSetting(candidates);
  const mainModel = configured ?? createBuiltInSetting(resolveAlias(context, 'default'));
  if (input.kind === 'agent') return resolveAgent({ ...context, input }, mainModel);

  const fallback = { source: DEFAULT_MODEL, setting: configured ? undefined : mainModel };
  const diagnostics = candidates.flatMap(({ setting, isSkipped }) =>
    setting && isSkipped ? createIgnoredSettingDiagnostic(setting, createMessage('flatModelKey')) : [],
  );
  return addDiagnostics(resolveRequest(context, [...candidates, fallback]), [...diagnostics, ...config.inventedKeys]);
}

export function resolve(config: Config, input: Input, getBehaviour: BehaviourLookup, launch: Launch): Resolution {
  const unmodelledInputs = config.unmodelledInputs.filter((unmodelled) => canAffectSubagent(unmodelled, input));
  return applyUnmodelledInputs(resolveInput(config, input, getBehaviour, launch), unmodelledInputs);
}
