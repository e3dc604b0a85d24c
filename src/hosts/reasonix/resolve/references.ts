import { findClosestMatch } from '../../../core/closest-match.ts';
import { getValueAtPath } from '../../../core/collections.ts';
import type { Message } from '../../../core/message.ts';
import { createBuiltInSetting, type Setting } from '../../../core/setting.ts';
import { createDynamicUnknown, type Unknown } from '../../shared/unknown.ts';
import type { Behaviours, EffortProtocol } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { Context, Provider } from '../types.ts';

/** Claude Code accepts these as a skill's model. Reasonix treats them as the name of a provider or a model. */
export const CLAUDE_ALIAS = /^(?:inherit|default|best|opusplan|(?:haiku|sonnet|opus|fable)(?:\[1m\])?)$/i;

export interface Target {
  status: 'runs';
  provider: Provider;
  model: string;
  /** The effort protocols of the provider's `kind`. */
  protocols: Record<string, EffortProtocol>;
}

/** A setting that fails a spawn or the host's startup. */
export interface SettingError {
  status: 'fails';
  setting: Setting;
  cause: Message;
  suggestion: Message;
}

type Match = { provider?: Provider; model?: string };

type UnknownTarget = Unknown & { status: 'unknown' };

function createPresetProviders(presets: Behaviours['presets']): Provider[] {
  return Object.entries(presets ?? {}).map(([name, { kind, models, levels, defaultEffort: level }]) => {
    const defaultEffort = level === undefined ? undefined : createBuiltInSetting(level);
    return { name, kind, endpoint: 'deepseek', models, defaultModel: models[0], levels, defaultEffort };
  });
}

/** Replaces a retired model id at the end of `reference`. */
function renameModel({ getBehaviour }: Context, reference: string): string {
  const rename = (id: string): string => (getValueAtPath(getBehaviour('renamedModels'), [id]) as string) ?? id;
  return reference.replace(/[^/]+$/, rename);
}

function renameProviderModels(context: Context, provider: Provider): Provider {
  if (provider.endpoint !== 'deepseek') return provider;
  const rename = (id: string): string => renameModel(context, id);
  return {
    ...provider,
    models: provider.models.map(rename),
    defaultModel: provider.defaultModel && rename(provider.defaultModel),
    overrides: provider.overrides?.map((entry) => ({ ...entry, model: rename(entry.model) })),
  };
}

function isUnapproved({ getBehaviour }: Context, { approval }: Provider): boolean {
  return approval === 'missing' && getBehaviour('needsProviderApproval');
}

function hasUnapprovedProvider(context: Context, reference: string): boolean {
  const unapproved = context.config.providers.filter((provider) => isUnapproved(context, provider));
  return findProviderModel(unapproved, reference).provider !== undefined;
}

/** Matches `reference` as `provider/model`, then as a provider name, then as a model of any provider. */
function findProviderModel(providers: readonly Provider[], reference: string): Match {
  for (const provider of providers) {
    const model = provider.models.find((id) => reference === `${provider.name}/${id}`);
    if (model) return { provider, model };
  }
  const provider = providers.find(({ name }) => name === reference);
  if (provider) return { provider, model: provider.defaultModel };
  return { provider: providers.find(({ models }) => models.includes(reference)), model: reference };
}

/** The providers that the host uses. `presets` is `null` if they are the built-in ones and those are unknown. */
function getProviders(context: Context): { providers: Provider[]; presets: Behaviours['presets'] } {
  const { config, getBehaviour } = context;
  const declared = config.providers.filter((provider) => !isUnapproved(context, provider));
  const presets = config.hasHome && declared.length === 0 ? getBehaviour('presets') : {};
  const providers = declared.map((provider) => renameProviderModels(context, provider));
  return { providers: [...providers, ...createPresetProviders(presets)], presets };
}

