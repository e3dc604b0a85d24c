/** Finds the definitions that an audit saw and did not read, so that its report can name them. */
import { deduplicate, groupBy } from '../core/collections.ts';
import { isFixtureDirectory } from '../workspace/excluded-directories.ts';
import { basename, dirname, getAncestors, getChildPath } from '../workspace/paths.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { classifyFile, isAgentsDirectory, isCandidateName } from './classify.ts';
import { hasKnownTool, type Layout } from './layout.ts';
import { isMarker, isPluginMarker, type FileClassifier } from './file-classifier.ts';
import { findDirectoryTool, getInstalledName, type Tool } from './tools.ts';

/**
 * `other-tool`: no supported host reads them. `loose`: they are outside their host's directories. `unknown-host`: no
 * sign identifies a host. `skipped`: they are in a fixture, example or vendored directory. `generated`: chezmoi renames
 * or renders the file. `variant`: an alternative settings file, which the host does not read under that name.
 */
export type UnauditedReason = 'other-tool' | 'loose' | 'unknown-host' | 'skipped' | 'generated' | 'variant';

export interface Unaudited {
  reason: UnauditedReason;
  /** The title of the tool, for `other-tool` and `loose`. */
  tool?: string;
  /** Directories or files. */
  paths: string[];
}

/** Bounds on the search, which every run pays for. A directory named like `agents` is always examined. */
export const MAX_SAMPLED_DIRECTORIES = 200;
export const MAX_SKIPPED_LISTINGS = 300;
const MAX_SAMPLED_PRESETS = 100;

const SETTINGS_VARIANT =
  /^(?:settings[-_.](?!local\.|example|sample)[\w.-]+\.json|config[-_.](?!example|sample)[\w.-]+\.toml)$/;

const PRESETS_DIRECTORY = /^(?:settings|profiles|presets)$/;
const MODEL_KEY = /"(?:model|effortLevel|[A-Z_]+_MODEL)"\s*:/;

type Entry = [reason: UnauditedReason, path: string, tool?: Tool];

function isRead(workspace: Workspace, path: string): boolean {
  return workspace.filesRead.has(workspace.getRealPath(path) ?? '');
}

/** The outermost directory of agents that contains `directory` below the start, or else `directory`. */
function findCollectionRoot({ start }: Workspace, directory: string): string {
  const ancestors = getAncestors(directory);
  return (
    ancestors.slice(0, ancestors.indexOf(start)).findLast((path) => isAgentsDirectory(basename(path))) ?? directory
  );
}

function findLooseDefinitions(classifier: FileClassifier): Entry[] {
  const { workspace } = classifier;
  // The host's own findings cover the agents directory of a plugin, but not that of a marketplace.
  const hasManifest = (marker: string): boolean =>
    workspace.getKind(marker) === 'file' || workspace.getKind(getChildPath(marker, 'plugin.json')) === 'file';
  const pluginAgents = new Set(
    workspace
      .findPaths(isPluginMarker)
      .filter(hasManifest)
      .map((path) => getChildPath(dirname(path), 'agents')),
  );
  return [
    ...classifier.listCandidatesByDirectory((directory) => pluginAgents.has(directory), MAX_SAMPLED_DIRECTORIES),
  ].flatMap(([directory, candidates]): Entry[] => {
    const isExpected = classifier.isInAgentsDirectory(directory);
    const paths = candidates.filter((path) => !isRead(workspace, path) && !path.endsWith('.tmpl'));
    const files = classifier.findDefinitions(directory, paths);
    if (!isExpected && !files.values().some(({ isConfigured }) => isConfigured)) return [];
    const root = findCollectionRoot(workspace, directory);
    const tools = new Set(files.values().map(({ tool }) => tool));
    if (tools.size > 0 && !hasKnownTool(files)) return [['unknown-host', root]];
    return [...tools].flatMap((tool): Entry[] => {
      if (tool.isHost) return [['loose', root, tool]];
      // A directory that mostly holds other files would be a misleading name for these.
      const toolPaths = paths.filter((path) => files.get(path)?.tool === tool);
      return (toolPaths.length * 2 < candidates.length ? toolPaths : [root]).map((path) => ['other-tool', path, tool]);
    });
  });
}

/** The subdirectories of `directory`, such as `.cursor`, that are named like `agents` and are not empty. */
function listAgentsDirectories(workspace: Workspace, directory: string): string[] {
  return workspace
    .listDirectory(directory)
    .filter(({ name, kind }) => kind === 'directory' && isAgentsDirectory(name))
    .map(({ name }) => getChildPath(directory, name))
    .filter((path) => workspace.listDirectory(path).some(({ name }) => isCandidateName(name)));
}

