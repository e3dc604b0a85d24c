import { deduplicateBy, getOrCompute } from '../core/collections.ts';
import { diskTree } from '../workspace/disk.ts';
import { LIMITS } from '../workspace/limits.ts';
import { getAncestors, getChildPath, getRelativePath } from '../workspace/paths.ts';
import type { Entry, Tree } from '../workspace/tree.ts';
import { BlobReader, type BlobSource } from './blobs.ts';
import { readGitOutput, type GitRepository } from './git.ts';
import { LIST_IGNORED_ARGS, parseIgnoredPaths } from './ignored.ts';
import { createLineEndingConverter } from './line-endings.ts';
import { isSubmodule, listCommit, type GitEntry } from './listing.ts';
import { openSubmodule } from './submodules.ts';

export interface TreeSource extends BlobSource {
  /** The absolute path at which the listing is mounted. */
  root: string;
  /** The tree is compared with the work tree, so it gets the same git-ignored files and line endings. */
  mirrorsWorkTree: boolean;
}

/** Returns a test for whether a path is git-ignored, or is an ancestor of such a path. */
function createIgnoredPathMatcher(repository: GitRepository): (path: string) => boolean {
  const exactPaths = new Set(parseIgnoredPaths(readGitOutput(repository, LIST_IGNORED_ARGS)));
  const ancestorPaths = new Set([...exactPaths].flatMap(getAncestors));
  if (exactPaths.size === 0) return () => false;
  return (path) => ancestorPaths.has(path) || getAncestors(path).some((ancestor) => exactPaths.has(ancestor));
}

/** Returns a function that finds the tree of the submodule that contains a path. */
function createSubmoduleLookup(source: TreeSource): (path: string) => Tree | undefined {
  const { root, listing, mirrorsWorkTree } = source;
  const trees = new Map<string, Tree | undefined>();
  const openTree = (directory: string): Tree | undefined => {
    const entry = listing.findEntry(directory);
    if (!isSubmodule(entry)) return undefined;
    const repository = openSubmodule(source.repository, entry);
    // Without the commit, both sides read the same files, and the comparison names the submodule if it changed.
    if (!repository) return diskTree.getKind(getChildPath(root, directory)) === 'directory' ? diskTree : undefined;
    const submoduleListing = listCommit(repository, entry.id);
    // Hosts stop searching for a project's files at the nearest `.git`.
    const marker: GitEntry = { name: '.git', kind: 'other', directory: '.', id: '' };
    submoduleListing.setEntries('.', [...submoduleListing.getEntries('.'), marker]);
    return createListingTree({
      ...source,
      repository,
      root: getChildPath(root, directory),
      commit: entry.id,
      listing: submoduleListing,
      readWorkTree: (path, limitBytes) => source.readWorkTree(getChildPath(directory, path), limitBytes),
      mirrorsWorkTree: mirrorsWorkTree && repository.root !== source.repository.root,
    });
  };
  return (path) => {
    if (listing.hasDirectory(path)) return undefined;
    const directory = getAncestors(path).findLast((ancestor) => !listing.hasDirectory(ancestor)) ?? path;
    return getOrCompute(trees, directory, openTree);
  };
}

/** The files of a listing, with its submodules at their recorded commits. Paths outside it are read from the disk. */
export function createListingTree(source: TreeSource): Tree {
  const { root, listing, mirrorsWorkTree } = source;
  const blobs = new BlobReader(source);
  const isIgnored = mirrorsWorkTree ? createIgnoredPathMatcher(source.repository) : () => false;
  const convertLineEndings = mirrorsWorkTree ? createLineEndingConverter(source, blobs) : undefined;
  const findSubmoduleTree = createSubmoduleLookup(source);

  return {
    getKind(absolutePath) {
      const path = getRelativePath(root, absolutePath);
      if (path === undefined || path === '.') return diskTree.getKind(absolutePath);
      const kind = listing.findEntry(path)?.kind;
      return kind ?? (findSubmoduleTree(path) ?? (isIgnored(path) ? diskTree : undefined))?.getKind(absolutePath);
    },
    readEntries(absolutePath) {
      const directory = getRelativePath(root, absolutePath);
      const otherTree = directory === undefined ? diskTree : findSubmoduleTree(directory);
      if (otherTree || directory === undefined) return otherTree?.readEntries(absolutePath) ?? [];
      const committed: Entry[] = listing.getEntries(directory);
      if (!isIgnored(directory) || diskTree.getKind(absolutePath) !== 'directory') return committed;
      const local = diskTree.readEntries(absolutePath).filter(({ name }) => isIgnored(getChildPath(directory, name)));
      return deduplicateBy([...committed, ...local], ({ name }) => name);
    },
    readSearchEntries(absolutePath) {
      const directory = getRelativePath(root, absolutePath);
      const isListed = directory !== undefined && listing.hasDirectory(directory) && !isIgnored(directory);
      return isListed ? listing.getSearchedEntries(directory) : undefined;
    },
    readFile(absolutePath, limitBytes) {
      const path = getRelativePath(root, absolutePath);
      const file = path === undefined ? undefined : listing.findEntry(path);
      if (!file) return ((path && findSubmoduleTree(path)) || diskTree).readFile(absolutePath, limitBytes);
      const text = blobs.readBlob(file, limitBytes);
      return text && convertLineEndings ? convertLineEndings(file, text) : text;
    },
    readLink(absolutePath) {
      const path = getRelativePath(root, absolutePath);
      const link = path === undefined ? undefined : listing.findEntry(path);
      if (!link) return ((path && findSubmoduleTree(path)) || diskTree).readLink(absolutePath);
      return blobs.readBlob(link, LIMITS.fileBytes) ?? '';
    },
  };
}
