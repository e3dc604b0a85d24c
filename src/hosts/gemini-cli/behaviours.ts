import json from '../../../data/gemini-cli.json' with { type: 'json' };
import inventoryJson from '../../../data/inputs/gemini-cli.json' with { type: 'json' };
import { toInventory } from '../../core/inventory.ts';
import { createLatestBehaviourLookup, toReleaseData, type BehaviourLookup as Lookup } from '../../core/release-data.ts';

export type Alias = 'pro' | 'flash' | 'flash-lite';

export type Behaviours = Record<`alias.${Alias}`, string> & {
  /** The main model if nothing sets one. */
  'alias.default': string;
  /** The two models from which `auto-gemini-2.5` selects. */
  'alias.stable-pro': string;
  'alias.stable-flash': string;
  /** The flash model of the built-in agents under a preview or Gemini 3 main model. */
  'alias.preview-flash': string;
  /** The alias targets under `general.previewFeatures`, or `null` if they are not known. */
  previewAliases: Partial<Record<Alias | 'default', string>> | null;
  /** Maps a full id to the id that is sent in its place. */
  replacedIds: Record<string, string>;
  /** The id that is sent in place of every id that ends in `flash`. */
  flashReplacement: string | null;
  /** The ids that no server-side flag replaces under any authentication method. */
  authIndependentIds: string[];
  dropsModelsPrefix: boolean;
  mainUsesCustomTools: boolean;
  /** Maps each known id to its preset, and each preset to its thinking setting. */
  presets: Record<string, string>;
  presetThinking: Record<string, string>;
  /** Maps each built-in agent to whether it is enabled by default. */
  builtIns: Record<string, boolean>;
  /** The class of main models under which the investigator uses flash. */
  investigatorFlash: 'none' | 'preview' | 'modern';
  previewModels: string[];
  /** The names without the prefix `gemini-` that resolve to a model older than Gemini 3. */
  legacyNames: string[];
  agentFormat: 'none' | 'toml' | 'markdown';
  agentsOnByDefault: boolean;
  acceptsIrregularFence: boolean;
  agentKeys: string[];
  /** The normalized tool names that any release accepts in an agent, and those that this one rejects. */
  toolNames: string[];
  rejectedTools: string[];
  firstDefinitionWins: boolean;
  /** Subagents resolve aliases, use the classifier and apply `agents.overrides`. */
  routesSubagents: boolean;
  migratesLegacyKeys: boolean;
  readsFlatModelKey: boolean;
  canIgnoreLocalEnv: boolean;
};

export type BehaviourLookup = Lookup<Behaviours>;

export const data = toReleaseData<Behaviours>(json);

export const getLatestBehaviour = createLatestBehaviourLookup(data);

export const INVESTIGATOR = 'codebase_investigator';

/** The host creates a preset `<name>-config` for each agent. In `matchedModel`, the suffix alone denotes it. */
export const AGENT_PRESET_SUFFIX = '-config';

export const inventory = toInventory(inventoryJson);
