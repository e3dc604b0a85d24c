/** Finds the `PreToolUse` hooks that set the model of a spawn call. Their source is searched, and never run. */

import type { Workspace } from '../../workspace/workspace.ts';
import type { Field } from './field.ts';

/** A matcher is a regular expression from the repo, so it is not evaluated. */
const SPAWN_MATCHER = /^(?:\.?\*)?$|\b(?:Agent|Task|spawn_agent)\b/;
const SCRIPT_PATH = /\.(?:[cm]?[jt]s|py|sh|rb|ps1)$|\/hooks\//;
const ROOT_VARIABLE = /^\$\{?(\w+)(?::-\.)?\}?/;
const GIT_ROOT = '$(git rev-parse --show-toplevel)';

export const MODEL_FIELD = /\b(?:model|(?:reasoning_)?effort)\b/;

/** The command of `hook`, followed by the text of each script that it names. */
function readHookSource(
  workspace: Workspace,
  hook: Field,
  directory: string,
  roots: ReadonlyMap<string, string>,
): string {
  const command = [hook.get('command'), ...hook.get('args').items].map(({ string }) => string).join(' ');
  const words = command
    .replaceAll(GIT_ROOT, '$GIT_ROOT')
    .replaceAll(/["']/g, '')
    .split(/[\s;&|]+/);
  const scripts = words.flatMap((word) => {
    if (!SCRIPT_PATH.test(word)) return [];
    const variable = ROOT_VARIABLE.exec(word)?.[1];
    const root = variable === undefined ? directory : roots.get(variable);
    return (root && workspace.peekFile(workspace.resolvePath(root, word.replace(ROOT_VARIABLE, '.')))) ?? [];
  });
  return [command, ...scripts].join('\n');
}

/** The hooks of `document` run in `directory`. `variables` has the directories that a command may name by a variable. */
export function hasSpawnHook(
  workspace: Workspace,
  document: Field,
  directory: string,
  variables: Readonly<Record<string, string>> = {},
): boolean {
  return document.get('hooks', 'PreToolUse').items.some((group) => {
    if (!SPAWN_MATCHER.test(group.get('matcher').string ?? '')) return false;
    const roots = new Map(Object.entries({ HOME: '~', GIT_ROOT: '.', ...variables }));
    const sources = group.get('hooks').items.map((hook) => readHookSource(workspace, hook, directory, roots));
    return sources.some((source) => source.includes('updatedInput') && MODEL_FIELD.test(source));
  });
}
