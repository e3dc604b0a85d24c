import inventoryJson from '../../../data/inputs/kimi-code.json' with { type: 'json' };
import json from '../../../data/kimi-code.json' with { type: 'json' };
import { toInventory } from '../../core/inventory.ts';
import { toReleaseData } from '../../core/release-data.ts';

/** The engines that have a feature. Some releases ship two engines, and features were added to the new one first. */
export type Rollout = 'none' | 'new-engine' | 'all';

/**
 * How `[secondary_model]` is interpreted. `preference`: one secondary model, which an agent can opt out of.
 * `default-pool`: a pool with a default. `caller-pool`: a pool from which the caller must select.
 */
export type Scheme = 'preference' | 'default-pool' | 'caller-pool';

/** The keys of `baseline` and `sets` in `data/kimi-code.json`. */
export type Behaviours = {
  /** When the new engine runs: with `KIMI_CODE_EXPERIMENTAL_FLAG`, without `KIMI_CODE_LEGACY_FLAG`, or always. */
  newEngine: 'on-request' | 'default' | 'only';
  agentFiles: Rollout;
  secondarySection: Rollout;
  /** The state of the `secondary-model` experiment on the new engine. On the old engine it is off by default. */
  secondarySwitch: 'off-by-default' | 'on-by-default' | 'gone';
  /** The scheme of the new engine. The old engine always uses `preference`. */
  scheme: Scheme;
  /** The `model` argument is accepted and ignored while the section is disabled. */
  argumentWhileOff: boolean;
  /** An invalid pool fails at startup instead of at spawn time. */
  checksPoolAtStart: boolean;
  /** The section's `default_effort` applies to the models of a pool. */
  poolReadsDefaultEffort: boolean;
  /** The precedence of `[thinking]` relative to the `default_effort` of a pool's model. */
  thinkingInPool: 'first' | 'second' | 'ignored';
  /** For releases without `support_efforts`: `sent` maps `[thinking] effort` to the request's level, else `usual`. */
  fixedEfforts: { usual: string; sent: Record<string, string> } | null;
  /** A one-time migration rewrites `[thinking] effort = "max"` to `"high"`. */
  lowersMaxEffort: boolean;
  /** An OpenAI-style model with `support_efforts` needs an `off_effort` to disable thinking. */
  offNeedsEffort: boolean;
  sendsOffEffort: boolean;
  /** `[subagent.<type>]` in the project's `local.toml` is read. */
  bindings: boolean;
};

export const data = toReleaseData<Behaviours>(json);

export const inventory = toInventory(inventoryJson);
