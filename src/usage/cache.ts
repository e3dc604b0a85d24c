/** Stores each packed session until one of its files changes. It holds names, models and counts, and no conversation. */
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { getErrorCode } from '../core/errors.ts';
import { isFileSystemError } from '../workspace/tree.ts';
import { getCacheDirectory } from '../workspace/user-directories.ts';
import type { PackedSession } from './packed-session.ts';

/** Change the number together with the schema or the format of a packed session. */
const FILE_NAME = 'usage-1.sqlite';

/** SQLite deletes a database with this name when it is closed. */
const TEMPORARY_DATABASE = '';

const SQLITE_BUSY = 5;

/** The whole run is one transaction, so that a concurrent run cannot change the sessions between two passes. */
const SETUP_SQL = `
  PRAGMA page_size = 16384;
  PRAGMA synchronous = OFF;
  BEGIN IMMEDIATE;
  CREATE TABLE IF NOT EXISTS sessions (path TEXT UNIQUE, signature TEXT, summary TEXT, requests BLOB);`;

export class SessionCache implements Disposable {
  private readonly database: DatabaseSync;
  private readonly statements: Record<'find' | 'insert' | 'read', StatementSync>;
  private hasNewSessions = false;

  constructor(path: string) {
    using resources = new DisposableStack();
    this.database = resources.use(new DatabaseSync(path));
    this.database.exec(SETUP_SQL);
    this.statements = {
      find: this.database.prepare('SELECT rowid AS id, summary FROM sessions WHERE path = ? AND signature = ?'),
      insert: this.database.prepare('REPLACE INTO sessions VALUES (?, ?, ?, ?)'),
      read: this.database.prepare('SELECT requests FROM sessions WHERE rowid = ?'),
    };
    resources.move();
  }

  findSession(path: string, signature: string): { id: number; summary: string } | undefined {
    return this.statements.find.get(path, signature) as { id: number; summary: string } | undefined;
  }

  /** Returns the id for {@link readRequests}. */
  addSession(path: string, signature: string, { summary, requests }: PackedSession): number {
    this.hasNewSessions = true;
    return Number(this.statements.insert.run(path, signature, summary, requests).lastInsertRowid);
  }

  readRequests(id: number): PackedSession['requests'] {
    return this.statements.read.get(id)?.requests as Uint8Array;
  }

  /** Also removes the sessions whose logs were deleted. Those in `usedIds` are known to exist. */
  commit(usedIds: ReadonlySet<number>): void {
    if (this.hasNewSessions) {
      const remove = this.database.prepare('DELETE FROM sessions WHERE rowid = ?');
      for (const { id, path } of this.database.prepare('SELECT rowid AS id, path FROM sessions').all())
        if (!usedIds.has(Number(id)) && !existsSync(String(path))) remove.run(Number(id));
    }
    this.database.exec('COMMIT');
  }

  [Symbol.dispose](): void {
    this.database.close();
  }
}

/** Runs `action` with the user's cache. If that is locked, read-only or damaged, runs it with a temporary one. */
export async function runWithCache<Result>(action: (cache: SessionCache) => Promise<Result>): Promise<Result> {
  const runWithDatabase = async (databasePath: string): Promise<Result> => {
    using cache = new SessionCache(databasePath);
    return await action(cache);
  };
  const path = join(getCacheDirectory(), FILE_NAME);
  try {
    mkdirSync(getCacheDirectory(), { recursive: true });
    writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  } catch (error) {
    if (!isFileSystemError(error)) throw error;
    return runWithDatabase(TEMPORARY_DATABASE);
  }
  try {
    return await runWithDatabase(path);
  } catch (error) {
    if (getErrorCode(error) !== 'ERR_SQLITE_ERROR') throw error;
    if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) rmSync(path, { force: true });
    return runWithDatabase(TEMPORARY_DATABASE);
  }
}
