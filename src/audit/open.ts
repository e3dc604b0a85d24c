import { homedir } from 'node:os';
import type { Options } from '../core/options.ts';
import { diskTree, findRepository, resolveUserPath, toForwardSlashes, type Repository } from '../workspace/disk.ts';
import { getDropInDirectory } from '../workspace/drop-ins.ts';
import { isFixtureDirectory } from '../workspace/excluded-directories.ts';
import { globDirectories } from '../workspace/glob.ts';
import { basename, dirname, getChildPath, getRelativePath } from '../workspace/paths.ts';
import { Workspace } from '../workspace/workspace.ts';
import { MARKERS } from './hosts.ts';
import { loadConfigAndBaseline } from './load-config.ts';
import type { Request } from './request.ts';

/** A project in a fixture or example directory is audited as its own repo, because some hosts read only the root. */
function isFixtureProject({ root, start }: Repository): boolean {
  const isInFixtures = start.split('/').slice(0, -1).some(isFixtureDirectory);
  return isInFixtures && MARKERS.some((marker) => diskTree.getKind(getChildPath(getChildPath(root, start), marker)));
}

/** No host starts in its own directory, so `.gemini` and `.gemini/agents` stand for the project that contains them. */
function findProject(repository: Repository): Repository {
  const directory = basename(repository.start) === 'agents' ? dirname(repository.start) : repository.start;
  return MARKERS.includes(basename(directory)) ? { ...repository, start: dirname(directory) } : repository;
}

/** Opens `directory` on disk, with its config file and baseline. `forcesWorkTree` reads no file from git. */
export async function openRequest(
  directory: string,
  options: Options,
  { forcesWorkTree = false } = {},
): Promise<Request> {
  const base = options.base ?? (options.staged ? 'HEAD' : undefined);
  const enclosing = findProject(findRepository(directory));
  const fixturePath = base === undefined && isFixtureProject(enclosing) ? enclosing.start : undefined;
  const repository = fixturePath
    ? { ...enclosing, root: getChildPath(enclosing.root, fixturePath), start: '.' }
    : enclosing;
  const [managedSettings, config] = [options.managedSettings, options.config].map((file) =>
    file === undefined ? undefined : resolveUserPath(file, 'file'),
  );
  const readsGit = base !== undefined || (options.checkout !== undefined && !fixturePath);
  const gitHead =
    readsGit && !forcesWorkTree ? (await import('../git/head.ts')).openHead(repository, options) : undefined;
  const pluginDirs = options.pluginDirs?.map((path) => resolveUserPath(path, 'directory'));
  const workspace = new Workspace({
    ...repository,
    tree: gitHead?.tree ?? diskTree,
    glob: globDirectories,
    listGitIgnoredPaths: async (root) => (await import('../git/ignored.ts')).listIgnoredPaths(root),
    home: options.user ? toForwardSlashes(homedir()) : undefined,
    namedFiles: [managedSettings ?? [], config ?? []].flat(),
    dropInDirectories: [managedSettings ?? []]
      .flat()
      .map(getDropInDirectory)
      .filter((path) => getRelativePath(repository.root, path) === undefined && diskTree.getKind(path) === 'directory'),
    pluginDirectories: pluginDirs,
  });
  const toWorkspacePath = (file?: string): string | undefined =>
    file && (getRelativePath(repository.root, file) ?? file);
  return loadConfigAndBaseline({
    workspace,
    fixturePath,
    gitHead,
    commandLine: { directory, options },
    options: { ...options, base, managedSettings: toWorkspacePath(managedSettings), config: toWorkspacePath(config) },
    environment: options.user ? process.env : undefined,
  });
}
