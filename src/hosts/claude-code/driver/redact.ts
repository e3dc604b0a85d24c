import { MANAGED_DIRECTORY_PREFIX, MANAGED_SETTINGS_PATH } from '../../../verify/case.ts';
import type { OriginalProject, RedactedConfig } from '../../../verify/driver.ts';
import { getAncestors, basename, getChildPath, join, getRelativePath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { getLoadContext, type LoadContext } from '../../shared/projects.ts';
import { readFrontMatter } from '../load/front-matter.ts';
import { hasProjectLayout, loadExtraDirectory } from '../load/extra-directories.ts';
import { DROP_IN_DIRECTORY, findManagedDirectory, findManagedSettings, listDropInFiles } from '../load/managed.ts';
import { findPluginMainAgent } from '../load/plugin-locations.ts';
import { getSettingsDirectories, loadPlugins, PROJECT_DIRECTORY } from '../load/sources.ts';
import { isPlanMode } from '../resolve/permission-mode.ts';
import type { Config } from '../types.ts';
import { isModelVariable, redactDefinition, redactSettings } from './contents.ts';
import { createNewestSession, getAddedDirectories, mergeUserSettings, redactFlags } from './flags.ts';
import { redactPlugin } from './plugins.ts';

const USER_DIRECTORY = '~/.claude';
const USER_SETTINGS = `${USER_DIRECTORY}/settings.json`;

/** With the entry point that `--print` implies, the host omits a built-in agent that interactive users have. */
const ENTRY_POINT = { CLAUDE_CODE_ENTRYPOINT: 'subagent-audit' };

type Mapping = [from: string, to: string];

/** The directory of `.claude` that corresponds to `directory`, which holds definitions itself. */
function getLooseDirectoryRole(workspace: Workspace, directory: string): string {
  const { agents, skills } = loadExtraDirectory(workspace, directory);
  if (agents.length > 0 || skills.length === 0) return 'agents';
  return skills.some(({ file }) => basename(file) === 'SKILL.md') ? 'skills' : 'commands';
}

/** Each directory to copy, with its destination. As in an audit, extra directories act as the user directory. */
function getDirectoryMappings(context: LoadContext): Mapping[] {
  const { workspace, directory: start, extraDirectories } = context;
  const managed = findManagedDirectory(context);
  const otherRoots = getAddedDirectories(context).map(([from, to]): Mapping => [from, `~/${to}/`]);
  if (managed !== undefined) otherRoots.push([managed, MANAGED_DIRECTORY_PREFIX]);
  const { user, rootLocal } = getSettingsDirectories(context);
  const projects = getAncestors(start).map((directory) => getChildPath(directory, PROJECT_DIRECTORY));
  const mainCheckout = rootLocal && !projects.includes(rootLocal) ? [rootLocal] : [];
  return [
    ...mainCheckout.map((directory): Mapping => [directory, PROJECT_DIRECTORY]),
    ...projects.map((directory): Mapping => [directory, directory]),
    ...otherRoots.map(([from, to]): Mapping => [getChildPath(from, PROJECT_DIRECTORY), to + PROJECT_DIRECTORY]),
    ...[user ?? [], extraDirectories].flat().map((directory): Mapping => {
      if (directory === user || hasProjectLayout(workspace, directory)) return [directory, USER_DIRECTORY];
      return [directory, getChildPath(USER_DIRECTORY, getLooseDirectoryRole(workspace, directory))];
    }),
  ];
}

function redactNonPluginFiles(original: OriginalProject): [string, string][] {
  const context = getLoadContext(original);
  const mappings = getDirectoryMappings(context);
  const managedPath = findManagedSettings(context);
  const dropIns = managedPath === undefined ? [] : listDropInFiles(original.workspace, managedPath);
  return [...original.files].flatMap(([path, text]): [string, string][] => {
    if (path === managedPath) return [[MANAGED_SETTINGS_PATH, redactSettings(text)]];
    if (dropIns.includes(path))
      return [[`${MANAGED_DIRECTORY_PREFIX}${DROP_IN_DIRECTORY}/${basename(path)}`, redactSettings(text)]];
    return mappings.flatMap(([from, to]): [string, string][] => {
      const relativePath = getRelativePath(from, path) ?? '';
      if (/^settings(?:\.local)?\.json$/.test(relativePath))
        return [[getChildPath(to, relativePath), redactSettings(text)]];
      const isDefinition = relativePath.endsWith('.md') && !/^(?:[~/]|\.\.|plugins\/)/.test(relativePath);
      if (!isDefinition) return [];
      const frontMatter = context.workspace.parseFile(path, readFrontMatter);
      return [[getChildPath(to, relativePath), redactDefinition(text, frontMatter)]];
    });
  });
}

export function redactConfig(original: OriginalProject): RedactedConfig {
  const { workspace, assumptions } = original;
  const catalogue = loadPlugins(getLoadContext(original));
  const plugins = catalogue.plugins.map((plugin, index) => ({
    plugin,
    // A plugin without a name, and a skill in its root, are named after the directory.
    directory: join('plugins', String(index), basename(workspace.toAbsolutePath(plugin.root))),
  }));
  const copies = plugins.map(({ plugin, directory }) => redactPlugin(plugin, original, join('~', directory)));
  // Every plugin in the copy is enabled, so only those that were enabled before keep their main agent.
  const pluginSettings = plugins.flatMap(({ plugin, directory }) => {
    const agent = catalogue.enabledPlugins.includes(plugin) && findPluginMainAgent(workspace, [plugin]);
    return agent ? [[join('~', directory, 'settings.json'), JSON.stringify({ agent })]] : [];
  });
  const variables = Object.entries(assumptions.env).filter(([name]) => isModelVariable(name));
  const flags = redactFlags(original);
  const { userSettings } = assumptions;
  const inlineSources = { ...flags.inlineSources };
  if (userSettings) inlineSources[USER_SETTINGS] = mergeUserSettings(original.files.get(USER_SETTINGS), userSettings);
  const inlineCopies = Object.entries(inlineSources).map(([path, text]) => [path, redactSettings(text)]);
  return {
    files: Object.fromEntries([
      ...redactNonPluginFiles(original),
      ...inlineCopies,
      ...pluginSettings,
      ...Object.entries(flags.files),
      ...copies.flatMap((copy) => copy.files),
    ]),
    inlineSources,
    login: (original.loaded.config as Config).login?.value,
    planMode: isPlanMode(createNewestSession(original)) || undefined,
    links: Object.fromEntries(copies.flatMap(({ links }) => links)),
    env: { ...Object.fromEntries(variables.map(([name, { value }]) => [name, value])), ...ENTRY_POINT },
    hostArgs: [...flags.hostArgs, ...plugins.flatMap(({ directory }) => ['--plugin-dir', `<home>/${directory}`])],
  };
}
