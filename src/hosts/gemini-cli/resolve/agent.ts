import { createEmptyResolution, findDecidingEntry, UNKNOWN_EFFORT } from '../../../core/resolution.ts';
import type { Diagnostic, Resolution, SourceCandidate } from '../../../core/resolution.ts';
import { createBuiltInSetting, type Setting } from '../../../core/setting.ts';
import { addDiagnostics, createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import { getEffectiveValue } from '../../shared/layers.ts';
import { findEffectiveSetting, MAIN_MODEL } from '../../shared/precedence.ts';
import { INVESTIGATOR } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { AgentInput, AgentOverride, Context } from '../types.ts';
import { selectDefinition, type DefinitionSelection } from './definitions.ts';
import { getBrowserModel, getInvestigatorModel, isAlias, isAutoModel } from './models.ts';
import { resolveRequest } from './request.ts';

const INHERIT = 'inherit';

/** The overrides that the release applies, highest precedence first. */
function getSupportedOverrides({ input: { agentOverrides }, getBehaviour }: Context<AgentInput>): AgentOverride[] {
  if (getBehaviour('migratesLegacyKeys')) return agentOverrides;
  const current = getBehaviour('routesSubagents') ? agentOverrides.filter(({ isLegacy }) => !isLegacy) : [];
  // Before the migration, `auto` in a legacy table means that no model is set.
  const legacy = agentOverrides
    .filter(({ isLegacy }) => isLegacy)
    .map((override) => (override.model?.value === 'auto' ? { ...override, model: undefined } : override));
  return [...current, ...legacy];
}

function getBuiltInModel(context: Context, name: string, mainModel: Setting): Setting {
  if (name === 'generalist') return createBuiltInSetting(INHERIT);
  if (name === 'cli_help') return createBuiltInSetting('flash');
  if (mainModel.isDynamic) return { ...createBuiltInSetting('depends on the main model'), isDynamic: true };
  const getModel = name === INVESTIGATOR ? getInvestigatorModel : getBrowserModel;
  return createBuiltInSetting(getModel(context, mainModel.value));
}

/** The sources of the agent's model other than the main model, highest precedence first. */
function getAgentCandidates(
  overrides: readonly AgentOverride[],
  { definitions, usesBuiltIn }: DefinitionSelection,
  builtInModel: Setting | undefined,
): SourceCandidate[] {
  const candidates = overrides.flatMap(({ model, isLegacy }): SourceCandidate[] =>
    model ? [{ source: isLegacy ? 'codebaseInvestigatorSettings' : 'agents.overrides', setting: model }] : [],
  );
  if (candidates.length === 0) candidates.push({ source: 'agents.overrides' });
  const skipped = { isSkipped: true, note: 'another definition takes precedence' };
  for (const [index, { model }] of definitions.entries()) {
    candidates.push({ source: "the agent's model", setting: model, ...((usesBuiltIn || index > 0) && skipped) });
  }
  const builtIn = { source: "the built-in's model", setting: builtInModel, ...(!usesBuiltIn && skipped) };
  if (builtInModel) candidates.push(builtIn);
  const isInherited = findEffectiveSetting(candidates)?.value === INHERIT;
  return isInherited ? candidates.map((candidate) => ({ ...candidate, isSkipped: true })) : candidates;
}

/** The resolution if no single local definition is selected: none loads, two conflict, or the agent is remote. */
function findEmptyResolution({ definitions, reason, diagnostics }: DefinitionSelection): Resolution | undefined {
  const [selected] = definitions;
  if (!selected) return createEmptyResolution('absent', reason, { diagnostics });
  if (selected.scope === 'project' && diagnostics.some(({ rule }) => rule === 'duplicate-name')) {
    return createEmptyResolution('unknown', 'the file that was acknowledged last runs', { diagnostics });
  }
  const symbolicModel = "the remote agent's model";
  return selected.isRemote && createEmptyResolution('unknown', 'it is a remote agent', { symbolicModel });
}

/** Before `routesSubagents`, only full ids and the investigator's default thinking budget are verified. */
function restrictToVerified(resolution: Resolution, { builtIn, agentOverrides }: AgentInput): Resolution {
  const { precedence, effort, diagnostics } = resolution;
  const value = findDecidingEntry(precedence)?.setting?.value ?? '';
  const reason = `it is not known how this release resolves ${value}`;
  if (isAlias(value) || isAutoModel(value))
    return createEmptyResolution('unknown', reason, { precedence, diagnostics });
  const hasDefaultBudget = builtIn === INVESTIGATOR && !agentOverrides.some(({ budget }) => budget);
  if (hasDefaultBudget && effort?.startsWith('thinkingBudget')) return resolution;
  return { ...resolution, effort: UNKNOWN_EFFORT, effortPrecedence: [] };
}

/** For an agent with a fixed model, thinking settings under `agents.overrides` are not sent in the request. */
function getThinkingDiagnostics(overrides: readonly AgentOverride[], { status, effort }: Resolution): Diagnostic[] {
  return overrides
    .flatMap(({ level, budget }) => level ?? budget ?? [])
    .filter(({ value }) => status === 'runs' && value !== effort)
    .map((setting) => createIgnoredSettingDiagnostic(setting, createMessage('ignoredThinking')));
}

export function resolveAgent(context: Context<AgentInput>, mainModel: Setting): Resolution {
  const { input, getBehaviour } = context;
  const overrides = getSupportedOverrides(context);
  const isEnabled = getEffectiveValue(overrides, 'enabled');
  if (isEnabled === false) return createEmptyResolution('absent', 'it is disabled');
  const isEnabledByDefault = input.builtIn === undefined ? undefined : getBehaviour('builtIns')[input.builtIn];
  const hasBuiltIn = isEnabledByDefault !== undefined && (isEnabled ?? isEnabledByDefault);
  const selection = selectDefinition(context, hasBuiltIn);
  const emptyResolution = selection.usesBuiltIn ? undefined : findEmptyResolution(selection);
  if (emptyResolution) return emptyResolution;

  const builtInModel = hasBuiltIn && input.builtIn ? getBuiltInModel(context, input.builtIn, mainModel) : undefined;
  const candidates = [
    ...getAgentCandidates(overrides, selection, builtInModel),
    { source: MAIN_MODEL, setting: mainModel },
  ];
  const misplaced = overrides.flatMap(({ misplacedModel }) =>
    misplacedModel ? createIgnoredSettingDiagnostic(misplacedModel, createMessage('misplacedModel')) : [],
  );
  const resolution = addDiagnostics(resolveRequest(context, candidates), [...selection.diagnostics, ...misplaced]);
  if (!getBehaviour('routesSubagents')) return restrictToVerified(resolution, input);
  return { ...resolution, diagnostics: resolution.diagnostics?.concat(getThinkingDiagnostics(overrides, resolution)) };
}
