/** Decides which definition of an agent a release loads. */

import { formatMessage } from '../../../core/message.ts';
import { createEmptyResolution, type Diagnostic, type Resolution } from '../../../core/resolution.ts';
import {
  addDiagnostics,
  createDuplicateNameDiagnostic,
  createIgnoredSettingDiagnostic,
  createNotLoadedDiagnostic,
  type LoadError,
} from '../../shared/diagnostics.ts';
import { EFFORT_KEY } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { AgentInput, Context, Definition } from '../types.ts';
import { resolveActiveAgent } from './active-agent.ts';

function findLoadError({ getBehaviour }: Context, { loadError, hasModelList }: Definition): LoadError | undefined {
  if (loadError || !hasModelList || getBehaviour('acceptsModelList')) return loadError;
  return { sourceRef: { key: ['model'] }, cause: createMessage('modelList') };
}

/** A file that was written for Claude Code need not load here, so its load error is only a note. */
function checkDefinition(context: Context, definition: Definition): Diagnostic[] {
  const { misspeltKey, isSharedWithClaudeCode } = definition;
  const loadError = findLoadError(context, definition);
  if (loadError)
    return [createNotLoadedDiagnostic({ ...loadError, isMinor: loadError.isMinor ?? isSharedWithClaudeCode })];
  if (!misspeltKey) return [];
  const key = String(misspeltKey.sourceRef?.key?.[0]);
  return [createIgnoredSettingDiagnostic(misspeltKey, createMessage('misspeltKey', { key, name: EFFORT_KEY }))];
}

export function resolveAgent(context: Context, input: AgentInput): Resolution {
  const { getBehaviour } = context;
  const hasSettings =
    (input.isDisabled ?? input.override.model ?? input.override.effort) && getBehaviour('readsSubagentSettings');
  if (hasSettings && input.isDisabled) return createEmptyResolution('absent', 'user settings disable it');
  const found = input.definitions.filter(({ requiredFeatures }) =>
    requiredFeatures.every((feature) => getBehaviour(`reads.${feature}`)),
  );
  const diagnostics = found.flatMap((definition) => checkDefinition(context, definition));
  const loaded = found.find((definition) => !findLoadError(context, definition));
  const hasBuiltIn = input.builtIn !== undefined && getBehaviour('builtIns').includes(input.builtIn);
  const definition = loaded && (!hasBuiltIn || getBehaviour('replacesBuiltIns')) ? loaded : undefined;
  if (loaded?.model && !definition)
    diagnostics.push(createIgnoredSettingDiagnostic(loaded.model, createMessage('builtInWins')));
  if (definition?.isManualOnly) return createEmptyResolution('absent', 'only a user can select it', { diagnostics });
  if (definition?.duplicateModel) {
    const { model = { sourceRef: { line: 1 } }, duplicateModel } = definition;
    diagnostics.push(createDuplicateNameDiagnostic(model, 'fileOrderSelects', duplicateModel));
    return createEmptyResolution('unknown', 'two files in one directory have its name', { diagnostics });
  }
  if (!definition && !hasBuiltIn) {
    const loadError = found[0] && findLoadError(context, found[0]);
    const reason = loadError ? formatMessage(loadError.cause) : 'this release does not find it';
    return createEmptyResolution('absent', reason, { diagnostics });
  }
  const builtIn = definition ? undefined : input.builtIn;
  const override = hasSettings ? input.override : {};
  return addDiagnostics(resolveActiveAgent(context, { definition, builtIn, override }), diagnostics);
}
