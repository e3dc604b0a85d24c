import { resolve } from '../../src/workspace/paths.ts';
import { createMemoryTree } from '../../src/workspace/tree.ts';
import type { WorkspaceOptions } from '../../src/workspace/options.ts';
import { Workspace } from '../../src/workspace/workspace.ts';

/** An in-memory workspace. Relative paths are resolved against `options.root`, which defaults to `/repo`. */
export function createWorkspace(
  files: Record<string, string>,
  { links = {}, ...options }: Partial<WorkspaceOptions> & { links?: Record<string, string> } = {},
) {
  const { root = '/repo' } = options;
  const toAbsoluteKeys = (entries: Record<string, string>) =>
    new Map(Object.entries(entries).map(([path, text]) => [resolve(root, path), text]));
  const tree = createMemoryTree(toAbsoluteKeys(files), { links: toAbsoluteKeys(links) });
  return new Workspace({ tree, root, start: '.', hasGit: true, ...options });
}
