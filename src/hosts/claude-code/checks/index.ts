/** Adds the diagnostics that follow from a finished resolution, so that `check` reports what `explain` shows. */
import { getOrCompute } from '../../../core/collections.ts';
import { formatSuggestion } from '../../../core/message.ts';
import { findDecidingEntry, type Diagnostic, type PrecedenceEntry, type Resolution } from '../../../core/resolution.ts';
import { isUserSetting } from '../../../core/setting.ts';
import { createIgnoredSettingDiagnostic, createInvalidModelDiagnostic } from '../../shared/diagnostics.ts';
import { getEffortSupport } from '../resolve/effort-levels.ts';
import { resolveSubagent } from '../resolve/index.ts';
import { validateModel } from '../resolve/invalid-model.ts';
import { expandModel } from '../resolve/models.ts';
import { Session } from '../resolve/session.ts';
import { createMessage } from './messages.ts';
import { checkNearMiss } from './near-miss.ts';

/** The level is dead once neither the main model nor `sonnet`, on which a built-in agent runs, applies it. */
function checkUserEffortLevel(session: Session, { model }: Resolution): Diagnostic[] {
  const setting = session.layers.find(({ scope, effortLevel }) => scope === 'user' && effortLevel)?.effortLevel;
  if (!setting || model === null || !getEffortSupport(session, { id: model })?.ignoresUserLevel) return [];
  if (!getEffortSupport(session, expandModel(session, 'sonnet'))?.ignoresUserLevel) return [];
  return [createIgnoredSettingDiagnostic(setting, createMessage('userEffortLevel'))];
}

/** One file overriding another is ordinary layering. Within one settings file it is a mistake. */
function checkOverriddenInFile(precedence: readonly PrecedenceEntry[]): Diagnostic[] {
  const { setting: winner, source = '' } = findDecidingEntry(precedence) ?? {};
  const path = winner?.sourceRef?.path;
  if (!winner || winner.isDynamic || !path?.endsWith('.json')) return [];
  return precedence.flatMap(({ state, setting, note }) => {
    const key = setting?.sourceRef?.path === path && setting.sourceRef.key?.join('.');
    if (!key || state !== 'outranked' || note !== undefined || setting.value === winner.value) return [];
    return createIgnoredSettingDiagnostic(setting, createMessage('overriddenInFile', { key, source }), winner);
  });
}

/** A skill that is not forked is no subagent, so its diagnostics belong to the main conversation. */
function checkInlineSkillModels(session: Session): Diagnostic[] {
  const diagnosticsByValue = new Map<string, Diagnostic[]>();
  return (session.config.inlineSkillModels ?? []).flatMap((setting) => {
    const [diagnostic] = getOrCompute(diagnosticsByValue, setting.value, () => {
      const model = expandModel(session, setting.value);
      return [...validateModel(session, setting, model), ...checkNearMiss(() => session, setting, model.id)];
    });
    if (!diagnostic) return [];
    const { id = setting.value, date } = diagnostic.message.args ?? {};
    const suggestion = formatSuggestion(diagnostic.message) ?? '';
    const cause = date ? createMessage('retired', { date, suggestion }) : createMessage('noSuchModel', { suggestion });
    return createInvalidModelDiagnostic(setting, createMessage('inlineSkillModel', { id, cause }));
  });
}

function checkRequestId(getSession: () => Session, resolution: Resolution): Diagnostic[] {
  const { model, precedence, transformations = [], diagnostics = [] } = resolution;
  if (model === null || diagnostics.some(({ rule }) => rule === 'invalid-model')) return [];
  const setting = [findDecidingEntry(precedence), ...transformations]
    .map((item) => item?.setting)
    .findLast(isUserSetting);
  return setting ? checkNearMiss(getSession, setting, model) : [];
}

function checkSettings(session: Session, resolution: Resolution): Diagnostic[] {
  const toKey = ({ sourceRef }: Diagnostic): string => JSON.stringify(sourceRef);
  const reported = new Set(resolution.diagnostics?.map(toKey));
  return [
    ...checkUserEffortLevel(session, resolution),
    ...[resolution.precedence, resolution.effortPrecedence].flatMap(checkOverriddenInFile),
    ...checkInlineSkillModels(session),
  ].filter((diagnostic) => !reported.has(toKey(diagnostic)));
}

export const resolveWithChecks: typeof resolveSubagent = (config, input, getBehaviour, launch) => {
  const resolution = resolveSubagent(config, input, getBehaviour, launch);
  const getSession = (): Session => new Session(config, getBehaviour, launch);
  const added = [
    ...checkRequestId(getSession, resolution),
    ...(input.kind === 'main' ? checkSettings(getSession(), resolution) : []),
  ];
  return added.length > 0 ? { ...resolution, diagnostics: [...(resolution.diagnostics ?? []), ...added] } : resolution;
};
