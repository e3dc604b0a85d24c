import type { Message } from '../core/message.ts';
import { isFixtureDirectory, isVendoredDirectory } from './excluded-directories.ts';
import { createIgnoreMatcher, type IgnoreMatcher } from './ignore-patterns.ts';
import { LIMITS } from './limits.ts';
import { createMessage } from './messages.ts';
import { getAncestors, getChildPath } from './paths.ts';
import type { Target } from './real-paths.ts';
import type { Entry } from './tree.ts';

/** An entry whose kind may not be known. */
export type ChildEntry = Pick<Entry, 'name'> & Partial<Entry>;

/** The private workspace operations that a directory walk needs. */
export interface WalkContext {
  readEntries(directory: string): Entry[];
  /** The entries that pass `isSearchedEntry`. */
  readSearchEntries(directory: string): Entry[];
  resolveTarget(path: string): Target | undefined;
  /** Like `resolveTarget`, but faster: `path` is `entry` of the directory `parent`. */
  resolveChild(path: string, parent: Target, entry: ChildEntry): Target | undefined;
  /** Reads a file without adding it to `Workspace.filesRead`. */
  readUntracked(path: string): string | undefined;
  skipPath(path: string, reason: Message): void;
}

export interface SearchOptions {
  /** Selects the files to return, by name. */
  accept: (name: string) => boolean;
  /** Selects the subdirectories to enter, by name. */
  enter?: (name: string) => boolean;
  /** 1 excludes all subdirectories. */
  depth?: number;
}

export type DirectoryListing = [directory: string, entries: Entry[]];

export const compareByName = (a: Entry, b: Entry): number => (a.name < b.name ? -1 : 1);

export function listFilesRecursively(context: WalkContext, directory: string, options: SearchOptions): string[] {
  const { accept, enter = (name) => !isVendoredDirectory(name), depth = Infinity } = options;
  const files: string[] = [];
  const root = context.resolveTarget(directory);
  if (!root) return files;
  const visited = new Set([root.realPath]);
  const visit = (parent: string, parentTarget: Target, level: number): void => {
    if (level > LIMITS.directoryDepth) {
      return context.skipPath(parent, createMessage('directoryTooDeep', { limit: LIMITS.directoryDepth }));
    }
    for (const entry of context.readEntries(parent).sort(compareByName)) {
      const { name, kind } = entry;
      if (kind === 'file' ? !accept(name) : kind === 'directory' && level >= depth) continue;
      const path = getChildPath(parent, name);
      const target = context.resolveChild(path, parentTarget, entry);
      if (!target || visited.has(target.realPath)) continue;
      if (target.kind === 'directory' ? level >= depth || !enter(name) : !accept(name)) continue;
      if (files.length >= LIMITS.files) {
        return context.skipPath(directory, createMessage('tooManyFiles', { limit: LIMITS.files }));
      }
      visited.add(target.realPath);
      if (target.kind === 'directory') visit(path, target, level + 1);
      else files.push(path);
    }
  };
  visit(directory, root, 1);
  return files;
}

export function listNestedFiles(
  context: WalkContext,
  directory: string,
  fileName: string,
): { name: string; path: string }[] {
  const files: { name: string; path: string }[] = [];
  const root = context.resolveTarget(directory);
  if (!root) return files;
  const fileEntry = { name: fileName };
  for (const entry of context.readEntries(directory).sort(compareByName)) {
    const parent = getChildPath(directory, entry.name);
    const parentTarget = context.resolveChild(parent, root, entry);
    const path = `${parent}/${fileName}`;
    if (parentTarget?.kind === 'directory' && context.resolveChild(path, parentTarget, fileEntry))
      files.push({ name: entry.name, path });
  }
  return files;
}

function isSearched({ name, kind }: Entry): boolean {
  if (kind !== 'directory' || name.startsWith('.') || name === '~') return false;
  return !isVendoredDirectory(name) && !isFixtureDirectory(name);
}

/** The directories that may contain a project or a plugin, breadth first. */
export function listSearchDirectories(context: WalkContext, start: string): DirectoryListing[] {
  const loadGitignore = (directory: string): IgnoreMatcher[] => {
    const text = context.readUntracked(getChildPath(directory, '.gitignore'));
    return text ? [createIgnoreMatcher(directory, text)] : [];
  };
  const listings: DirectoryListing[] = [];
  const queue = [{ directory: start, level: 1, inherited: getAncestors(start).slice(1).flatMap(loadGitignore) }];
  for (const { directory, level, inherited } of queue) {
    const entries = context.readSearchEntries(directory);
    listings.push([directory, entries]);
    const subdirectories = entries.filter(isSearched);
    if (subdirectories.length === 0 || level >= LIMITS.directoryDepth) continue;
    const matchers = [...inherited, ...loadGitignore(directory)];
    for (const { name } of subdirectories.sort(compareByName)) {
      const path = getChildPath(directory, name);
      if (matchers.some((isIgnored) => isIgnored(`${path}/`))) continue;
      queue.push({ directory: path, level: level + 1, inherited: matchers });
    }
  }
  return listings;
}
