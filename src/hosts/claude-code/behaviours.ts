import json from '../../../data/claude-code.json' with { type: 'json' };
import { toReleaseData } from '../../core/release-data.ts';

export const PROVIDERS = ['anthropic', 'bedrock', 'vertex', 'foundry'] as const;
export type Provider = (typeof PROVIDERS)[number];

/** Providers that have their own aliases, each with the provider whose other rules it follows. */
export const DERIVED_PROVIDERS = {
  mantle: 'foundry',
  'anthropic-aws': 'anthropic',
  'anthropic-google-cloud': 'anthropic',
} as const satisfies Record<string, Provider>;
export type DerivedProvider = keyof typeof DERIVED_PROVIDERS;

/** `token` is `CLAUDE_CODE_OAUTH_TOKEN`, which has no plan. The rest after `api-key` are subscription plans. */
export const LOGINS = ['api-key', 'token', 'pro', 'max', 'team', 'enterprise'] as const;
export type Login = (typeof LOGINS)[number];

/** The families that have an alias of the same name, cheapest first. */
export const FAMILIES = ['haiku', 'sonnet', 'opus', 'fable'] as const;
export type Family = (typeof FAMILIES)[number];

/** The names of the rows of `Table` in the data file's baseline. */
type RowName<Table extends string, Key = keyof typeof json.baseline> = Key extends `${Table}.${infer Name}`
  ? Name
  : never;

/** An irregularity in a definition or a settings file that only some releases tolerate. */
export type ParserFeature = RowName<'tolerates'>;
/** A setting that only some releases read. */
export type OptionalSetting = RowName<'supports'>;
/** A source of a model that has its own {@link ListPolicy}. `agent` covers the caller and the subagent variable too. */
export type ListSource = RowName<'allowlist'>;
export type AliasSource = RowName<'aliasInheritsMainModel'>;
export type MainModelSource = 'modelFlag' | 'mainAgent' | 'variable' | 'settings' | 'defaultVariable';
export type SubagentModelSource = 'caller' | 'agent' | 'variable';
export type EffortSource =
  'variable' | 'definition' | 'subagentVariable' | 'flag' | 'settings' | 'mainAgent' | 'default';

export interface EffortSupport {
  levels: string[];
  default: string | null;
  /** Until the user runs `/effort`, the default overrides definitions and settings. See `defaultEffortOverrides`. */
  isDefaultLocked?: true;
  /** `effortLevel` in user settings does not apply to this model. */
  ignoresUserLevel?: true;
  /** The providers on which the model accepts an effort. Defaults to all. */
  providers?: Provider[];
}

/** How `availableModels` and `deniedModels` apply to one source of a model. */
export interface ListPolicy {
  isEnforced: boolean;
  /** The providers on which a blocked alias falls back to an older model of its family. */
  fallbackProviders: Provider[];
}

/** When an alias resolves to the main model instead of its own target. */
export interface AliasInheritance {
  /** The providers on which an alias of the main model's family does. */
  providers: Provider[];
  /** Alias targets that a cloud account may lack: their alias inherits within its family, even with `[1m]`. */
  cloudModels?: string[];
  /** The aliases that, on a cloud provider, inherit a main model of no known family. */
  unknownMainAliases?: Family[];
}

export interface BuiltInAgent {
  model?: string;
  /** `false` if `model` also applies to a user-defined agent of the same name. */
  isOverridable?: false;
  /** The most expensive family that the agent inherits on the Anthropic API. */
  maxFamily?: Family;
  /** A main model of no known family counts as above `maxFamily`. */
  capsUnknownModels?: true;
  /** Replaces `model` with a subscription's feature flags. If a list blocks it, the conversation's model runs. */
  subscriptionModel?: string;
  /** A member of an agent team: its alias never means the main model, and it ignores `CLAUDE_CODE_SUBAGENT_EFFORT`. */
  isTeammate?: true;
}

