import type { SourceCandidate } from '../../../core/resolution.ts';
import { skipCandidate, skipCandidates, type ModelAndEffort } from '../../shared/precedence.ts';
import type { Context } from '../types.ts';

const USER_SETTINGS = 'user settings';

function readsRepoSettings({ config, getBehaviour }: Context): boolean {
  const sessions = getBehaviour('repoSettingsApply');
  return sessions === 'always' || (sessions === 'interactive' && !config.isNonInteractive);
}

function getSettingsCandidates(context: Context, key: keyof ModelAndEffort): SourceCandidate[] {
  const { repoSettings, userSettings, hasCustomProvider } = context.config;
  const repo = { source: "the repo's settings", setting: repoSettings[key] };
  const user = { source: USER_SETTINGS, setting: userSettings[key] };
  if (hasCustomProvider) return skipCandidates([repo, user], 'ignored on a custom provider');
  return [repo.setting && !readsRepoSettings(context) ? skipCandidate(repo, 'not read in this session') : repo, user];
}

export function getMainModelCandidates(context: Context): SourceCandidate[] {
  const { flags, modelVariable, userSettings, hasCustomProvider } = context.config;
  const flag = { source: '--model', setting: context.launch.mainModel ?? flags.model };
  const variable = { source: 'COPILOT_MODEL', setting: modelVariable };
  const hasBoth = hasCustomProvider && modelVariable && userSettings.model;
  if (hasBoth && context.getBehaviour('userModelOverridesVariable'))
    return [flag, { source: USER_SETTINGS, setting: userSettings.model }, variable];
  return [flag, variable, ...getSettingsCandidates(context, 'model')];
}

export function getMainEffortCandidates(context: Context): SourceCandidate[] {
  return [{ source: '--effort', setting: context.config.flags.effort }, ...getSettingsCandidates(context, 'effort')];
}
