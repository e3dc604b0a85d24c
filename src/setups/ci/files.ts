/** Finds CI files, and what they refer to, without loading a parser. */

import { deduplicate, getOrCompute } from '../../core/collections.ts';
import { basename, dirname, getChildPath, isInRepo, join } from '../../workspace/paths.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export const GITLAB_FILE = '.gitlab-ci.yml';

const SHELL_VARIABLE = /\$\w+/g;
/** A word with a slash or a dot. */
const PATH = /(?<![\w./-])[\w-]{0,200}[./][\w./-]{0,200}/g;

/** A path to a directory or an executable, or one with the extension of a script or a YAML file. */
const REFERENCE = /\/[\w-]*$|\.(?:(?:ba)?sh|ya?ml|[cm]?[jt]s|py)$/;
const DIRECTORY = /(?:working-directory:|\bcd) +["']?([\w./-]{1,200})/g;
const MAX_DIRECTORIES = 16;
const TASK_FILES: [pattern: RegExp, path: string][] = [
  [/\b(?:npm|pnpm|yarn|bun) /, 'package.json'],
  [/\bmake\b/, 'Makefile'],
  [/\bjust\b/, 'justfile'],
];

/** YAML files, shell scripts and package scripts, whose own references are followed. */
const HAS_REFERENCES = /\.(?:ya?ml|(?:ba)?sh)$|^(?:[^.]+|package\.json)$/;

/** A file that may hold credentials, and usually exists only on a developer's machine. */
const DOTENV_FILE = /^\.env(?:\.local)?$/;

interface ScannedFile {
  path: string;
  text: string;
  references?: string[];
}

const scanCaches = new WeakMap<Workspace, Map<string, ScannedFile>>();

export function findWorkflows(workspace: Workspace): string[] {
  return workspace.listFiles('.github/workflows', { accept: (name) => /\.ya?ml$/.test(name), depth: 1 });
}

/** The GitHub workflows and the GitLab pipeline of the repo. */
export function findCiFiles(workspace: Workspace): string[] {
  return [...findWorkflows(workspace), ...(workspace.getKind(GITLAB_FILE) ? [GITLAB_FILE] : [])];
}

/**
 * Reads a file that a command names, to scan it. It may be a binary, so one above the size limit is not reported as
 * skipped. NULs are removed, so that a UTF-16 file that mentions a host is opened and reported.
 */
export function peekReferencedFile(workspace: Workspace, path: string): string | undefined {
  return DOTENV_FILE.test(basename(path)) ? undefined : workspace.peekFile(path)?.replaceAll('\0', '');
}

/** The paths at which the action in `directory` can have its manifest. */
export function getActionManifestPaths(directory: string): string[] {
  return ['action.yml', 'action.yaml'].map((name) => getChildPath(directory, name));
}

/** The files of the repo that `text`, from the file at `path`, seems to run or include. */
export function findReferences(workspace: Workspace, path: string, text: string): string[] {
  const named = Array.from(text.matchAll(DIRECTORY), ([, directory = '']) => directory);
  const directories = deduplicate(['.', dirname(path), ...named]).slice(0, MAX_DIRECTORIES);
  const taskFiles = TASK_FILES.flatMap(([pattern, file]) => (pattern.test(text) ? file : []));
  const paths = deduplicate(text.replace(SHELL_VARIABLE, '').match(PATH) ?? []);
  return deduplicate([...paths.filter((word) => REFERENCE.test(word)), ...taskFiles])
    .flatMap((reference) => directories.map((directory) => join(directory, reference.replace(/^\/+/, ''))))
    .filter((target) => isInRepo(target) && !/^\.\.|lock\.ya?ml$/.test(target))
    .flatMap((target) => (workspace.getKind(target) === 'directory' ? getActionManifestPaths(target) : target))
    .filter((target) => workspace.getKind(target) === 'file');
}

/** Yields each of `paths`, and then the actions, includes and scripts that they refer to. */
export function* readReachableFiles(workspace: Workspace, paths: readonly string[]): Generator<ScannedFile, undefined> {
  const cache = getOrCompute(scanCaches, workspace, () => new Map<string, ScannedFile>());
  const queue = new Set(paths);
  for (const path of queue) {
    const file = getOrCompute(cache, path, (): ScannedFile => {
      const isCiFile = path === GITLAB_FILE || dirname(path) === '.github/workflows';
      return { path, text: (isCiFile ? workspace.readFile(path) : peekReferencedFile(workspace, path)) ?? '' };
    });
    yield file;
    file.references ??= HAS_REFERENCES.test(basename(path)) ? findReferences(workspace, path, file.text) : [];
    for (const reference of file.references) queue.add(reference);
  }
}
