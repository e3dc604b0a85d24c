import type { Diagnostic } from '../../core/resolution.ts';
import type { SourceRef, Setting } from '../../core/setting.ts';
import type { LoadError } from '../shared/diagnostics.ts';
import type { MaybeUnknown } from '../shared/unknown.ts';
import type { UnmodelledInput } from '../shared/unmodelled-inputs.ts';
import type { BehaviourLookup, FeatureFlag } from './behaviours.ts';

/** From the lowest precedence to the highest, as on the latest release. */
export const TIERS = ['user', 'OPENCODE_CONFIG', 'project', 'directory', 'OPENCODE_CONFIG_CONTENT', 'managed'] as const;

export type Tier = (typeof TIERS)[number];

/** The position of a source in the merge order. */
export interface MergePosition {
  tier: Tier;
  /** The index of its directory within the tier. A higher index wins. */
  directoryIndex: number;
  format: 'json' | 'jsonc' | 'markdown';
  /** Only releases that have all of these flags read the source. */
  requiredFlags: readonly FeatureFlag[];
  /** From the `mode` table, which is merged after everything else. */
  isMergedLast?: true;
}

export interface Positioned {
  position: MergePosition;
}

/** One source's definition of an agent or a command. Definitions with the same name merge key by key. */
export interface Definition extends Positioned {
  sourceRef: SourceRef;
  model?: Setting;
  variant?: Setting;
  /** A provider option that sets the effort. */
  effort?: Setting;
  mode?: string;
  disable?: boolean;
  /** The agent that a command runs. */
  agent?: string;
  subtask?: boolean;
  /** A key that is probably a misspelling of `model`. */
  misspeltModelKey?: SourceRef;
  /** Why the file is skipped (`isSkipped`) or loads without its keys. */
  loadError?: LoadError & { isSkipped: boolean };
}

export interface NamedDefinitions {
  name: string;
  definitions: Definition[];
}

export interface DeclaredModel {
  name: string;
  /** The id in the API request, if it differs from `name`. */
  id?: Setting;
  reasoning?: boolean;
  effort?: Setting;
  variants: { name: string; effort?: Setting; disabled: boolean }[];
}

interface DeclaredProvider {
  name: string;
  /** It sets `npm`, the package that implements its API, which a provider outside the catalogue requires. */
  isStandalone: boolean;
  /** It sets `options.baseURL`. */
  hasEndpoint: boolean;
  models: DeclaredModel[];
  /** `whitelist` and `blacklist`. */
  allowedModels?: string[];
  deniedModels?: string[];
}

/** The top-level keys of one JSON source. */
export interface ConfigLayer extends Positioned {
  model?: Setting;
  defaultAgent?: string;
  disabledProviders?: string[];
  enabledProviders?: string[];
  providers: DeclaredProvider[];
  inventedKeys: Diagnostic[];
}

/** An error that stops the host at startup. */
export interface StartupError extends Positioned, LoadError {
  /** Releases with this flag start despite the error. */
  toleratedBy?: FeatureFlag;
}

/** `unknown` is set if a variable that supplies configuration is dynamic. */
export interface Config extends MaybeUnknown {
  layers: ConfigLayer[];
  startupErrors: StartupError[];
  /** The agents that may run the main conversation. */
  primaries: NamedDefinitions[];
  flags: { model?: Setting; variant?: Setting; agent?: Setting };
  hasHome: boolean;
  unmodelledInputs: UnmodelledInput[];
  /** The file in which `fix` pins a built-in agent. */
  projectFile: string;
}

/** The configuration as one release reads it. */
export interface Session {
  /** The day of the audit. */
  date?: string;
  config: Config;
  getBehaviour: BehaviourLookup;
  /** Highest precedence first. */
  layers: ConfigLayer[];
}

export type Input =
  | { kind: 'main' }
  | { kind: 'agent'; definitions: Definition[]; builtIn?: string }
  | { kind: 'command'; definitions: Definition[]; agents: NamedDefinitions[] };
