import { deduplicate } from '../../../core/collections.ts';
import { getAncestors, getChildPath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { DYNAMIC_PLACEHOLDER } from '../../shared/dynamic.ts';
import { getFlagValue } from '../../shared/flags.ts';
import { findGitRoot, findMarkedDirectories, type LoadContext } from '../../shared/projects.ts';
import { loadAddedDirectories } from './added-directories.ts';
import { loadConfigDirectory, type DiscoveredDefinitions } from './discovery.ts';
import { hasEntry, loadExtraDirectory } from './extra-directories.ts';
import { findManagedDirectory } from './managed.ts';
import { loadRepoPlugins, type PluginCatalogue } from './marketplaces.ts';
import { loadInlinePlugins, loadInstalledPlugins, loadSkillsDirectoryPlugins } from './plugin-locations.ts';
import { getPluginName, listEnabledPluginIds, type Plugin } from './plugins.ts';
import {
  createVariableLookup,
  loadSettingsFiles,
  type SettingsDirectories,
  type SettingsFile,
} from './settings-files.ts';
import { findSettingsLoadErrors } from './settings.ts';
import { loadCheckouts, type Checkout } from './supplied-plugins.ts';

export const PROJECT_DIRECTORY = '.claude';

export function findProjects(workspace: Workspace): string[] {
  return findMarkedDirectories(workspace, [PROJECT_DIRECTORY]);
}

/** The git root, or under `--user` the main checkout if that root is a linked worktree. */
function findMainCheckout(workspace: Workspace, directory: string): string {
  const root = findGitRoot(workspace, directory);
  const link = workspace.hasHome ? workspace.peekFile(getChildPath(root, '.git')) : undefined;
  const checkout = link && /^gitdir: (.+)\/\.git\/worktrees\/[^/]+$/.exec(link.trim())?.[1];
  return checkout ? workspace.resolvePath(root, checkout) : root;
}

/** The settings directories that `--setting-sources` enables. An extra directory with settings replaces the user's. */
export function getSettingsDirectories(context: LoadContext): SettingsDirectories {
  const { workspace, directory, env, args, extraDirectories, userDirectory } = context;
  const sources = getFlagValue(args, '--setting-sources')?.value.split(',');
  const isEnabled = (source: keyof SettingsDirectories): boolean =>
    !sources || sources.some((name) => name.trim() === source);
  const home = workspace.resolvePath(directory, env.CLAUDE_CONFIG_DIR?.value || '~/.claude');
  const project = getChildPath(directory, PROJECT_DIRECTORY);
  const findUserDirectory = (): string | undefined =>
    userDirectory ??
    extraDirectories.find((extra) => hasEntry(workspace, extra, 'settings.json')) ??
    (workspace.hasHome ? home : undefined);
  const root = userDirectory ? directory : findMainCheckout(workspace, directory);
  return {
    rootLocal: isEnabled('local') && root !== directory ? getChildPath(root, PROJECT_DIRECTORY) : undefined,
    local: isEnabled('local') ? getChildPath(directory, PROJECT_DIRECTORY) : undefined,
    project: isEnabled('project') && project !== userDirectory ? project : undefined,
    user: isEnabled('user') ? findUserDirectory() : undefined,
  };
}

/** The settings files that at least some releases load. */
export function loadValidSettings(context: LoadContext): SettingsFile[] {
  const files = loadSettingsFiles(context, getSettingsDirectories(context));
  return files.filter((file) => findSettingsLoadErrors(file).every(({ toleratedBy }) => toleratedBy));
}

/** The definitions beside the managed settings, which take precedence over all others. */
export function loadManagedDefinitions(context: LoadContext): DiscoveredDefinitions {
  const managed = findManagedDirectory(context);
  if (managed === undefined) return { agents: [], skills: [] };
  return loadConfigDirectory(context.workspace, getChildPath(managed, PROJECT_DIRECTORY), 'user');
}

/** The definitions of the project, the added directories and the user, highest precedence first. */
export function loadDefinitions(context: LoadContext): DiscoveredDefinitions {
  const { workspace, directory, extraDirectories } = context;
  const directories = getSettingsDirectories(context);
  const ancestors = directories.project ? getAncestors(directory) : [];
  const project = ancestors.map((parent) =>
    loadConfigDirectory(workspace, getChildPath(parent, PROJECT_DIRECTORY), 'project'),
  );
  const user = deduplicate([...extraDirectories, directories.user ?? []].flat()).map((path): DiscoveredDefinitions =>
    path === directories.user ? loadConfigDirectory(workspace, path, 'user') : loadExtraDirectory(workspace, path),
  );
  const added = directories.project ? loadAddedDirectories(context, loadValidSettings(context)) : [];
  return {
    agents: [...project, ...added.toReversed(), ...user].flatMap(({ agents }) => agents),
    // For skills, unlike agents, the user's definition takes precedence over the project's.
    skills: [...user, ...project, ...added].flatMap(({ skills }) => skills),
  };
}

/** A CI step has only the plugins that its job installs or its settings enable. A dynamic id may be any plugin. */
function selectPlugins(catalogue: PluginCatalogue, enabledIds: string[], context: LoadContext): PluginCatalogue {
  const { isCiStep, installedPlugins = [] } = context;
  if (!isCiStep || installedPlugins.some((id) => id.startsWith(DYNAMIC_PLACEHOLDER))) return catalogue;
  const names = new Set([...installedPlugins, ...enabledIds].map(getPluginName));
  return { ...catalogue, plugins: catalogue.plugins.filter(({ name }) => names.has(name)), diagnostics: [] };
}

interface SessionPlugins extends PluginCatalogue {
  /** Those of `plugins` that are known to be on. A plugin that the repo merely contains is not. */
  enabledPlugins: Plugin[];
  /** The plugins that the settings enable, as `NAME@MARKETPLACE`, whether or not they were found. */
  enabledIds: string[];
  checkouts: Checkout[];
}

/** Loads the plugins that the host is started with, those in the repo, and the user's that are enabled. */
export function loadPlugins(context: LoadContext): SessionPlugins {
  const { workspace, directory } = context;
  const settings = loadValidSettings(context);
  const layers = settings.map(({ root }) => root);
  const enabledIds = listEnabledPluginIds(layers);
  const inRepo = selectPlugins(loadRepoPlugins(workspace, directory, findProjects(workspace)), enabledIds, context);
  // A project cannot set the variables that locate plugins.
  const trustedFiles = settings.filter(({ scope }) => scope);
  const getVariable = createVariableLookup(trustedFiles, context);
  const userDirectory = getSettingsDirectories(context).user;
  const pluginContext = { workspace, directory, userDirectory, settings: layers, getVariable };
  const fromFlags = loadInlinePlugins(pluginContext, context.args);
  const checkouts = loadCheckouts(workspace, enabledIds);
  const installed = [
    ...checkouts.flatMap(({ plugins }) => plugins),
    ...loadInstalledPlugins(pluginContext),
    ...loadSkillsDirectoryPlugins(pluginContext),
  ];
  const plugins = [...fromFlags, ...inRepo.plugins, ...installed];
  return { ...inRepo, enabledIds, checkouts, plugins, enabledPlugins: [...fromFlags, ...installed] };
}
