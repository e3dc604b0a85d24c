import type { Request } from '../audit/request.ts';
import { deduplicate, deduplicateBy, getOrCompute, groupBy } from '../core/collections.ts';
import { findDecidingEntry } from '../core/resolution.ts';
import type { Setting } from '../core/setting.ts';
import { relocateEdits } from '../discovery/relocate-edits.ts';
import type { Edit, FixCandidate } from '../engine/host.ts';
import type { Setup } from '../engine/setup.ts';
import type { Span, Timeline } from '../engine/timeline.ts';
import type { Keep } from '../rules/model-flip.ts';
import { toFileSourceRef } from '../rules/related-locations.ts';
import { isInRepo } from '../workspace/paths.ts';
import { createValueMatcher } from './edit/index.ts';
import type { ScopeChecker } from './scope.ts';
import type { FixTarget } from './targets.ts';

/**
 * The values of `--allow`. `agents`: add a definition or a config entry for a built-in subagent. `settings`: edit a
 * setting that affects every subagent, the main model or other projects.
 */
export const FIX_PERMISSIONS = ['agents', 'settings'] as const;
export type FixPermission = (typeof FIX_PERMISSIONS)[number];

export type Candidate = FixCandidate & { permission?: FixPermission };

/** An edit to a setting that several subagents read. `setups` are those in which they read it. */
export type SharedCandidate = Candidate & { setups: ReadonlySet<Setup> };

export interface CandidateSet {
  shared: SharedCandidate[];
  /** The candidates that are specific to `target`, best first. Those of all targets are simulated together. */
  getTargetCandidates(target: FixTarget): Candidate[];
  /** The edits that were considered for `target` and need no permission, including those outside its scope. */
  getConsideredEdits(target: FixTarget): Edit[];
}

/** Each value of a shared setting costs a simulation, so only those that the most subagents need are tried. */
const MAX_VALUES_PER_SETTING = 4;

const PRECEDENCE_KEYS = ['precedence', 'effortPrecedence'] as const;

export function getEditKey({ path, key }: Pick<Edit, 'path' | 'key'>): string {
  return JSON.stringify([path, key]);
}

/** Finds the settings that decide only outside the retained spans, each with the value that should replace it. */
export function findConflicts(target: FixTarget): { setting: Setting; replacement?: string; isModel: boolean }[] {
  return PRECEDENCE_KEYS.flatMap((key) => {
    const getSettings = (spans: readonly Span[]): Setting[] =>
      spans.flatMap(({ resolution }) => findDecidingEntry(resolution[key])?.setting ?? []);
    const retained = new Set(getSettings(target.retainedSpans).map((setting) => JSON.stringify(setting)));
    const expected = findDecidingEntry(target.expected[key])?.setting;
    return deduplicateBy(getSettings(target.timeline.spans), JSON.stringify)
      .filter((setting) => !retained.has(JSON.stringify(setting)))
      .map((setting) => ({
        setting,
        replacement: expected?.isDynamic ? undefined : expected?.value,
        isModel: key === 'precedence',
      }));
  });
}

/**
 * Creates edits that replace each conflicting setting, except in our config file and managed settings. A setting is
 * removed only if it selected the old model and the new one is kept.
 */
function createConflictEdits(
  target: FixTarget,
  keep: Keep,
  { config }: Request,
  hasValue: (edit: Edit) => boolean,
): Edit[] {
  return findConflicts(target).flatMap(({ setting, replacement, isModel }) => {
    const { path, key } = toFileSourceRef(setting.sourceRef, target.subagent) ?? {};
    if (!path || !key || path === config?.path || path === target.setup.assumptions.managedSettings) return [];
    if (!hasValue({ path, key, value: setting.value })) return [];
    const values = [...(keep === 'new' && isModel ? [null] : []), ...(replacement === undefined ? [] : [replacement])];
    return values.map((value) => ({ path, key, value }));
  });
}

/** Adds the permission that `candidate` requires, if any. */
function classifyCandidate({ subagent: { kind, name, file } }: FixTarget, candidate: FixCandidate): Candidate {
  const externalPath = candidate.edits.find(({ path }) => !isInRepo(path))?.path;
  if (externalPath !== undefined) {
    const { permissionReason = `edits ${externalPath}, which is outside the repo` } = candidate;
    return { ...candidate, permission: 'settings', permissionReason };
  }
  if (!candidate.permissionReason) return candidate;
  const isSubagentSpecific = candidate.edits.every(({ path, key }) => key.includes(name) || path.includes(`/${name}.`));
  return { ...candidate, permission: kind !== 'main' && file === null && isSubagentSpecific ? 'agents' : 'settings' };
}

