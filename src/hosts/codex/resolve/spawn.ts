import { formatMessage, type Message } from '../../../core/message.ts';
import { createEmptyResolution, getOutcomeKey, UNKNOWN_EFFORT, type Resolution } from '../../../core/resolution.ts';
import { addDiagnostics, createIgnoredSettingDiagnostic, createSpawnFailure } from '../../shared/diagnostics.ts';
import { skipCandidate } from '../../shared/precedence.ts';
import { DEFAULT_ROLE } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { Role } from '../types.ts';
import {
  createRoleCandidate,
  getInheritedCandidates,
  getReloadedCandidates,
  getRequestedCandidates,
  type Candidates,
} from './precedence.ts';
import { resolveRequest } from './request.ts';
import { selectRole, type RoleSettings } from './roles.ts';
import type { Session } from './session.ts';
import { findReloadError, findRequestError, findRoleError, findSymlinkError, type SpawnError } from './spawn-errors.ts';
import { getPossibleTools, type SpawnTool } from './spawn-tool.ts';

type SpawnPlan = Candidates & { error?: SpawnError };

/** Why a spawn does not get the intended role, and the role that it gets instead. */
interface RoleMismatch {
  cause: Message;
  fallbackRole?: RoleSettings;
}

function findRoleMismatch(session: Session, tool: SpawnTool, role: Role): RoleMismatch | undefined {
  if (role.builtIn === DEFAULT_ROLE) {
    return tool.isV2 && !session.launch.spawnModel ? { cause: createMessage('forkSkipsDefaultRole') } : undefined;
  }
  if (tool.acceptsRole) return undefined;
  const { settings } = selectRole(session.config.defaultRole, session.getBehaviour);
  return { cause: createMessage('rolesHidden'), fallbackRole: settings?.file ? settings : undefined };
}

function shouldReloadConfig({ getBehaviour }: Session, { file }: RoleSettings): boolean {
  return !!file && getBehaviour('roleReloadsConfig') && (file === 'filled' || getBehaviour('emptyRoleReloadsConfig'));
}

function planSpawn(session: Session, tool: SpawnTool, role?: RoleSettings): SpawnPlan {
  const requested = getRequestedCandidates(session, tool);
  const error = findRequestError(session, tool, requested) ?? (role && findSymlinkError(session, role));
  if (role && shouldReloadConfig(session, role)) {
    const reloaded = getReloadedCandidates(session, role, requested);
    return { ...reloaded, error: error ?? findReloadError(session, reloaded) };
  }
  const inherited = getInheritedCandidates(session, requested);
  if (!role) return { ...inherited, error };
  return {
    model: [createRoleCandidate(role, 'model'), ...inherited.model],
    effort: [createRoleCandidate(role, 'effort'), ...inherited.effort],
    error: error ?? findRoleError(session, role, inherited),
  };
}

function resolvePlan(session: Session, { error, ...candidates }: SpawnPlan): Resolution {
  const resolution = resolveRequest(session, candidates);
  const { precedence, effortPrecedence } = resolution;
  return error ? { ...createSpawnFailure(error, error.cause, error.rule), precedence, effortPrecedence } : resolution;
}

/** What two possible resolutions have in common. If their outcomes differ, the result is `unknown` for `reason`. */
function mergeResolutions(first: Resolution, second: Resolution, reason: string): Resolution {
  const { effort, precedence, effortPrecedence } = first;
  const isSameOutcome = getOutcomeKey(first) === getOutcomeKey(second);
  if (!isSameOutcome) return createEmptyResolution('unknown', reason, { precedence, effortPrecedence });
  return effort === second.effort ? first : { ...first, effort: UNKNOWN_EFFORT };
}

/** Resolves a spawn that does not apply `role`. The settings of `role` are listed as skipped. */
function resolveMismatch(session: Session, tool: SpawnTool, role: RoleSettings, mismatch: RoleMismatch): Resolution {
  const { cause, fallbackRole } = mismatch;
  const resolveFallback = (appliedRole?: RoleSettings): Resolution => {
    const plan = planSpawn(session, tool, appliedRole);
    for (const key of ['model', 'effort'] as const) {
      if (role[key]) plan[key].unshift(skipCandidate(createRoleCandidate(role, key), formatMessage(cause)));
    }
    return resolvePlan(session, plan);
  };
  let resolution = resolveFallback(fallbackRole);
  if (tool.isV2 && fallbackRole) {
    // The v2 tool applies `fallbackRole` only if the caller does not fork.
    resolution = mergeResolutions(resolution, resolveFallback(), 'it depends on whether the caller forks');
  }
  if (!role.model || role.model.value === resolution.model) return resolution;
  const diagnostic = createIgnoredSettingDiagnostic(role.model, createMessage('roleMismatch', { cause }));
  return addDiagnostics(resolution, [diagnostic]);
}

/** Resolves a spawn of `role`, whose selected definition has `settings`, under every possible spawn tool. */
export function resolveSpawn(session: Session, role: Role, settings: RoleSettings): Resolution {
  const resolutions = getPossibleTools(session).map((tool) => {
    if (!tool) return createEmptyResolution('absent', 'subagents are disabled');
    const mismatch = findRoleMismatch(session, tool, role);
    if (mismatch) return resolveMismatch(session, tool, settings, mismatch);
    return resolvePlan(session, planSpawn(session, tool, settings));
  });
  const reason = 'it depends on which spawn tool the main model has';
  return resolutions.reduce((first, second) => mergeResolutions(first, second, reason));
}
