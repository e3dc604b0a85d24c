import { getOrCompute } from '../core/collections.ts';
import { getAncestors, basename, dirname } from './paths.ts';

export type EntryKind = 'file' | 'directory' | 'link' | 'other';

export interface Entry {
  name: string;
  kind: EntryKind;
}

/** A file system keyed by absolute path: the disk, a commit or memory. It never follows symlinks. */
export interface Tree {
  getKind(path: string): EntryKind | undefined;
  readEntries(directory: string): Entry[];
  /** The entries that pass `isSearchedEntry`, or `undefined` if filtering `readEntries` is as fast. */
  readSearchEntries?(directory: string): Entry[] | undefined;
  /** The text, including any byte order mark, or `undefined` if it exceeds `limitBytes`. */
  readFile(file: string, limitBytes: number): string | undefined;
  readLink(link: string): string;
}

/** Whether `error` is a failed system call, such as `EACCES`. Node's argument errors have a `code` but no `syscall`. */
export function isFileSystemError(error: unknown): boolean {
  return error instanceof Error && 'syscall' in error;
}

/** A tree of `files` and `links`, keyed by absolute path. Other paths are delegated to `base`. */
export function createMemoryTree(
  files: ReadonlyMap<string, string>,
  { links = new Map(), base }: { links?: ReadonlyMap<string, string>; base?: Tree } = {},
): Tree {
  const directories = new Map<string, Map<string, EntryKind>>();
  const addEntry = (path: string, kind: EntryKind): void => {
    for (const entry of getAncestors(path).slice(0, -1)) {
      const kinds = getOrCompute(directories, dirname(entry), () => new Map());
      kinds.set(basename(entry), entry === path ? kind : 'directory');
    }
  };
  for (const path of files.keys()) addEntry(path, 'file');
  for (const path of links.keys()) addEntry(path, 'link');

  return {
    getKind: (path) => directories.get(dirname(path))?.get(basename(path)) ?? base?.getKind(path),
    readEntries(directory) {
      const kinds = directories.get(directory) ?? new Map<string, EntryKind>();
      const baseEntries = base?.getKind(directory) === 'directory' ? base.readEntries(directory) : [];
      return [
        ...baseEntries.filter(({ name }) => !kinds.has(name)),
        ...[...kinds].map(([name, kind]) => ({ name, kind })),
      ];
    },
    readFile(file, limitBytes) {
      const text = files.get(file);
      if (text === undefined) return base?.readFile(file, limitBytes);
      return text.length > limitBytes ? undefined : text;
    },
    readLink: (link) => links.get(link) ?? base?.readLink(link) ?? '',
  };
}
