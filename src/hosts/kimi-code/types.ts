import type { Diagnostic } from '../../core/resolution.ts';
import type { Setting, SourceRef } from '../../core/setting.ts';
import type { LoadError } from '../shared/diagnostics.ts';
import type { ModelAndEffort } from '../shared/precedence.ts';
import type { UnmodelledInput } from '../shared/unmodelled-inputs.ts';
import type { Scheme } from './behaviours.ts';
import type { Variables } from './load/variables.ts';

/** An entry of `[models]`, with its `overrides` applied. */
export interface Model {
  alias: string;
  /** The model id in the API request. */
  id?: Setting;
  provider?: string;
  /** The provider's `type`, then the model's `protocol` if that differs. Empty if the provider is undefined. */
  providerType: string;
  hasContextSize: boolean;
  thinking: 'never' | 'optional' | 'always';
  efforts?: string[];
  defaultEffort?: Setting;
  offEffort?: string;
}

export interface PoolEntry {
  alias: Setting;
  effort?: Setting;
}

/** `[secondary_model]`, with the keys of every scheme. `force` and `followMain` are set only if they are `true`. */
export interface Section {
  model?: Setting;
  defaultModel?: Setting;
  defaultEffort?: Setting;
  force?: Setting;
  followMain?: Setting;
  /** In `pool` and `providers`, the value of `setting` is the comma-separated list of names. */
  pool?: { setting: Setting; entries: PoolEntry[] };
  providers?: { setting: Setting; names: string[] };
  /** The section redefines the secondary model's thinking capabilities, which only the `preference` scheme reads. */
  overridesThinking?: boolean;
  /** For each scheme, the first value whose type makes it discard the whole section. */
  typeMismatches?: Partial<Record<Scheme, SourceRef>>;
}

/** The model settings in the user's `config.toml`. */
export interface UserConfig {
  path: string;
  syntaxError?: LoadError;
  hasByteOrderMark: boolean;
  defaultModel?: Setting;
  models: Model[];
  /** `disabled` is the `enabled` key, if its value is `false`. */
  thinking: { disabled?: Setting; effort?: Setting };
  /** The file has `[thinking] mode` or `default_thinking`, which the oldest releases read. */
  hasLegacyThinkingKeys: boolean;
  /** The one-time migration of `effort = "max"` has already run. */
  isEffortMigrated: boolean;
  experiments: { secondaryModel?: boolean; bindings?: boolean };
  section: Section;
}

export interface Config {
  variables: Variables;
  modelFlag?: Setting;
  /** `undefined` if the audit does not read the user's config. */
  user?: UserConfig;
  unmodelledInputs: UnmodelledInput[];
  /** The diagnostics that apply to every release. */
  diagnostics: Diagnostic[];
}

/** A `[subagent.<type>]` table, as proposed in pull request 1928. */
export interface Binding extends ModelAndEffort {
  /** `inherit = true`, which overrides `model` and `effort`. */
  inherit?: Setting;
}

/** Among files of one scope with the same agent name, the host uses the first valid one. `nested` is never read. */
export type Scope = 'project' | 'extra' | 'user' | 'nested';

/** The model settings of one agent file. */
export interface Definition {
  scope: Scope;
  /** `undefined` for the subagent's own file. */
  path?: string;
  loadError?: LoadError;
  overridesBuiltIn: boolean;
  preference?: Setting;
  /** Keys such as `model` and `effort`, which no release reads. */
  unsupportedSettings: Setting[];
}

export interface Agent {
  isBuiltIn: boolean;
  /** The files with this agent's name, highest precedence first. */
  definitions: Definition[];
  binding?: Binding;
}

export type Input = 'main' | Agent;
