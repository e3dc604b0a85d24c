import { mergeValues } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import { dirname, isAbsolute, isInRepo } from '../workspace/paths.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { Assume } from '../core/options.ts';
import type { Config } from './config.ts';
import { assertValidPolicy, readConfig } from './read.ts';

/** One file in a chain of `extends`. */
interface ConfigLayer {
  workspace: Workspace;
  path: string;
  data: Config;
}

export interface MergedConfig {
  data: Config;
  /** For each top-level key, the nearest file that sets it. */
  keyPaths: Record<string, string>;
}

export const MAX_LAYERS = 16;

/** A file that the user names, and that is not part of the audited state, may extend any file on the disk. */
function isCentral({ workspace, path }: ConfigLayer): boolean {
  const { namedFiles = [], tree } = workspace.options;
  const absolutePath = workspace.toAbsolutePath(path);
  return namedFiles.includes(absolutePath) && (!isInRepo(path) || !tree.getKind(absolutePath));
}

function readParentLayer(layer: ConfigLayer, rawPath: string): ConfigLayer {
  const path = layer.workspace.resolvePath(dirname(layer.path), rawPath);
  const namedFiles = [layer.workspace.toAbsolutePath(path)];
  const workspace = isCentral(layer) ? new Workspace({ ...layer.workspace.options, namedFiles }) : layer.workspace;
  if (!workspace.getKind(path) && !workspace.skippedPaths.has(path)) {
    const isOutside = !isInRepo(path) || path.startsWith('../');
    const problem = isOutside && !workspace.hasHome ? 'is outside the repo: use --config or --user' : 'is not a file';
    throw new UsageError(`${layer.path}: extends ${problem}`);
  }
  return { workspace, path, data: readConfig(workspace, path) };
}

/** Makes each `managedSettings` of an extended file in the repo relative to that file. */
function resolveManagedSettings({ workspace, path, data }: ConfigLayer): Config {
  const resolve = <Fields extends Assume>(fields: Fields): Fields => {
    if (!fields.managedSettings || !isInRepo(path) || isAbsolute(fields.managedSettings)) return fields;
    const managedSettings = workspace.toAbsolutePath(workspace.resolvePath(dirname(path), fields.managedSettings));
    return { ...fields, managedSettings };
  };
  const setups = Object.entries(data.setups ?? {}).map(([name, setup]) => [name, resolve(setup)] as const);
  return {
    ...data,
    ...(data.assume && { assume: resolve(data.assume) }),
    ...(data.setups && { setups: Object.fromEntries(setups) }),
  };
}

/** Reads the config file at `path`, merged over the files that it extends. */
export function readMergedConfig(workspace: Workspace, path: string): MergedConfig {
  let layer: ConfigLayer = { workspace, path, data: readConfig(workspace, path) };
  const layers = [layer];
  while (layer.data.extends !== undefined) {
    const parent = readParentLayer(layer, layer.data.extends);
    if (layers.length >= MAX_LAYERS || layers.some((other) => other.path === parent.path))
      throw new UsageError(`${layer.path}: extends forms a loop, or a chain of more than ${MAX_LAYERS} files`);
    layer = { ...parent, data: resolveManagedSettings(parent) };
    layers.unshift(layer);
  }
  const data = layers.reduce<unknown>((merged, next) => mergeValues(merged, next.data), {}) as Config;
  assertValidPolicy(workspace, path, data);
  const keyPaths = layers.flatMap((next) => Object.keys(next.data).map((key) => [key, next.path] as const));
  return { data, keyPaths: Object.fromEntries(keyPaths) };
}