/** Whether only an unapproved provider has the model in `setting`. The host then restores the user's value of the key. */
export function needsApproval(context: Context, setting: Setting | undefined): boolean {
  if (setting?.sourceRef?.path !== context.config.projectFile) return false;
  const { value } = setting;
  return hasUnapprovedProvider(context, value) && !findProviderModel(getProviders(context).providers, value).provider;
}

/** The host renames a retired model in a config file, but not in a skill or a flag. */
function findTarget(context: Context, providers: readonly Provider[], { value, sourceRef }: Setting): Match {
  const preferred = providers.find(({ name, models }) => name === context.preferredProvider && models.includes(value));
  const isBareId = !value.includes('/') && providers.every(({ name }) => name !== value);
  if (preferred && isBareId && context.getBehaviour('prefersMainProvider'))
    return { provider: preferred, model: value };
  const match = findProviderModel(providers, value);
  if (match.provider || !sourceRef?.path?.endsWith('.toml')) return match;
  const deepSeekProviders = providers.filter(({ endpoint }) => endpoint === 'deepseek');
  return findProviderModel(deepSeekProviders, renameModel(context, value));
}

function suggestReference(reference: string, providers: readonly Provider[]): Message {
  const references = providers.flatMap(({ name, models }) => [name, ...models.flatMap((id) => [id, `${name}/${id}`])]);
  const validSegment = reference.split('/').findLast((segment) => references.includes(segment));
  const suffix = reference.startsWith(`${validSegment}/`) ? undefined : validSegment;
  const expected = findClosestMatch(reference, references) ?? suffix;
  if (expected) return createMessage('didYouMean', { expected });
  return createMessage('useProvider', { providers: providers.map(({ name }) => name).join(', ') });
}

/** Resolves the model reference in `setting`. An invalid one fails; it never falls back to a lower source. */
export function resolveReference(context: Context, setting: Setting): Target | SettingError | UnknownTarget {
  const { config, getBehaviour } = context;
  const { value } = setting;
  const createUnknown = (reason: string): UnknownTarget => ({ status: 'unknown', reason });
  const failure = { status: 'fails', setting } as const;
  const createError = (cause: Message, suggestion: Message): SettingError => ({ ...failure, cause, suggestion });
  if (setting.isDynamic) return { status: 'unknown', ...createDynamicUnknown(value) };

  const { providers, presets } = getProviders(context);
  const { provider, model } = findTarget(context, providers, setting);
  if (provider) {
    const kinds = new Map(Object.entries(getBehaviour('kinds')));
    const protocols = kinds.get(provider.kind);
    if (!protocols) {
      const suggestion = createMessage('setKind', { kinds: [...kinds.keys()].join(', ') });
      return createError(createMessage('invalidKind', { provider: provider.name }), suggestion);
    }
    if (model && provider.models.includes(model)) return { status: 'runs', provider, model, protocols };
    return createError(createMessage('unlistedDefault', { provider: provider.name }), createMessage('listDefault'));
  }
  if (hasUnapprovedProvider(context, value))
    return createError(createMessage('unknownModel', { value }), createMessage('approveProvider'));
  if (CLAUDE_ALIAS.test(value)) {
    const suggestion = createMessage(setting.sourceRef?.path ? 'useListedModel' : 'addMapEntry');
    return createError(createMessage(config.hasHome ? 'claudeAlias' : 'claudeAliasInRepo', { value }), suggestion);
  }
  if (!config.hasHome) return createUnknown(`${value} depends on the providers in the user's config`);
  if (!presets) return createUnknown("this release's built-in providers are not known");
  // The host may still remap the former names of these vendors' providers.
  if (value.startsWith('mimo-') || (config.mayRemapDeepSeek && value.startsWith('deepseek'))) {
    return createUnknown(`no provider lists ${value}, but the host may map it to the vendor's own API`);
  }
  return createError(createMessage('unknownModel', { value }), suggestReference(value, providers));
}
