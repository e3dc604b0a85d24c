import { relative } from 'node:path';
import { formatCommand, isUserScope } from '../audit/commands.ts';
import type { Predictor } from '../audit/predictor.ts';
import type { Subagent } from '../engine/host.ts';
import type { Transition } from '../engine/transitions.ts';
import { createMessage } from '../rules/messages.ts';
import { findContributions, isOutsideDefinition } from '../rules/transition-violations.ts';
import { isInRepo } from '../workspace/paths.ts';

export interface SubagentTransitions {
  subagent: Subagent;
  transitions: readonly Transition[];
}

/**
 * The `fix` command that keeps the models from the start of `range`. Returns `undefined` unless a change of
 * precedence moved a subagent, because `fix` does not undo the move of an alias or a default.
 */
export function formatKeepOldCommand(
  { request, host }: Predictor,
  moves: readonly SubagentTransitions[],
  range: string,
): string | undefined {
  const flips = moves.flatMap(({ subagent, transitions }) =>
    transitions.filter(({ cause }) => cause?.kind === 'order').map((transition) => ({ subagent, transition })),
  );
  if (flips.length === 0) return undefined;
  const settings = flips.flatMap(({ transition }) => findContributions(transition, 'model'));
  const cause = settings.find(isOutsideDefinition);
  const needsUser =
    settings.some(({ sourceRef, origin }) => origin ?? !isInRepo(sourceRef?.path ?? '.')) ||
    flips.some(({ subagent }) => !isInRepo(subagent.file ?? '.'));
  // `fix` edits a personal cause in its own file and leaves the committed agents alone, which requires a permission.
  const isPersonal = cause && (isUserScope(cause, request) || /\.local\.\w+$/.test(cause.sourceRef?.path ?? ''));
  const permissionArgs = [
    ...(flips.every(({ subagent }) => subagent.file === null) ? ['--allow', 'agents'] : []),
    ...(isPersonal ? ['--allow', 'settings'] : []),
  ];
  const directory = request.workspace.toAbsolutePath(request.workspace.start);
  const options = { ...request.commandLine?.options, range: `${host.id}@${range}`, user: needsUser };
  const commandLine = { directory: relative('.', directory) === '' ? '.' : directory, options };
  const suggestion = { label: createMessage('oldModels'), args: ['fix', '--keep', 'old', ...permissionArgs] };
  return formatCommand(suggestion, { request: { ...request, commandLine }, hosts: [{ host }] });
}
