/**
 * Explicit unknown values. A resolver computes with the text of a dynamic setting as if it were static, so that it can
 * still report the precedence order, and each result that depends on that setting carries an {@link Unknown}.
 */

import { createEmptyResolution, type Resolution } from '../../core/resolution.ts';
import type { Setting } from '../../core/setting.ts';

/** Why a value cannot be determined from the configuration. */
export interface Unknown {
  /** A clause in lower case. It becomes the `reason` of the resolution. */
  reason: string;
}

/** A result that is only a guess if `unknown` is set. */
export interface MaybeUnknown {
  unknown?: Unknown;
}

/** A {@link MaybeUnknown} for a value that cannot carry the property itself, such as a boolean. */
export interface Tracked<Value> extends MaybeUnknown {
  value: Value;
}

/** An input of a result: a setting, another result, or a reason of its own. Falsy values are skipped. */
export type Dependency = Setting | MaybeUnknown | Unknown | undefined | false;

export function createDynamicUnknown(subject: string): Unknown {
  return { reason: `${subject} is only known at run time` };
}

function findFirstUnknown(dependencies: readonly Dependency[]): Unknown | undefined {
  for (const dependency of dependencies) {
    if (!dependency) continue;
    if ('unknown' in dependency && dependency.unknown) return dependency.unknown;
    if ('isDynamic' in dependency && dependency.isDynamic) return createDynamicUnknown(dependency.value);
    // A resolution has a `reason` too, but it explains the `status`.
    if ('reason' in dependency && !('status' in dependency)) return dependency;
  }
  return undefined;
}

/** The reason of the first of `dependencies` that is dynamic or unknown. */
export function findUnknown(...dependencies: readonly Dependency[]): Unknown | undefined {
  return findFirstUnknown(dependencies);
}

/** `result`, marked unknown if any of `dependencies` is. Their reasons take precedence over that of `result`. */
export function propagateUnknown<Result extends object>(
  result: Result,
  ...dependencies: readonly Dependency[]
): Result & MaybeUnknown {
  const unknown = findFirstUnknown(dependencies);
  return unknown ? { ...result, unknown } : result;
}

/** Wraps a value that was computed from `dependencies`. */
export function trackValue<Value>(value: Value, ...dependencies: readonly Dependency[]): Tracked<Value> {
  const unknown = findFirstUnknown(dependencies);
  return unknown ? { value, unknown } : { value };
}

export function createUnknownResolution({ reason }: Unknown, details?: Partial<Resolution>): Resolution {
  return createEmptyResolution('unknown', reason, details);
}

/** The resolution where `subject`, such as `the model`, is a dynamic setting. */
export function createDynamicResolution(subject: string, details?: Partial<Resolution>): Resolution {
  return createUnknownResolution(createDynamicUnknown(subject), details);
}
