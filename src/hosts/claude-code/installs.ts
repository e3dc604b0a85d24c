import sdk from '../../../data/claude-agent-sdk.json' with { type: 'json' };
import type { Assumptions, Installs } from '../../engine/host.ts';
import type { Setting } from '../../core/setting.ts';
import { getAncestors, join } from '../../workspace/paths.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { readJsonRoot } from '../shared/json-file.ts';
import { getUnlistedSource } from './load/action-refs.ts';
import { readAction } from './load/action.ts';
import { inferLaunch } from './load/login-variables.ts';

/**
 * `minimumVersion` blocks downgrades and is valid in any settings file; `requiredMinimumVersion` only in managed ones.
 */
function readMinimumVersions(workspace: Workspace, { managedSettings }: Assumptions): Setting[] {
  const readSetting = (path: string | undefined, key: string): Setting[] =>
    path ? [readJsonRoot(workspace, path).get(key).setting ?? []].flat() : [];
  const projectSettings = getAncestors(workspace.start).map((directory) => join(directory, '.claude/settings.json'));
  return [
    ...readSetting(managedSettings, 'requiredMinimumVersion'),
    ...[managedSettings, ...projectSettings].flatMap((path) => readSetting(path, 'minimumVersion')),
  ];
}

export const installs: Installs = {
  tools: ['claude', 'claude-code', 'aqua:anthropics/claude-code', 'github:anthropics/claude-code', 'http:claude'],
  script: /(?:claude\.ai\/install\.(?:sh|ps1)|\bclaude install)(?:.{0,80}? v?(\d+\.\d+\.\d+))?/,
  sdk: { ...sdk, releaseField: 'claudeCodeVersion' },
  readAction,
  inferLaunch,
  getUnlistedSource,
  getRequiredVersions: readMinimumVersions,
};
