/** Decides which host reads which of the definitions that are outside the hosts' own directories. */
import { getOrCompute } from '../core/collections.ts';
import type { Sources } from '../engine/host.ts';
import { DEFAULT_HOST } from '../hosts/index.ts';
import { basename, dirname, getAncestors, getChildPath } from '../workspace/paths.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { classifyGroup, isCandidateName, SCORES, type Classification } from './classify.ts';
import type { DirectoryFiles, FileClassifier } from './file-classifier.ts';
import { getInstalledName } from './tools.ts';
import { DEFINITIONS_DIRECTORY, findUserDirectories, type UserDirectory } from './user-directories.ts';

const SHARED_DIRECTORIES = ['.claude/agents', '.claude/commands', '.claude/skills'];

interface MutableSources extends Sources {
  extraDirectories: string[];
  excludedPaths: string[];
}

/** By host id, then by the directory of the project that reads them. */
export type Layout = Map<string, Map<string, MutableSources>>;

export interface LayoutOptions {
  /** The directories that `paths.extra` matches. */
  extraDirectories: readonly string[];
  /** The ids of the hosts that the user selected. */
  hostIds?: readonly string[];
  /** Whether some host has its own directory at or below the start. If so, loose definitions are only named. */
  hasMarkers: boolean;
}

function getSources(layout: Layout, hostId: string, project: string): MutableSources {
  const projects = getOrCompute(layout, hostId, () => new Map<string, MutableSources>());
  return getOrCompute(projects, project, () => ({ extraDirectories: [], excludedPaths: [] }));
}

/** A directory in `paths.extra` is read by each host that has files in it, without the files of the others. */
function addExtraDirectory(
  layout: Layout,
  classifier: FileClassifier,
  directory: string,
  hostIds: readonly string[] = [],
): void {
  const { workspace } = classifier;
  const paths = workspace.listFiles(directory, { accept: isCandidateName });
  // The user configured the directory, so an unusual model alone does not make a file another host's.
  const options = { preferredHosts: hostIds, minimumScore: SCORES.content };
  const files = [...classifyGroup(new Map(paths.map((path) => [path, classifier.classifyPath(path)])), options)];
  const readerIds = files.length > 0 ? files.map(([, { tool }]) => tool.id) : [hostIds[0] ?? DEFAULT_HOST.id];
  for (const id of new Set(readerIds)) {
    const sources = getSources(layout, id, workspace.start);
    sources.extraDirectories.push(directory);
    sources.excludedPaths.push(...files.flatMap(([path, { tool }]) => (tool.id === id ? [] : path)));
  }
}

/** The entries of `directory`, and of the skills in it, that a host must not see if it is to read only `ownPaths`. */
function listExcludedPaths(classifier: FileClassifier, directory: string, ownPaths: ReadonlySet<string>): string[] {
  const directories = new Set([directory, ...[...ownPaths].map(dirname)]);
  return [...directories].flatMap((parent) =>
    classifier.workspace
      .listDirectory(parent)
      .map(({ name }) => getChildPath(parent, name))
      .filter((path) => !ownPaths.has(path) && !directories.has(path)),
  );
}

/** Most hosts require a `name`, so a directory with neither names nor signs belongs to an unknown tool. */
export function hasKnownTool(files: DirectoryFiles): boolean {
  return files.values().some(({ score, hasNameKey, role }) => score > 0 || hasNameKey || role !== 'agent');
}

/** The agents in `agentsDirectory`, such as `.claude/agents`, of each directory above the start, by name. */
function indexInheritedAgents(classifier: FileClassifier, agentsDirectory: string): Map<string | undefined, string[]> {
  const { workspace } = classifier;
  const paths = getAncestors(workspace.start)
    .slice(1)
    .flatMap((ancestor) => workspace.listFiles(getChildPath(ancestor, agentsDirectory), { accept: isCandidateName }));
  return Map.groupBy(paths, (path) => classifier.classifyPath(path)[0]?.name);
}

