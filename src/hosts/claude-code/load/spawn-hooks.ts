/** Finds the hooks and mods that set the model of an `Agent` call. */

import { dirname, getChildPath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { Field } from '../../shared/field.ts';
import { readJsonRoot } from '../../shared/json-file.ts';
import type { LoadContext } from '../../shared/projects.ts';
import { hasSpawnHook, MODEL_FIELD } from '../../shared/spawn-hooks.ts';
import type { UnmodelledInput } from '../../shared/unmodelled-inputs.ts';
import type { Plugin } from './plugins.ts';
import type { SettingsFile } from './settings-files.ts';

/** Whether the hooks file at `path` names a mod with an `agent.spawn` hook that mentions a model. */
function hasModelMod(workspace: Workspace, path: string, document: Field): boolean {
  return document.get('modules').items.some(({ string }) => {
    const source = string && workspace.peekFile(workspace.resolvePath(dirname(path), string));
    return source && /["'`]agent\.spawn["'`]/.test(source) && MODEL_FIELD.test(source);
  });
}

export function findSpawnHooks(context: LoadContext, files: SettingsFile[], plugins: Plugin[]): UnmodelledInput[] {
  const { workspace, directory } = context;
  const variables = { CLAUDE_PROJECT_DIR: directory };
  const settingsPaths = files.flatMap(({ path, root }) =>
    hasSpawnHook(workspace, root, directory, variables) ? (path ?? 'inline settings') : [],
  );
  const pluginPaths = plugins.flatMap(({ root }) => {
    const path = getChildPath(root, 'hooks/hooks.json');
    const document = readJsonRoot(workspace, path);
    const hasHook = hasSpawnHook(workspace, document, directory, { ...variables, CLAUDE_PLUGIN_ROOT: root });
    return hasHook || hasModelMod(workspace, path, document) ? path : [];
  });
  return [...settingsPaths, ...pluginPaths].map((path) => ({ name: `A hook for Agent calls in ${path}` }));
}
