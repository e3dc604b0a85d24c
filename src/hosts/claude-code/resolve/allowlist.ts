/** Checks a model against `availableModels` and `deniedModels`. */

import { findUnknown, propagateUnknown, type MaybeUnknown } from '../../shared/unknown.ts';
import type { Family } from '../behaviours.ts';
import { findFamily, getAliasFamily, hasLongContext, normalizeAlias, parseModelName } from '../model-ids.ts';
import { expandModel, type BlockingList, type Model } from './models.ts';
import { getOriginalIds, type ModelRef } from './overrides.ts';
import type { Session } from './session.ts';

type Allowlist = BlockingList & MaybeUnknown & { entries: string[] };
type ListCheck = Pick<Model, 'blockedBy' | 'unknown'>;

const AMBIGUOUS_OVERRIDE = { reason: 'modelOverrides gives one id to an allowed and a blocked model' };

/** The merged `availableModels`, if one is set and the release reads it. */
export function getAllowlist(session: Session): Allowlist | undefined {
  if (!session.settings.availableModels) return undefined;
  const lists = session.policyLayers.flatMap((layer) => layer.availableModels ?? []);
  if (!lists[0] || !session.supports('availableModels')) return undefined;
  const entries = lists.toReversed().flatMap((list) => list.entries);
  const unknown = findUnknown(...lists.map(({ setting }) => setting));
  return { key: 'availableModels', setting: lists[0].setting, entries, unknown };
}

/** An `entry` matches the ids of the family that it names, or those that start with it up to a hyphen: `opus-4-5`. */
function matchesEntry({ getBehaviour }: Session, entry: string, id: string): boolean {
  const name = normalizeAlias(entry);
  if (id.startsWith(`${name}@`) && getBehaviour('allowlistIgnoresVertexDate')) return true;
  if (!getAliasFamily(entry)) return [name, `claude-${name}`].some((prefix) => `${id}-`.startsWith(`${prefix}-`));
  return id.includes(name) && (id.split(/[^a-z\d]/).includes(name) || !getBehaviour('allowlistMatchesWords'));
}

/** An entry for a family has no effect if another of `entries` names one version of that family. */
function isNarrowed(entry: string, entries: readonly string[]): boolean {
  const family = getAliasFamily(entry);
  return family !== undefined && entries.some((other) => !getAliasFamily(other) && findFamily(other) === family);
}

/** Unlike one in `availableModels`, an `entry` in `deniedModels` matches a model with any date and on any provider. */
function matchesDeniedEntry(session: Session, entry: string, id: string): boolean {
  if (matchesEntry(session, entry, id)) return true;
  const name = parseModelName(id);
  return name !== undefined && (name === parseModelName(entry) || matchesEntry(session, entry, name));
}

function checkDenylist(session: Session, id: string): ListCheck {
  const list = session.settings.deniedModels;
  if (!list?.entries.some((entry) => matchesDeniedEntry(session, entry, id.toLowerCase()))) return {};
  return session.supports('deniedModels') ? { blockedBy: { key: 'deniedModels', setting: list.setting } } : {};
}

function checkAllowlist(session: Session, id: string): ListCheck {
  const list = getAllowlist(session);
  const isListed = list?.entries.some(
    (entry) => matchesEntry(session, entry, id.toLowerCase()) && !isNarrowed(entry, list.entries),
  );
  return { blockedBy: isListed ? undefined : list, unknown: list?.unknown };
}

/** Applies `check` to the ids that `modelOverrides` replaces with `model`, or to `model` if there are none. */
function checkOriginalIds(session: Session, model: ModelRef, check: typeof checkDenylist): ListCheck {
  const [firstId = model.id, ...otherIds] = getOriginalIds(session, model, session.policyLayers);
  const result = check(session, firstId);
  const isAmbiguous = otherIds.some((id) => check(session, id).blockedBy?.key !== result.blockedBy?.key);
  return propagateUnknown(result, result, isAmbiguous && AMBIGUOUS_OVERRIDE);
}

/**
 * Returns `model` with `blockedBy` set if a list blocks it. A list may name a renamed model by either id, but where
 * `alias` is given, `availableModels` is checked for it instead of the original id.
 */
export function checkLists(session: Session, model: Model, alias?: Family): Model {
  if (!session.hasLists) return model;
  const { id } = model;
  const deniedId = checkDenylist(session, id);
  const denied = deniedId.blockedBy ? deniedId : checkOriginalIds(session, { id }, checkDenylist);
  if (denied.blockedBy) return { ...model, blockedBy: denied.blockedBy, unknown: findUnknown(model, denied) };

  const isRenamedAlias = alias && getOriginalIds(session, { id }, session.policyLayers).length > 0;
  const listed = isRenamedAlias ? checkAllowlist(session, alias) : checkOriginalIds(session, model, checkAllowlist);
  const isListedByNewId =
    listed.blockedBy && !checkAllowlist(session, id).blockedBy && session.getBehaviour('allowlistTakesOverrideIds');
  const blockedBy = isListedByNewId ? undefined : listed.blockedBy;
  return { ...model, blockedBy, unknown: findUnknown(model, denied, listed) };
}

/** Whether `entries` block the main model's `value` on a release that compares `[1m]` as part of the id. */
export function lacksLongContextEntry(session: Session, value: string, entries: readonly string[]): boolean {
  if (entries.length === 0 || ![value, ...entries].some(hasLongContext)) return false;
  if (session.getBehaviour('allowlistIgnoresLongContext')) return false;
  const id = expandModel(session, value).id.toLowerCase();
  return !entries.some(
    (entry) =>
      (matchesEntry(session, entry, id) || matchesEntry(session, entry, normalizeAlias(value))) &&
      (hasLongContext(entry) === hasLongContext(value) || normalizeAlias(entry) !== id) &&
      !isNarrowed(entry, entries),
  );
}
