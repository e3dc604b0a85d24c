/** Selects the conversation's permission mode. Plan mode changes the model of `opusplan` and `haiku`. */

import type { Session } from './session.ts';

/** A conversation in one of these modes passes it to every subagent, whatever its `permissionMode`. */
const OVERRIDING_MODES = new Set<unknown>(['acceptEdits', 'auto', 'bypassPermissions']);

/** The effective `permissions.defaultMode`, or `undefined` if it is unset or ignored. */
function findSettingsMode({ layers, getBehaviour }: Session): string | undefined {
  for (const { defaultMode, isInProject } of layers) {
    if (defaultMode === undefined) continue;
    const isIgnored =
      isInProject && OVERRIDING_MODES.has(defaultMode) && getBehaviour('ignoredProjectModes').includes(defaultMode);
    if (!isIgnored) return defaultMode;
    if (getBehaviour('ignoredModeHidesLowerLayers')) break;
  }
  return undefined;
}

function resolvePermissionMode(session: Session): string | undefined {
  const { config, launch, settings } = session;
  const modes = launch.planMode ? ['plan'] : [...(config.flags.permissionModes ?? []), findSettingsMode(session)];
  // A disabled `bypassPermissions` yields to the next source, and a disabled `auto` does not.
  const mode = modes.find((name) => name !== 'bypassPermissions' || !settings.disablesBypassMode);
  if (mode === undefined || (mode === 'auto' && settings.disablesAutoMode)) return undefined;
  return config.scrubsEnvironment && session.getBehaviour('scrubResetsPermissionMode') ? undefined : mode;
}

export function isPlanMode(session: Session): boolean {
  return session.memoize(resolvePermissionMode) === 'plan';
}

export function overridesAgentMode(session: Session): boolean {
  return OVERRIDING_MODES.has(session.memoize(resolvePermissionMode));
}
