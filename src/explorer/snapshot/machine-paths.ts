import { deduplicate } from '../../core/collections.ts';
import { dirname, getRelativePath, isAbsolute } from '../../workspace/paths.ts';
import type { Workspace } from '../../workspace/workspace.ts';

type Replacement = [directory: string, placeholder: string];

/** A placeholder for each absolute directory that an audit can mention. Those outside repo and home are numbered. */
function getReplacements(workspaces: readonly Workspace[]): Replacement[] {
  const roots = workspaces.map(({ options }): Replacement => [options.root, '.']);
  const homes = workspaces.flatMap(({ options: { home } }): Replacement[] => (home === undefined ? [] : [[home, '~']]));
  const named = [...roots, ...homes];
  const isExternal = (file: string): boolean =>
    isAbsolute(file) && named.every(([directory]) => getRelativePath(directory, file) === undefined);
  const files = workspaces.flatMap(({ filesRead, skippedPaths, options: { namedFiles = [] } }) => [
    ...filesRead,
    ...skippedPaths.keys(),
    ...namedFiles,
  ]);
  const directories = deduplicate(files.filter(isExternal).map(dirname));
  return [...named, ...directories.map((path, index): Replacement => [path, `[directory ${index + 1}]`])];
}

/** Replaces this machine's absolute paths in `json`, so that a shared page does not disclose them. */
export function redactMachinePaths(json: string, workspaces: readonly Workspace[]): string {
  return getReplacements(workspaces)
    .filter(([directory]) => dirname(directory) !== directory)
    .sort(([a], [b]) => b.length - a.length)
    .reduce((text, [directory, placeholder]) => {
      const pattern = RegExp.escape(JSON.stringify(directory).slice(1, -1));
      return text.replace(new RegExp(`(?<=[" (=])${pattern}(?![\\w-]|\\.\\w)`, 'g'), placeholder);
    }, json);
}
