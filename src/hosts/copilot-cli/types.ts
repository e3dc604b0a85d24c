import type { Setting } from '../../core/setting.ts';
import type { Diagnostic } from '../../core/resolution.ts';
import type { Launch } from '../../engine/host.ts';
import type { LoadError } from '../shared/diagnostics.ts';
import type { ModelAndEffort } from '../shared/precedence.ts';
import type { UnmodelledInput } from '../shared/unmodelled-inputs.ts';
import type { BehaviourLookup, LocationFeature } from './behaviours.ts';

/** One agent file. `model` is the first entry of a list. */
export interface Definition extends ModelAndEffort {
  /** An effort under another spelling of its key. */
  misspeltKey?: Setting;
  hasModelList?: true;
  /** `model-policy: required`. */
  isModelRequired?: true;
  /** The conversation cannot delegate to it. */
  isManualOnly?: true;
  /** Claude Code reads the file too. */
  isSharedWithClaudeCode?: true;
  /** The model of another file of this name in the same directory, if it differs. Releases select either one. */
  duplicateModel?: Setting;
  /** What a release needs in order to find the file. */
  requiredFeatures: LocationFeature[];
  loadError?: LoadError;
}

export interface AgentInput {
  kind: 'agent';
  builtIn?: string;
  /** Highest precedence first. */
  definitions: Definition[];
  /** From `subagents.agents` in user settings. */
  override: ModelAndEffort;
  isDisabled?: true;
}

export type Input = { kind: 'main' } | AgentInput;

export interface Config {
  /** Whether `COPILOT_PROVIDER_BASE_URL` is set. Otherwise GitHub routes the requests. */
  hasCustomProvider: boolean;
  /** Whether `--prompt` is given. */
  isNonInteractive: boolean;
  flags: ModelAndEffort;
  modelVariable?: Setting;
  repoSettings: ModelAndEffort;
  userSettings: ModelAndEffort;
  unmodelledInputs: UnmodelledInput[];
  diagnostics: Diagnostic[];
}

export interface Context {
  config: Config;
  getBehaviour: BehaviourLookup;
  launch: Launch;
}
