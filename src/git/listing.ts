import { getOrCompute } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import { basename, dirname, getChildPath } from '../workspace/paths.ts';
import { isSearchedEntry, isSearchedFileName } from '../workspace/searched-names.ts';
import type { Entry, EntryKind } from '../workspace/tree.ts';
import { getOnlineEnvironment, readGitOutput, type GitRepository } from './git.ts';

/** An entry of a commit or of the index. A submodule has the kind `directory`. */
export interface GitEntry extends Entry {
  directory: string;
  /** The id of a blob, or of a submodule's commit. Empty for any other directory. */
  id: string;
}

/** A path that differs between a commit and the head. `before` and `after` are unset where it does not exist. */
export interface GitChange {
  path: string;
  before?: GitEntry;
  after?: GitEntry;
}

const MODE_LENGTH = '100644'.length;

function getEntryKind(text: string, modeOffset: number): EntryKind {
  if (text.startsWith('10', modeOffset)) return 'file';
  return text.startsWith('12', modeOffset) ? 'link' : 'directory';
}

export function getEntryPath({ directory, name }: GitEntry): string {
  return getChildPath(directory, name);
}

export function isSubmodule(entry: GitEntry | undefined): entry is GitEntry {
  return entry?.kind === 'directory' && entry.id !== '';
}

/** The entries of one directory. The files that no search sees are most of a large repo, so they are parsed on demand. */
interface Directory {
  /** Those that pass `isSearchedEntry`. */
  searched: GitEntry[];
  /** The offsets of the records of the other files. */
  offsets: number[];
  /** The entries at `offsets`, once they are parsed. */
  others?: GitEntry[];
  searchedByName?: Map<string, GitEntry>;
  othersByName?: Map<string, GitEntry>;
}

const indexByName = (entries: readonly GitEntry[]): Map<string, GitEntry> =>
  new Map(entries.map((entry) => [entry.name, entry]));

/** The entries of a commit or of the index. Paths are relative to the repo root. */
export class Listing {
  private readonly text: string;
  private readonly isIndex: boolean;
  private readonly directories: Map<string, Directory>;

  private constructor(text: string, isIndex: boolean, directories: Map<string, Directory>) {
    this.text = text;
    this.isIndex = isIndex;
    this.directories = directories;
  }

  /** Parses NUL-terminated records of `MODE ID STAGE<tab>PATH` (`isIndex`) or `MODE TYPE ID<tab>PATH`. */
  static parse(text: string, isIndex: boolean): Listing {
    const listing = new Listing(text, isIndex, new Map([['.', { searched: [], offsets: [] }]]));
    let [path, prefix, directory] = ['.', '', listing.addDirectory('.')];
    for (let start = 0, end = text.indexOf('\0'); end >= 0; start = end + 1, end = text.indexOf('\0', start)) {
      const pathStart = text.indexOf('\t', start) + 1;
      let name = text.slice(pathStart + prefix.length, end);
      // Records are sorted, so most have the directory of the previous one.
      if (!text.startsWith(prefix, pathStart) || name.includes('/')) {
        const filePath = text.slice(pathStart, end);
        [path, name] = [dirname(filePath), basename(filePath)];
        prefix = filePath.slice(0, -name.length);
        directory = listing.addDirectory(path);
      }
      if (getEntryKind(text, start) === 'file' && !isSearchedFileName(name)) directory.offsets.push(start);
      else directory.searched.push(listing.parseEntry(start, path, name));
    }
    return listing;
  }

  hasDirectory(path: string): boolean {
    return this.directories.has(path);
  }

  getSearchedEntries(path: string): GitEntry[] {
    return this.directories.get(path)?.searched ?? [];
  }

  getEntries(path: string): GitEntry[] {
    return [...this.getSearchedEntries(path), ...this.getOtherEntries(path)];
  }

  findEntry(path: string): GitEntry | undefined {
    const [parent, name] = [dirname(path), basename(path)];
    const directory = this.directories.get(parent);
    if (!directory) return undefined;
    const entry = (directory.searchedByName ??= indexByName(directory.searched)).get(name);
    if (entry || isSearchedFileName(name)) return entry;
    return (directory.othersByName ??= indexByName(this.getOtherEntries(parent))).get(name);
  }

  /** The files and symlinks whose name ends in `suffix`, which must be the extension or the name of `example`. */
  findFiles(example: GitEntry, suffix: string): GitEntry[] {
    const getCandidates = (path: string): GitEntry[] =>
      isSearchedEntry(example) ? this.getSearchedEntries(path) : this.getOtherEntries(path);
    const isMatch = ({ name, kind }: GitEntry): boolean =>
      name.endsWith(suffix) && (kind === 'file' || kind === 'link');
    return [...this.directories.keys()].flatMap((path) => getCandidates(path).filter(isMatch));
  }

