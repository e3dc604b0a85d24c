import models from '../../../../data/models.json' with { type: 'json' };
import type { Diagnostic } from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import { createInvalidModelDiagnostic } from '../../shared/diagnostics.ts';
import { createMessage } from '../messages.ts';
import type { Session } from '../types.ts';

const PROVIDER = 'anthropic';
const RETIREMENT_DATES = new Map(Object.entries(models.retired.models));

/** The suffixes that select a snapshot of a model, as in `claude-sonnet-4-20250514` and `claude-sonnet-4-0`. */
const SNAPSHOT_SUFFIX = /-(?:\d{8}|latest|0)$/;

/** Reports a `setting` for which the retired model `id` is sent to the Anthropic API. */
export function checkRetirement(setting: Setting | undefined, id: string, session: Session): Diagnostic[] {
  const { layers, date: today = models.retired.date } = session;
  const date = RETIREMENT_DATES.get(id.replace(SNAPSHOT_SUFFIX, ''));
  if (!date || today < date || !setting?.value.startsWith(`${PROVIDER}/`)) return [];
  const providers = layers.flatMap((layer) => layer.providers);
  if (providers.some(({ name, hasEndpoint }) => name === PROVIDER && hasEndpoint)) return [];
  // A variable or a plugin that the audit does not read can also replace the endpoint.
  return [
    { ...createInvalidModelDiagnostic(setting, createMessage('retiredModel', { id, date })), isUnconfirmed: true },
  ];
}
