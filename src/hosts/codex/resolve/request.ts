import { findClosestMatch } from '../../../core/closest-match.ts';
import { applyPrecedence, createEmptyResolution, UNKNOWN_EFFORT } from '../../../core/resolution.ts';
import type { Diagnostic, Resolution } from '../../../core/resolution.ts';
import { isUserSetting, type Setting } from '../../../core/setting.ts';
import { createInvalidModelDiagnostic } from '../../shared/diagnostics.ts';
import { findMisspelledId } from '../../shared/near-misses.ts';
import { findEffectiveSetting, MAIN_MODEL, MODELS_DEFAULT } from '../../shared/precedence.ts';
import { createDynamicResolution } from '../../shared/unknown.ts';
import type { CatalogueEntry } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import { EFFORTS, findEntryByPrefix, MODEL_IDS } from './catalogue.ts';
import type { Candidates } from './precedence.ts';
import type { Session } from './session.ts';

const ULTRA = 'ultra';
const OPENAI_ID_PATTERN = /^(?:gpt-|codex-)[a-z\d.-]+$/;

/** The model aliases of other hosts. Codex has none. */
const FOREIGN_ALIAS_PATTERN = /^(?:inherit|default|auto|haiku|sonnet|opus)$/i;

function resolveUltraEffort(entry: CatalogueEntry | undefined): string {
  const efforts = entry?.efforts ?? ['medium'];
  return entry?.ultra ?? (efforts.includes('max') ? 'max' : (efforts.at(-1) ?? ULTRA));
}

function getRequestEffort({ features, getBehaviour }: Session, model: string, effort: Setting): string | null {
  const entry = findEntryByPrefix(model, getBehaviour);
  const isAlwaysSent = getBehaviour('effortForAnyModel') || features.supportsReasoning;
  if (features.catalogueSource && (!isAlwaysSent || effort.value === ULTRA)) return UNKNOWN_EFFORT;
  if (!entry && !isAlwaysSent) return null;
  if (effort.isDynamic) return UNKNOWN_EFFORT;
  if (effort.value === ULTRA && getBehaviour('ultraByModel')) return resolveUltraEffort(entry);
  return Object.entries(getBehaviour('effortMappings')).find(([from]) => from === effort.value)?.[1] ?? effort.value;
}

/** Does not report an id that may be a future OpenAI model, or one that a custom provider may serve. */
function getInvalidModelDiagnostics({ features }: Session, model: Setting): Diagnostic[] {
  const { value } = model;
  if (features.hasCustomProvider && value !== 'inherit') return [];
  const match = OPENAI_ID_PATTERN.test(value)
    ? findMisspelledId(value, MODEL_IDS)
    : findClosestMatch(value.trim().replaceAll(' ', '-'), MODEL_IDS);
  if (!match && value !== '' && !FOREIGN_ALIAS_PATTERN.test(value)) return [];
  const fix = match ? createMessage('useMatch', { match }) : createMessage('useModelId');
  return [createInvalidModelDiagnostic(model, createMessage('invalidModel', { value, fix }))];
}

/** Recent releases accept any string as an effort, so a typo fails only at the API. */
function getInvalidEffortDiagnostics({ features }: Session, effort: Setting | undefined): Diagnostic[] {
  if (!effort || effort.isDynamic || EFFORTS.includes(effort.value) || features.hasCustomProvider) return [];
  const { value } = effort;
  const match = findClosestMatch(value.normalize('NFKC'), EFFORTS, 1);
  return match ? [createInvalidModelDiagnostic(effort, createMessage('invalidEffort', { value, match }))] : [];
}

/** The model and effort in the API request. If `candidates` sets no effort, the model's default applies. */
export function resolveRequest(session: Session, candidates: Candidates): Resolution {
  const model = findEffectiveSetting(candidates.model) ?? session.mainModel.setting;
  const efforts = [...candidates.effort, { source: MODELS_DEFAULT, setting: session.getDefaultEffort(model) }];
  const precedences = { precedence: applyPrecedence(candidates.model), effortPrecedence: applyPrecedence(efforts) };
  if (model.isDynamic) {
    const isMainModel = model.value === session.mainModel.setting.value;
    const details = { ...precedences, symbolicModel: isMainModel ? MAIN_MODEL : undefined };
    if (isUserSetting(model)) return createDynamicResolution('the model', details);
    return createEmptyResolution('unknown', 'the model depends on settings that were not read', details);
  }
  const diagnostics = getInvalidModelDiagnostics(session, model);
  if (!model.value) return createEmptyResolution('unknown', 'the model is empty', { ...precedences, diagnostics });

  const setting = findEffectiveSetting(efforts);
  const effort = setting ? getRequestEffort(session, model.value, setting) : null;
  const isTransformed = isUserSetting(setting) && effort !== setting.value && effort !== UNKNOWN_EFFORT;
  const note = effort
    ? `the effort ${setting?.value} is sent as ${effort}`
    : 'no effort is sent for a model outside the catalogue';
  diagnostics.push(...getInvalidEffortDiagnostics(session, setting));
  const transformations = isTransformed ? [{ note, setting }] : [];
  return { status: 'runs', model: model.value, effort, ...precedences, transformations, diagnostics };
}