/** Lists the keys that the precedence entries of a timeline refer to, where they have an explicit path. */
function getReadKeys({ spans }: Timeline): { path: string; editKey: string }[] {
  const entries = spans.flatMap(({ resolution }) => PRECEDENCE_KEYS.flatMap((key) => resolution[key]));
  const sourceRefs = deduplicate(entries.flatMap(({ setting }) => setting?.sourceRef ?? []));
  return sourceRefs.flatMap(({ path, key }) => (path && key ? { path, editKey: getEditKey({ path, key }) } : []));
}

/** For each key that some precedence list refers to: the names of the subagents that read it, and their setups. */
function indexReaders(targets: readonly FixTarget[]): Map<string, { names: Set<string>; setups: Set<Setup> }> {
  const readKeyCache = new Map<Timeline, ReturnType<typeof getReadKeys>>();
  const readersByKey = new Map<string, { names: Set<string>; setups: Set<Setup> }>();
  for (const { timeline, subagent, setup } of targets) {
    for (const { path, editKey } of getOrCompute(readKeyCache, timeline, getReadKeys)) {
      const readers = getOrCompute(readersByKey, editKey, () => ({ names: new Set(), setups: new Set() }));
      readers.setups.add(setup);
      if (path !== subagent.file) readers.names.add(subagent.name);
    }
  }
  return readersByKey;
}

/** The distinct candidates of each setting that the most subagents propose. */
function selectMostProposed(proposals: readonly SharedCandidate[]): SharedCandidate[] {
  return [...groupBy(proposals, ({ edits }) => edits.map(getEditKey).join()).values()].flatMap((ofSetting) =>
    [...groupBy(ofSetting, ({ edits }) => JSON.stringify(edits)).values()]
      .sort((a, b) => b.length - a.length)
      .slice(0, MAX_VALUES_PER_SETTING)
      .map(([candidate]) => candidate),
  );
}

export function collectCandidates(
  targets: readonly FixTarget[],
  keep: Keep,
  request: Request,
  scopes: ScopeChecker,
): CandidateSet {
  const parseCache = new Map<string, (edit: Edit) => boolean>();
  const hasValue = (edit: Edit): boolean =>
    getOrCompute(parseCache, edit.path, (path) => createValueMatcher(request.workspace.rereadFile(path), path))(edit);
  // An edit that changes nothing must not disqualify the rest of its candidate.
  const isInScope = ({ cause }: FixTarget, { edits }: FixCandidate): boolean =>
    edits.every((edit) => !scopes.findRefusal(edit.path, cause) || (edits.length > 1 && hasValue(edit)));

  const readersByKey = indexReaders(targets);
  // A skill can inherit from an agent. An edit of that agent's definition would move the agent too.
  const definitionFiles = new Set(targets.map(({ subagent }) => subagent.file).filter((file) => file?.endsWith('.md')));
  const proposals: SharedCandidate[] = [];
  const unshared = new Map<FixTarget, FixCandidate[]>();
  for (const target of targets.filter(({ hasFlip }) => hasFlip)) {
    for (const edit of createConflictEdits(target, keep, request, hasValue)) {
      if (edit.path !== target.subagent.file && definitionFiles.has(edit.path)) continue;
      const [candidate, readers] = [{ edits: [edit] }, readersByKey.get(getEditKey(edit))];
      if (!readers || readers.names.size <= 1) getOrCompute(unshared, target, () => []).push(candidate);
      else if (isInScope(target, candidate))
        proposals.push({ ...classifyCandidate(target, candidate), setups: readers.setups });
    }
  }

  const getAllCandidates = (target: FixTarget): FixCandidate[] => {
    const { setup, subagent, expected, cause } = target;
    const path = cause?.sourceRef?.path;
    const settingsFile = path !== undefined && /\.(?:jsonc?|toml)$/.test(path) ? path : undefined;
    const personalCause = cause && scopes.isPersonal(cause) ? { settingsFile } : undefined;
    const fixRequest = { directory: setup.directory, config: setup.loaded.config, subagent, expected, personalCause };
    return setup.host
      .getFixCandidates(fixRequest)
      .map((candidate) => relocateEdits(candidate, setup))
      .concat(unshared.get(target) ?? []);
  };
  return {
    shared: selectMostProposed(proposals),
    getTargetCandidates: (target) =>
      getAllCandidates(target).flatMap((candidate) =>
        isInScope(target, candidate) ? classifyCandidate(target, candidate) : [],
      ),
    getConsideredEdits: (target) =>
      getAllCandidates(target).flatMap(({ edits, permissionReason }) => (permissionReason ? [] : edits)),
  };
}