/** Every row has its own flat key, because the engine tracks reads by key. */
type Tables = {
  /** A model's id on each provider, or `null` if the release does not know it. Oldest first within a family. */
  [model: `model.${string}`]: Record<Provider, string> | null | undefined;
  /**
   * By model name. The row `other` is for models that the release does not know. On the Anthropic API, the row
   * `foreign` replaces it for an id that names no family.
   */
  [model: `effort.${string}`]: EffortSupport | null | undefined;
  /** By agent name, or `null` if the release lacks the agent. */
  [name: `builtIn.${string}`]: BuiltInAgent | null;
  /** An alias's model id, with the prefix `us.` on Bedrock. The row `default` holds the default main model's alias. */
} & Record<`alias.${Provider | DerivedProvider}.${Family | 'default'}` | 'alias.best', string> &
  /** The default main model's alias on the Anthropic API without a key. */
  Record<`alias.${Exclude<Login, 'api-key'>}.default`, string> &
  /** The models that a provider is about to retire. The release never falls back to one. */
  Record<`deprecatedModels.${Provider}`, string[]> &
  Record<`supports.${OptionalSetting}` | `tolerates.${ParserFeature}`, boolean> &
  Record<`allowlist.${ListSource}`, ListPolicy> &
  Record<`aliasInheritsMainModel.${AliasSource}`, AliasInheritance>;

