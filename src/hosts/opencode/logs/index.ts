/** Sessions are in `opencode*.db`. Releases before that database kept one JSON file per message in `storage/`. */
import { existsSync, readdirSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { getErrorCode } from '../../../core/errors.ts';
import { parseRecord, readJsonFile, tryOrSkipFile } from '../../../logs/files.ts';
import { toCount, toText, toTime, UNNAMED } from '../../../logs/reader.ts';
import type { LoggedRequest, LoggedSpawn, LogReader, SkipFile } from '../../../logs/reader.ts';
import { basename, dirname } from '../../../workspace/paths.ts';

interface SessionInfo {
  parentID?: unknown;
  directory?: unknown;
  version?: unknown;
  time?: { created?: unknown };
}

interface MessageInfo {
  role?: unknown;
  agent?: unknown;
  mode?: unknown;
  providerID?: unknown;
  modelID?: unknown;
  time?: { created?: unknown; completed?: unknown };
  tokens?: Partial<Record<'input' | 'output' | 'reasoning' | 'total', unknown>> & {
    cache?: { read?: unknown; write?: unknown };
  };
}

const DATABASE_FILE = /^(.*\/opencode[^/]*\.db)(?:-wal)?$/;
const MESSAGE_FILE = /^(.*\/storage\/message\/[^/]+)\/[^/]+\.json$/;

/** A user's message can hold large diffs, so it is filtered out in SQL. */
const MESSAGES_QUERY = `
  SELECT session.id, parent_id, directory, version, session.time_created, data
  FROM message JOIN session ON session.id = message.session_id
  WHERE instr(data, '"modelID"') AND instr(data, '"tokens"') ORDER BY message.rowid`;

/** The model in the syntax of the host's `--model` flag. */
function formatModelReference(message: MessageInfo | undefined): string | undefined {
  return message && `${toText(message.providerID)}/${toText(message.modelID)}`;
}

function toRequest(session: SessionInfo, message?: MessageInfo, mainModel?: string): LoggedRequest | undefined {
  const model = toText(message?.modelID);
  if (message?.role !== 'assistant' || !message.tokens || !model) return undefined;
  const counts = message.tokens;
  const input = toCount(counts.input);
  const [cacheRead, cacheWrite] = [toCount(counts.cache?.read), toCount(counts.cache?.write)];
  // Whether `output` includes reasoning depends on the release, which `total` reveals.
  const output = Math.max(toCount(counts.output), toCount(counts.total) - input - cacheRead - cacheWrite);
  if (input + output + cacheRead + cacheWrite === 0) return undefined;
  const time = toTime(message.time?.created);
  return {
    // A forked session copies messages under new ids.
    id: [time, toTime(message.time?.completed), model, input, output, cacheRead].join(),
    time,
    attribution: {
      directory: toText(session.directory),
      release: toText(session.version),
      kind: session.parentID ? 'agent' : 'main',
      name: session.parentID ? (toText(message.agent) ?? toText(message.mode) ?? UNNAMED) : 'main',
      model,
      mainModel,
    },
    sessionTime: toTime(session.time?.created),
    tokens: { input, output, cacheRead, cacheWrite, cacheWrite1h: 0 },
  };
}

function* readDatabase(path: string, skipFile: SkipFile): Generator<LoggedRequest> {
  try {
    using database = new DatabaseSync(path, { readOnly: true, timeout: 2000 });
    const hasTable = (name: string): unknown =>
      database.prepare('SELECT 1 FROM sqlite_master WHERE name = ?').get(name);
    if (hasTable('session_v2')) skipFile(path, 'its sessions of OpenCode 2 are in a format that is not supported');
    if (hasTable('session_v2') && !hasTable('session')) return;
    const modelsBySession = new Map<unknown, string | undefined>();
    for (const row of database.prepare(MESSAGES_QUERY).iterate()) {
      const { id, parent_id: parentID, directory, version, time_created: created } = row;
      const message = parseRecord<MessageInfo>(toText(row.data) ?? '');
      modelsBySession.set(id, formatModelReference(message));
      const session = { parentID, directory, version, time: { created } };
      const request = toRequest(session, message, modelsBySession.get(parentID));
      if (request) yield request;
    }
  } catch (error) {
    if (getErrorCode(error) !== 'ERR_SQLITE_ERROR') throw error;
    skipFile(path, 'it is locked, damaged or not a session database');
  }
}

function* readMessageFiles(files: readonly string[], skipFile: SkipFile): Generator<LoggedRequest | LoggedSpawn> {
  const directory = dirname(files[0] ?? '');
  const sessionId = basename(directory);
  const sessionsDirectory = `${dirname(dirname(directory))}/session`;
  const sessionPath = tryOrSkipFile(sessionsDirectory, skipFile, () => readdirSync(sessionsDirectory))
    ?.map((project) => `${sessionsDirectory}/${project}/${sessionId}.json`)
    .find(existsSync);
  const session = sessionPath && readJsonFile<SessionInfo>(sessionPath, skipFile);
  if (!session) return skipFile(directory, 'its session file is missing');
  let mainModel: string | undefined;
  for (const path of files) {
    const message = readJsonFile<MessageInfo>(path, skipFile);
    const request = toRequest(session, message);
    if (!request) continue;
    mainModel = formatModelReference(message);
    yield { ...request, attribution: { ...request.attribution, spawnKey: toText(session.parentID) } };
  }
  yield { key: sessionId, mainModel };
}

export const logReader: LogReader = {
  getRoots: (home, environment) => [`${environment.XDG_DATA_HOME || `${home}/.local/share`}/opencode`],
  // The other directories hold copies of projects.
  mayHoldProject: (name) => name === 'storage',
  getSessionKey: (path) => (DATABASE_FILE.exec(path) ?? MESSAGE_FILE.exec(path))?.[1],
  readSession(files, skipFile) {
    const databasePath = DATABASE_FILE.exec(files[0] ?? '')?.[1];
    return databasePath ? readDatabase(databasePath, skipFile) : readMessageFiles(files, skipFile);
  },
};
