/** Finds log files and groups them into sessions, without holding more than one directory listing per level. */
import { existsSync, readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { readFileStart, tryOrSkipFile } from '../logs/files.ts';
import type { LogReader, SkipFile } from '../logs/reader.ts';
import { basename } from '../workspace/paths.ts';

export interface HostReader {
  hostId: string;
  reader: LogReader;
}

export interface LogRoot {
  directory: string;
  /** The hosts whose logs it may hold, in the order of `HOSTS`. */
  readers: readonly HostReader[];
  /** The user named it, so every file that may be a log and is not read is reported. */
  isCollected?: true;
  /** Returns the relative path to search for the directory `name` at `depth` below the root, or `undefined` for none. */
  selectDirectory?: (name: string, depth: number) => string | undefined;
}

export interface SessionFiles {
  hostId: string;
  key: string;
  files: string[];
}

const ARCHIVE_NAME = /\.(?:jsonl\.\w+|zip|tar|tgz|tar\.gz)$/;
const FORMAT_DETECTION_BYTES = 65_536;

/** Depth first and sorted by name. A symbolic link to a directory is followed once. */
function* walkFiles(root: LogRoot, skipFile: SkipFile): Generator<string> {
  const { selectDirectory = (name) => name } = root;
  const visitedLinks = new Set<string>();
  const listDirectory = (directory: string): Dirent[] =>
    tryOrSkipFile(directory, skipFile, () => readdirSync(directory, { withFileTypes: true })) ?? [];

  function* walkDirectory(directory: string, depth: number): Generator<string> {
    for (const entry of listDirectory(directory).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = `${directory}/${entry.name}`;
      const isLink = entry.isSymbolicLink();
      const target = isLink ? tryOrSkipFile(path, skipFile, () => statSync(path)) : entry;
      if (target?.isFile()) yield path;
      const selected = target?.isDirectory() ? selectDirectory(entry.name, depth) : undefined;
      if (selected === undefined || (selected !== entry.name && !existsSync(`${directory}/${selected}`))) continue;
      const isVisited = isLink && visitedLinks.size === visitedLinks.add(realpathSync(path)).size;
      if (!isVisited) yield* walkDirectory(`${directory}/${selected}`, depth + 1);
    }
  }

  yield* walkDirectory(root.directory, 0);
}

function identifyFile(path: string, root: LogRoot, skipFile: SkipFile): Omit<SessionFiles, 'files'> | undefined {
  const { readers, isCollected } = root;
  // The first host has the least specific file names.
  for (const { hostId, reader } of readers.toReversed()) {
    const key = reader.getSessionKey(path);
    if (key !== undefined) return { hostId, key };
  }
  if (isCollected && ARCHIVE_NAME.test(basename(path))) skipFile(path, 'it is an archive or a renamed copy');
  if (!path.endsWith('.jsonl')) return undefined;
  const start = tryOrSkipFile(path, skipFile, () => readFileStart(path, FORMAT_DETECTION_BYTES));
  if (!start) return undefined;
  const match = readers.findLast(({ reader }) => reader.firstRecordPattern?.test(start));
  // A host also keeps JSON Lines files that are not logs.
  if (!match && (isCollected || !start.trimStart().startsWith('{'))) skipFile(path, 'it is not in a known log format');
  return match && { hostId: match.hostId, key: path.slice(0, -'.jsonl'.length) };
}

export function* findSessions(root: LogRoot, skipFile: SkipFile): Generator<SessionFiles> {
  if (!existsSync(root.directory)) return;
  let session: SessionFiles | undefined;
  for (const path of walkFiles(root, skipFile)) {
    const identity = identifyFile(path, root, skipFile);
    if (!identity) continue;
    if (session?.key !== identity.key) {
      if (session) yield session;
      session = { ...identity, files: [] };
    }
    session.files.push(path);
  }
  if (session) yield session;
}
