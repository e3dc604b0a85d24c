import { formatMessage } from '../../../core/message.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import { createDuplicateNameDiagnostic, createNotLoadedDiagnostic, type LoadError } from '../../shared/diagnostics.ts';
import { findUnknown, type MaybeUnknown } from '../../shared/unknown.ts';
import { selectDefinition } from '../load/agent-files.ts';
import { createMessage } from '../messages.ts';
import type { Agent, Definition } from '../types.ts';
import { isPreference } from './selection.ts';
import { hasFeature, type Session } from './session.ts';

interface DefinitionLookup extends MaybeUnknown {
  definition?: Definition;
  /** Why the release does not load the subagent. */
  absenceReason?: string;
  diagnostics: Diagnostic[];
}

function isPreferenceSupported(session: Session): boolean {
  if (!hasFeature(session, session.getBehaviour('secondarySection'))) return false;
  return !session.isNewEngine || session.getBehaviour('scheme') === 'preference';
}

function hasInvalidPreference({ loadError, preference }: Definition): boolean {
  return !loadError && preference !== undefined && !isPreference(preference);
}

function findLoadError(session: Session, definition: Definition): LoadError | undefined {
  if (!hasInvalidPreference(definition) || !isPreferenceSupported(session)) return definition.loadError;
  return { sourceRef: definition.preference?.sourceRef, cause: createMessage('invalidPreference') };
}

/** Reports each of `definitions` that has the scope of `selected` and a different `model_preference`. */
function findDuplicates(session: Session, selected: Definition, definitions: readonly Definition[]): Diagnostic[] {
  const getPreference = ({ preference }: Definition): string => preference?.value ?? 'secondary';
  return definitions
    .filter((other) => other.scope === selected.scope && getPreference(other) !== getPreference(selected))
    .filter(() => isPreferenceSupported(session))
    .map(({ path, preference }) =>
      createDuplicateNameDiagnostic(preference ?? { sourceRef: { path, line: 1 } }, 'keepsFirst', selected.preference),
    );
}

/** Determines which of an agent's files the release loads. */
export function resolveDefinition(session: Session, { isBuiltIn, definitions }: Agent): DefinitionLookup {
  if (definitions.length === 0) return { diagnostics: [] };
  const rollout = session.getBehaviour('agentFiles');
  const dependsOnEngine = rollout === 'new-engine' || (rollout === 'all' && definitions.some(hasInvalidPreference));
  const unknown = findUnknown(dependsOnEngine && session.engineFlag);
  if (!hasFeature(session, rollout)) {
    const error = { sourceRef: { path: definitions[0]?.path, line: 1 }, cause: createMessage('agentFilesUnsupported') };
    const absenceReason = isBuiltIn ? undefined : 'this release reads no agent files';
    return { absenceReason, diagnostics: [createNotLoadedDiagnostic(error)], unknown };
  }
  const errors = definitions.flatMap((definition) => findLoadError(session, definition) ?? []);
  const validDefinitions = definitions.filter((definition) => !findLoadError(session, definition));
  const { selected, rejected } = selectDefinition(validDefinitions, isBuiltIn);
  const cause = createMessage('builtInConflict');
  const conflicts = rejected.map(({ path }) => ({ sourceRef: { path, line: 1 }, cause }));
  const diagnostics = [
    ...[...errors, ...conflicts].map((error) => createNotLoadedDiagnostic(error, createMessage('skippedFile'))),
    ...(selected ? findDuplicates(session, selected, validDefinitions) : []),
  ];
  const absenceReason = selected || isBuiltIn ? undefined : errors[0] && formatMessage(errors[0].cause);
  return { definition: selected, absenceReason, diagnostics, unknown };
}
