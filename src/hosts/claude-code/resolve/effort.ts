import { formatMessage, type Message } from '../../../core/message.ts';
import { applyPrecedence, UNKNOWN_EFFORT, type Diagnostic, type Resolution } from '../../../core/resolution.ts';
import { createBuiltInSetting, type Setting } from '../../../core/setting.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import { MODELS_DEFAULT } from '../../shared/precedence.ts';
import type { EffortSource, EffortSupport } from '../behaviours.ts';
import { EFFORT_LEVEL, REDIRECTS, SUBAGENT_EFFORT } from '../load/variables.ts';
import { findFamily, parseUnprefixedModelName } from '../model-ids.ts';
import { findModelEntry, toRequestLevel } from './effort-caps.ts';
import { findCapabilities, getEffortSupport, isValidSettingsLevel, parseEffortLevel } from './effort-levels.ts';
import { loadMainAgent } from './main-agent.ts';
import { resolveConversationModel } from './main-model.ts';
import { createMessage } from './messages.ts';
import { expandModel, toProviderModel } from './models.ts';
import { getOriginalIds, mayAddLongContext, type ModelRef } from './overrides.ts';
import type { Session } from './session.ts';

/** What a subagent contributes to its effort. */
export interface EffortInputs {
  /** The effort in its definition. */
  definition?: Setting;
  /** Set for an agent other than a fork, to which `CLAUDE_CODE_SUBAGENT_EFFORT` applies. */
  usesSubagentVariable?: boolean;
}

interface EffortCandidate {
  source: EffortSource;
  setting?: Setting;
  /** Why the host skips `setting`. */
  skipCause?: Message;
}

interface EffortSelection {
  candidates: EffortCandidate[];
  selected?: EffortCandidate;
  level: string | null;
}

const SOURCE_LABELS: Record<EffortSource, string> = {
  variable: EFFORT_LEVEL,
  definition: "the definition's effort",
  subagentVariable: SUBAGENT_EFFORT,
  flag: '--effort',
  mainAgent: "the main agent's effort",
  settings: 'effortLevel in settings',
  default: MODELS_DEFAULT,
};

/** The sources that few configurations have, which a precedence list omits unless they apply. */
const RARE_SOURCES: readonly EffortSource[] = ['subagentVariable', 'mainAgent'];

/** The level in settings for `model`. Within a layer, `modelSettings` takes precedence over `effortLevel`. */
function findSettingsLevel(session: Session, model: ModelRef, support?: EffortSupport): Setting | undefined {
  if (!session.settings.effortLevel && !session.settings.effortByModel) return undefined;
  return session.layers
    .flatMap((layer) => [
      findModelEntry(
        session,
        model,
        layer.effortByModel?.filter(([, level]) => isValidSettingsLevel(session, level)),
      ),
      layer.scope === 'user' && support?.ignoresUserLevel ? undefined : layer.effortLevel,
    ])
    .find((level) => level && (isValidSettingsLevel(session, level) || !session.getBehaviour('checksEffortLevel')));
}

function isConversationModel(session: Session, { id }: ModelRef): boolean {
  return toProviderModel(session, resolveConversationModel(session)).id === id;
}

/** The level that the session starts with: that of `--effort`, or the one that ultracode implies. */
function getSessionLevel(session: Session): Setting | undefined {
  const { effort } = session.config.flags;
  if (effort?.value === 'ultracode')
    return session.supports('ultracodeFlag') ? { ...effort, value: 'xhigh', writtenValue: effort.value } : undefined;
  const { ultracode } = session.settings;
  if (effort || ultracode?.value !== 'true') return effort;
  return session.getBehaviour('ultracodeSetsEffort') ? { ...ultracode, value: 'xhigh', writtenValue: true } : undefined;
}

function getEffortFlag(session: Session, model: ModelRef): Setting | undefined {
  const level = getSessionLevel(session);
  if (!level || session.getBehaviour('appliesEffortFlagToAllSubagents')) return level;
  return isConversationModel(session, model) ? level : undefined;
}

function getMainAgentEffort(session: Session, model: ModelRef): Setting | undefined {
  const effort = loadMainAgent(session)?.effort;
  return effort && session.supports('mainAgentEffort') && isConversationModel(session, model) ? effort : undefined;
}

/** Unlike other sources, the variable accepts no number. */
function getSubagentEffort(session: Session): Setting | undefined {
  const setting = session.getVariable(SUBAGENT_EFFORT);
  return setting && !/^\d+$/.test(setting.value) && session.supports(SUBAGENT_EFFORT) ? setting : undefined;
}

function getDefaultLevel({ login, getBehaviour }: Session, support: EffortSupport): Setting | undefined {
  const isMedium =
    login !== 'api-key' && !support.isDefaultLocked && getBehaviour('mediumEffortLogins').includes(login);
  const level = isMedium ? 'medium' : support.default;
  return level ? createBuiltInSetting(level) : undefined;
}

