import { findClosestMatch } from '../../../core/closest-match.ts';
import { getOrCompute } from '../../../core/collections.ts';
import type { Message } from '../../../core/message.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import { createInvalidModelDiagnostic } from '../../shared/diagnostics.ts';
import { checkAvailability } from '../availability.ts';
import { FAMILIES } from '../behaviours.ts';
import { findFamily, toRequestId } from '../model-ids.ts';
import { createMessage } from './messages.ts';
import { toProviderModel, type Model } from './models.ts';
import type { Session } from './session.ts';

const KEYWORDS = [...FAMILIES, 'inherit', 'opusplan'];
const NO_MODEL = /^(?:default|auto|none|null|parent)$/i;
const VERSION_WITHOUT_CLAUDE = /^(?:haiku|sonnet|opus|fable)-?\d[\d.-]*$/i;
const FAMILY_WITHOUT_VERSION = /^claude-(?:haiku|sonnet|opus|fable)$/i;
const DOTTED_VERSION = /^claude-[a-z]+-\d\.\d$/;
const VERSIONED_ID = /^claude-([a-z]+)(-\d[\d-]*)$/;

const correctionCache = new Map<string, Message | undefined>();

/** What to write instead of an invalid `id`. Returns `undefined` if `id` may be a new model's or a gateway's. */
function findCorrection(id: string): Message | undefined {
  if (KEYWORDS.includes(id.toLowerCase())) return createMessage('useFullId');
  if (NO_MODEL.test(id)) return createMessage('useInherit');
  if (id.includes(' #')) return createMessage('removeComment');
  const family = findFamily(id);
  if (/\s/.test(id) || VERSION_WITHOUT_CLAUDE.test(id) || FAMILY_WITHOUT_VERSION.test(id)) {
    return family ? createMessage('useFamily', { family }) : createMessage('useAlias');
  }
  const [, name, version] = VERSIONED_ID.exec(id) ?? [];
  const closestFamily = name && !family && findClosestMatch(name, FAMILIES);
  if (closestFamily) return createMessage('didYouMean', { value: `claude-${closestFamily}${version}` });
  const closestKeyword = /^[a-z]+$/i.test(id) && findClosestMatch(id, KEYWORDS);
  return closestKeyword ? createMessage('didYouMean', { value: closestKeyword }) : undefined;
}

/** Other providers and gateways have their own id formats and retirement dates. */
function isSentToAnthropic(session: Session, model: Model): boolean {
  return (
    !session.config.hasGateway && session.exactProvider === 'anthropic' && toProviderModel(session, model) === model
  );
}

/** Reports a `setting` that is sent verbatim and is an invalid id, or whose `model` the Anthropic API rejects. */
export function validateModel(session: Session, setting: Setting, model: Model): Diagnostic[] {
  const { id } = model;
  if (setting.isDynamic) return [];
  if (id === toRequestId(setting.value)) {
    const isDotted = DOTTED_VERSION.test(id) && isSentToAnthropic(session, model);
    const correction = isDotted
      ? createMessage('didYouMean', { value: id.replace('.', '-') })
      : getOrCompute(correctionCache, id, findCorrection);
    if (correction) return [createInvalidModelDiagnostic(setting, createMessage('invalidModel', { id, correction }))];
  }
  const isKnownModel = (name: string): boolean => Boolean(session.getBehaviour(`model.${name}`));
  const diagnostics = checkAvailability(setting, id, { date: session.launch.date, isKnownModel });
  return diagnostics.length > 0 && isSentToAnthropic(session, model) ? diagnostics : [];
}
