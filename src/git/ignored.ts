import { join } from '../workspace/paths.ts';
import { runGit } from './git.ts';

/** Lists the untracked paths that git ignores. An ignored directory stands for everything below it. */
export const LIST_IGNORED_ARGS = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];

/** The paths in the `output` of {@link LIST_IGNORED_ARGS}, without trailing slashes. */
export function parseIgnoredPaths(output: Buffer): string[] {
  const records = output.toString().split('\0').slice(0, -1);
  return records.map((path) => join(path));
}

/** The ignored paths, relative to `root`. Empty if git fails. */
export function listIgnoredPaths(root: string): string[] {
  return parseIgnoredPaths(runGit(root, LIST_IGNORED_ARGS).output);
}
