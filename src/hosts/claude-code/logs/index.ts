/** `projects/PROJECT/SESSION.jsonl` is a conversation, and `SESSION/subagents/` holds the transcripts of its agents. */
import { readJsonFile } from '../../../logs/files.ts';
import { toText, UNNAMED } from '../../../logs/reader.ts';
import type { Attribution, LoggedRequest, LogReader, SkipFile } from '../../../logs/reader.ts';
import { basename } from '../../../workspace/paths.ts';
import {
  hasEqualInput,
  readReplies,
  readSpawnResults,
  type Reply,
  type SpawnCall,
  type SpawnResult,
} from './transcript.ts';

/** `agent-ID.meta.json`. */
interface AgentMetadata {
  agentType?: unknown;
  toolUseId?: unknown;
  model?: unknown;
  modelNotNamed?: unknown;
}

type Identity = Pick<Attribution, 'kind' | 'name' | 'spawnModel'>;

const EXTENSION = '.jsonl';
const AGENT_PREFIX = 'agent-';
const SUBAGENTS_DIRECTORY = '/subagents/';
const TRANSCRIPT_NAME = /^(?:agent-|[\da-f]{8}-[\da-f-]{27}\.jsonl$)/;

/** A project's directory is named after its absolute path, unless the user chose a name. */
const ENCODED_PATH = /^(?:[A-Z]-)?-/;

/** The host truncates a longer directory name, and appends a hash. */
const MAX_DIRECTORY_NAME_LENGTH = 200;

const isAgentTranscript = (path: string): boolean => basename(path).startsWith(AGENT_PREFIX);

/** A shorter message id may be a gateway's constant. */
const MIN_UNIQUE_ID_LENGTH = 16;

/** A fork can copy only a later line of a reply, so the time is the last resort. */
function getRequestId({ messageId = '', requestId, time, tokens }: Reply): string {
  if (requestId !== undefined) return `${messageId} ${requestId}`;
  return [messageId, tokens.input, tokens.cacheRead, messageId.length < MIN_UNIQUE_ID_LENGTH && time].join();
}

class Session {
  private readonly skipFile: SkipFile;
  private readonly conversationPath?: string;
  private readonly spawnCalls = new Map<string, SpawnCall>();
  private readonly conversation: Reply[];
  private readonly agents: (readonly [path: string, replies: Reply[]])[];
  /** The agent types for which some spawn call named a model. A call without a type adds `undefined`. */
  private readonly typesWithSpawnModel = new Set<string | undefined>();
  private spawnResults?: Map<string, SpawnResult>;

  constructor(files: readonly string[], skipFile: SkipFile) {
    this.skipFile = skipFile;
    this.conversationPath = files.find((path) => !isAgentTranscript(path));
    this.conversation = this.conversationPath ? readReplies(this.conversationPath, this.spawnCalls, skipFile) : [];
    this.agents = files.filter(isAgentTranscript).map((path) => [path, readReplies(path, this.spawnCalls, skipFile)]);
    for (const { agentType, model } of this.spawnCalls.values())
      if (model) this.typesWithSpawnModel.add(agentType?.toLowerCase());
  }

  *getRequests(): Generator<LoggedRequest> {
    const { conversation, agents } = this;
    // The working directory of later lines follows the shell.
    const { directory, time: sessionTime = 0 } = conversation[0] ?? agents[0]?.[1][0] ?? {};
    const toRequest = (reply: Reply, { kind, name, spawnModel }: Identity, mainModel?: string): LoggedRequest => {
      const { time, tokens, release, model, isPremium, skill } = reply;
      const activeSkill = kind === 'main' ? skill : undefined;
      const attribution = { directory, release, kind, name, model, spawnModel, mainModel, activeSkill, isPremium };
      const isOutputIncomplete = !reply.hasStopReason;
      return { id: getRequestId(reply), time, attribution, sessionTime, tokens, isOutputIncomplete };
    };
    for (const reply of conversation) {
      yield toRequest(reply, reply.isSidechain ? { kind: 'agent', name: reply.agent ?? UNNAMED } : MAIN);
    }

    // A side question replays the conversation under new request ids.
    const conversationById = new Map(conversation.map((reply) => [reply.messageId, reply]));
    const isReplayed = (reply: Reply): boolean => {
      const original = conversationById.get(reply.messageId);
      return original !== undefined && hasEqualInput(original, reply);
    };
    for (const [path, allReplies] of agents) {
      const replies = allReplies.filter((reply) => !isReplayed(reply));
      if (!replies[0]) continue;
      const identity = this.identifyAgent(path, replies[0]);
      const mainModel = this.findMainModel(replies[0].time);
      for (const reply of replies) yield toRequest(reply, identity, mainModel);
    }
  }