  /** A copy in which each path of `changes` has its `before` state. It shares the unchanged directories. */
  revertChanges(changes: readonly GitChange[]): Listing {
    const listing = new Listing(this.text, this.isIndex, new Map(this.directories));
    for (const [path, group] of Map.groupBy(changes, (change) => dirname(change.path))) {
      const names = new Set(group.map((change) => basename(change.path)));
      listing.addDirectory(path, true);
      // A subdirectory with a changed name is filled or emptied by other changes.
      const kept = listing.getEntries(path).filter(({ name, id }) => id === '' || !names.has(name));
      listing.setEntries(path, [...kept, ...group.flatMap(({ before }) => before ?? [])]);
    }
    for (const { path } of changes) listing.removeIfEmpty(dirname(path));
    return listing;
  }

  /** Replaces the directory, which may be shared with another listing. */
  setEntries(path: string, entries: readonly GitEntry[]): void {
    const others = entries.filter((entry) => !isSearchedEntry(entry));
    this.directories.set(path, { searched: entries.filter(isSearchedEntry), offsets: [], others });
  }

  private parseEntry(start: number, directory: string, name?: string): GitEntry {
    const { text, isIndex } = this;
    const tab = text.indexOf('\t', start);
    const idStart = isIndex ? start + MODE_LENGTH + 1 : text.indexOf(' ', start + MODE_LENGTH + 1) + 1;
    const id = text.slice(idStart, isIndex ? tab - ' 0'.length : tab);
    name ??= basename(text.slice(tab + 1, text.indexOf('\0', tab)));
    return { name, kind: getEntryKind(text, start), directory, id };
  }

  private getOtherEntries(path: string): GitEntry[] {
    const directory = this.directories.get(path);
    return directory ? (directory.others ??= directory.offsets.map((start) => this.parseEntry(start, path))) : [];
  }

  /** Returns the directory at `path`, after adding it to its ancestors. `isShared` copies those before writing. */
  private addDirectory(path: string, isShared = false): Directory {
    return getOrCompute(this.directories, path, () => {
      const entry: GitEntry = { name: basename(path), kind: 'directory', directory: dirname(path), id: '' };
      const parent = this.addDirectory(entry.directory, isShared);
      if (isShared) this.setEntries(entry.directory, [...this.getEntries(entry.directory), entry]);
      else parent.searched.push(entry);
      return { searched: [], offsets: [] };
    });
  }

  private removeIfEmpty(path: string): void {
    const { searched, offsets, others } = this.directories.get(path) ?? {};
    if (path === '.' || !searched || searched.length + (others ?? offsets ?? []).length > 0) return;
    this.directories.delete(path);
    const [parent, name] = [dirname(path), basename(path)];
    const siblings = this.getEntries(parent).filter((entry) => entry.name !== name || entry.id !== '');
    this.setEntries(parent, siblings);
    this.removeIfEmpty(parent);
  }
}

export function listCommit(repository: GitRepository, commit: string): Listing {
  // A treeless clone lacks the directories of every commit that it has not checked out.
  const env = repository.canFetch ? getOnlineEnvironment() : {};
  return Listing.parse(readGitOutput(repository, ['ls-tree', '-r', '-z', commit], { env }).toString(), false);
}

export function listIndex(repository: GitRepository): Listing {
  const text = readGitOutput(repository, ['ls-files', '--stage', '-z']).toString();
  // Every conflict has an entry at stage 2 or 3.
  const conflict = / [23]\t([^\0]*)/.exec(text)?.[1];
  if (conflict !== undefined)
    throw new UsageError(`--staged cannot read ${conflict}: resolve its merge conflict first`);
  return Listing.parse(text, true);
}

/** The entries of the index that a sparse checkout leaves out of the work tree. */
export function listSkippedEntries(repository: GitRepository): Listing {
  const records = readGitOutput(repository, ['ls-files', '--stage', '-t', '-z']).toString().split('\0');
  return Listing.parse(records.map((record) => (record.startsWith('S ') ? `${record.slice(2)}\0` : '')).join(''), true);
}

/** The changes from `commit` to `headCommit`, or else to the index. A file added with `git add -N` is not a change. */
export function listChanges(repository: GitRepository, commit: string, headCommit?: string): GitChange[] {
  const flags = ['--raw', '-z', '--no-abbrev', '--no-renames', '--ignore-submodules=none', commit];
  const args = headCommit
    ? ['diff-tree', '-r', ...flags, headCommit, '--']
    : ['diff-index', '--cached', '--ita-invisible-in-index', ...flags, '--'];
  const records = readGitOutput(repository, args)
    .toString()
    .matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g);
  return Array.from(records, ([, oldMode = '', newMode = '', oldId = '', newId = '', path = '']) => {
    const toEntry = (mode: string, id: string): GitEntry | undefined =>
      Number(mode) === 0
        ? undefined
        : { name: basename(path), kind: getEntryKind(mode, 0), directory: dirname(path), id };
    return { path, before: toEntry(oldMode, oldId), after: toEntry(newMode, newId) };
  });
}
