/** Whether the Anthropic API accepts a model: it rejects a retired one, and one that is too new for the release. */

import models from '../../../data/models.json' with { type: 'json' };
import { getDaysBetween } from '../../core/dates.ts';
import { defineMessages, type Message } from '../../core/message.ts';
import type { Diagnostic } from '../../core/resolution.ts';
import type { Setting } from '../../core/setting.ts';
import { createInvalidModelDiagnostic } from '../shared/diagnostics.ts';
import { findFamily, parseModelName, toRequestId } from './model-ids.ts';

const RETIREMENT_NOTICE_DAYS = 60;

const ANTHROPIC_ID = /^claude-[a-z\d-]+$/;
const RETIREMENT_DATES: Record<string, string> = models.retired.models;
const MINIMUM_RELEASES: Record<string, string> = models.minimumReleases.models;

const createMessage = defineMessages('claude-code-availability', {
  retiredModel: {
    text: 'sends "{{id}}" as the model of {{subagents}}, and the Anthropic API retired it on {{date}}',
    suggestion: '{{correction}}',
  },
  retiringModel: {
    text: 'sends "{{id}}" as the model of {{subagents}}, and the Anthropic API retires it on {{date}}',
    suggestion: '{{correction}}',
  },
  releaseTooOld: {
    text: 'sends "{{id}}" as the model of {{subagents}}, and the Anthropic API accepts it only from {{release}} on',
    suggestion: 'Move to {{release}} or later, or name an older model.',
  },
  // The `correction` of the first two.
  useFamily: "Write {{family}}, or a current model's full id.",
  updateAlias: "Make {{value}} mean a current model: move to a later release, or update the alias's redirect.",
});

interface AvailabilityContext {
  /** The day of the audit. Defaults to the day on which the retirement dates were read. */
  date?: string;
  /** Whether the release knows the model `name`. */
  isKnownModel: (name: string) => boolean;
}

/** Reports a `setting` for which `id` is sent to the Anthropic API, if the API rejects `id` or soon will. */
export function checkAvailability(setting: Setting, id: string, context: AvailabilityContext): Diagnostic[] {
  const { date: today = models.retired.date, isKnownModel } = context;
  const name = (ANTHROPIC_ID.test(id) && parseModelName(id)) || '';
  const report = (message: Message, availability: Diagnostic['availability']): Diagnostic[] => [
    { ...createInvalidModelDiagnostic(setting, message), availability },
  ];
  const release = MINIMUM_RELEASES[name];
  if (release && !isKnownModel(name))
    return report(createMessage('releaseTooOld', { id, release }), { isUpcoming: false, isCausedByOldRelease: true });

  const date = RETIREMENT_DATES[name];
  if (!date || getDaysBetween(today, date) > RETIREMENT_NOTICE_DAYS) return [];
  const isAlias = id !== toRequestId(setting.value);
  const correction = isAlias
    ? createMessage('updateAlias', { value: setting.value })
    : createMessage('useFamily', { family: findFamily(id) ?? 'sonnet' });
  const isUpcoming = today < date;
  const message = createMessage(isUpcoming ? 'retiringModel' : 'retiredModel', { id, date, correction });
  return report(message, { isUpcoming, isCausedByOldRelease: isAlias });
}
