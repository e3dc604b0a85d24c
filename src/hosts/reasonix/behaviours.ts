import inventoryJson from '../../../data/inputs/reasonix.json' with { type: 'json' };
import json from '../../../data/reasonix.json' with { type: 'json' };
import { toInventory } from '../../core/inventory.ts';
import { toReleaseData } from '../../core/release-data.ts';

/** How one `reasoning_protocol` encodes an effort in the API request. */
export interface EffortProtocol {
  levels: string[];
  default?: string;
  /** `supported_efforts` replaces neither `levels` nor `default`. */
  closed?: true;
  /** `default_effort` is validated even without `supported_efforts`, although it is not sent then. */
  checksDefault?: true;
  /** Maps a level to the one in the request. `null` is a level that toggles thinking and sends no effort. */
  sentAs?: Record<string, string | null>;
  /** Maps deprecated values of a provider's `effort` to levels, if the provider has no `supported_efforts`. */
  retired?: Record<string, string>;
  /** For each value of a provider's `thinking`, the toggle values that replace `levels`. */
  switches?: Record<string, string[]>;
  /** The models that imply this protocol, each with its own levels. */
  models?: Record<string, string[]>;
}

/** The levels of a protocol or a model under the `normalized` effort scheme. */
export interface EffortScale {
  levels: string[];
  /** Maps other accepted values to levels. */
  aliases?: Record<string, string>;
  /** Replaces this scale on DeepSeek's own API. */
  onDeepSeek?: EffortScale;
}

/** A model whose id implies a protocol and a scale, if its provider has one of `kinds`. */
export interface EffortModel extends EffortScale {
  ids: string[];
  kinds: string[];
  protocol: string;
}

/** A built-in provider on DeepSeek's API. */
interface Preset {
  kind: string;
  models: string[];
  levels?: string[];
  defaultEffort?: string;
}

/** The keys of `baseline` and `sets` in `data/reasonix.json`. */
export type Behaviours = {
  /** A measurement or tagged source confirms the other behaviours. */
  established: boolean;
  /** `none`: no subagents. `fixed`: front matter, else a built-in default. `layered`: the TOML precedence order. */
  scheme: 'none' | 'fixed' | 'layered';
  builtIns: string[];
  /** The default model and the only effort under the `fixed` scheme. */
  'alias.subagent': string;
  fixedEffort: string | null;
  /** The main model if no file sets one. */
  'alias.main': string;
  /** The built-in providers, which exist while no file declares a provider. `null` if unknown. */
  presets: Record<string, Preset> | null;
  /** The replacement for each retired model id, in config files and for providers on DeepSeek's API. */
  renamedModels: Record<string, string>;
  /** `lenient` also reads `.reasonix/reasonix.toml`, invalid YAML line by line, and non-ASCII skill names. */
  loader: 'strict' | 'lenient';
  /** Without the `task` tool no caller can pass a model, and a subagent without a skill runs on the main model. */
  hasTaskTool: boolean;
  /** A provider that only the project declares is ignored until `reasonix trust` approves it. */
  needsProviderApproval: boolean;
  /** A subagent's model id resolves to the main model's provider if that lists it, and else to the first that does. */
  prefersMainProvider: boolean;
  /** `validated` checks each effort against `kinds`, also at startup. `normalized` maps it to a level of a scale. */
  effortScheme: 'validated' | 'normalized';
  /** The scale of each `reasoning_protocol`, under the `normalized` scheme. */
  effortScales: Record<string, EffortScale>;
  effortModels: EffortModel[];
  /** By a provider's `kind`, then by its `reasoning_protocol` (default `auto`). Empty if the efforts are unknown. */
  kinds: Record<string, Record<string, EffortProtocol>>;
};

export const data = toReleaseData<Behaviours>(json);

export const inventory = toInventory(inventoryJson);
