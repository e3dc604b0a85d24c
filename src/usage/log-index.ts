/** The first pass: brings the cache up to date with the log files, and lists what the second pass needs. */
import { statSync } from 'node:fs';
import { compareVersions } from '../core/release-data.ts';
import { tryOrSkipFile } from '../logs/files.ts';
import type { Attribution, LoggedSpawn, SkipFile } from '../logs/reader.ts';
import { MIB } from '../workspace/limits.ts';
import type { SessionCache } from './cache.ts';
import { findSessions, type LogRoot, type SessionFiles } from './discovery.ts';
import { parseSummary } from './packed-session.ts';
import { WorkerPool } from './worker-pool.ts';

import manifest from '../../package.json' with { type: 'json' };

const BATCH_BYTES = 4 * MIB;

export interface IndexedSession {
  hostId: string;
  cacheId: number;
  attributions: readonly Attribution[];
}

export interface LogIndex {
  /** A fork stamps its copy of a history with its own release, so the sessions of older releases come first. */
  sessions: IndexedSession[];
  spawns: Map<string, LoggedSpawn>;
  /** By host id, the directories in which sessions started. `undefined` stands for those that name none. */
  directories: Map<string, Set<string | undefined>>;
  /** The reason by path. */
  skippedFiles: Map<string, string>;
  fileCount: number;
}

export interface IndexOptions {
  roots: readonly LogRoot[];
  /** Files that were last modified before this time are not read. */
  sinceTime: number;
  reportProgress?: (fileCount: number, byteCount: number) => void;
}

interface SessionStats {
  /** Changes with any of the session's files, and with the code that reads them. */
  signature: string;
  byteCount: number;
  modifiedTime: number;
}

function getSessionStats({ hostId, files }: SessionFiles, skipFile: SkipFile): SessionStats {
  let [byteCount, modifiedTime, changeTimeSum] = [0, 0, 0];
  for (const path of files) {
    const { size = 0, mtimeMs = 0, ctimeMs = 0 } = tryOrSkipFile(path, skipFile, () => statSync(path)) ?? {};
    byteCount += size;
    modifiedTime = Math.max(modifiedTime, mtimeMs);
    changeTimeSum += ctimeMs % 1e9;
  }
  const signature = [manifest.version, hostId, files.length, byteCount, changeTimeSum].join();
  return { signature, byteCount, modifiedTime };
}

export async function buildLogIndex(cache: SessionCache, options: IndexOptions): Promise<LogIndex> {
  const index: LogIndex = {
    sessions: [],
    spawns: new Map(),
    directories: new Map(),
    skippedFiles: new Map(),
    fileCount: 0,
  };
  const skipFile: SkipFile = (path, reason) => void index.skippedFiles.set(path, reason);
  // Workers finish in any order, so each session keeps the position at which it was found.
  const sessions: IndexedSession[] = [];
  const attributionCache = new Map<string, Attribution>();

  function addSession(position: number, hostId: string, cacheId: number, { summary }: { summary: string }): void {
    const { attributions, spawns, skippedFiles } = parseSummary(summary, attributionCache);
    sessions[position] = { hostId, cacheId, attributions };
    const directories = index.directories.getOrInsertComputed(hostId, () => new Set());
    for (const { directory } of attributions) directories.add(directory);
    for (const spawn of spawns) index.spawns.set(spawn.key, spawn);
    for (const { path, reason } of skippedFiles) skipFile(path, reason);
  }

  using pool = new WorkerPool();
  let batch: (SessionFiles & { position: number; signature: string })[] = [];
  let [batchBytes, totalBytes, sessionCount] = [0, 0, 0];

  async function submitBatch(): Promise<void> {
    const submitted = batch;
    await pool.submitBatch(submitted, batchBytes, (results) => {
      for (const [resultIndex, { hostId, files, position, signature }] of submitted.entries()) {
        const session = results[resultIndex];
        if (session) addSession(position, hostId, cache.addSession(files.at(-1) ?? '', signature, session), session);
      }
    });
    totalBytes += batchBytes;
    [batch, batchBytes] = [[], 0];
    if (submitted.length > 0) options.reportProgress?.(index.fileCount, totalBytes);
  }

  for (const root of options.roots) {
    for (const session of findSessions(root, skipFile)) {
      const { signature, byteCount, modifiedTime } = getSessionStats(session, skipFile);
      if (modifiedTime < options.sinceTime) continue;
      index.fileCount += session.files.length;
      const position = sessionCount++;
      const cached = cache.findSession(session.files.at(-1) ?? '', signature);
      if (cached) {
        addSession(position, session.hostId, cached.id, cached);
        continue;
      }
      batch.push({ ...session, position, signature });
      batchBytes += byteCount;
      if (batchBytes >= BATCH_BYTES) await submitBatch();
    }
  }
  await submitBatch();
  await pool.finish();
  const byRelease = Map.groupBy(sessions, ({ attributions }) => attributions[0]?.release ?? '0.0.0');
  index.sessions = [...byRelease].sort(([a], [b]) => compareVersions(a, b)).flatMap(([, group]) => group);
  return index;
}
