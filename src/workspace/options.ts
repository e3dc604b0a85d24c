import type { Tree } from './tree.ts';
import type { Workspace } from './workspace.ts';

export interface WorkspaceOptions {
  tree: Tree;
  /** The real, absolute path of the repo. */
  root: string;
  /** The host's working directory, relative to `root`. */
  start: string;
  hasGit: boolean;
  /** The home directory. Without it, nothing outside the repo is readable except `namedFiles`. */
  home?: string;
  /** Real, absolute paths of files outside the repo that the user passed as options. */
  namedFiles?: readonly string[];
  /** Real, absolute paths of the drop-in directories that belong to `namedFiles`. */
  dropInDirectories?: readonly string[];
  /** Real, absolute paths of the plugin checkouts that the user passed. Everything below them is readable. */
  pluginDirectories?: readonly string[];
  /** `globDirectories`. It is injected because fast-glob cannot run in a browser. */
  glob?: (workspace: Workspace, directory: string, pattern: string) => Promise<string[]>;
  /** `listIgnoredPaths`. It is injected because git cannot run in a browser. */
  listGitIgnoredPaths?: (root: string) => Promise<string[]>;
}