/** The agents in hidden directories: those of other tools, and those in `.agents` that no host in this run read. */
function findHiddenAgents({ workspace }: FileClassifier): Entry[] {
  const isToolDirectory = (name: string): boolean =>
    name.startsWith('.') && (name === '.agents' || findDirectoryTool(name)?.isHost === false);
  return workspace.findPaths(isToolDirectory).flatMap((directory) => {
    const tool = findDirectoryTool(basename(directory));
    return listAgentsDirectories(workspace, directory)
      .filter((path) => !workspace.listDirectory(path).some(({ name }) => isRead(workspace, getChildPath(path, name))))
      .map((path): Entry => [tool ? 'other-tool' : 'unknown-host', path, tool]);
  });
}

/** Searches the skipped directories breadth first. Each result is a directory that can be passed to an audit. */
function findSkippedAgents(classifier: FileClassifier): Entry[] {
  const { workspace } = classifier;
  const queue = workspace
    .listSearchDirectories()
    .flatMap(([directory, entries]) =>
      entries
        .filter(({ name, kind }) => kind === 'directory' && (name === 'vendor' || isFixtureDirectory(name)))
        .map(({ name }) => getChildPath(directory, name)),
    );
  const hasUnreadAgent = (directory: string): boolean => {
    const paths = classifier.listCandidates(directory, workspace.listDirectory(directory)).slice(0, 1);
    const isAgent = (path: string): boolean => classifier.classifyPath(path)[0]?.role === 'agent';
    return paths.some((path) => isAgent(path) && !isRead(workspace, path));
  };
  const found: Entry[] = [];
  for (const [index, directory] of queue.entries()) {
    if (index >= MAX_SKIPPED_LISTINGS) break;
    const name = basename(directory);
    if (isAgentsDirectory(name) && hasUnreadAgent(directory)) {
      const parent = dirname(directory);
      found.push(['skipped', basename(parent).startsWith('.') ? dirname(parent) : directory]);
      continue;
    }
    for (const entry of workspace.listDirectory(directory)) {
      const isHidden = entry.name.startsWith('.') && !findDirectoryTool(entry.name)?.isHost;
      if (entry.kind !== 'directory' || isHidden || entry.name === 'node_modules') continue;
      queue.push(getChildPath(directory, entry.name));
    }
  }
  return found;
}

function listUserDirectories(layout: Layout): string[] {
  return [...layout.values()].flatMap((projects) =>
    [...projects.values()].flatMap(({ userDirectory }) => userDirectory ?? []),
  );
}

/** The settings and agents of user directories that chezmoi installs under another name. */
function findGeneratedFiles(classifier: FileClassifier, layout: Layout): Entry[] {
  const options = {
    accept: (name: string) => getInstalledName(name) !== name && isCandidateName(name),
    enter: isAgentsDirectory,
  };
  return listUserDirectories(layout)
    .flatMap((directory) => classifier.workspace.listFiles(directory, options))
    .filter((path) => classifier.classifyPath(path)[0] && !isRead(classifier.workspace, path))
    .map((path) => ['generated', path]);
}

/** The alternative settings files that mention a model, such as `settings-bedrock.json`. */
function findSettingsVariants({ workspace }: FileClassifier, layout: Layout): Entry[] {
  const isHostDirectory = (name: string): boolean => name.startsWith('.') && Boolean(findDirectoryTool(name)?.isHost);
  const directories = workspace.findPaths((name) => isHostDirectory(name) && isMarker(name));
  return [...directories, ...listUserDirectories(layout)]
    .flatMap((directory) => workspace.listFiles(directory, { accept: (name) => SETTINGS_VARIANT.test(name), depth: 1 }))
    .filter((path) => !isRead(workspace, path) && /model|effort/i.test(workspace.peekFile(path) ?? ''))
    .map((path) => ['variant', path]);
}

/** The directories such as `settings` that hold a host's settings under other names, as in a catalogue of presets. */
function findSettingsPresets({ workspace }: FileClassifier): Entry[] {
  const isPreset = (path: string): boolean => {
    const text = workspace.peekFile(path) ?? '';
    return !isRead(workspace, path) && MODEL_KEY.test(text) && classifyFile('settings.json', text).length > 0;
  };
  return workspace
    .findPaths((name) => PRESETS_DIRECTORY.test(name))
    .filter((directory) =>
      workspace
        .listFiles(directory, { accept: (name) => name.endsWith('.json'), depth: 2 })
        .slice(0, MAX_SAMPLED_PRESETS)
        .some(isPreset),
    )
    .map((directory) => ['variant', directory]);
}

/** Call it after every host has loaded. */
export function findUnaudited(classifier: FileClassifier, layout: Layout): Unaudited[] {
  const entries = classifier.workspace.runUntracked(() => [
    ...findLooseDefinitions(classifier),
    ...findGeneratedFiles(classifier, layout),
    ...findSettingsVariants(classifier, layout),
    ...findSettingsPresets(classifier),
    ...findHiddenAgents(classifier),
    ...findSkippedAgents(classifier),
  ]);
  return Array.from(groupBy(entries, ([reason, , tool]) => `${reason} ${tool?.id}`).values(), (group) => {
    const [reason, , tool] = group[0];
    return { reason, tool: tool?.title, paths: deduplicate(group.map(([, path]) => path)).sort() };
  });
}
