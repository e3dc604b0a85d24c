import { diskTree } from '../workspace/disk.ts';
import { getChildPath, resolve } from '../workspace/paths.ts';
import { createCheckoutRepository, fetchObjects, findCommit, readGitOutput, type GitRepository } from './git.ts';
import { getEntryPath, type GitEntry } from './listing.ts';

/** The repo that has the commit of the submodule `entry`, or `undefined` if the clone lacks that commit. */
export function openSubmodule(parent: GitRepository, entry: GitEntry): GitRepository | undefined {
  const path = getEntryPath(entry);
  const root = getChildPath(parent.root, path);
  const kind = diskTree.getKind(root);
  if (kind !== 'directory') {
    // `git rm` deletes the work tree of a submodule, and keeps its objects.
    const objects = readGitOutput(parent, ['rev-parse', '--git-path', `modules/${path}/objects`]);
    const env = { ...parent.env, GIT_ALTERNATE_OBJECT_DIRECTORIES: resolve(parent.root, objects.toString().trim()) };
    const repository = { root: parent.root, env };
    return findCommit(repository, entry.id) ? repository : undefined;
  }
  if (!diskTree.getKind(getChildPath(root, '.git'))) return undefined;
  const repository = parent.canFetch ? createCheckoutRepository(root) : { root };
  const isAvailable =
    findCommit(repository, entry.id) ?? (parent.canFetch && fetchObjects(repository, [entry.id], ['--depth=1']));
  return isAvailable ? repository : undefined;
}
