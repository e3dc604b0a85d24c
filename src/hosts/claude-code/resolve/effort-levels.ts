import type { Setting } from '../../../core/setting.ts';
import { FAMILIES, type EffortSupport } from '../behaviours.ts';
import { ALWAYS_EFFORT, CAPABILITIES, REDIRECTS } from '../load/variables.ts';
import { findFamily, hasLongContext, parseModelName, parseUnprefixedModelName, toRequestId } from '../model-ids.ts';
import { getOriginalId, type ModelRef } from './overrides.ts';
import type { Session } from './session.ts';

/** The levels of every model that takes an effort. */
const BASIC_LEVELS = ['low', 'medium', 'high'];

/** The model that the release recognises in `id`, which may be an older one whose name `id` starts with. */
function findKnownModelName({ getBehaviour, provider }: Session, id: string): string | undefined {
  const unprefixedName = parseUnprefixedModelName(id);
  const name = unprefixedName && !getBehaviour('effortForNewModels') ? unprefixedName : parseModelName(id);
  if (!name || getBehaviour(`model.${name}`)) return name;
  const majorName = name.replace(/(?<=-[5-9])-\d+$/, '');
  if (!getBehaviour(`model.${majorName}`) || !getBehaviour('prefixMatchedProviders').includes(provider))
    return undefined;
  return getBehaviour('prefixMatchedFamilies').some((family) => name.includes(family)) ? majorName : undefined;
}

/** The capabilities that a variable declares for `model`, which only cloud providers read, before they map its id. */
export function findCapabilities(session: Session, model: ModelRef): string[] | undefined {
  if (session.provider === 'anthropic') return undefined;
  const [setting] = FAMILIES.flatMap((family) => {
    const redirect = session.getVariable(REDIRECTS[family]);
    const isMatch =
      redirect &&
      (model.canonicalId ?? model.id) === toRequestId(redirect.value) &&
      hasLongContext(redirect.value) === Boolean(model.hasLongContext);
    return (isMatch && session.getVariable(CAPABILITIES[family])) || [];
  });
  return setting && session.supports('capabilities') ? setting.value.toLowerCase().split(/\s*,\s*/) : undefined;
}

/** Returns `undefined` if `model` accepts no effort. */
export function getEffortSupport(session: Session, model: ModelRef): EffortSupport | undefined {
  const { getBehaviour, provider } = session;
  const originalId = getOriginalId(session, model);
  const id = originalId === model.id || getBehaviour('effortSeesOverrides') ? originalId : model.id;
  const name = findKnownModelName(session, id);
  const capabilities = findCapabilities(session, model);
  if (capabilities) {
    if (!capabilities.includes('effort')) return undefined;
    const levels = [...BASIC_LEVELS, ...['xhigh', 'max'].filter((level) => capabilities.includes(`${level}_effort`))];
    return { default: null, ...(getBehaviour(`effort.${name ?? 'other'}`) ?? getBehaviour('effort.other')), levels };
  }
  if (!name && /haiku|sonnet|opus/i.test(id) && !getBehaviour('effortForNewModels')) return undefined;
  const isForeign = !name && session.exactProvider === 'anthropic' && !findFamily(id);
  const support =
    (isForeign && getBehaviour('effort.foreign')) || (getBehaviour(`effort.${name ?? 'other'}`) ?? undefined);
  if (support?.providers?.includes(provider) !== false) return support;
  return session.isEnabled(ALWAYS_EFFORT) && getBehaviour('forcesEffort')
    ? { ...support, levels: BASIC_LEVELS }
    : undefined;
}

/** The level of `value`: `null` if it is valid but sends no effort, and `undefined` if the release ignores it. */
export function parseEffortLevel(session: Session, value: string, isVariable: boolean): string | null | undefined {
  const levels = session.getBehaviour('effortLevels');
  if (levels.includes(value)) return value;
  if (/^\d+$/.test(value)) return null;
  const aliases = session.getBehaviour('effortAliases');
  if (!aliases) return undefined;
  const name = value.toLowerCase();
  const level = Object.hasOwn(aliases, name) ? aliases[name] : levels.find((known) => known === name);
  return level === null && !isVariable ? undefined : level;
}

export function isValidSettingsLevel({ getBehaviour }: Session, { value, isDynamic }: Setting): boolean {
  if (isDynamic) return true;
  return value === 'max' ? !getBehaviour('checksEffortLevel') : getBehaviour('effortLevels').includes(value);
}