/** Loose directories form one project, except that a directory that repeats a name is a project of its own. */
function addLooseDirectories(
  layout: Layout,
  classifier: FileClassifier,
  isExcluded: (directory: string) => boolean,
  hostIds?: readonly string[],
): void {
  const namesByHost = new Map<string, Set<string>>();
  const inheritedAgents = new Map<string, Map<string | undefined, string[]>>();
  /** An inherited agent of the same name would take precedence, and the loose one would not be audited. */
  const listShadowingPaths = ({ role, name, standardPath }: Classification): string[] => {
    if (role !== 'agent') return [];
    const index = getOrCompute(inheritedAgents, dirname(standardPath), (path) =>
      indexInheritedAgents(classifier, path),
    );
    return index.get(name) ?? [];
  };
  for (const [directory, paths] of classifier.listCandidatesByDirectory(isExcluded)) {
    const files = classifier.findDefinitions(directory, paths, { preferredHosts: hostIds });
    if (!hostIds && !hasKnownTool(files)) continue;
    const filesByHost = Map.groupBy(files, ([, { tool }]) => tool.id);
    // In a directory of one host's agents, that host also reports the Markdown files that are not valid definitions.
    const isDedicated = filesByHost.size === 1 && classifier.isInAgentsDirectory(directory);
    const invalidPaths = isDedicated
      ? paths.filter((path) => path.endsWith('.md') && !classifier.classifyPath(path)[0])
      : [];
    for (const [id, hostFiles] of filesByHost) {
      const knownNames = getOrCompute(namesByHost, id, () => new Set<string>());
      const names = hostFiles.map(([, { role, name }]) => `${role} ${name}`);
      const isRepeated = names.some((name) => knownNames.has(name));
      if (!isRepeated) for (const name of names) knownNames.add(name);
      const sources = getSources(layout, id, isRepeated ? directory : classifier.workspace.start);
      const ownPaths = new Set([...hostFiles.map(([path]) => path), ...invalidPaths]);
      sources.extraDirectories.push(directory);
      for (const path of listExcludedPaths(classifier, directory, ownPaths)) sources.excludedPaths.push(path);
      for (const path of hostFiles.flatMap(([, file]) => listShadowingPaths(file))) sources.excludedPaths.push(path);
    }
  }
}

function addUserDirectory(layout: Layout, classifier: FileClassifier, { tool, path, project }: UserDirectory): void {
  const sources = getSources(layout, tool.id, project);
  if (sources.userDirectory !== undefined) return;
  const isGeneratedSettings = (name: string): boolean =>
    getInstalledName(name) !== name &&
    tool.files.some((signs) => signs.role === 'settings' && signs.name.test(getInstalledName(name)));
  sources.userDirectory = path;
  sources.unreadSettings = classifier.workspace.listFiles(path, { accept: isGeneratedSettings, depth: 1 });
}

/**
 * Hides the default host's own definitions from the host `hostId`, which the repo uses only for loose definitions.
 * Several hosts also read `.claude`, and would report files that nobody runs on them.
 */
export function excludeSharedDefinitions(layout: Layout, workspace: Workspace, hostId: string): void {
  for (const [project, { userDirectory, extraDirectories, excludedPaths }] of layout.get(hostId) ?? []) {
    if (userDirectory !== undefined) continue;
    const directories = getAncestors(project)
      .flatMap((ancestor) => SHARED_DIRECTORIES.map((path) => getChildPath(ancestor, path)))
      .filter((directory) => !extraDirectories.includes(directory));
    for (const directory of directories) {
      for (const { name } of workspace.listDirectory(directory)) excludedPaths.push(getChildPath(directory, name));
    }
  }
}

export function findLayout(
  classifier: FileClassifier,
  { extraDirectories, hostIds, hasMarkers }: LayoutOptions,
): Layout {
  const layout: Layout = new Map();
  const configured = new Set(extraDirectories);
  for (const directory of configured) addExtraDirectory(layout, classifier, directory, hostIds);
  const userDirectories = findUserDirectories(classifier).filter(({ path }) => !configured.has(path));
  const { start } = classifier.workspace;
  const userPaths = new Set(userDirectories.map(({ path }) => path));
  const isExcluded = (directory: string): boolean =>
    configured.has(directory) ||
    (directory !== start && userPaths.has(directory)) ||
    (userPaths.has(dirname(directory)) && DEFINITIONS_DIRECTORY.test(basename(directory)));
  if (!hasMarkers) addLooseDirectories(layout, classifier, isExcluded, hostIds);
  // Added last, so that the start directory is the first project.
  for (const directory of userDirectories) addUserDirectory(layout, classifier, directory);
  return layout;
}
