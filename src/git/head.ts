import { resolve } from 'node:path';
import { deduplicateBy } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import type { Options } from '../core/options.ts';
import { diskTree, findRepository, type Repository } from '../workspace/disk.ts';
import { createMessage, InputError } from '../workspace/messages.ts';
import { getRelativePath } from '../workspace/paths.ts';
import type { Tree } from '../workspace/tree.ts';
import { Workspace } from '../workspace/workspace.ts';
import { createListingTree } from './commit-tree.ts';
import { createCheckoutRepository, readGitOption, type GitRepository } from './git.ts';
import { listCommit, listIndex, listSkippedEntries, type Listing } from './listing.ts';

/** The state that is audited: the work tree, the index or a commit. */
export interface Head {
  repository: GitRepository;
  tree: Tree;
  /** Set if the state is the index. */
  index?: Listing;
  /** Set if the state is a commit. */
  commit?: string;
  /** The files that a sparse checkout leaves out of the work tree. */
  skipped?: Listing;
}

/** `git commit -a` and `git commit PATH` pass a temporary index to their hook. It applies to the current repo alone. */
function getIndexEnvironment(root: string): NodeJS.ProcessEnv {
  const file = process.env.GIT_INDEX_FILE;
  return file && findRepository('.').root === root ? { GIT_INDEX_FILE: resolve(root, file) } : {};
}

/** The work tree, completed with the files in `skippedTree`. */
function createSparseTree(root: string, skipped: Listing, skippedTree: Tree): Tree {
  const selectTree = (path: string): Tree => (diskTree.getKind(path) ? diskTree : skippedTree);
  return {
    getKind: (path) => selectTree(path).getKind(path),
    readEntries(directory) {
      const tree = selectTree(directory);
      const entries = tree === diskTree ? skipped.getEntries(getRelativePath(root, directory) ?? '') : [];
      if (entries.length === 0) return tree.readEntries(directory);
      return deduplicateBy([...tree.readEntries(directory), ...entries], ({ name }) => name);
    },
    readFile: (file, limitBytes) => selectTree(file).readFile(file, limitBytes),
    readLink: (link) => selectTree(link).readLink(link),
  };
}

/** Opens the state that `options` select. Files outside a sparse checkout are read from git. */
export function openHead(location: Repository, { staged, checkout }: Options): Head | undefined {
  const { root, hasGit } = location;
  if (!hasGit && staged)
    throw new UsageError(`Cannot read the index: ${root} is not in a git repository. Remove --staged.`);
  if (!hasGit) return undefined;
  const repository = checkout ? createCheckoutRepository(root) : { root, env: staged ? getIndexEnvironment(root) : {} };
  const workTree = new Workspace({ ...location, tree: diskTree });
  const createTree = (listing: Listing, commit = 'HEAD'): Tree =>
    createListingTree({
      root,
      repository,
      listing,
      commit,
      mirrorsWorkTree: false,
      readWorkTree: (path, limitBytes) => workTree.readFile(path, limitBytes) ?? '',
      createMissingError: () => new InputError(createMessage('notInPartialClone')),
    });

  if (staged) {
    const index = listIndex(repository);
    return { repository, index, tree: createTree(index) };
  }
  const commit = checkout?.headCommit;
  if (commit) return { repository, commit, tree: createTree(listCommit(repository, commit), commit) };
  if (readGitOption(repository, 'core.sparseCheckout') !== 'true') return { repository, tree: diskTree };
  const skipped = listSkippedEntries(repository);
  return { repository, skipped, tree: createSparseTree(root, skipped, createTree(skipped)) };
}
