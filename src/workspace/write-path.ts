import { basename, dirname, getChildPath } from './paths.ts';
import type { Workspace } from './workspace.ts';

/**
 * The real path to write for `path`, which need not exist. Returns `undefined` if an entry that the workspace hides
 * occupies it, such as an ignored file or a symlink to a path outside the repo.
 */
export function resolveWritePath(workspace: Workspace, path: string): string | undefined {
  const realPath = workspace.getRealPath(path);
  if (realPath !== undefined || dirname(path) === path) return realPath;
  const directory = resolveWritePath(workspace, dirname(path));
  if (directory === undefined || workspace.getKind(dirname(path)) === 'file') return undefined;
  const destination = getChildPath(directory, basename(path));
  return workspace.options.tree.getKind(destination) ? undefined : destination;
}
