import { applyPrecedence, findDecidingEntry, UNKNOWN_EFFORT } from '../../../core/resolution.ts';
import type { Diagnostic, Resolution, SourceCandidate } from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import { createInvalidModelDiagnostic } from '../../shared/diagnostics.ts';
import { createDynamicResolution, createUnknownResolution, type Unknown } from '../../shared/unknown.ts';
import { getLatestBehaviour } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { Context } from '../types.ts';

export const AUTO = 'auto';
export const INHERIT = 'inherit';

const CLAUDE_CODE_ALIAS = /^(?:haiku|sonnet|opus|fable|opusplan)(?:\[1m\])?$/;

/** A space or a capital letter, which no id of GitHub's has. */
const DISPLAY_NAME = /[A-Z\s]/;

/** `Claude Sonnet 4.5 (copilot)` is `claude-sonnet-4.5`. Returns `undefined` if that is not a known model. */
function parseDisplayName(name: string): string | undefined {
  const id = name
    .replace(/ \([^()]*\)$/, '')
    .toLowerCase()
    .replaceAll(' ', '-');
  return Object.hasOwn(getLatestBehaviour('defaultEfforts'), id) ? id : undefined;
}

function checkModel({ config: { hasCustomProvider } }: Context, setting: Setting): Diagnostic[] {
  const model = setting.value;
  if (CLAUDE_CODE_ALIAS.test(model)) {
    const diagnostic = createInvalidModelDiagnostic(setting, createMessage('claudeCodeAlias', { model }));
    // The alias was observed only in requests to a custom provider.
    return [hasCustomProvider ? diagnostic : { ...diagnostic, isUnconfirmed: true }];
  }
  const isInvalid = hasCustomProvider && (model === INHERIT || /\s/.test(model));
  return isInvalid ? [createInvalidModelDiagnostic(setting, createMessage('unexpandedName', { model }))] : [];
}

/** The id that `value` selects under GitHub's routing, or why it is unknown. */
function resolveHostedName({ getBehaviour }: Context, value: string): string | (Unknown & { symbolicModel?: string }) {
  if (value === AUTO) return { reason: 'GitHub selects the model', symbolicModel: "Auto's model" };
  if (value === INHERIT || CLAUDE_CODE_ALIAS.test(value))
    return { reason: `what GitHub's routing does with ${value} is not documented` };
  if (!DISPLAY_NAME.test(value)) return value;
  const id = getBehaviour('acceptsDisplayNames') ? parseDisplayName(value) : undefined;
  return id ?? { reason: 'the id of that display name is not known', symbolicModel: value };
}

/** Selects the model, and leaves the effort unknown. `symbolicModel` names the model if no candidate is set. */
export function selectModel(context: Context, candidates: SourceCandidate[], symbolicModel: string): Resolution {
  const precedence = applyPrecedence(candidates);
  const setting = findDecidingEntry(precedence)?.setting;
  if (!setting) return createUnknownResolution({ reason: 'nothing sets the model' }, { precedence, symbolicModel });
  if (setting.isDynamic) return createDynamicResolution('the model', { precedence });
  const details = { precedence, diagnostics: checkModel(context, setting) };
  const model = context.config.hasCustomProvider ? setting.value : resolveHostedName(context, setting.value);
  if (typeof model !== 'string') return createUnknownResolution(model, { ...details, ...model });
  const transformations = model === setting.value ? [] : [{ note: `${setting.value} means ${model}` }];
  return { status: 'runs', model, effort: UNKNOWN_EFFORT, effortPrecedence: [], transformations, ...details };
}
