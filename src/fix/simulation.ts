import { getSetups, analyzeRepository, type Analysis } from '../audit/analysis.ts';
import { deduplicateBy, getOrCompute, groupBy } from '../core/collections.ts';
import type { Edit } from '../engine/host.ts';
import type { Timeline } from '../engine/timeline.ts';
import { findModelFlips, type Flip } from '../rules/model-flip.ts';
import type { Entry, EntryKind, Tree } from '../workspace/tree.ts';
import { resolveWritePath } from '../workspace/write-path.ts';
import type { FileChange } from '../workspace/write.ts';
import { getEditKey } from './candidates.ts';
import { applyEdits, type EditResult } from './edit/index.ts';
import { createCachedResolver, findUnaffectedDiscoveries } from './setup-cache.ts';
import { computePenalty, findRegression, getTargetId, type FixTarget, type Regression } from './targets.ts';

/** The state of the repo after a set of edits. */
export interface FixSimulation {
  /** The edits that changed a file. */
  edits: Edit[];
  /** Keyed by real path. */
  files: Map<string, FileChange>;
  analysis: Analysis;
  findRegression: (target: FixTarget) => Regression | undefined;
  getPenalty: (target: FixTarget) => number;
  getModelFlips: (target: FixTarget) => Flip[];
}

/** A view of `tree` that reads each directory and the kind of each path once. */
function createCachedTree(tree: Tree): Tree {
  const [kinds, listings] = [new Map<string, EntryKind | undefined>(), new Map<string, Entry[]>()];
  return {
    getKind: (path) => getOrCompute(kinds, path, () => tree.getKind(path)),
    readEntries: (directory) => getOrCompute(listings, directory, () => tree.readEntries(directory)),
    readFile: (file, limitBytes) => tree.readFile(file, limitBytes),
    readLink: (link) => tree.readLink(link),
  };
}

/** Applies edits in memory and resolves again. Edits that cannot be applied are skipped. */
export type Simulator = (edits: readonly Edit[]) => Promise<FixSimulation>;

export function createSimulator(original: Analysis): Simulator {
  const { request, catalogue } = original;
  const { workspace } = request;
  const realPaths = new Map<string, string | undefined>();
  const sources = new Map<string, string | undefined>();
  const results = new Map<string, EditResult>();
  const resolveSetup = createCachedResolver(original);
  // Targets that share a timeline before and after the edits have the same penalty.
  const penaltyCache = new Map<FixTarget['retainedSpans'], Map<Timeline | undefined, number>>();
  const flipCache = new WeakMap<Timeline, Flip[]>();
  const storedTree = createCachedTree(workspace.options.tree);

  return async (requestedEdits) => {
    const editsByFile = groupBy(deduplicateBy(requestedEdits, getEditKey), ({ path }) =>
      getOrCompute(realPaths, path, () => resolveWritePath(workspace, path)),
    );
    const files = new Map<string, FileChange>();
    const edits = [...editsByFile].flatMap(([file, fileEdits]) => {
      const [{ path }] = fileEdits;
      const before = getOrCompute(sources, path, () => workspace.readFile(path));
      if (file === undefined || (before === undefined && workspace.getKind(path))) return [];
      const { text, applied } = getOrCompute(results, JSON.stringify(fileEdits), () =>
        applyEdits(before ?? '', path, fileEdits),
      );
      if (applied.length > 0) files.set(file, { before, after: text });
      return applied;
    });
    const texts = new Map(Array.from(files, ([file, { after }]) => [file, after]));
    const simulation = { resolveSetup, discovered: findUnaffectedDiscoveries(original, edits) };
    const analysis =
      edits.length > 0
        ? await analyzeRepository({ ...request, simulation, workspace: workspace.createOverlay(texts, storedTree) })
        : original;
    const timelines = new Map<string, Timeline>();
    for (const setup of getSetups(analysis)) {
      for (const { subagent, timeline } of setup.subagentTimelines)
        timelines.set(getTargetId(setup, subagent), timeline);
    }
    const getPenalty = (target: FixTarget): number => {
      const penalties = getOrCompute(penaltyCache, target.retainedSpans, () => new Map());
      return getOrCompute(penalties, timelines.get(target.id), (edited) => computePenalty(target, edited, catalogue));
    };
    const findTargetRegression = (target: FixTarget): Regression | undefined =>
      findRegression(target, timelines.get(target.id)?.spans ?? []);
    const getModelFlips = (target: FixTarget): Flip[] => {
      const timeline = timelines.get(target.id);
      return timeline ? getOrCompute(flipCache, timeline, () => findModelFlips(timeline, catalogue)) : [];
    };
    return { edits, files, analysis, getPenalty, getModelFlips, findRegression: findTargetRegression };
  };
}
