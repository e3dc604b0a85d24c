import type { Diagnostic } from '../../../core/resolution.ts';
import { createNotLoadedDiagnostic } from '../../shared/diagnostics.ts';
import type { BehaviourLookup } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { Config, Definition, Input, Role } from '../types.ts';

/** Returns `undefined` for a release whose rules of trust were not examined. */
export function isProjectTrusted({ distrust }: Config, getBehaviour: BehaviourLookup): boolean | undefined {
  if (!distrust) return true;
  const impliedTrust = getBehaviour('impliedTrust');
  if (impliedTrust === null) return undefined;
  return (impliedTrust === 'sandbox' ? distrust.isSandboxWritable : distrust.hasTrustFlag) === true;
}

function isProjectDefinition({ projectSourceCount }: Config, { layerIndex }: Definition): boolean {
  return layerIndex < projectSourceCount;
}

function removeProjectDefinitions(config: Config, role: Role): Role {
  return { ...role, definitions: role.definitions.filter((definition) => !isProjectDefinition(config, definition)) };
}

/** The project's `.codex/` may be meant for local use only, so these diagnostics are minor. */
export function findSkippedSettings(config: Config, role: Input): Diagnostic[] {
  const cause = createMessage(config.distrust?.isExplicit ? 'markedUntrusted' : 'untrusted');
  const layers = config.layers.filter(({ scope }) => scope === 'project');
  const owners = role
    ? role.definitions.filter((definition) => isProjectDefinition(config, definition))
    : layers.flatMap((layer) => [layer, layer.subagentDefaults]);
  const setting = owners.map(({ model, effort }) => model ?? effort).find(Boolean);
  if (!setting) return [];
  const outcome = role ? undefined : createMessage('skipsProjectConfig');
  return [createNotLoadedDiagnostic({ sourceRef: setting.sourceRef, cause, isMinor: true }, outcome)];
}

/** What Codex reads of `config` and `role` in an untrusted project. */
export function removeProjectLayers(config: Config, role: Input): [Config, Input] {
  const layers = config.layers.filter(({ scope }) => scope !== 'project');
  const defaultRole = removeProjectDefinitions(config, config.defaultRole);
  return [{ ...config, layers, defaultRole }, role && removeProjectDefinitions(config, role)];
}
