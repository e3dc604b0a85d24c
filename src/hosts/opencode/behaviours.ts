import inventoryJson from '../../../data/inputs/opencode.json' with { type: 'json' };
import json from '../../../data/opencode.json' with { type: 'json' };
import { toInventory } from '../../core/inventory.ts';
import {
  createLatestBehaviourLookup,
  toReleaseData,
  type BehaviourLookup as GenericLookup,
} from '../../core/release-data.ts';

/** Behaviours that decide whether a source is read at all, or stops the host. */
export type FeatureFlag =
  | 'readsDirectoryJson'
  | 'readsHomeDirectory'
  | 'readsManagedFiles'
  | 'readsPluralDirectories'
  | 'readsPluralKeys'
  | 'validatesContent'
  | 'allowsUnknownKeys'
  | 'repairsFrontMatter'
  | 'cannotDisableProject';

export type Behaviours = Record<FeatureFlag, boolean> & {
  projectOverridesConfigVariable: boolean;
  contentOverridesDirectories: boolean;
  jsoncOverridesJson: boolean;
  hasDefaultAgent: boolean;
  builtIns: string[];
  /** When an agent's own `variant` applies. */
  agentVariant: 'never' | 'with-model' | 'always';
  inheritsVariant: boolean;
  /** The providers that need no declaration. */
  catalogueProviders: string[];
  /** The names of all variants that the host generates. */
  variantNames: string[];
  /** The variants that it generates for any reasoning model behind an OpenAI-compatible endpoint. */
  commonVariants: string[];
  /** Substrings of model ids for which the host special-cases variants and the default effort. */
  specialModels: string[];
  /** The default effort by substring of the model id. The first match wins. */
  defaultEfforts: { part: string; effort: string | null }[];
};

export type BehaviourLookup = GenericLookup<Behaviours>;

export const data = toReleaseData<Behaviours>(json);

export const inventory = toInventory(inventoryJson);

export const getLatestBehaviour = createLatestBehaviourLookup(data);

export const DEFAULT_PRIMARY = 'build';

export const BUILT_IN_PRIMARIES = new Set([DEFAULT_PRIMARY, 'plan', 'compaction', 'summary', 'title']);
