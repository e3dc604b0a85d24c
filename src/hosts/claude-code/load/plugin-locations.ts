/** Loads the plugins that a session has without a marketplace in the repo. */

import { getValueAtPath } from '../../../core/collections.ts';
import type { Setting } from '../../../core/setting.ts';
import { parseJson } from '../../../workspace/json.ts';
import { getChildPath, isAbsolute, join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { Field } from '../../shared/field.ts';
import { getFlagValue } from '../../shared/flags.ts';
import { getEffectiveField } from '../../shared/layers.ts';
import { findGitRoot } from '../../shared/projects.ts';
import { requireSupport } from './discovery.ts';
import { getPluginName, listEnabledPluginIds, MANIFEST_DIRECTORY, readPlugin, type Plugin } from './plugins.ts';
import type { VariableLookup } from './settings-files.ts';

const CACHE_DIR = 'CLAUDE_CODE_PLUGIN_CACHE_DIR';
const PLUGIN_DIRS = 'CLAUDE_CODE_PLUGIN_DIRS';

/** `;`, or a `:` that does not follow a drive letter. */
const PATH_SEPARATOR = /;|(?<!(?:^|;)[a-z]):/i;

export interface PluginContext {
  workspace: Workspace;
  /** Where the host starts. */
  directory: string;
  /** The user's configuration directory, if it is read. */
  userDirectory?: string;
  /** Highest precedence first. */
  settings: readonly Field[];
  getVariable: VariableLookup;
}

/** The host skips relative paths. */
function getPathList({ workspace, directory, getVariable }: PluginContext, name: string): string[] {
  const setting = getVariable(name);
  const paths = setting && !setting.isDynamic ? setting.value.replaceAll('\\', '/').split(PATH_SEPARATOR) : [];
  return paths.flatMap((path) =>
    isAbsolute(path) || path.startsWith('~') ? workspace.resolvePath(directory, path) : [],
  );
}

/** Such a plugin is on unless `enabledPlugins`, or else its manifest, turns it off. */
function isEnabled({ settings }: PluginContext, { name, manifests }: Plugin, origin: 'inline' | 'skills-dir'): boolean {
  const isEnabledByDefault = getValueAtPath(manifests[0]?.data, ['defaultEnabled']) !== false;
  return getEffectiveField(settings, 'enabledPlugins', `${name}@${origin}`)?.boolean ?? isEnabledByDefault;
}

/** The plugins of the host's `--plugin-dir` flag and of its variable. */
export function loadInlinePlugins(context: PluginContext, args: readonly Setting[] = []): Plugin[] {
  const { workspace, directory } = context;
  // The flag is repeatable, so each occurrence is parsed separately.
  const fromFlags = args.flatMap(({ value }, index) => {
    const path = getFlagValue(args.slice(index, index + (value === '--plugin-dir' ? 2 : 1)), '--plugin-dir');
    return path && !path.isDynamic ? readPlugin(workspace, workspace.resolvePath(directory, path.value)) : [];
  });
  const fromVariable = getPathList(context, PLUGIN_DIRS).map((root) =>
    requireSupport(readPlugin(workspace, root), PLUGIN_DIRS),
  );
  return [...fromFlags, ...fromVariable].filter((plugin) => isEnabled(context, plugin, 'inline'));
}

/** The plugins in the user's skills directory. Those in a project's are loaded with the repo's other plugins. */
export function loadSkillsDirectoryPlugins(context: PluginContext): Plugin[] {
  const { workspace, userDirectory } = context;
  if (userDirectory === undefined) return [];
  const skills = getChildPath(userDirectory, 'skills');
  return workspace
    .listDirectory(skills)
    .map(({ name }) => getChildPath(skills, name))
    .filter((root) => workspace.getKind(join(root, MANIFEST_DIRECTORY, 'plugin.json')))
    .map((root) => requireSupport(readPlugin(workspace, root), 'skillsDirectoryPlugins'))
    .filter((plugin) => isEnabled(context, plugin, 'skills-dir'));
}

/** The directory of the first install of `id` whose scope includes the project. */
function findInstall(context: PluginContext, id: string): string | undefined {
  const { workspace, directory, userDirectory, getVariable } = context;
  const cache = getVariable(CACHE_DIR);
  const root = cache
    ? workspace.resolvePath(directory, cache.value)
    : userDirectory && getChildPath(userDirectory, 'plugins');
  if (!root) return undefined;
  const installs = workspace.parseFile(getChildPath(root, 'installed_plugins.json'), parseJson)?.data;
  const projects = [directory, findGitRoot(workspace, directory)];
  const install = [getValueAtPath(installs, ['plugins', id])].flat().find((record) => {
    const project = getValueAtPath(record, ['projectPath']);
    return typeof project !== 'string' || projects.includes(workspace.resolvePath(directory, project));
  });
  const path = getValueAtPath(install, ['installPath']);
  return typeof path === 'string' ? workspace.resolvePath(root, path) : undefined;
}

/** A seed keeps a plugin in `cache/MARKETPLACE/NAME/VERSION`. With several versions, which one loads is not known. */
function findSeedCopy(context: PluginContext, id: string): string | undefined {
  const [name = '', marketplace = ''] = id.split('@');
  return getPathList(context, 'CLAUDE_CODE_PLUGIN_SEED_DIR').flatMap((seed) => {
    const directory = join(seed, 'cache', marketplace, name);
    const [version, ...others] = context.workspace.listDirectory(directory);
    return version && others.length === 0 ? getChildPath(directory, version.name) : [];
  })[0];
}

/** The installed plugins that the settings enable. */
export function loadInstalledPlugins(context: PluginContext): Plugin[] {
  return listEnabledPluginIds(context.settings).flatMap((id) => {
    const install = findInstall(context, id);
    const root = install ?? findSeedCopy(context, id);
    if (!root) return [];
    const plugin = readPlugin(context.workspace, root, { path: root, key: [], data: { name: getPluginName(id) } });
    const isRelocated = !install || context.getVariable(CACHE_DIR);
    return isRelocated ? requireSupport(plugin, 'relocatedPlugins') : plugin;
  });
}

/** The full name of the agent that the last of `plugins` with such a setting makes the main agent. */
export function findPluginMainAgent(workspace: Workspace, plugins: readonly Plugin[]): string | undefined {
  return plugins
    .flatMap(({ root, name, manifests, agents }) => {
      const settings = workspace.parseFile(getChildPath(root, 'settings.json'), parseJson)?.data;
      const agent = getValueAtPath(settings, ['agent']) ?? getValueAtPath(manifests[0]?.data, ['settings', 'agent']);
      if (typeof agent !== 'string') return [];
      return agents.find((candidate) => [agent, `${name}:${agent}`].includes(candidate.name))?.name ?? [];
    })
    .at(-1);
}
