import { findDecidingEntry } from '../core/resolution.ts';
import type { Edit } from '../engine/host.ts';
import { isInSpan } from '../engine/range.ts';
import type { Span } from '../engine/timeline.ts';
import type { Flip } from '../rules/model-flip.ts';
import { toFileSourceRef } from '../rules/related-locations.ts';
import type { FixTarget } from './targets.ts';

/** Whether `edit` sets a key that has a lower precedence than the source that decides the model of `span`. */
function isBelowDecidingEntry({ subagent }: FixTarget, { resolution: { precedence } }: Span, edit: Edit): boolean {
  const deciding = findDecidingEntry(precedence);
  const index = precedence.findIndex(({ setting }) => {
    const sourceRef = toFileSourceRef(setting?.sourceRef, subagent);
    return sourceRef?.path === edit.path && sourceRef.key?.join('\0') === edit.key.join('\0');
  });
  return deciding !== undefined && index > precedence.indexOf(deciding);
}

/**
 * Whether simulating `edits` is pointless: `target` has one flip, and they are outranked on the side of it that has to
 * change, so they could only change the side that is retained.
 */
export function areEditsOutranked(target: FixTarget, flips: readonly Flip[], edits: readonly Edit[]): boolean {
  const [flip, ...others] = flips;
  if (!flip || flip.reversal || others.length > 0) return false;
  const [span, ...otherSpans] = [flip.transition.before, flip.transition.after].filter(
    ({ from }) => !target.retainedSpans.some((retained) => isInSpan(from, retained)),
  );
  return (
    span !== undefined && otherSpans.length === 0 && edits.every((edit) => isBelowDecidingEntry(target, span, edit))
  );
}
