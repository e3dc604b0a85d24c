import fs from 'node:fs';
import { getErrorCode, UsageError } from '../core/errors.ts';
import { dirname, getRelativePath } from './paths.ts';
import { isFileSystemError } from './tree.ts';
import type { Workspace } from './workspace.ts';

/** The text of a file as it was read, or `undefined` for a new file, and its replacement. */
export interface FileChange {
  before: string | undefined;
  after: string;
}

const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

function raiseSignal(signal: NodeJS.Signals): void {
  process.kill(process.pid, signal);
}

/** Node runs a signal listener only after the current synchronous work, so a signal cannot interrupt that work. */
function deferSignals(): void {
  for (const signal of TERMINATION_SIGNALS) process.off(signal, raiseSignal).once(signal, raiseSignal);
}

/** The name is fixed and the file is created exclusively, so it also locks `file` against a concurrent run. */
function getTemporaryPath(file: string): string {
  return `${file}.subagent-audit.tmp`;
}

/** Pushes onto `undoActions` the removal of everything that it creates. */
function writeTemporaryFile(file: string, text: string, undoActions: (() => void)[]): void {
  const createdDirectory = fs.mkdirSync(dirname(file), { recursive: true });
  if (createdDirectory) undoActions.push(() => fs.rmSync(createdDirectory, { recursive: true, force: true }));
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (stats) fs.accessSync(file, fs.constants.W_OK);
  const temporaryPath = getTemporaryPath(file);
  fs.closeSync(fs.openSync(temporaryPath, 'wx', stats?.mode));
  undoActions.push(() => fs.rmSync(temporaryPath, { force: true }));
  fs.writeFileSync(temporaryPath, text, { flush: true });
  if (stats) fs.chmodSync(temporaryPath, stats.mode);
  if (stats && process.getuid?.() === 0) fs.chownSync(temporaryPath, stats.uid, stats.gid);
}

/** Pushes onto `undoActions` the restoration of `file`. */
function replaceFile(file: string, { before, after }: FileChange, undoActions: (() => void)[]): void {
  const restoreFile = (): void => (before === undefined ? fs.rmSync(file) : fs.writeFileSync(file, before));
  if ((fs.statSync(file, { throwIfNoEntry: false })?.nlink ?? 1) > 1) {
    // A rename would separate the file from its other hard links.
    undoActions.push(restoreFile);
    fs.writeFileSync(file, after, { flush: true });
    fs.rmSync(getTemporaryPath(file));
  } else {
    fs.renameSync(getTemporaryPath(file), file);
    undoActions.push(restoreFile);
  }
}

/** Writes all of `files`, keyed by real path, or none. Refuses if a file no longer has the text `before`. */
export function writeFilesAtomically(workspace: Workspace, files: ReadonlyMap<string, FileChange>): void {
  const undoActions: (() => void)[] = [];
  let currentPath = '';
  const forEachFile = (action: (file: string, change: FileChange) => void): void => {
    for (const [file, change] of files) {
      currentPath = getRelativePath(workspace.options.root, file) ?? file;
      action(file, change);
    }
  };
  deferSignals();
  try {
    forEachFile((file, { after }) => writeTemporaryFile(file, after, undoActions));
    forEachFile((file, { before }) => {
      if ((fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined) === before) return;
      throw new UsageError(`${currentPath} changed after it was read. Nothing was written: run the command again.`);
    });
    forEachFile((file, change) => replaceFile(file, change, undoActions));
  } catch (error) {
    for (const undo of undoActions.toReversed()) undo();
    if (!isFileSystemError(error)) throw error;
    const code = getErrorCode(error);
    const hint = code === 'EEXIST' ? ` If no other run is writing it, delete ${getTemporaryPath(currentPath)}.` : '';
    throw new UsageError(`Cannot write ${currentPath} (${code}). Nothing was changed.${hint}`);
  }
}
