/** Parses sessions on the main thread and, once there is enough work, on worker threads that run this module. */
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { HOSTS } from '../hosts/index.ts';
import type { LogReader } from '../logs/reader.ts';
import { MIB } from '../workspace/limits.ts';
import type { SessionFiles } from './discovery.ts';
import { packSession, type PackedSession } from './packed-session.ts';

const WORKER_MARKER = 'subagent-audit log reader';

/** Each worker adds about 25 MB of memory. */
const MAX_WORKER_COUNT = 3;

/** Below this, the main thread finishes before a worker has started. */
const MIN_BYTES_FOR_WORKERS = 24 * MIB;

/** A worker has further batches queued, so that it is not idle while the main thread parses. */
const MAX_QUEUED_BATCHES = 4;

type BatchCallback = (sessions: PackedSession[]) => void;

interface WorkerState {
  worker: Worker;
  /** The callback of each posted batch, oldest first. */
  callbacks: BatchCallback[];
}

function packBatch(batch: readonly SessionFiles[]): Promise<PackedSession[]> {
  const readers = new Map<string, Promise<{ logReader: LogReader }> | undefined>();
  return Array.fromAsync(batch, async ({ hostId, files }) => {
    const loaded = await readers.getOrInsertComputed(hostId, () =>
      HOSTS.find(({ id }) => id === hostId)?.loadLogReader?.(),
    );
    if (!loaded) throw new RangeError(`the host ${hostId} has no log reader`);
    return packSession(loaded.logReader, files);
  });
}

export class WorkerPool implements Disposable {
  private readonly workers: WorkerState[] = [];
  private readonly results: { sessions: PackedSession[]; callback?: BatchCallback }[] = [];
  private byteCount = 0;
  private failure?: { error: unknown };

  /** Calls `callback` with one result per session, during this call or a later one, or during {@link finish}. */
  async submitBatch(batch: readonly SessionFiles[], byteCount: number, callback: BatchCallback): Promise<void> {
    this.byteCount += byteCount;
    const workerCount = Math.min(availableParallelism() - 1, MAX_WORKER_COUNT);
    if (this.byteCount >= MIN_BYTES_FOR_WORKERS) while (this.workers.length < workerCount) this.startWorker();
    await this.deliverResults();
    const [state] = this.workers.toSorted((a, b) => a.callbacks.length - b.callbacks.length);
    if (!state || state.callbacks.length >= MAX_QUEUED_BATCHES) return callback(await packBatch(batch));
    state.callbacks.push(callback);
    state.worker.postMessage(batch, []);
  }

  async finish(): Promise<void> {
    for (const { worker, callbacks } of this.workers) {
      while (callbacks.length > 0 && !this.failure) await once(worker, 'message');
    }
    await this.deliverResults();
  }

  [Symbol.dispose](): void {
    for (const { worker } of this.workers) void worker.terminate();
  }

  /** Callbacks run here and not in the event listeners, so that their exceptions reach the caller. */
  private async deliverResults(): Promise<void> {
    if (this.workers.length > 0) await setImmediate();
    if (this.failure) throw this.failure.error;
    for (const { sessions, callback } of this.results.splice(0)) callback?.(sessions);
  }

  private startWorker(): void {
    const worker = new Worker(import.meta.filename, {
      workerData: WORKER_MARKER,
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    const callbacks: WorkerState['callbacks'] = [];
    worker.on('message', (sessions: PackedSession[]) => this.results.push({ sessions, callback: callbacks.shift() }));
    worker.on('error', (error) => (this.failure ??= { error }));
    this.workers.push({ worker, callbacks });
  }
}

if (workerData === WORKER_MARKER) {
  // Results must be posted in the order of the batches.
  let queue = Promise.resolve();
  parentPort?.on('message', (batch: SessionFiles[]) => {
    queue = queue.then(async () => parentPort?.postMessage(await packBatch(batch), []));
  });
}
