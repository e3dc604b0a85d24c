/** Decides from its source whether a local plugin may set a model or an effort. The source is never run. */

import { dirname } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';

const MODEL_HOOK = /\bconfig["']?\s*[:(]|chat\.(?:params|message)\b/;
const MODEL_FIELD = /model|variant|effort|reasoning|thinking/i;
const RELATIVE_IMPORT = /\b(?:from|import|require)\s{0,8}(?:\(\s{0,8})?["'](\.[^"'\n]{0,300})["']/g;
/** The hooks are then in a package, whose source is not at hand. */
const PACKAGE_EXPORT = /\bexport\s{1,8}(?:\*|\{[^{}]{0,300}\})\s{0,8}from\s{0,8}["'][^.]/;
const MAX_FILE_COUNT = 50;
const SUFFIXES = ['', '.ts', '.js', '/index.ts', '/index.js'];

/** The file that `specifier` names from `directory`. TypeScript lets `a.js` stand for `a.ts`. */
export function resolveModule(workspace: Workspace, directory: string, specifier: string): string | undefined {
  const path = workspace.resolvePath(directory, specifier);
  const candidates = [...SUFFIXES.map((suffix) => path + suffix), path.replace(/\.js$/, '.ts')];
  return candidates.find((candidate) => workspace.getKind(candidate) === 'file');
}

/** Searches the plugin at `entryPath` and the files that it imports. One that is not searched may set anything. */
export function maySetModel(workspace: Workspace, entryPath: string): boolean {
  const paths = new Set([entryPath]);
  let [hasHook, hasField] = [false, false];
  for (const path of paths) {
    const text = workspace.peekFile(path);
    if (text === undefined || paths.size > MAX_FILE_COUNT || PACKAGE_EXPORT.test(text)) return true;
    hasHook ||= MODEL_HOOK.test(text);
    hasField ||= MODEL_FIELD.test(text);
    for (const [, specifier = ''] of text.matchAll(RELATIVE_IMPORT)) {
      const importedPath = resolveModule(workspace, dirname(path), specifier);
      if (importedPath === undefined) return true;
      paths.add(importedPath);
    }
  }
  return hasHook && hasField;
}
