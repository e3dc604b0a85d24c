import { getOrCompute, isRecord } from '../core/collections.ts';
import { findDecidingEntry, getOutcomeKey, type Resolution } from '../core/resolution.ts';
import { isUserSetting, type Setting } from '../core/setting.ts';
import type { Subagent } from '../engine/host.ts';
import type { Setup } from '../engine/setup.ts';
import type { EditCause } from '../rules/model-change.ts';
import { toFileSourceRef } from '../rules/related-locations.ts';
import type { PathMapper, Side } from './compare-pairing.ts';
import type { SetupPair } from './compare-setups.ts';

type NamedSetting = EditCause['setting'] & Setting;

/** One subagent and its answer, on one side. */
export interface ResolvedSubagent {
  subagent: Subagent;
  resolution: Resolution;
}

/** The settings anywhere in `data`, which is plain JSON. */
function collectSettings(data: unknown): NamedSetting[] {
  if (typeof data !== 'object' || data === null) return [];
  const isSetting = isRecord(data) && typeof data.value === 'string' && Boolean(data.sourceRef ?? data.origin);
  return isSetting ? [data as unknown as Setting] : Object.values(data).flatMap(collectSettings);
}

/** The settings that decide one aspect of `resolution`. */
function getDecidingSettings(resolution: Resolution, isEffort: boolean): NamedSetting[] {
  const entry = findDecidingEntry(isEffort ? resolution.effortPrecedence : resolution.precedence);
  const deciding = entry?.setting ? [{ ...entry.setting, source: entry.source }] : [];
  return [...deciding, ...collectSettings(resolution.transformations)];
}

/** The settings that block another, such as an allowlist. */
function getConflictingSettings({ diagnostics = [] }: Resolution): Setting[] {
  return diagnostics.flatMap(({ conflictingSetting }) => conflictingSetting ?? []);
}

/** Adds the name of the variable to a `setting` from `--env`, which has no key to show. */
function addVariableName(setting: NamedSetting, { assumptions: { env }, host }: Setup): NamedSetting {
  const name = host.variables.find((variable) => env[variable] === setting);
  return name === undefined || setting.sourceRef ? setting : { ...setting, source: name };
}

/** Returns a function that finds the edited setting behind a move in one pair of setups. */
export function createEditFinder(
  { baseSetup, setup }: SetupPair,
  mapPath: PathMapper,
): (base: ResolvedSubagent, head: ResolvedSubagent) => EditCause {
  // The key has no array index or line number, which an unrelated edit can change.
  const getKey = ({ value, origin, sourceRef }: Setting, side: Side, subagent?: Subagent): string => {
    const path = toFileSourceRef(sourceRef, subagent)?.path;
    const name = sourceRef?.key?.findLast((part) => typeof part === 'string');
    return [path ? mapPath(path, side) : origin, name, value].join();
  };
  const indexSettings = ({ loaded, assumptions }: Setup, side: Side): Map<string, Setting> =>
    new Map(collectSettings([assumptions.launch, loaded.config]).map((setting) => [getKey(setting, side), setting]));
  const indexes = new Map<Side, Map<string, Setting>>();
  const getSetupSettings = (side: Side): Map<string, Setting> =>
    getOrCompute(indexes, side, () => indexSettings(side === 'base' ? baseSetup : setup, side));
  // Subagents with equal definitions share their resolutions.
  const resolutionSettings = new Map<Resolution, Setting[]>();
  const setupEdits = new Map<Side, Setting[]>();

  return (base, head) => {
    const sides = { base, head };
    const isEffort = getOutcomeKey(base.resolution) === getOutcomeKey(head.resolution);
    const getOwnSettings = (side: Side): Setting[] =>
      getOrCompute(resolutionSettings, sides[side].resolution, collectSettings).concat(
        collectSettings(sides[side].subagent.input),
      );
    /** The settings among `candidates` of `side` that the other side lacks. */
    const filterEdited = (candidates: NamedSetting[], side: Side): NamedSetting[] => {
      const userSettings = candidates.filter(isUserSetting);
      if (userSettings.length === 0) return [];
      const other = side === 'base' ? 'head' : 'base';
      const ownKeys = new Set(getOwnSettings(other).map((setting) => getKey(setting, other, sides[other].subagent)));
      return userSettings.filter((setting) => {
        const key = getKey(setting, side, sides[side].subagent);
        return !ownKeys.has(key) && !getSetupSettings(other).has(key);
      });
    };
    const searches: ((side: Side) => NamedSetting[])[] = [
      (side) => filterEdited(getConflictingSettings(sides[side].resolution), side),
      (side) => filterEdited(getDecidingSettings(sides[side].resolution, isEffort), side),
      (side) => filterEdited(getOwnSettings(side), side),
      (side) => getOrCompute(setupEdits, side, () => filterEdited([...getSetupSettings(side).values()], side)),
    ];
    for (const search of searches) {
      for (const side of ['head', 'base'] as const) {
        const [setting] = search(side);
        if (!setting) continue;
        const sourceRef = toFileSourceRef(setting.sourceRef, sides[side].subagent);
        if (side === 'head') return { kind: 'edit', setting: { ...addVariableName(setting, setup), sourceRef } };
        const removedRef = sourceRef && { path: mapPath(sourceRef.path, side), key: sourceRef.key };
        return { kind: 'edit', setting: { ...setting, sourceRef: removedRef }, isRemoved: true };
      }
    }
    const path = head.subagent.file ?? base.subagent.file;
    return { kind: 'edit', setting: { sourceRef: setup.sourceRef ?? (path ? { path } : undefined) } };
  };
}