export type Behaviours = Tables & {
  /** The sources of the main model, highest precedence first, as in the next two rows. */
  'precedence.mainModel': MainModelSource[];
  'precedence.subagentModel': SubagentModelSource[];
  'precedence.effort': EffortSource[];

  /** Bedrock id prefixes by the start of `AWS_REGION`; the first match wins. `null` if the prefix is always `us`. */
  bedrockRegionPrefixes: Record<string, string> | null;
  /** By Bedrock id prefix: the aliases that stay on an older model in those regions. */
  regionalAliases: Record<string, Partial<Record<Family, string>>> | null;
  /** The main model's Bedrock region also applies to skills and to ids that have their own prefix. */
  appliesMainRegionToAllSources: boolean;
  /** The ids that resolve to `opus` on the Anthropic API. */
  retiredModels: string[];
  /** The models that are not deprecated on the Anthropic API if `CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP` is set. */
  modelsDeprecatedByRemap: string[];
  /** The logins whose default main model is Sonnet if only that alias is redirected, as on a cloud provider. */
  loginsKeptOnRedirectedSonnet: Login[];
  /** `best` resolves to `fable` whenever that alias is redirected. */
  bestFollowsRedirect: boolean;
  /** An Anthropic API id is replaced by its `modelOverrides` entry or by the provider's id. */
  mapsIdsToProvider: boolean;
  /** The models that have no id on Mantle. The id of any other is its name with the prefix `anthropic.`. */
  modelsMissingOnMantle: string[];
  /** With `CLAUDE_CODE_DISABLE_1M_CONTEXT`, an alias with `[1m]` is expanded instead of being sent verbatim. */
  expandsDisabledLongContext: boolean;
  /** With fast mode on, an account that may use it starts on an older Opus than the default. */
  fastModeKeepsOlderOpus: boolean;
  /** The Opus models to which the host may add `[1m]` automatically, or `null` for all. */
  autoLongContextModels: string[] | null;
  /** `model: opus` in user settings is rewritten as `opus[1m]`. */
  addsLongContextToUserOpus: boolean;
  /** The `model` in user settings that the first start in a home directory replaces with a full id. */
  rewrittenAtFirstStart: string | null;
  /** The first start in a home directory discards `model` in user settings. */
  firstStartClearsModel: boolean;
  /** The effect of managed settings that cannot be parsed. */
  brokenManaged: 'ignored' | 'restricts' | 'stops';

  /** The only values that a project agent's `model` accepts, or `null` if it accepts any. */
  exactAliases: string[] | null;
  /** With `--agent`, `CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS` has no effect in project and local settings. */
  agentFlagHidesProjectSwitch: boolean;
  /** Of two agents with one name in nested projects, the inner one wins. */
  nearerAgentWins: boolean;
  /** A plugin skill with `context: fork` runs as a subagent. */
  pluginSkillsFork: boolean;
  /** A plugin's `skills` directory loads even if the manifest lists other skills. */
  unlistedSkillsLoad: boolean;
  /** A skill's `model: inherit` selects the main model instead of deferring to the skill's agent. */
  skillInherits: boolean;
  /** A skill's `inherit` is case-insensitive. */
  skillInheritAnyCase: boolean;
  /** An alias in the subagent variable is expanded instead of being sent verbatim. */
  variableExpands: boolean;
  /** The meaning of `inherit` in the subagent variable. */
  variableInherit: 'literal' | 'main' | 'unset';
  /** A resumed subagent keeps the caller's model. */
  resumeKeepsModel: boolean;
  /** A resumed subagent loses a caller's model that is deprecated. */
  resumeDropsDeprecatedModel: boolean;
  /** The model that plan mode selects replaces the model of every subagent. */
  planModeMovesSubagents: boolean;
  /** The values of `permissions.defaultMode` that project and local settings cannot set. */
  ignoredProjectModes: string[];
  /** An ignored `permissions.defaultMode` still overrides the value of each layer below it. */
  ignoredModeHidesLowerLayers: boolean;
  /** `CLAUDE_CODE_SUBPROCESS_ENV_SCRUB` starts the conversation in the default permission mode. */
  scrubResetsPermissionMode: boolean;
  /** An agent with another `permissionMode` is not in plan mode, even if the conversation is. */
  agentModeLeavesPlanMode: boolean;

  /** A managed `availableModels` replaces those of other layers instead of merging with them. */
  isManagedAllowlistExclusive: boolean;
  /** The lists check the id that the main model's alias is redirected to, not only the alias. */
  allowlistSeesRedirects: boolean;
  /** `availableModels` may name a model by its replacement id in `modelOverrides`. */
  allowlistTakesOverrideIds: boolean;
  /** A family entry matches whole words only: `acme-opus`, but not `myopus`. */
  allowlistMatchesWords: boolean;
  /** An entry matches a Vertex id that only adds `@` and a date to it. */
  allowlistIgnoresVertexDate: boolean;
  /** The families whose blocked alias falls back from its target on the Anthropic API, on every provider. */
  familiesFromAnthropicTarget: Family[];
  /** By the name of a default main model: the model that replaces it first if an enforced allowlist blocks it. */
  previousDefaults: Record<string, string> | null;
  /** An entry for a full id matches the main model with and without `[1m]`. */
  allowlistIgnoresLongContext: boolean;
  /** An agent's alias does not inherit a main model that a list blocks. */
  sameFamilyNeedsAllowed: boolean;
  /** An alias inherits a renamed main model even if a list blocks it. */
  tracksOverriddenOpus: boolean;
  /** A replacement id maps back to its original with and without `[1m]`. */
  overridesIgnoreLongContext: boolean;
  /** A renamed main model has a family only if the release knows the original. */
  overridesNeedKnownModel: boolean;

  /** Lowest first. */
  effortLevels: string[];
  /**
   * Other names for levels. A `null` level sends no effort, and is valid only in `CLAUDE_CODE_EFFORT_LEVEL`.
   * Without a table, levels are also case-sensitive.
   */
  effortAliases: Record<string, string | null> | null;
  /** The logins on which the default effort is `medium`, unless it is locked. */
  mediumEffortLogins: Login[];
  /** Which of `definition` and `settings` override a locked default effort. */
  defaultEffortOverrides: EffortSource[];
  /** An `effortLevel` that is `max` or no level is ignored, so that lower layers apply. */
  checksEffortLevel: boolean;
  /** `--effort` applies to every subagent, not only to those on the main model. */
  appliesEffortFlagToAllSubagents: boolean;
  /** The `ultracode` setting also selects `xhigh`, as `--effort` would. */
  ultracodeSetsEffort: boolean;
  /** The models that are sent at most `high` if thinking is off. */
  modelsCappedWithoutThinking: string[];
  /** The providers on which `modelsCappedWithoutThinking` applies. */
  providersCappedWithoutThinking: (Provider | DerivedProvider)[];
  /** A renamed model has the effort support of its original. */
  effortSeesOverrides: boolean;
  /** A Claude model that is newer than the release is sent an effort. */
  effortForNewModels: boolean;
  /** `CLAUDE_CODE_ALWAYS_ENABLE_EFFORT` sends an effort to a model that takes one only on other providers. */
  forcesEffort: boolean;
  /** A `modelSettings` key in `retiredModels` applies to the Opus that replaces it. */
  retiredKeysMeanOpus: boolean;
  /** The families in which an unknown id counts as the known model whose name it starts with. */
  prefixMatchedFamilies: string[];
  /** The providers on which `prefixMatchedFamilies` applies. */
  prefixMatchedProviders: Provider[];
};

export const data = toReleaseData<Behaviours>(json);

/** The row names of a table, in the order of the data file. */
export function getRowNames(table: 'model' | 'builtIn'): string[] {
  return Object.keys(data.baseline).flatMap((key) => (key.startsWith(`${table}.`) ? key.slice(table.length + 1) : []));
}

/** The names of the agents that any release has built in. */
export const BUILT_INS: readonly string[] = getRowNames('builtIn');
