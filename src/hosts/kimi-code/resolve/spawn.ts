/** Resolves the spawn of a loaded subagent, after the host has started. */

import { deduplicate } from '../../../core/collections.ts';
import { createEmptyResolution, findDecidingEntry, UNKNOWN_EFFORT } from '../../../core/resolution.ts';
import type { Diagnostic, Transformation } from '../../../core/resolution.ts';
import { addDiagnostics } from '../../shared/diagnostics.ts';
import { propagateUnknown } from '../../shared/unknown.ts';
import { createMessage } from '../messages.ts';
import type { Binding, Definition, PoolEntry } from '../types.ts';
import { createFailure, createUnreadConfigResolution, findAliasFailures, resolveAlias, resolveModel } from './alias.ts';
import type { ModelResolution, ModelResolver } from './alias.ts';
import { resolveMainModel } from './conversation.ts';
import { isEffortSupported, normalizeLevel } from './effort.ts';
import {
  buildPrecedence,
  findIgnoredSources,
  getAgentSources,
  getModelSources,
  getSecondaryEffortSources,
  toCandidate,
  type Source,
} from './precedence.ts';
import { selectByBinding, selectModel, type Selection } from './selection.ts';
import { areBindingsEnabled, findModel, type Session } from './session.ts';

function resolvePoolEntry(session: Session, { alias, effort }: PoolEntry): ModelResolution {
  const candidates = getSecondaryEffortSources(session, effort).map(toCandidate);
  return resolveAlias(session, alias, (model) => {
    if (session.scheme === 'preference') {
      // The section's effort also replaces the model's `default_effort`.
      const defaultEffort = candidates.find(({ setting }) => setting)?.setting ?? model.defaultEffort;
      const resolution = resolveModel(session, { ...model, defaultEffort }, { candidates });
      return session.section?.overridesThinking ? { ...resolution, effort: UNKNOWN_EFFORT } : resolution;
    }
    const resolution = resolveModel(session, model, { candidates, thinking: session.getBehaviour('thinkingInPool') });
    const level = normalizeLevel(effort);
    if (!level || resolution.effort === UNKNOWN_EFFORT || isEffortSupported(model, level)) return resolution;
    return createFailure(effort, createMessage('unsupportedEffort', { alias: alias.value, level }));
  });
}

function resolveSelection(session: Session, selection: Selection, main: ModelResolution): ModelResolution {
  if (selection.kind === 'fails') return createFailure(selection.setting, selection.cause);
  if (selection.kind === 'alias') return resolvePoolEntry(session, selection.entry);
  if (selection.kind === 'unread') return createUnreadConfigResolution('the secondary model (if set)');
  if (selection.kind !== 'choice') return main;
  const resolutions = selection.entries.map((entry) => resolvePoolEntry(session, entry));
  const options = selection.includesMain ? [...resolutions, main] : resolutions;
  const candidates = deduplicate(options.flatMap(({ model }) => model ?? []));
  const diagnostics = resolutions.flatMap((resolution) => resolution.diagnostics ?? []);
  if (candidates.length === 0) return createEmptyResolution('fails', 'no model in the pool can run', { diagnostics });
  const reason = 'the pool has no default, so the caller must pick';
  return propagateUnknown(createEmptyResolution('choice', reason, { candidates, diagnostics }), ...resolutions);
}

/** Pull request 1928 binds model and effort independently, so a bound model inherits the conversation's effort. */
function resolveBinding(
  session: Session,
  selection: Selection,
  main: ModelResolution,
  efforts: Source[],
): ModelResolution {
  if (selection.kind === 'fails') return createFailure(selection.setting, selection.cause);
  const inherited = { ...findDecidingEntry(main.effortPrecedence)?.setting, value: main.level ?? UNKNOWN_EFFORT };
  const candidates = [...efforts.map(toCandidate), { source: "the conversation's effort", setting: inherited }];
  const resolve: ModelResolver = (model) => {
    const resolution = resolveModel(session, model, { candidates });
    const isUnknown = findDecidingEntry(resolution.effortPrecedence)?.setting?.value === UNKNOWN_EFFORT;
    return isUnknown ? { ...resolution, effort: UNKNOWN_EFFORT } : resolution;
  };
  if (selection.kind === 'alias') return resolveAlias(session, selection.setting, resolve);
  return resolveMainModel(session, resolve);
}

function describeResumption(session: Session): Transformation {
  const keepsModel = session.scheme !== undefined || session.isNewEngine || areBindingsEnabled(session).value;
  const outcome = keepsModel ? 'keeps this model if the main model changes' : 'follows the main model';
  return { note: `once resumed, it ${outcome}` };
}

/** Whether `value`, from an ignored setting, requests the model that runs anyway. */
function isSatisfied(session: Session, value: string, { kind }: Selection, { model }: ModelResolution): boolean {
  if (value === 'secondary' || value === 'true') return kind !== 'choice';
  if (value === 'primary') return kind === 'main';
  if (value === 'inherit') return kind === 'main' || kind === 'unread';
  return model !== null && model === (findModel(session, value)?.id?.value ?? value);
}

/** An invalid pool entry other than the selected one fails only if the caller passes it. */
function findInvalidPoolEntries(session: Session, { kind }: Selection, { status }: ModelResolution): Diagnostic[] {
  if (session.scheme !== 'default-pool' || kind !== 'alias' || status !== 'runs') return [];
  const aliases = session.section?.pool?.entries.map(({ alias }) => alias) ?? [];
  return findAliasFailures(session, aliases).flatMap(({ diagnostics }) => diagnostics ?? []);
}

export function resolveSpawn(
  session: Session,
  main: ModelResolution,
  definition?: Definition,
  binding?: Binding,
): ModelResolution {
  const { resumed, spawnModel } = session.launch;
  const bindingState = (binding ?? resumed) ? areBindingsEnabled(session) : undefined;
  const isBound = binding !== undefined && bindingState?.value === true;
  const selection = isBound ? selectByBinding(session, binding) : selectModel(session, definition?.preference);
  const agentSources = getAgentSources(session, definition, binding);
  const resolution = isBound
    ? resolveBinding(session, selection, main, agentSources.effort)
    : resolveSelection(session, selection, main);

  const modelSources = getModelSources(session, agentSources.model, definition?.preference);
  const secondaryEfforts = selection.kind === 'alias' && !isBound ? getSecondaryEffortSources(session) : [];
  const precedence = buildPrecedence(modelSources, selection, findDecidingEntry(main.precedence)?.setting);
  const isModelSatisfied = (value: string): boolean => isSatisfied(session, value, selection, resolution);
  const transformations = [...(resolution.transformations ?? []), ...(resumed ? [describeResumption(session)] : [])];
  const result = addDiagnostics({ ...resolution, precedence, transformations }, [
    ...findInvalidPoolEntries(session, selection, resolution),
    ...findIgnoredSources(modelSources, isModelSatisfied, findDecidingEntry(precedence)?.setting),
    ...findIgnoredSources([...agentSources.effort, ...secondaryEfforts], (value) => value === resolution.effort),
  ]);
  const dependencies = [selection.unknown, bindingState, !isBound && spawnModel, resumed && session.engineFlag];
  return propagateUnknown(result, ...dependencies);
}
