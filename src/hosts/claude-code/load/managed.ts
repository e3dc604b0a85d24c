/** Finds an organisation's managed settings, and merges their drop-in files. */

import { deduplicate } from '../../../core/collections.ts';
import { getDropInDirectory } from '../../../workspace/drop-ins.ts';
import { dirname, getAncestors, getChildPath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { mergeLayers } from '../../shared/layers.ts';
import type { LoadContext } from '../../shared/projects.ts';
import type { Layer, ModelList } from '../types.ts';

export const DROP_IN_DIRECTORY = 'managed-settings.d';

const POSIX_DIRECTORIES = ['/etc/claude-code', '/Library/Application Support/ClaudeCode'];
const WINDOWS_DIRECTORY = 'C:/Program Files/ClaudeCode';
const DRIVE_PREFIX = /^[a-z]:/i;

/** The path of `managed-settings.json`, which need not exist: the assumed one, else the machine's under `--user`. */
export function findManagedSettings({ workspace, managedSettings }: LoadContext): string | undefined {
  const { home } = workspace.options;
  if (managedSettings !== undefined || home === undefined) return managedSettings;
  const directories = DRIVE_PREFIX.test(home) ? [WINDOWS_DIRECTORY] : POSIX_DIRECTORIES;
  const directory = directories.find((path) => workspace.getKind(path));
  return directory && getChildPath(directory, 'managed-settings.json');
}

/** The drop-in files beside `managedSettings`, highest precedence first. */
export function listDropInFiles(workspace: Workspace, managedSettings: string): string[] {
  const directory = getDropInDirectory(managedSettings);
  const names = workspace.listDirectory(directory).map(({ name }) => name);
  return names
    .filter((name) => name.endsWith('.json') && !name.startsWith('.'))
    .sort()
    .reverse()
    .map((name) => getChildPath(directory, name));
}

/** The directory whose `.claude` has the managed definitions, unless that is a project's or the user's own. */
export function findManagedDirectory(context: LoadContext): string | undefined {
  const path = findManagedSettings(context);
  const parent = path && context.workspace.resolvePath('.', dirname(path));
  return parent === undefined || ['~', ...getAncestors(context.directory)].includes(parent) ? undefined : parent;
}

function mergeLists(lists: readonly (ModelList | undefined)[]): ModelList | undefined {
  const defined = lists.filter((list) => list !== undefined);
  const entries = deduplicate(defined.toReversed().flatMap((list) => list.entries));
  return defined[0] && { entries, setting: { ...defined[0].setting, value: `[${entries.join(', ')}]` } };
}

/** Merges the managed file and its drop-ins, highest precedence first: lists are combined, and tables merge by key. */
function mergeManagedLayers(layers: readonly Layer[]): Layer {
  return {
    ...mergeLayers(layers),
    env: mergeLayers(layers.map(({ env }) => env)),
    effortByModel: layers.flatMap(({ effortByModel = [] }) => effortByModel),
    maxEffortByModel: layers.flatMap(({ maxEffortByModel = [] }) => maxEffortByModel),
    modelOverrides: layers.flatMap(({ modelOverrides = [] }) => modelOverrides),
    availableModels: mergeLists(layers.map(({ availableModels }) => availableModels)),
    deniedModels: mergeLists(layers.map(({ deniedModels }) => deniedModels)),
    loadErrors: layers.flatMap(({ loadErrors = [] }) => loadErrors),
    requires: 'managedDropIns',
  };
}

/** Replaces the layers of drop-in files with one merged layer, which precedes that of the managed file alone. */
export function combineDropIns(layers: readonly Layer[]): readonly Layer[] {
  const others = layers.filter(({ requires }) => requires !== 'managedDropIns');
  if (others.length === layers.length) return layers;
  return [mergeManagedLayers(layers.filter(({ scope }) => scope === 'managed')), ...others];
}
