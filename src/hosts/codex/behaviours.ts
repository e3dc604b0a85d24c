import json from '../../../data/codex.json' with { type: 'json' };
import inventoryJson from '../../../data/inputs/codex.json' with { type: 'json' };
import { toInventory } from '../../core/inventory.ts';
import { createLatestBehaviourLookup, toReleaseData, type BehaviourLookup as Lookup } from '../../core/release-data.ts';

/** A model in the catalogue that a release bundles. */
export type CatalogueEntry = {
  /** The supported efforts, lowest first. */
  efforts: string[];
  defaultEffort: string;
  /** As the main model, it gets the v2 spawn tool. */
  v2?: true;
  /** The effort that is sent in place of `ultra`. */
  ultra?: string;
};

export type Behaviours = {
  /** False before subagents existed. Those releases resolve to `unknown`. */
  examined: boolean;
  /** If false, subagents need the feature `collab`, which the resolver assumes to be enabled. */
  onByDefault: boolean;
  'alias.default': string;
  [id: `model.${string}`]: CatalogueEntry | null;
  /** A built-in role with `file` is applied like a role file. */
  [name: `builtIn.${string}`]: { model?: string; effort?: string; file?: 'empty' | 'filled' } | null;

  /** Whether profiles are tables in config.toml or separate files beside it. */
  profiles: 'tables' | 'files';
  projectProfiles: boolean;
  profileOverridesRole: boolean;
  /** The keys of `[agents]` that may hold something other than a role table. `null` allows any key. */
  agentsKeys: string[] | null;

  /** What makes `codex exec` trust an unlisted project: a writable sandbox, or `--trust`. `null` if not examined. */
  impliedTrust: 'sandbox' | 'flag' | null;

  declaredRoles: boolean;
  /** `agents/` directories are read, and roles are validated at startup. */
  discoveredRoles: boolean;
  /** The role file keys that are valid on every release, and those that are also valid on this one. */
  roleKeys: string[];
  extraRoleKeys: string[];
  /** The role file keys whose value must be a table. */
  tableKeys: string[];
  linkedRoleFiles: boolean;
  roleProvider: boolean;

  spawnModel: boolean;
  subagentDefaults: boolean;
  /** A role file is merged over the config files, which discards `--model` and the spawn call's model. */
  roleReloadsConfig: boolean;
  emptyRoleReloadsConfig: boolean;
  reloadRequiresModel: boolean;
  v2Feature: boolean;
  v2ByModel: boolean;
  v1HidesRoles: boolean;
  v2HidesRoles: boolean;
  v2NeedsV2Model: boolean;

  /** The efforts that the config parser accepts. `null` accepts any string. */
  validEfforts: string[] | null;
  /** The models whose default effort is sent. `null` means every model in the catalogue. */
  defaultEffortOnlyFor: string[] | null;
  effortForAnyModel: boolean;
  checksEffort: boolean;
  /** Maps a configured effort to the effort in the request, where they differ. */
  effortMappings: Record<string, string>;
  ultraByModel: boolean;
};

export type BehaviourLookup = Lookup<Behaviours>;

export const data = toReleaseData<Behaviours>(json);

export const inventory = toInventory(inventoryJson);

export const getLatestBehaviour = createLatestBehaviourLookup(data);

/** The built-in role of a spawn call that names none. */
export const DEFAULT_ROLE = 'default';

/** The names of the behaviours that start with `prefix`, with `prefix` removed. */
export function getBehaviourSuffixes(prefix: 'model.' | 'builtIn.'): string[] {
  return Object.keys(data.baseline).flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
}
