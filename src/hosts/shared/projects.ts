import { deduplicate } from '../../core/collections.ts';
import type { Setting } from '../../core/setting.ts';
import type { Assumptions } from '../../engine/host.ts';
import type { OriginalProject } from '../../verify/driver.ts';
import { basename, getAncestors, getChildPath, dirname } from '../../workspace/paths.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** The arguments of `Host.load`. The host is started in `directory`. */
export interface LoadContext extends Assumptions {
  workspace: Workspace;
  directory: string;
}

/** The context in which the project of a driver was loaded. */
export function getLoadContext({ workspace, assumptions }: OriginalProject): LoadContext {
  return { ...assumptions, workspace, directory: workspace.start };
}

/** Resolves the path in `variable` against `directory`. `undefined` if the variable is unset or dynamic. */
export function resolveVariablePath({ workspace, directory }: LoadContext, variable?: Setting): string | undefined {
  return variable?.value && !variable.isDynamic ? workspace.resolvePath(directory, variable.value) : undefined;
}

/** The directory in which the host works: the one that its `flag` names if that exists, or else where it is started. */
export function resolveWorkingDirectory(context: LoadContext, flag: Setting | undefined): string {
  const path = resolveVariablePath(context, flag);
  return path !== undefined && context.workspace.getKind(path) === 'directory' ? path : context.directory;
}

/** Each of `markers`, paths relative to a project, that exists at or below the start directory, with its project. */
export function findMarkedProjects(
  workspace: Workspace,
  markers: readonly string[],
): { directory: string; marker: string }[] {
  const markersByFirstSegment = Map.groupBy(markers, (marker) => marker.split('/')[0]);
  return workspace
    .findPaths((name) => markersByFirstSegment.has(name))
    .flatMap((path) =>
      (markersByFirstSegment.get(basename(path)) ?? []).map((marker) => ({ directory: dirname(path), marker })),
    )
    .filter(({ directory, marker }) => !marker.includes('/') || workspace.getKind(getChildPath(directory, marker)));
}

/** The start directory, and each directory below it that contains one of `markers`. */
export function findMarkedDirectories(workspace: Workspace, markers: readonly string[]): string[] {
  return deduplicate([workspace.start, ...findMarkedProjects(workspace, markers).map(({ directory }) => directory)]);
}

/** The nearest git root, or `directory` if there is none. */
export function findGitRoot(workspace: Workspace, directory: string): string {
  const root = getAncestors(directory).find((ancestor) => workspace.getKind(getChildPath(ancestor, '.git')));
  return root ?? (workspace.options.hasGit ? '.' : directory);
}

/** The assumption to report when the user's files are not read. */
export function getUserAssumptions(hasUserFiles: boolean): string[] {
  return hasUserFiles ? [] : ['no user settings'];
}
