import { getOrCompute } from '../../../core/collections.ts';
import type { BehaviourLookup } from '../../../core/release-data.ts';
import type { Setting } from '../../../core/setting.ts';
import type { Launch } from '../../../engine/host.ts';
import { mergeLayers } from '../../shared/layers.ts';
import type { Tracked, Unknown } from '../../shared/unknown.ts';
import {
  LOGINS,
  DERIVED_PROVIDERS,
  type Behaviours,
  type DerivedProvider,
  type Login,
  type OptionalSetting,
  type ParserFeature,
  type Provider,
} from '../behaviours.ts';
import { BARE, isTruthy, type Variable } from '../load/variables.ts';
import type { Config, Layer } from '../types.ts';
import { checkProvider, isDerivedProvider, resolveProvider } from './provider.ts';

/** Every subagent is resolved on every release interval with the same layers, so each merge is cached. */
const mergedSettings = new WeakMap<readonly Layer[], Layer>();

/** The provider depends on the settings and the launch, and on no behaviour. */
const providers = new WeakMap<Layer, WeakMap<Launch, Tracked<Provider | DerivedProvider>>>();

function mergeSettings(layers: readonly Layer[]): Layer {
  return { ...mergeLayers(layers), env: mergeLayers(layers.map(({ env }) => env)) };
}

/** The inputs of one resolution: the merged settings of one launch, and the behaviours of one release. */
export class Session {
  readonly config: Config;
  readonly getBehaviour: BehaviourLookup<Behaviours>;
  readonly launch: Launch;
  /** The layers that the release looks for, including those that it then rejects. */
  readonly discoveredLayers: readonly Layer[];
  /** The layers that the release loads. */
  readonly layers: readonly Layer[];
  /** The effective value of each key and variable. Tables and lists accumulate: read those from `layers`. */
  readonly settings: Layer;
  /** The provider that requests go to, which selects the aliases. */
  readonly exactProvider: Provider | DerivedProvider;
  /** The provider whose rules apply. It differs from `exactProvider` only if that is derived. */
  readonly provider: Provider;
  /** Set if the provider makes every model unknown, for example because a dynamic setting selects it. */
  readonly unknownProvider: Unknown | undefined;
  readonly #cache = new Map<unknown, unknown>();

  constructor(config: Config, getBehaviour: BehaviourLookup<Behaviours>, launch: Launch) {
    this.config = config;
    this.getBehaviour = getBehaviour;
    this.launch = launch;
    this.discoveredLayers = this.#selectLayers(config.layers);
    const loaded = this.discoveredLayers.filter(({ loadErrors }) => !this.findLoadError(loadErrors));
    this.layers = loaded.length === config.layers.length ? config.layers : loaded;
    this.settings = getOrCompute(mergedSettings, this.layers, mergeSettings);
    const providersByLaunch = getOrCompute(providers, this.settings, () => new WeakMap());
    const { value, unknown } = getOrCompute(providersByLaunch, launch, () => resolveProvider(this));
    this.exactProvider = value;
    this.provider = isDerivedProvider(value) ? DERIVED_PROVIDERS[value] : value;
    this.unknownProvider = unknown ?? checkProvider(this);
  }

  /** The layers whose `availableModels` apply, and whose `modelOverrides` those lists trust. */
  get policyLayers(): readonly Layer[] {
    if (!this.settings.availableModels) return this.layers;
    const managed = this.layers.find((layer) => layer.scope === 'managed' && layer.availableModels);
    return managed && this.getBehaviour('isManagedAllowlistExclusive') ? [managed] : this.layers;
  }

  /** A cloud provider's credentials take precedence over every login. */
  get login(): Login {
    const value = this.exactProvider === 'anthropic' && (this.launch.login ?? this.config.login)?.value;
    return (value && LOGINS.find((login) => login === value)) || 'api-key';
  }

  get isBare(): boolean {
    return Boolean(this.config.flags.isBare) || this.isEnabled(BARE);
  }

  get hasLists(): boolean {
    return Boolean(this.settings.availableModels ?? this.settings.deniedModels);
  }

  /** Whether the release reads `setting`. Call it only if that is set, because the engine tracks the read. */
  supports(setting: OptionalSetting): boolean {
    return this.getBehaviour(`supports.${setting}`);
  }

  /** The first of `errors` that the release does not tolerate. */
  findLoadError<LoadError extends { toleratedBy?: ParserFeature }>(errors?: LoadError[]): LoadError | undefined {
    return errors?.find(({ toleratedBy }) => !toleratedBy || !this.getBehaviour(`tolerates.${toleratedBy}`));
  }

  /** Calls `compute` at most once for this session. */
  memoize<Value>(compute: (session: Session) => Value): Value {
    return getOrCompute(this.#cache, compute, () => compute(this)) as Value;
  }

  /** An empty value shadows the lower layers, and counts as not set. */
  getVariable(name: Variable): Setting | undefined {
    const setting = this.settings.env[name];
    return setting?.value ? setting : undefined;
  }

  /** Whether the switch `name` is on. */
  isEnabled(name: Variable): boolean {
    return isTruthy(this.getVariable(name)?.value ?? '');
  }

  /** Of several managed layers, only the first that the release reads applies. */
  #selectLayers(layers: readonly Layer[]): readonly Layer[] {
    if (!layers.some(({ requires }) => requires)) return layers;
    const supported = layers.filter(({ requires }) => !requires || this.supports(requires));
    const managed = supported.find(({ scope }) => scope === 'managed');
    return supported.filter((layer) => layer.scope !== 'managed' || layer === managed);
  }
}
