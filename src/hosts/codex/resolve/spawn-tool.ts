import { isUserSetting } from '../../../core/setting.ts';
import { findEntryByPrefix } from './catalogue.ts';
import type { Session } from './session.ts';

/** The variant of `spawn_agent` that the main model can call. */
export interface SpawnTool {
  isV2: boolean;
  acceptsRole: boolean;
  acceptsModel: boolean;
}

function getV1Tool({ features, getBehaviour }: Session): SpawnTool | undefined {
  if (features.multiAgent === false) return undefined;
  const acceptsRole = !getBehaviour('v1HidesRoles') || features.hidesRoles === false;
  return { isV2: false, acceptsRole, acceptsModel: acceptsRole && getBehaviour('spawnModel') };
}

function getV2Tool({ features, getBehaviour }: Session): SpawnTool {
  const acceptsRole = !getBehaviour('v2HidesRoles') || features.hidesRoles === false;
  return { isV2: true, acceptsRole, acceptsModel: acceptsRole && features.exposesModelOverrides !== false };
}

/** One tool, or both if the main model's catalogue entry is unknown. `undefined` means that subagents are disabled. */
export function getPossibleTools(session: Session): (SpawnTool | undefined)[] {
  const { features, getBehaviour } = session;
  const model = session.mainModel.setting;
  if (features.v2 && getBehaviour('v2Feature')) return [getV2Tool(session)];
  if (features.agentsEnabled === false) return [undefined];
  if (!getBehaviour('v2ByModel')) return [getV1Tool(session)];
  const isEntryUnknown = features.catalogueSource || (model.isDynamic && isUserSetting(model));
  if (isEntryUnknown) return [getV1Tool(session), getV2Tool(session)];
  return [findEntryByPrefix(model.value, getBehaviour)?.v2 ? getV2Tool(session) : getV1Tool(session)];
}
