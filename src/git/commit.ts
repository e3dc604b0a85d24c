import { getOrCompute } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import { diskTree } from '../workspace/disk.ts';
import { createMessage, InputError } from '../workspace/messages.ts';
import { getRelativePath } from '../workspace/paths.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { matchesBlobId } from './blobs.ts';
import { createListingTree } from './commit-tree.ts';
import { findCommit, readGitOutput, isShallow, type GitRepository } from './git.ts';
import type { Head } from './head.ts';
import { getEntryPath, isSubmodule, listChanges, listCommit, type GitEntry } from './listing.ts';
import { openSubmodule } from './submodules.ts';

function createMissingRefError(repository: GitRepository, ref: string): UsageError {
  if (!isShallow(repository))
    return new UsageError(`No commit is named ${ref}. Check the spelling, or run "git fetch" first.`);
  const branch = /^origin\/([\w./-]+)$/.exec(ref)?.[1];
  const refspec = branch ? `${branch}:refs/remotes/${ref}` : /^[\da-f]{40,}$/.test(ref) && ref;
  const suggestion = refspec ? `Run "git fetch --depth=1 origin ${refspec}" first` : 'Fetch it first';
  return new UsageError(
    `This clone is shallow and lacks ${ref}. ${suggestion}, or clone in full (fetch-depth: 0 for actions/checkout).`,
  );
}

/** The id of the commit `ref`. Before the first commit, the empty tree stands for HEAD. */
function resolveRef(repository: GitRepository, ref: string): string {
  const commit = findCommit(repository, ref);
  if (commit !== undefined) return commit;
  if (ref !== 'HEAD') throw createMissingRefError(repository, ref);
  return readGitOutput(repository, ['hash-object', '-t', 'tree', '--stdin'], { input: '' }).toString().trim();
}

/** A missing file is skipped if the head has the same blob, and therefore skips it too. */
function createMissingBlobError({ index, skipped, repository }: Head, file: GitEntry): Error {
  const path = getEntryPath(file);
  if ((index ?? skipped)?.findEntry(path)?.id === file.id) return new InputError(createMessage('notInPartialClone'));
  const suggestion = repository.canFetch ? 'Fetching it failed: check out' : 'Clone';
  return new UsageError(
    `This partial clone lacks the base's ${path}. ${suggestion} without --filter to compare with it.`,
  );
}

/** Lists the commit `ref`, and returns a function that creates a workspace on it. */
function openCommit(headWorkspace: Workspace, ref: string, openedHead?: Head): () => Workspace {
  const { root, hasGit } = headWorkspace.options;
  if (!hasGit) throw new UsageError(`Cannot compare with ${ref}: ${root} is not in a git repository. Remove --base.`);
  const head = openedHead ?? { repository: { root }, tree: diskTree };
  const { repository, index } = head;
  const commit = resolveRef(repository, ref);
  // Git finds the staged changes much faster than it lists a large commit.
  const listing = index ? index.revertChanges(listChanges(repository, commit)) : listCommit(repository, commit);
  const tree = createListingTree({
    root,
    repository,
    commit,
    listing,
    mirrorsWorkTree: !index && !head.commit,
    readWorkTree: (path) => headWorkspace.rereadFile(path),
    createMissingError: (file) => createMissingBlobError(head, file),
  });
  const hasSameContent = (realPath: string): boolean => {
    const path = getRelativePath(root, realPath) ?? '.';
    const file = listing.findEntry(path);
    if (file?.kind !== 'file') return false;
    return index ? index.findEntry(path)?.id === file.id : matchesBlobId(file, headWorkspace.rereadFile(path));
  };
  return () => headWorkspace.createVariant(tree, hasSameContent);
}

/** By head and ref. A run that may measure compares twice, and the second comparison needs no git process. */
const openedCommits = new WeakMap<Workspace, Map<string, () => Workspace>>();

/** The state at `ref` of the repo of `headWorkspace`, read from git without a checkout. */
export function createCommitWorkspace(headWorkspace: Workspace, ref: string, openedHead?: Head): Workspace {
  const commits = getOrCompute(openedCommits, headWorkspace, () => new Map<string, () => Workspace>());
  return getOrCompute(commits, ref, () => openCommit(headWorkspace, ref, openedHead))();
}

/** The paths of the submodules that changed since `ref`, and of which the clone lacks the old or the new commit. */
export function findUnreadSubmodules({ repository, commit }: Head, ref: string): string[] {
  const isUnread = (entry: GitEntry | undefined): boolean => isSubmodule(entry) && !openSubmodule(repository, entry);
  return listChanges(repository, resolveRef(repository, ref), commit)
    .filter(({ before, after }) => isUnread(before) || isUnread(after))
    .map(({ path }) => path);
}
