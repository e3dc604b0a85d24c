import json from '../../../data/copilot-cli.json' with { type: 'json' };
import inventoryJson from '../../../data/inputs/copilot-cli.json' with { type: 'json' };
import { toInventory } from '../../core/inventory.ts';
import { createLatestBehaviourLookup, toReleaseData, type BehaviourLookup as Lookup } from '../../core/release-data.ts';

/** Agents in subdirectories, in projects below the git root, and in `~/.claude/agents`. */
export type LocationFeature = 'subdirectories' | 'nestedProjects' | 'claudeUserAgents';

/** The key that sets an agent's effort. */
export const EFFORT_KEY = 'reasoning-effort';

export type Behaviours = Record<`reads.${LocationFeature}`, boolean> & {
  /** The built-in agents that the conversation can delegate to. */
  builtIns: string[];
  /** On a custom provider: the model of a built-in that does not use the main model. */
  [builtInModel: `alias.${string}`]: string | null | undefined;
  /** On a custom provider: the effort of each built-in that has its own. */
  builtInEfforts: Record<string, string>;
  /** Under GitHub's routing: the built-ins that are known to use the main model. */
  builtInsOnMainModel: string[];
  /** An agent file replaces the built-in of the same name. */
  replacesBuiltIns: boolean;
  /** On a custom provider, a subagent can have another model than the conversation. */
  customProviderHonoursModels: boolean;
  /** On a custom provider, requests have an effort. */
  customProviderSendsEffort: boolean;
  /** On a custom provider, `model` in user settings overrides `COPILOT_MODEL`, which is still required. */
  userModelOverridesVariable: boolean;
  /** `subagents` in user settings is read. */
  readsSubagentSettings: boolean;
  readsAgentEffort: boolean;
  /** `model` may be a list. Otherwise an agent with a list does not load. */
  acceptsModelList: boolean;
  readsModelPolicy: boolean;
  /** `model: inherit` in an agent file selects the main model. Otherwise it is a model id. */
  acceptsInherit: boolean;
  /** Under GitHub's routing, `model` may be a display name such as `Claude Sonnet 4.5`. */
  acceptsDisplayNames: boolean;
  /** Under GitHub's routing, every subagent uses the main model if that is `auto`. */
  autoOverridesAgents: boolean;
  /** The sessions in which the repo's settings set the main model and its effort. */
  repoSettingsApply: 'never' | 'interactive' | 'always';
  /** The default effort of each model that was measured, or `null` if it takes none unless its agent sets one. */
  defaultEfforts: Record<string, string | null>;
};

export type BehaviourLookup = Lookup<Behaviours>;

export const data = toReleaseData<Behaviours>(json);

export const inventory = toInventory(inventoryJson);

export const getLatestBehaviour = createLatestBehaviourLookup(data);