  /** The model of the conversation's last reply up to `time`, by binary search. */
  private findMainModel(time: number): string | undefined {
    let [low, high] = [0, this.conversation.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if ((this.conversation[middle]?.time ?? 0) <= time) low = middle;
      else high = middle - 1;
    }
    return this.conversation[low]?.model;
  }

  private identifyAgent(path: string, { agent, skill }: Reply): Identity {
    // The metadata file is only read where the transcripts leave a question open.
    if (skill && !agent) return { kind: 'skill', name: skill };
    const mayHaveSpawnModel =
      this.spawnCalls.size === 0 ||
      [agent?.toLowerCase(), undefined].some((type) => this.typesWithSpawnModel.has(type));
    if (agent && !skill && this.conversationPath && !mayHaveSpawnModel) return { kind: 'agent', name: agent };
    const stem = path.slice(0, -EXTENSION.length);
    const metadata = readJsonFile<AgentMetadata>(`${stem}.meta.json`, this.skipFile);
    const result = metadata?.toolUseId ? undefined : this.findSpawnResult(basename(stem).slice(AGENT_PREFIX.length));
    const call = this.spawnCalls.get(toText(metadata?.toolUseId) ?? result?.toolUseId ?? '');
    // A forked skill can run as an agent, but no spawn call starts it.
    const forkedSkill = call || metadata?.toolUseId ? undefined : (skill ?? result?.skill);
    if (forkedSkill) return { kind: 'skill', name: forkedSkill };
    const name = agent ?? toText(metadata?.agentType) ?? call?.agentType ?? UNNAMED;
    const recordedModel = metadata?.modelNotNamed ? undefined : toText(metadata?.model);
    return { kind: 'agent', name, spawnModel: call ? call.model : recordedModel };
  }

  /** For releases whose metadata file does not name the tool use. */
  private findSpawnResult(agentId: string): SpawnResult | undefined {
    if (this.conversationPath) this.spawnResults ??= readSpawnResults(this.conversationPath, this.skipFile);
    return this.spawnResults?.get(agentId);
  }
}

const MAIN: Identity = { kind: 'main', name: 'main' };

export const logReader: LogReader = {
  getRoots: (home, environment) => [`${environment.CLAUDE_CONFIG_DIR || `${home}/.claude`}/projects`],
  mayHoldProject: (name, project) =>
    !ENCODED_PATH.test(name) ||
    name.startsWith(project.replace(/[^a-zA-Z0-9]/g, '-').slice(0, MAX_DIRECTORY_NAME_LENGTH)),
  sessionSubdirectory: 'subagents',
  getSessionKey(path) {
    if (!path.endsWith(EXTENSION) || !TRANSCRIPT_NAME.test(basename(path))) return undefined;
    const subagentsIndex = isAgentTranscript(path) ? path.lastIndexOf(SUBAGENTS_DIRECTORY) : -1;
    return path.slice(0, subagentsIndex < 0 ? -EXTENSION.length : subagentsIndex);
  },
  firstRecordPattern:
    /"(?:parentUuid|sessionId|leafUuid|isSnapshotUpdate|requestId|isSidechain)"\s*:|"type"\s*:\s*"assistant"/,
  readSession: (files, skipFile) => new Session(files, skipFile).getRequests(),
};
