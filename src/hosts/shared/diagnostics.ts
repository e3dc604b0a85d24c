import { defineMessages, formatMessage, type Message } from '../../core/message.ts';
import { createEmptyResolution, type Diagnostic, type Resolution } from '../../core/resolution.ts';
import type { Setting, SourceRef } from '../../core/setting.ts';

const createMessage = defineMessages('host', {
  notLoaded: '{{outcome}}: {{cause}}',
  subagentNotLoaded: 'does not load {{subagents}}',
  hostNotStarted: 'does not start',
  spawnFailure: 'cannot start {{subagents}}: {{cause}}',
  duplicateName: {
    text: 'finds two definitions of {{subagents}} with different models, and {{outcome}}',
    suggestion: 'Rename or remove one of them.',
  },
  keepsFirst: 'keeps the first',
  keepsOne: 'keeps one',
  fileOrderPicks: 'the order of the files picks one',
  fileOrderSelects: 'the order of the files selects one',
});

/** Why a host rejects a file. */
export interface LoadError {
  sourceRef?: SourceRef;
  /** A clause in lower case, with a suggestion. */
  cause: Message;
  isMinor?: true;
}

/** The line that a diagnostic points to, and the model setting on that line, if any. */
type DiagnosticTarget = Pick<Diagnostic, 'sourceRef' | 'value'>;

/** `outcome` states what the host does about the error. */
export function createNotLoadedDiagnostic(
  { sourceRef, cause, isMinor }: LoadError,
  outcome: Message = createMessage('subagentNotLoaded'),
): Diagnostic {
  return { rule: 'not-loaded', sourceRef, message: createMessage('notLoaded', { outcome, cause }), isMinor };
}

export function createIgnoredSettingDiagnostic(
  { sourceRef, value }: DiagnosticTarget,
  message: Message,
  conflictingSetting?: Setting,
): Diagnostic {
  return { rule: 'ignored-setting', sourceRef, value, message, conflictingSetting };
}

export function createInvalidModelDiagnostic({ sourceRef, value }: DiagnosticTarget, message: Message): Diagnostic {
  return { rule: 'invalid-model', sourceRef, value, message };
}

/** `outcome` states which of the two definitions the host uses. */
export function createDuplicateNameDiagnostic(
  { sourceRef, value }: DiagnosticTarget,
  outcome: 'keepsFirst' | 'keepsOne' | 'fileOrderPicks' | 'fileOrderSelects',
  conflictingSetting?: Setting,
): Diagnostic {
  const message = createMessage('duplicateName', { outcome: createMessage(outcome) });
  return { rule: 'duplicate-name', sourceRef, value, message, conflictingSetting };
}

export function addDiagnostics<Result extends Resolution>(
  resolution: Result,
  diagnostics: readonly Diagnostic[],
): Result {
  return { ...resolution, diagnostics: [...diagnostics, ...(resolution.diagnostics ?? [])] };
}

/** The resolution of a spawn that fails because of one setting. */
export function createSpawnFailure(
  { sourceRef, value }: DiagnosticTarget = {},
  cause: Message,
  rule: Diagnostic['rule'] = 'invalid-model',
): Resolution {
  const diagnostic = { rule, sourceRef, value, message: createMessage('spawnFailure', { cause }) };
  return createEmptyResolution('fails', formatMessage(cause), { diagnostics: [diagnostic] });
}

/** The resolution of a subagent whose host exits before it sends a request. */
export function createStartupFailure(cause: Message, details?: Partial<Resolution>): Resolution {
  return createEmptyResolution('fails', `the host does not start: ${formatMessage(cause)}`, details);
}

/** The resolution under `errors` that stop the host, if any. Only the main conversation carries their diagnostics. */
export function getStartupFailure(errors: readonly LoadError[], isMain: boolean): Resolution | undefined {
  const diagnostics = isMain
    ? errors.map((error) => createNotLoadedDiagnostic(error, createMessage('hostNotStarted')))
    : [];
  return errors[0] && createStartupFailure(errors[0].cause, { diagnostics });
}
