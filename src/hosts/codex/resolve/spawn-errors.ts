import { findClosestMatch } from '../../../core/closest-match.ts';
import type { Message } from '../../../core/message.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import { isUserSetting, type Setting } from '../../../core/setting.ts';
import { findEffectiveSetting } from '../../shared/precedence.ts';
import { createMessage } from '../messages.ts';
import { findEntryByPrefix, findExactEntry, MODEL_IDS } from './catalogue.ts';
import type { Candidates } from './precedence.ts';
import type { RoleSettings } from './roles.ts';
import type { Session } from './session.ts';
import type { SpawnTool } from './spawn-tool.ts';

/** Why the spawn tool returns an error. `rule` defaults to `invalid-model`. */
export interface SpawnError extends Partial<Pick<Diagnostic, 'rule' | 'sourceRef' | 'value'>> {
  cause: Message;
}

function findModelError({ getBehaviour }: Session, tool: SpawnTool, { value: model }: Setting): Message | undefined {
  const entry = findExactEntry(model, getBehaviour);
  if (!entry) {
    const match = MODEL_IDS.includes(model) ? undefined : findClosestMatch(model, MODEL_IDS);
    const fix = match ? createMessage('useMatchOrRoleFile', { match }) : createMessage('useRoleFile');
    return createMessage('unlistedModel', { model, fix });
  }
  return tool.isV2 && !entry.v2 && getBehaviour('v2NeedsV2Model') ? createMessage('v1Model', { model }) : undefined;
}

function findEffortError(model: Setting, effort: Setting | undefined, efforts: string[] = []): SpawnError | undefined {
  if (!effort || effort.isDynamic || model.isDynamic || efforts.includes(effort.value)) return undefined;
  const fix =
    efforts.length > 0
      ? createMessage('useListedEffort', { efforts: efforts.join(', ') })
      : createMessage('useRoleEffort');
  const cause = createMessage('unsupportedEffort', { model: model.value, effort: effort.value, fix });
  return { ...(isUserSetting(effort) ? effort : model), cause };
}

/** Codex validates `requested` before it applies the role, so a value that the role overrides can fail the spawn. */
export function findRequestError(session: Session, tool: SpawnTool, requested: Candidates): SpawnError | undefined {
  if (session.features.catalogueSource) return undefined;
  const requestedModel = findEffectiveSetting(requested.model);
  const cause = requestedModel && !requestedModel.isDynamic && findModelError(session, tool, requestedModel);
  if (cause) return { ...requestedModel, cause };
  const model = requestedModel ?? session.mainModel.setting;
  const entry = findEntryByPrefix(model.value, session.getBehaviour);
  return findEffortError(model, findEffectiveSetting(requested.effort), entry?.efforts);
}

/** If `role` changes the `inherited` model or effort, the catalogue must list the resulting combination. */
export function findRoleError(session: Session, role: RoleSettings, inherited: Candidates): SpawnError | undefined {
  const base = { model: findEffectiveSetting(inherited.model), effort: findEffectiveSetting(inherited.effort) };
  const { model = base.model, effort = base.effort } = role;
  if (!model || (model.value === base.model?.value && effort?.value === base.effort?.value)) return undefined;
  if (session.features.catalogueSource || !session.getBehaviour('checksEffort')) return undefined;
  const entry = findEntryByPrefix(model.value, session.getBehaviour);
  return entry && findEffortError(model, effort, entry.efforts);
}

export function findSymlinkError({ getBehaviour }: Session, { link }: RoleSettings): SpawnError | undefined {
  if (!link || getBehaviour('linkedRoleFiles')) return undefined;
  return { rule: 'not-loaded', sourceRef: link, cause: createMessage('symbolicLink') };
}

export function findReloadError({ config, getBehaviour }: Session, reloaded: Candidates): SpawnError | undefined {
  const model = findEffectiveSetting(reloaded.model);
  if (isUserSetting(model) || !config.hasUserConfig || !getBehaviour('reloadRequiresModel')) return undefined;
  return { rule: 'not-loaded', cause: createMessage('missingModel') };
}
