/**
 * A plugin's `config` and `chat.*` hooks can change any model. Every plugin is therefore a not-modelled input, unless
 * its source shows that it sets none.
 */
import reviewedPackages from '../../../../data/opencode-plugins.json' with { type: 'json' };
import { deduplicate } from '../../../core/collections.ts';
import { formatList } from '../../../core/format.ts';
import { dirname, getChildPath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { hasFlag } from '../../shared/flags.ts';
import type { LoadContext } from '../../shared/projects.ts';
import type { UnmodelledInput } from '../../shared/unmodelled-inputs.ts';
import { CONTENT_VARIABLE, type JsonSource } from './json.ts';
import { maySetModel, resolveModule } from './plugin-source.ts';
import type { Source } from './sources.ts';

export const PLUGIN_FILE = /\.[jt]s$/;

const LOCAL_PATH = /^(?:file:\/\/)?([./].*)/;
/** The name of a package, and its version, range or source. */
const PACKAGE = /^((?:@[a-z\d][a-z\d._-]{0,60}\/)?[a-z\d][a-z\d._-]{0,60})(?:$|@(.*))/;
const MAX_NAMES = 5;
const REVIEWED_PACKAGES = new Map(Object.entries(reviewedPackages));

export interface Plugins {
  unmodelledInputs: UnmodelledInput[];
  notes: string[];
}

function arePluginsDisabled({ env, args }: LoadContext): boolean {
  return /^(?:1|true)$/i.test(env.OPENCODE_PURE?.value ?? '') || hasFlag(args, '--pure');
}

/** Whether `data/opencode-plugins.json` has the package `name`, and `spec` names no other source for it. */
function isReviewed(name: string, spec = ''): boolean {
  const repository = REVIEWED_PACKAGES.get(name)?.split('@', 1)[0];
  if (repository === undefined) return false;
  return !/[:/]/.test(spec) || spec.split('#', 1)[0] === `git+https://github.com/${repository}.git`;
}

/** An entry is a specifier or `[specifier, options]`. A URL is never shown, as it may contain a secret. */
function findConfiguredPlugins({ workspace, directory }: LoadContext, { file, root }: JsonSource): string[] {
  return root.get('plugin').items.flatMap((entry) => {
    const specifier = entry.string ?? entry.items[0]?.string ?? '';
    const localPath = LOCAL_PATH.exec(specifier)?.[1];
    const path = localPath && resolveModule(workspace, file ? dirname(file) : directory, localPath);
    if (path) return maySetModel(workspace, path) ? path : [];
    const [, name, spec] = PACKAGE.exec(specifier) ?? [];
    if (name) return isReviewed(name, spec) ? [] : name;
    return `an entry in ${file ?? CONTENT_VARIABLE}`;
  });
}

function findPluginFiles(workspace: Workspace, { path }: Source): string[] {
  const options = { accept: (name: string) => PLUGIN_FILE.test(name), depth: 1 };
  return ['plugin', 'plugins']
    .flatMap((name) => workspace.listFiles(getChildPath(path, name), options))
    .filter((file) => maySetModel(workspace, file));
}

export function findPlugins(context: LoadContext, jsonSources: JsonSource[], directories: Source[]): Plugins {
  if (arePluginsDisabled(context)) return { unmodelledInputs: [], notes: [] };
  const names = deduplicate([
    ...jsonSources.flatMap((source) => findConfiguredPlugins(context, source)),
    ...directories.flatMap((source) => findPluginFiles(context.workspace, source)),
  ]);
  if (names.length === 0) return { unmodelledInputs: [], notes: [] };
  const list = formatList(names, MAX_NAMES);
  return {
    unmodelledInputs: [{ name: `A plugin (${list})` }],
    notes: [
      `These plugins may set a model, so every model is unknown: ${list}. To audit without them, pass --env OPENCODE_PURE=1.`,
    ],
  };
}
