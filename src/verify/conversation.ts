import { EventEmitter, once } from 'node:events';
import { getErrorCode } from '../core/errors.ts';
import type { Spawn } from './case.ts';
import type { Observation, TestEnvironment, ProgramInvocation } from './driver.ts';
import { formatOutputExcerpt } from './process.ts';
import type { Protocol, ToolCall, ToolResult, Turn } from './protocols/protocol.ts';
import type { Responder } from './stub.ts';

/** The user prompt. A request that contains it belongs to the main conversation. */
export const INITIAL_PROMPT = 'subagent-audit-opening';

/** How long the main conversation waits for a request from a background subagent. */
const SUBAGENT_TIMEOUT_MS = 20_000;

export type ToolCallRequest = Omit<ToolCall, 'id'>;

/** How the stub, acting as the main model, spawns subagents. `args` must pass {@link INITIAL_PROMPT} as the prompt. */
export interface ConversationScript extends Omit<ProgramInvocation, 'respond'> {
  protocol: Protocol;
  /** Creates the tool call that spawns a subagent. The subagent must receive `prompt` as a user message. */
  createSpawnCall(spawn: Spawn, prompt: string, turn: Turn): ToolCallRequest;
  /** Creates the tool call that sends `prompt` to the finished subagent of `spawnResult`. */
  createResumeCall?(spawnResult: ToolResult, prompt: string): ToolCallRequest;
  /** Whether `result` reports that the subagent does not run. Otherwise a spawn with no request is unobserved. */
  isSpawnRejected(result: ToolResult, spawn: Spawn): boolean;
  /** Whether the subagent inherits the conversation, so that its requests also contain the initial prompt. */
  isFork?(spawn: Spawn): boolean;
  /** Whether `result` reports that the spawn ran in the main conversation, which then stays on the spawn's model. */
  isInlineRun?(result: ToolResult, spawn: Spawn): boolean;
  /** Whether `turn` is an auxiliary request, such as title generation. */
  shouldIgnoreTurn?(turn: Turn): boolean;
  /** Matches the output of a host that its configuration keeps from starting. It then sends no request. */
  startupErrorPattern?: RegExp;
  /** Matches the output that precedes a start-up error, and would displace it from the excerpt. */
  outputNoisePattern?: RegExp;
  /** The maximum number of tool calls per message. Default: 1. */
  callsPerTurn?: number;
}

/** One prompt for one subagent. A resumed subagent has two probes, and the second is reported. */
interface Probe {
  /** The tool call id. It is also the prompt, which identifies the subagent's request. */
  id: string;
  spawn: Spawn;
  previous?: Probe;
  result?: ToolResult;
  observation?: Observation;
}

function toObservation({ model, effort }: Turn): Observation {
  return { result: [model, effort] };
}

function createProbes(spawn: Spawn, index: number): Probe[] {
  if (spawn.kind === 'main') return [];
  const first = { id: `probe_${index}_first`, spawn };
  return spawn.resumed ? [first, { id: `probe_${index}_again`, spawn, previous: first }] : [first];
}

class Conversation {
  private readonly spawns: readonly Spawn[];
  private readonly script: ConversationScript;
  private readonly probes: Probe[];
  private readonly events = new EventEmitter();
  private readonly pendingProbes: Set<Probe>;
  private activeProbes: Probe[] = [];
  private mainObservation?: Observation;
  /** The spawn that changed the main conversation's model or effort. Later spawns need a new conversation. */
  private lastSpawn?: Spawn;

  constructor(spawns: readonly Spawn[], script: ConversationScript) {
    this.spawns = spawns;
    this.script = script;
    this.probes = spawns.flatMap(createProbes);
    this.pendingProbes = new Set(this.probes);
  }

  readonly respond: Responder = async (request, stop) => {
    const turn = this.script.protocol(request);
    if (!turn || !('reply' in turn)) return turn;
    const calls = this.script.shouldIgnoreTurn?.(turn) ? [] : await this.handleTurn(turn);
    if (this.lastSpawn ?? (this.mainObservation && this.probes.every((probe) => probe.observation))) stop();
    return turn.reply(calls);
  };

