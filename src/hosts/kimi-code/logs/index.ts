/** `sessions/WORKSPACE/SESSION/agents/ID/wire.jsonl` holds the events of one agent. No log names the host's release. */
import { readJsonFile, readJsonLines } from '../../../logs/files.ts';
import { toCount, toText, toTime, UNNAMED } from '../../../logs/reader.ts';
import type { Attribution, LoggedRequest, LogReader, SkipFile } from '../../../logs/reader.ts';
import { basename, dirname } from '../../../workspace/paths.ts';

interface WireRecord {
  type?: unknown;
  time?: unknown;
  profileName?: unknown;
  model?: unknown;
  modelAlias?: unknown;
  subagentId?: unknown;
  parentToolCallId?: unknown;
  usage?: Partial<Record<'inputOther' | 'output' | 'inputCacheRead' | 'inputCacheCreation', unknown>>;
  event?: { type?: unknown; model?: unknown; toolCallId?: unknown; args?: { model?: unknown } };
}

interface SessionState {
  cwd?: unknown;
  workDir?: unknown;
  createdAt?: unknown;
}

const WIRE_FILE = /^(.*)\/agents\/[^/]+\/wire\.jsonl$/;
const RELEVANT_RECORD =
  /"(?:profile\.bind|config\.update|llm\.request|usage\.record|step\.end|tool\.call|subagent\.spawned)"/;
const MAIN_AGENT = 'main';

function readSession(files: readonly string[], skipFile: SkipFile): LoggedRequest[] {
  const state = readJsonFile<SessionState>(`${WIRE_FILE.exec(files[0] ?? '')?.[1]}/state.json`, skipFile);
  const [directory, sessionTime] = [toText(state?.cwd) ?? toText(state?.workDir), toTime(state?.createdAt)];
  const usages: (Omit<LoggedRequest, 'attribution'> & { agentId: string; alias: string })[] = [];
  const namesByAgent = new Map<string, string>();
  // A usage record names the user's alias. Other records give the id in the API request.
  const modelsByAlias = new Map<string | undefined, string>();
  const modelsByCall = new Map<unknown, string | undefined>();
  const spawnsByAgent = new Map<unknown, { spawnModel?: string; callerAlias?: string }>();

  for (const path of files) {
    const agentId = basename(dirname(path));
    let alias: string | undefined;
    const addRecord = (record: WireRecord): void => {
      const { type, event, usage } = record;
      const [name, model] = [toText(record.profileName), toText(event?.model) ?? toText(record.model)];
      if (name) namesByAgent.set(agentId, name);
      alias = toText(record.modelAlias) ?? alias;
      if (model && (type === 'llm.request' || event?.type === 'step.end')) modelsByAlias.set(alias, model);
      else if (event?.type === 'tool.call') modelsByCall.set(event.toolCallId, toText(event.args?.model));
      else if (type === 'subagent.spawned') {
        const spawnModel = modelsByCall.get(record.parentToolCallId);
        spawnsByAgent.set(record.subagentId, { spawnModel, callerAlias: alias });
      } else if (type === 'usage.record' && model && usage) {
        alias = model;
        const tokens = {
          input: toCount(usage.inputOther),
          output: toCount(usage.output),
          cacheRead: toCount(usage.inputCacheRead),
          cacheWrite: toCount(usage.inputCacheCreation),
          cacheWrite1h: 0,
        };
        const time = toTime(record.time);
        const id = [time, agentId, ...Object.values(tokens)].join();
        usages.push({ id, time, sessionTime, tokens, agentId, alias });
      }
    };
    readJsonLines(path, (lineStart) => RELEVANT_RECORD.test(lineStart), skipFile, addRecord);
  }

  return usages.map(({ agentId, alias, ...request }) => {
    const { spawnModel, callerAlias } = spawnsByAgent.get(agentId) ?? {};
    const identity: Pick<Attribution, 'kind' | 'name'> =
      agentId === MAIN_AGENT
        ? { kind: 'main', name: 'main' }
        : { kind: 'agent', name: namesByAgent.get(agentId) ?? UNNAMED };
    const model = modelsByAlias.get(alias) ?? alias;
    return { ...request, attribution: { directory, ...identity, model, spawnModel, mainModel: callerAlias } };
  });
}

export const logReader: LogReader = {
  getRoots: (home, environment) => [`${environment.KIMI_CODE_HOME || `${home}/.kimi-code`}/sessions`],
  getSessionKey: (path) => WIRE_FILE.exec(path)?.[1],
  readSession,
};
