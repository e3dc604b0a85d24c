import {
  accessSync,
  closeSync,
  constants,
  type Dirent,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  readdirSync,
} from 'node:fs';
import { sep } from 'node:path';
import { getErrorCode, UsageError } from '../core/errors.ts';
import { getAncestors, getChildPath, getRelativePath } from './paths.ts';
import { isFileSystemError, type EntryKind, type Tree } from './tree.ts';

function getEntryKind(entry: Dirent | Stats): EntryKind {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'directory';
  return entry.isSymbolicLink() ? 'link' : 'other';
}

export function toForwardSlashes(nativePath: string): string {
  return nativePath.replaceAll(sep, '/');
}

/** Nearly every file fits, which saves a `stat` and an allocation. A buffer of many MB would trigger a full GC. */
const buffer = Buffer.allocUnsafeSlow(2 ** 17);

export const diskTree: Tree = {
  getKind(file) {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    return stats && getEntryKind(stats);
  },
  readEntries: (directory) =>
    readdirSync(directory, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: getEntryKind(entry) })),
  readFile(file, limitBytes) {
    const descriptor = openSync(file, 'r');
    try {
      const length = readSync(descriptor, buffer, 0, buffer.length, 0);
      const fitsBuffer = length < buffer.length;
      if ((fitsBuffer ? length : fstatSync(descriptor).size) > limitBytes) return undefined;
      return fitsBuffer ? buffer.toString('utf8', 0, length) : readFileSync(descriptor, 'utf8');
    } finally {
      closeSync(descriptor);
    }
  },
  readLink: (link) => toForwardSlashes(readlinkSync(link)),
};

/** Resolves a path from the command line to a real, absolute path. Throws a `UsageError` if it is unusable. */
export function resolveUserPath(path: string, expected: 'file' | 'directory'): string {
  let realPath: string;
  try {
    realPath = toForwardSlashes(realpathSync.native(path));
    accessSync(realPath, constants.R_OK);
  } catch (error) {
    if (!isFileSystemError(error)) throw error;
    const code = getErrorCode(error);
    throw new UsageError(code === 'ENOENT' ? `No such ${expected}: ${path}` : `Cannot read ${path} (${code})`);
  }
  if (diskTree.getKind(realPath) !== expected) throw new UsageError(`Not a ${expected}: ${path}`);
  return realPath;
}

export interface Repository {
  /** The nearest git root at or above the audited directory, or else that directory. */
  root: string;
  /** The audited directory, relative to `root`. */
  start: string;
  hasGit: boolean;
}

export function findRepository(path: string): Repository {
  const directory = resolveUserPath(path, 'directory');
  const gitRoot = getAncestors(directory).find((candidate) => existsSync(getChildPath(candidate, '.git')));
  const root = gitRoot ?? directory;
  return { root, start: getRelativePath(root, directory) ?? '.', hasGit: gitRoot !== undefined };
}