  getObservations(output: string): Observation[] {
    const attempted = this.lastSpawn ? this.spawns.slice(0, this.spawns.indexOf(this.lastSpawn) + 1) : this.spawns;
    return attempted.map((spawn) => {
      const probe = this.probes.findLast((candidate) => candidate.spawn === spawn);
      const note = formatOutputExcerpt(probe?.result?.text ?? output) || undefined;
      return (probe ? probe.observation : this.mainObservation) ?? { result: null, note };
    });
  }

  private async handleTurn(turn: Turn): Promise<ToolCall[]> {
    const hasInitialPrompt = turn.prompt.includes(INITIAL_PROMPT);
    const probe = this.probes.findLast(
      ({ id, spawn }) => turn.prompt.includes(id) && (!hasInitialPrompt || this.script.isFork?.(spawn)),
    );
    if (probe) {
      probe.observation ??= toObservation(turn);
      this.events.emit('observation');
    }
    if (probe || !hasInitialPrompt || turn.tools.length === 0) return [];
    this.mainObservation ??= toObservation(turn);
    this.readResults(turn);
    await this.waitForSubagents();
    if (String(toObservation(turn).result) !== String(this.mainObservation.result)) {
      this.lastSpawn ??= this.probes.find(
        ({ result, spawn }) => result && this.script.isInlineRun?.(result, spawn),
      )?.spawn;
    }
    return this.lastSpawn ? [] : this.createNextCalls(turn);
  }

  private readResults(turn: Turn): void {
    for (const probe of this.probes) {
      const result = turn.results.find(({ id }) => id === probe.id);
      const note = formatOutputExcerpt(result?.text ?? '');
      probe.result ??= result;
      if (result && this.script.isSpawnRejected(result, probe.spawn)) probe.observation ??= { result: 'none', note };
      else if (result?.failed) probe.observation ??= { result: null, note };
      else if (result && probe.spawn.inline) probe.observation ??= toObservation(turn);
      // A subagent that did not run cannot be resumed.
      if (probe.previous?.observation?.note !== undefined) probe.observation ??= probe.previous.observation;
    }
  }

  private async waitForSubagents(): Promise<void> {
    try {
      while (this.activeProbes.some((probe) => !probe.observation)) {
        await once(this.events, 'observation', { signal: AbortSignal.timeout(SUBAGENT_TIMEOUT_MS) });
      }
    } catch (error) {
      // After the timeout, the remaining probes are unobserved unless their requests arrive later.
      if (getErrorCode(error) !== 'ABORT_ERR') throw error;
    }
  }

  private createNextCalls(turn: Turn): ToolCall[] {
    const calls: ToolCall[] = [];
    this.activeProbes = [];
    for (const probe of this.pendingProbes) {
      const { id, spawn, previous } = probe;
      const call = previous
        ? previous.result && this.script.createResumeCall?.(previous.result, id)
        : this.script.createSpawnCall(spawn, id, turn);
      if (!call || probe.observation) continue;
      this.pendingProbes.delete(probe);
      this.activeProbes.push(probe);
      if (calls.push({ id, ...call }) >= (this.script.callsPerTurn ?? 1)) break;
    }
    return calls;
  }
}

/** Runs the program once, makes it spawn each of `spawns`, and returns the observed requests. */
export async function runConversation(
  environment: TestEnvironment,
  spawns: readonly Spawn[],
  script: ConversationScript,
): Promise<Observation[]> {
  const conversation = new Conversation(spawns, script);
  const output = await environment.runProgram({ args: script.args, env: script.env, respond: conversation.respond });
  const { outputNoisePattern, startupErrorPattern } = script;
  return conversation
    .getObservations(outputNoisePattern ? output.replace(outputNoisePattern, '') : output)
    .map(({ result, note }) => ({ result: result ?? (startupErrorPattern?.test(note ?? '') ? 'none' : null), note }));
}
