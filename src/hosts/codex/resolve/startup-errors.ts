import type { Setting } from '../../../core/setting.ts';
import type { LoadError } from '../../shared/diagnostics.ts';
import { getEffectiveValue } from '../../shared/layers.ts';
import type { BehaviourLookup } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { Layer } from '../types.ts';
import type { Session } from './session.ts';

export function findEffortParseError(getBehaviour: BehaviourLookup, effort?: Setting): LoadError | undefined {
  const validEfforts = effort && !effort.isDynamic && getBehaviour('validEfforts');
  if (!validEfforts || validEfforts.includes(effort.value)) return undefined;
  const cause = createMessage('unparsableEffort', { effort: effort.value, efforts: validEfforts.join(', ') });
  return { sourceRef: effort.sourceRef, cause };
}

function findLayerError(layer: Layer, getBehaviour: BehaviourLookup): LoadError | undefined {
  if (layer.loadError) return layer.loadError;
  const key = layer.agentsKeys.find(({ name }) => getBehaviour('agentsKeys')?.includes(name) === false);
  if (key) return { sourceRef: key.sourceRef, cause: createMessage('unknownAgentsKey', { key: key.name }) };
  // Codex parses a layer with a `config_file` on its own, so an invalid effort fails even if it is overridden.
  return layer.hasRoleFile ? findEffortParseError(getBehaviour, layer.effort) : undefined;
}

function findProfileError(session: Session): LoadError | undefined {
  const { profile, profileTables, config, getBehaviour } = session;
  if (!profile || profile.isDynamic) return undefined;
  const [table] = profileTables;
  if (getBehaviour('profiles') === 'tables') {
    if (table || !config.hasUserConfig) return undefined;
    return { sourceRef: profile.sourceRef, cause: createMessage('missingProfile', { name: profile.value }) };
  }
  const legacySetting = profile === config.profileFlag ? table : profile;
  return legacySetting && { sourceRef: legacySetting.sourceRef, cause: createMessage('legacyProfile') };
}

/** Why Codex exits before it sends a request. */
export function findStartupError(session: Session): LoadError | undefined {
  const { layers, config, getBehaviour } = session;
  if (config.distrust?.hasTrustFlag && getBehaviour('impliedTrust') !== 'flag')
    return { cause: createMessage('noTrustFlag') };
  return (
    getEffectiveValue(layers, (layer) => findLayerError(layer, getBehaviour)) ??
    findProfileError(session) ??
    findEffortParseError(getBehaviour, getEffectiveValue(layers, 'effort')) ??
    findEffortParseError(getBehaviour, session.profileTables[0]?.effort)
  );
}
