import { getOrCompute } from '../core/collections.ts';
import { HOSTS } from '../hosts/index.ts';
import { basename, dirname, getChildPath, join } from '../workspace/paths.ts';
import type { Entry } from '../workspace/tree.ts';
import type { Workspace } from '../workspace/workspace.ts';
import {
  classifyFile,
  classifyGroup,
  isAgentsDirectory,
  isCandidateName,
  type Classification,
  type GroupOptions,
} from './classify.ts';
import { findDirectoryTool } from './tools.ts';

/** The definitions of one directory, by path. A skill counts as a file of the directory that contains its own. */
export type DirectoryFiles = Map<string, Classification>;

/** A directory whose name does not suggest agents is skipped unless one of its first files is a definition. */
const SAMPLE_SIZE = 3;

const MARKERS = new Set(HOSTS.flatMap(({ markers }) => markers));
const SKILL_FILE = 'SKILL.md';
const MANIFEST_FILE = /^(?:Cargo|pyproject|mise|netlify|wrangler)\.toml$/;

/** A skill or a command only matters here if it sets a model or runs as a subagent. */
function isDefinition({ role, isConfigured }: Classification): boolean {
  return role === 'agent' || (isConfigured && (role === 'skill' || role === 'command'));
}

/** Classifies files of a workspace without counting them as read. */
export class FileClassifier {
  readonly workspace: Workspace;
  private readonly cache = new Map<string, Classification[]>();
  private readonly agentsDirectoryCache = new Map<string, boolean>();
  /** Outside git, the root is the directory that the user named, so its name is a sign. A clone's name is not. */
  private readonly rootName: string;

  constructor(workspace: Workspace) {
    const { root, hasGit } = workspace.options;
    const name = basename(root);
    this.workspace = workspace;
    this.rootName = !hasGit || (name.startsWith('.') && findDirectoryTool(name)) ? name : '';
  }

  /** The name of `directory`, which is empty for the root of a clone. */
  getDirectoryName(directory: string): string {
    return directory === '.' ? this.rootName : basename(directory);
  }

  isInAgentsDirectory(directory: string): boolean {
    if (directory === '.') return isAgentsDirectory(this.rootName);
    const compute = (): boolean =>
      isAgentsDirectory(basename(directory)) || this.isInAgentsDirectory(dirname(directory));
    return getOrCompute(this.agentsDirectoryCache, directory, compute);
  }

  classifyPath(path: string): Classification[] {
    return getOrCompute(this.cache, path, () =>
      classifyFile(join(this.rootName, path), this.workspace.peekFile(path) ?? ''),
    );
  }

  /** The paths in `directory` that may be definitions. JSON is only a format of agents in a directory of agents. */
  listCandidates(directory: string, entries: readonly Entry[]): string[] {
    const isExpected = directory === this.workspace.start || this.isInAgentsDirectory(directory);
    return entries
      .filter(({ name, kind }) => (kind === 'file' || (kind === 'link' && isExpected)) && isCandidateName(name))
      .filter(({ name }) => !MANIFEST_FILE.test(name) && (!name.includes('.json') || basename(directory) === 'agents'))
      .map(({ name }) => getChildPath(directory, name))
      .sort();
  }

  /** The definitions among `paths`, which are the candidates of `directory`. */
  findDefinitions(directory: string, paths: readonly string[], options?: GroupOptions): DirectoryFiles {
    const isExpected = directory === this.workspace.start || this.isInAgentsDirectory(directory);
    const isSampleEmpty = (): boolean => paths.slice(0, SAMPLE_SIZE).every((path) => !this.classifyPath(path)[0]);
    if (!isExpected && isSampleEmpty()) return new Map();
    const files = classifyGroup(new Map(paths.map((path) => [path, this.classifyPath(path)])), options);
    return new Map([...files].filter(([, file]) => isDefinition(file)));
  }

  /**
   * The candidate paths of each searched directory, breadth first. Omits the subtrees for which `isExcluded` holds,
   * and the supporting files of skills other than their `agents`. After `maxCount` directories, it only adds those named like `agents`.
   */
  listCandidatesByDirectory(isExcluded: (directory: string) => boolean, maxCount = Infinity): Map<string, string[]> {
    const candidates = new Map<string, string[]>();
    const excludedDirectories = new Set<string>();
    const skillDirectories = new Set<string>();
    for (const [directory, entries] of this.workspace.listSearchDirectories()) {
      const parent = dirname(directory);
      const isSupporting = skillDirectories.has(parent) && basename(directory) !== 'agents';
      if (isSupporting || excludedDirectories.has(parent) || isExcluded(directory)) {
        excludedDirectories.add(directory);
      } else if (directory !== this.workspace.start && entries.some(({ name }) => name === SKILL_FILE)) {
        skillDirectories.add(directory);
        getOrCompute(candidates, parent, () => []).push(getChildPath(directory, SKILL_FILE));
      } else if (candidates.size < maxCount || this.isInAgentsDirectory(directory)) {
        const paths = this.listCandidates(directory, entries).filter((path) => basename(path) !== SKILL_FILE);
        if (paths.length > 0) candidates.set(directory, paths);
      }
    }
    return candidates;
  }
}

/** Whether `name` marks the directory that contains it as a project or a plugin of some host. */
export function isMarker(name: string): boolean {
  return MARKERS.has(name);
}

export function isPluginMarker(name: string): boolean {
  return isMarker(name) && /-plugin$|-extension\.json$/.test(name);
}
