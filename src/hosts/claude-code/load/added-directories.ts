/** Loads the definitions of the directories that are added to a session. */

import { getChildPath, getRelativePath } from '../../../workspace/paths.ts';
import type { LoadContext } from '../../shared/projects.ts';
import type { OptionalSetting } from '../behaviours.ts';
import { loadConfigDirectory, requireSupport, type DiscoveredDefinitions } from './discovery.ts';
import { readAccount } from './login.ts';
import type { SettingsFile } from './settings-files.ts';

const FLAG = '--add-dir';

/** The flag is repeatable, and takes every argument up to the next flag. */
export function getAddDirPaths({ workspace, directory, args = [] }: LoadContext): string[] {
  let isValue = false;
  const paths = args.flatMap(({ value, isDynamic }) => {
    if (!value.startsWith('-')) return isValue && !isDynamic ? value : [];
    isValue = value === FLAG;
    return value.startsWith(`${FLAG}=`) && !isDynamic ? value.slice(FLAG.length + 1) : [];
  });
  return paths.map((path) => workspace.resolvePath(directory, path));
}

/**
 * The directories in local settings that the host loads: those outside the project, if the user trusts both. The host
 * also requires that git has never tracked the file, which is assumed.
 */
export function getSettingsPaths(context: LoadContext, files: readonly SettingsFile[]): string[] {
  const { workspace, directory } = context;
  const account = workspace.options.hasGit && readAccount(context);
  if (!account) return [];
  const isBelow = (parent: string, path: string): boolean =>
    getRelativePath(workspace.toAbsolutePath(parent), workspace.toAbsolutePath(path)) !== undefined;
  const isTrusted = (path: string): boolean =>
    account.trustedPaths.some((trustedPath) => isBelow(workspace.resolvePath('/', trustedPath), path));
  return files
    .filter(({ path }) => path?.endsWith('/settings.local.json'))
    .flatMap(({ root }) => root.get('permissions', 'additionalDirectories').items)
    .flatMap(({ string }) => (string ? workspace.resolvePath(directory, string) : []))
    .filter((path) => !isBelow(directory, path) && isTrusted(directory) && isTrusted(path));
}

/** In the order in which they are added. */
export function loadAddedDirectories(context: LoadContext, files: readonly SettingsFile[]): DiscoveredDefinitions[] {
  const loadDirectory = (path: string, requires: OptionalSetting): DiscoveredDefinitions =>
    requireSupport(loadConfigDirectory(context.workspace, getChildPath(path, '.claude'), 'user'), requires);
  return [
    ...getAddDirPaths(context).map((path) => loadDirectory(path, 'addedDirectories')),
    ...getSettingsPaths(context, files).map((path) => loadDirectory(path, 'additionalDirectories')),
  ];
}