/** Whether `model` has the locked default of another: it is the redirect of `fable`, or named like `acme-opus-4-7`. */
function inheritsLockedDefault(session: Session, model: ModelRef): boolean {
  const id = model.canonicalId ?? model.id;
  if (session.getVariable(REDIRECTS.fable)?.value === id && expandModel(session, 'fable').id === id) return true;
  const name = parseUnprefixedModelName(model.id);
  if (!name || !session.getBehaviour(`effort.${name}`)?.isDefaultLocked) return false;
  return findFamily(name) !== 'fable' || session.getBehaviour('prefixMatchedFamilies').includes('fable');
}

/** Selects the effort of `model`, with the levels and the default of `supportModel`. */
function selectEffort(session: Session, model: ModelRef, inputs: EffortInputs, supportModel = model): EffortSelection {
  const support = getEffortSupport(session, supportModel);
  const settings = {
    variable: session.getVariable(EFFORT_LEVEL),
    definition: inputs.definition,
    subagentVariable: inputs.usesSubagentVariable ? getSubagentEffort(session) : undefined,
    flag: getEffortFlag(session, model),
    mainAgent: getMainAgentEffort(session, model),
    settings: findSettingsLevel(session, model, support),
    default: support && getDefaultLevel(session, support),
  };
  const isLocked = !settings.flag && (support?.isDefaultLocked ?? inheritsLockedDefault(session, model));
  const findSkipCause = (source: EffortSource, { value, isDynamic }: Setting): Message | undefined => {
    const isValid = isDynamic || parseEffortLevel(session, value, source === 'variable') !== undefined;
    if (!isValid) return createMessage('effortInvalid');
    if (!support) return createMessage('effortUnsupported');
    if (!isLocked || (source !== 'definition' && source !== 'settings')) return undefined;
    return session.getBehaviour('defaultEffortOverrides').includes(source) ? undefined : createMessage('effortLocked');
  };
  const candidates = session.getBehaviour('precedence.effort').flatMap((source) => {
    const setting = settings[source];
    if (!setting && RARE_SOURCES.includes(source)) return [];
    return { source, setting, skipCause: setting && findSkipCause(source, setting) };
  });
  const selected = candidates.find(({ setting, skipCause }) => setting && !skipCause);
  if (selected?.setting?.isDynamic) return { candidates, selected, level: UNKNOWN_EFFORT };
  const level = selected?.setting && parseEffortLevel(session, selected.setting.value, selected.source === 'variable');
  return { candidates, selected, level: level && support ? toRequestLevel(session, model, level, support) : null };
}

/** Reports an effort in the definition that has no effect, unless the selected effort has the same value. */
function checkDefinitionEffort({ candidates, selected }: EffortSelection): Diagnostic[] {
  const { setting, skipCause } = candidates.find(({ source }) => source === 'definition') ?? {};
  if (!setting || setting.value === selected?.setting?.value) return [];
  const message = createMessage('ignoredEffort', { cause: skipCause ?? createMessage('effortOverridden') });
  return [createIgnoredSettingDiagnostic(setting, message, skipCause ? undefined : selected?.setting)];
}

/** The effort that is sent with `model`. */
export function resolveEffort(
  session: Session,
  model: ModelRef,
  inputs: EffortInputs = {},
  modelBeforePlanMode = model,
): Required<Pick<Resolution, 'effort' | 'effortPrecedence' | 'diagnostics'>> {
  const selection = selectEffort(session, model, inputs);
  const hasOtherLevel = (other: ModelRef, supportModel = other): boolean =>
    selectEffort(session, other, inputs, supportModel).level !== selection.level;
  const withOtherSuffix = { id: model.id, canonicalId: model.canonicalId, hasLongContext: !model.hasLongContext };
  // Declared capabilities may be lost if `[1m]` is on only one of the redirect and the value.
  const isSuffixAmbiguous =
    mayAddLongContext(session, model) || findCapabilities(session, withOtherSuffix) !== undefined;
  // If `modelOverrides` or plan mode maps several models to one id, the host may use the effort of any of them.
  const isAmbiguous =
    getOriginalIds(session, model).some((id, index) => index > 0 && hasOtherLevel({ id })) ||
    (modelBeforePlanMode.id !== model.id && hasOtherLevel(modelBeforePlanMode, model)) ||
    (isSuffixAmbiguous && hasOtherLevel(withOtherSuffix));
  const candidates = selection.candidates.map(({ source, setting, skipCause }) => {
    const note = skipCause && formatMessage(skipCause);
    return { source: SOURCE_LABELS[source], setting, note, isSkipped: skipCause !== undefined };
  });
  const effort = isAmbiguous ? UNKNOWN_EFFORT : selection.level;
  return { effort, effortPrecedence: applyPrecedence(candidates), diagnostics: checkDefinitionEffort(selection) };
}
