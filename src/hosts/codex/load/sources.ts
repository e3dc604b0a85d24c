import type { Setting } from '../../../core/setting.ts';
import type { Assumptions } from '../../../engine/host.ts';
import { getAncestors, getChildPath, getRelativePath, join } from '../../../workspace/paths.ts';
import { getFlagValue, hasFlag } from '../../shared/flags.ts';
import { resolveVariablePath, resolveWorkingDirectory, type LoadContext } from '../../shared/projects.ts';
import type { Scope } from '../types.ts';
import { IGNORE_USER_CONFIG } from './command-line.ts';

export const CONFIG_DIRECTORY = '.codex';
export const CONFIG_FILE = 'config.toml';
export const USER_DIRECTORY = `~/${CONFIG_DIRECTORY}`;
export const USER_CONFIG = `${USER_DIRECTORY}/${CONFIG_FILE}`;

/** A config file that may exist, with its directory of role files. */
export interface ConfigSource {
  scope: Scope;
  path: string;
  agentsDirectory?: string;
  /** Codex reads `agentsDirectory`, but not `path`. */
  isFileIgnored?: boolean;
}

/** The user's config directory, if `workspace` can read it. `CODEX_HOME` can point into the repository. */
export function findUserDirectory(context: LoadContext): string | undefined {
  const { workspace, env, userDirectory } = context;
  if (userDirectory) return userDirectory;
  if (env.CODEX_HOME?.isDynamic) return undefined;
  const path = resolveVariablePath(context, env.CODEX_HOME) ?? USER_DIRECTORY;
  return workspace.hasHome || (getRelativePath('~', path) === undefined && workspace.getKind(path)) ? path : undefined;
}

export function getDirectoryFlag({ args }: Assumptions): Setting | undefined {
  return getFlagValue(args, '--cd', '-C');
}

function createConfigSource(directory: string, scope: Scope): ConfigSource {
  return { scope, path: getChildPath(directory, CONFIG_FILE), agentsDirectory: getChildPath(directory, 'agents') };
}

/** The config sources of the project in `directory`, highest precedence first. */
export function getConfigSources(context: LoadContext, profile?: Setting): ConfigSource[] {
  const { workspace, args, managedSettings } = context;
  const userDirectory = findUserDirectory(context);
  const sources = getAncestors(resolveWorkingDirectory(context, getDirectoryFlag(context)))
    .map((ancestor) => getChildPath(ancestor, CONFIG_DIRECTORY))
    .filter((path) => !userDirectory || workspace.getRealPath(path) !== workspace.getRealPath(userDirectory))
    .map((path) => createConfigSource(path, 'project'));
  if (userDirectory) {
    if (profile) sources.push({ scope: 'profile', path: join(userDirectory, `${profile.value}.${CONFIG_FILE}`) });
    sources.push({ ...createConfigSource(userDirectory, 'user'), isFileIgnored: hasFlag(args, IGNORE_USER_CONFIG) });
  }
  if (managedSettings) sources.push({ scope: 'system', path: managedSettings });
  return sources;
}
