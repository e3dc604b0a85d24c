import { deduplicate, mergeValues } from '../../../core/collections.ts';
import type { LoadedProject } from '../../../engine/host.ts';
import { getLatestBehaviour } from '../behaviours.ts';
import type { Config, Input } from '../types.ts';

/**
 * Prepended to every provider name. The host special-cases well-known names, for which it would select another
 * protocol or search for cloud credentials.
 */
export const STUB_PREFIX = 'stub-';

/** The main model if the configuration sets none. */
const PLACEHOLDER_MODEL = 'any/the-main-model';

export const PLACEHOLDER_PROVIDER = 'any';

const ENDPOINT = { npm: '@ai-sdk/openai-compatible', options: { baseURL: '<stub>/v1', apiKey: 'dummy' } };

export function toStubModel(model: string): string {
  return model.includes('/') ? STUB_PREFIX + model : model;
}

function getReferencedModels({ config, subagents }: LoadedProject<Config, Input>): string[] {
  const definitions = subagents.flatMap(({ input }) => {
    if (input.kind === 'main') return [];
    return input.kind === 'agent' ? input.definitions : [input, ...input.agents].flatMap((each) => each.definitions);
  });
  const primaryDefinitions = config.primaries.flatMap((primary) => primary.definitions);
  const sources = [config.flags, ...config.layers, ...primaryDefinitions, ...definitions];
  return sources.flatMap(({ model }) => (model && !model.isDynamic ? model.value : []));
}

/** The assumed catalogue entry of any model. */
function createCatalogueModel(): object {
  const variants = getLatestBehaviour('variantNames').map((name) => [name, { reasoningEffort: name }]);
  return { reasoning: true, tool_call: true, variants: Object.fromEntries(variants) };
}

/** Adds to `baseConfig`, the file with the lowest precedence, a stub endpoint for every provider that is referenced. */
export function addStubProviders(baseConfig: unknown, loaded: LoadedProject<Config, Input>, mainModel = ''): unknown {
  const declared = loaded.config.layers.flatMap(({ providers }) => providers);
  const references = [PLACEHOLDER_MODEL, mainModel, ...getReferencedModels(loaded)].filter((id) => id.includes('/'));
  const modelsByProvider = Map.groupBy(references, (model) => model.slice(0, model.indexOf('/')));
  const providers = deduplicate([...modelsByProvider.keys(), ...declared.map(({ name }) => name)]).map((name) => {
    const isStandalone = declared.some((provider) => provider.name === name && provider.isStandalone);
    const declaresAllModels = isStandalone && !getLatestBehaviour('catalogueProviders').includes(name);
    const assumed = declaresAllModels ? [] : (modelsByProvider.get(name) ?? []);
    const models = assumed.map((model) => [model.slice(name.length + 1), createCatalogueModel()]);
    return [STUB_PREFIX + name, { ...ENDPOINT, models: Object.fromEntries(models) }];
  });
  return mergeValues({ model: toStubModel(PLACEHOLDER_MODEL), provider: Object.fromEntries(providers) }, baseConfig);
}
