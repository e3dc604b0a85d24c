import { formatMessage } from '../../../core/message.ts';
import { createEmptyResolution, type Diagnostic, type Resolution } from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import type { Launch } from '../../../engine/host.ts';
import { addDiagnostics, createIgnoredSettingDiagnostic, getStartupFailure } from '../../shared/diagnostics.ts';
import { applyUnmodelledInputs } from '../../shared/unmodelled-inputs.ts';
import type { BehaviourLookup } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { Config, Input } from '../types.ts';
import { resolveRequest } from './request.ts';
import { selectRole } from './roles.ts';
import { Session } from './session.ts';
import { resolveSpawn } from './spawn.ts';
import { findStartupError } from './startup-errors.ts';
import { findSkippedSettings, isProjectTrusted, removeProjectLayers } from './trust.ts';

function findIgnoredSettings({ layers, getBehaviour }: Session): Diagnostic[] {
  return layers.flatMap(({ scope, profile, inventedKeys }) => {
    const isProfileIgnored = profile && scope === 'project' && !getBehaviour('projectProfiles');
    const message = createMessage('projectProfile');
    return [...inventedKeys, ...(isProfileIgnored ? [createIgnoredSettingDiagnostic(profile, message)] : [])];
  });
}

function isApplied(setting: Setting | undefined, precedence: Resolution['precedence']): boolean {
  return setting !== undefined && !precedence.some((entry) => entry.setting === setting && entry.state !== 'decided');
}

function resolveRole(config: Config, role: Input, getBehaviour: BehaviourLookup, launch: Launch): Resolution {
  const session = new Session(config, getBehaviour, launch);
  const startupError = findStartupError(session);
  const startupFailure = startupError && getStartupFailure([startupError], role === null);
  if (startupFailure) return startupFailure;
  if (!role) {
    const resolution = resolveRequest(session, { model: session.modelCandidates, effort: session.effortCandidates });
    return addDiagnostics(resolution, [...findIgnoredSettings(session), ...config.unreadFiles]);
  }

  const { settings, loadError, diagnostics } = selectRole(role, getBehaviour);
  if (settings) {
    const resolution = addDiagnostics(resolveSpawn(session, role, settings), diagnostics);
    // The role's own settings take precedence over those of the spawn call, unless the release skips them.
    const hasModel = isApplied(settings.model, resolution.precedence);
    if (hasModel && isApplied(settings.effort, resolution.effortPrecedence)) return resolution;
    const affects = hasModel ? 'effort' : 'model';
    return applyUnmodelledInputs(
      resolution,
      config.spawnHooks.map(({ name }) => ({ name, affects })),
    );
  }
  const reason = loadError ? formatMessage(loadError.cause) : 'this release does not have the role';
  return createEmptyResolution('absent', reason, { diagnostics });
}

export function resolve(config: Config, role: Input, getBehaviour: BehaviourLookup, launch: Launch): Resolution {
  if (!getBehaviour('examined')) return createEmptyResolution('unknown', 'releases before subagents were not examined');
  const isTrusted = isProjectTrusted(config, getBehaviour);
  if (isTrusted === undefined)
    return createEmptyResolution('unknown', 'this release was not examined in an untrusted project');
  const [readConfig, readRole] = isTrusted ? [config, role] : removeProjectLayers(config, role);
  let resolution = resolveRole(readConfig, readRole, getBehaviour, launch);
  if (resolution.status === 'absent' && readRole?.definitions.length !== role?.definitions.length)
    resolution = { ...resolution, reason: 'the project is not trusted' };
  if (!isTrusted) resolution = addDiagnostics(resolution, findSkippedSettings(config, role));
  return applyUnmodelledInputs(resolution, config.unmodelledInputs);
}
