import type { Diagnostic } from '../../core/resolution.ts';
import type { Setting, SourceRef } from '../../core/setting.ts';
import type { LoadError } from '../shared/diagnostics.ts';
import type { ModelAndEffort } from '../shared/precedence.ts';
import type { UnmodelledInput } from '../shared/unmodelled-inputs.ts';

export interface ConfigKey {
  name: string;
  sourceRef?: SourceRef;
}

export interface FeatureFlags {
  multiAgent?: boolean;
  agentsEnabled?: boolean;
  v2?: boolean;
  hidesRoles?: boolean;
  exposesModelOverrides?: boolean;
  /** The user declares that the model accepts an effort. */
  supportsReasoning?: boolean;
  /** The key that replaces the bundled model catalogue. */
  catalogueSource?: 'model_catalog_json' | 'model_provider' | 'forced_login_method';
  hasCustomProvider?: true;
}

export type Scope = 'flag' | 'project' | 'profile' | 'user' | 'system';

/** The model settings of one config file or one `-c` flag. */
export interface Layer extends ModelAndEffort {
  scope: Scope;
  subagentDefaults: ModelAndEffort;
  profile?: Setting;
  profiles: (ModelAndEffort & ConfigKey)[];
  features: FeatureFlags;
  /** The keys of `[agents]` that are not roles. */
  agentsKeys: ConfigKey[];
  hasRoleFile: boolean;
  inventedKeys: Diagnostic[];
  loadError?: LoadError;
}

/** One definition of a role: a table in a config file, a file in `agents/`, or a table with its file. */
export interface Definition extends ModelAndEffort {
  /** An `[agents.NAME]` table declares the role under this name. */
  isDeclared: boolean;
  /** An `empty` file has no keys other than those that name and describe the role. */
  file?: 'empty' | 'filled';
  /** The index of its config source. 0 has the highest precedence. */
  layerIndex: number;
  /** The keys of its file that not every release accepts. */
  releaseDependentKeys: ConfigKey[];
  loadError?: LoadError;
  /** Applies only on releases that validate roles. */
  missingKeyError?: LoadError;
  /** Its file, if that is a symbolic link. */
  link?: SourceRef;
  provider?: SourceRef;
  /** A `model` in its `[agents.NAME]` table, which Codex ignores. */
  misplacedModel?: Setting;
}

export interface Role {
  /** The built-in role of the same name. */
  builtIn?: string;
  /** Highest precedence first. */
  definitions: Definition[];
}

/** Why a project is not trusted from the start, and what may still make a release trust it. */
export interface Distrust {
  /** Its `trust_level` is `untrusted`. */
  isExplicit?: true;
  isSandboxWritable?: boolean;
  hasTrustFlag?: boolean;
}

export interface Config {
  /** Highest precedence first. */
  layers: Layer[];
  modelFlag?: Setting;
  profileFlag?: Setting;
  /** The role of a spawn call that names none. */
  defaultRole: Role;
  hasUserConfig: boolean;
  distrust?: Distrust;
  /** A definition whose `layerIndex` is lower belongs to the project. */
  projectSourceCount: number;
  /** The files in a directory of roles that Codex does not read. */
  unreadFiles: Diagnostic[];
  unmodelledInputs: UnmodelledInput[];
  /** The hooks that set the model of a spawn call. */
  spawnHooks: UnmodelledInput[];
}

/** `null` is the main conversation. */
export type Input = Role | null;
