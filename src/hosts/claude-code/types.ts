import type { Message } from '../../core/message.ts';
import type { Diagnostic } from '../../core/resolution.ts';
import type { Setting } from '../../core/setting.ts';
import type { UnmodelledInput } from '../shared/unmodelled-inputs.ts';
import type { OptionalSetting, ParserFeature } from './behaviours.ts';
import type { Variable } from './load/variables.ts';

/** The model settings of one settings file, or of the shell. */
export interface Layer {
  env: Partial<Record<Variable, Setting>>;
  model?: Setting;
  effortLevel?: Setting;
  /** From `modelSettings`. */
  effortByModel?: [model: string, level: Setting][];
  maxEffortLevel?: Setting;
  /** From `modelSettings`. An entry replaces `maxEffortLevel` of the same layer. */
  maxEffortByModel?: [model: string, level: Setting][];
  alwaysThinkingEnabled?: Setting;
  ultracode?: Setting;
  fastMode?: Setting;
  disableAgentView?: boolean;
  /** `permissions.defaultMode`. */
  defaultMode?: string;
  disablesBypassMode?: true;
  disablesAutoMode?: true;
  /** The agent that the `agent` key names. */
  agent?: Agent;
  availableModels?: ModelList;
  enforceAvailableModels?: Setting;
  deniedModels?: ModelList;
  modelOverrides?: [id: string, replacement: Setting][];
  /** Set for the two layers that have special rules. */
  scope?: 'managed' | 'user';
  /** Set for project and local settings, from which the host ignores some values. */
  isInProject?: true;
  /** Set if only some releases read the layer's location. */
  requires?: OptionalSetting;
  /** The errors for which a release may ignore the whole file. */
  loadErrors?: SettingsLoadError[];
}

export interface SettingsLoadError {
  diagnostic: Diagnostic;
  /** A release with this feature loads the file despite the error. */
  toleratedBy?: ParserFeature;
}

export interface ModelList {
  entries: string[];
  /** The whole list as one value, for display. */
  setting: Setting;
}

export interface Config {
  /** Highest precedence first. The last layer is the shell. */
  layers: Layer[];
  /** From the host's command line. */
  flags: {
    model?: Setting;
    effort?: Setting;
    /** The permission modes that flags request, highest precedence first. */
    permissionModes?: string[];
    agent?: Setting;
    isBare?: boolean;
    /** The value of `--agents`, if it names a file. */
    agentsFile?: Setting;
  };
  /** The login that the credentials or the account data show. `Launch.login` overrides it. */
  login?: Setting;
  /** Whether the account data has `teammateDefaultModel`. */
  hasTeammateDefault?: boolean;
  /** Whether `CLAUDE_CODE_SUBPROCESS_ENV_SCRUB` is on. */
  scrubsEnvironment?: boolean;
  webFetch?: {
    /** Set if a variable adds or removes the built-in `web-fetch`. */
    isEnabled?: boolean;
    /** What disables feature flags under every login. `Launch.provider` overrides `provider`. */
    flagBlocker?: 'variable' | 'provider';
  };
  unmodelledInputs?: UnmodelledInput[];
  /** The hooks that set the model of an `Agent` call. */
  spawnHooks?: UnmodelledInput[];
  /** Whether `ANTHROPIC_BASE_URL` is set. Its value is never stored. */
  hasGateway?: boolean;
  /** The models of skills and commands that are not forked, other than aliases. */
  inlineSkillModels?: Setting[];
  /** The diagnostics that apply to every release: misspelt settings and rejected manifests. */
  diagnostics: Diagnostic[];
}

/** Why a release may fail to read a definition. */
export interface DefinitionLoadError {
  /** A clause with a suggestion, such as `the file starts with a byte order mark`. */
  cause: Message;
  line?: number;
  /** A release with this feature loads the file despite the error. */
  toleratedBy?: ParserFeature;
  isMinor?: true;
}

/** One file that defines an agent or a forked skill. */
export interface Definition {
  /** Omitted for the subagent's own file, here and in the `sourceRef` of its settings. */
  path?: string;
  model?: Setting;
  effort?: Setting;
  loadErrors?: DefinitionLoadError[];
  /** The diagnostics that apply if the file loads, such as a misspelt key. */
  diagnostics?: Diagnostic[];
  /** Whether `permissionMode` is `plan`. Unset if the definition has no mode. */
  planMode?: boolean;
  plugin?: true;
  /** It is defined in `--agents`. */
  isFromFlag?: true;
  /** Set if only some releases read the definition's location. */
  requires?: OptionalSetting;
  /** A plugin skill that the `skills` list in the manifest omits. */
  unlisted?: true;
  /** It loads under the same name even if its front matter cannot be parsed. */
  loadsWithoutFrontMatter?: true;
  /** Where it was found. Set only if several definitions have the same name. */
  source?: { directory: string; inProject: boolean };
}

export interface Agent {
  kind: 'agent';
  /** Set where a skill or a setting refers to the agent. */
  name?: string;
  /** Every definition of its name, highest precedence first. */
  definitions: Definition[];
  /** The name of the built-in agent that runs if no definition loads. */
  builtIn?: string;
  /** For the main agent: the agents whose name is `name` after a plugin's prefix, in alphabetical order. */
  prefixedAgents?: Agent[];
}

export interface Skill {
  kind: 'skill';
  definition: Definition;
  /** The agent that the skill names, followed by the fallback if that agent does not load. */
  agents: Agent[];
}

export type Input = { kind: 'main' } | Agent | Skill;
