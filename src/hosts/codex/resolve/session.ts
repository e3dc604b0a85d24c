import type { SourceCandidate } from '../../../core/resolution.ts';
import { createBuiltInSetting, type Setting } from '../../../core/setting.ts';
import type { Launch } from '../../../engine/host.ts';
import { getEffectiveValue, mergeLayers } from '../../shared/layers.ts';
import { DEFAULT_MODEL, findEffectiveSetting, type ModelAndEffort } from '../../shared/precedence.ts';
import type { BehaviourLookup } from '../behaviours.ts';
import type { Config, FeatureFlags, Layer, Scope } from '../types.ts';
import { findEntryByPrefix, findExactEntry } from './catalogue.ts';

type DefinedCandidate = SourceCandidate & { setting: Setting };

const SCOPE_LABELS: Record<Scope, string> = {
  flag: '-c',
  project: "the project's config",
  profile: "the profile's file",
  user: "the user's config",
  system: 'the system config',
};

/** The placeholder for an effort that may be set in a file that was not read. */
const DYNAMIC_EFFORT: Setting = { ...createBuiltInSetting('unknown'), isDynamic: true };

/** The merged configuration of one Codex process. Getters keep the behaviour lookups lazy, as the engine tracks them. */
export class Session {
  readonly config: Config;
  readonly getBehaviour: BehaviourLookup;
  readonly launch: Launch;
  readonly layers: readonly Layer[];
  readonly features: FeatureFlags;

  constructor(config: Config, getBehaviour: BehaviourLookup, launch: Launch) {
    this.config = config;
    this.getBehaviour = getBehaviour;
    this.launch = launch;
    this.layers = config.layers.filter(({ scope }) => scope !== 'profile' || getBehaviour('profiles') === 'files');
    this.features = mergeLayers(this.layers.map(({ features }) => features));
  }

  /** The name of the active profile. */
  get profile(): Setting | undefined {
    return (
      this.config.profileFlag ?? this.layers.find((layer) => layer.profile && this.#supportsProfiles(layer))?.profile
    );
  }

  /** The tables of the active profile, highest precedence first. */
  get profileTables(): Layer['profiles'] {
    const name = this.profile?.value;
    return this.layers.flatMap((layer) =>
      layer.profiles.filter((table) => table.name === name && this.#supportsProfiles(layer)),
    );
  }

  get modelFlag(): SourceCandidate {
    return { source: '--model', setting: this.launch.mainModel ?? this.config.modelFlag };
  }

  /** The sources of the main model, highest precedence first. */
  get modelCandidates(): SourceCandidate[] {
    const configured = [...this.getProfileCandidates('model'), ...this.getLayerCandidates('model', this.#mainLayers)];
    return [this.modelFlag, ...configured, this.defaultModel];
  }

  get effortCandidates(): SourceCandidate[] {
    return [...this.getProfileCandidates('effort'), ...this.getLayerCandidates('effort', this.#mainLayers)];
  }

  /** The source that decides the main model. */
  get mainModel(): DefinedCandidate {
    return this.modelCandidates.find((entry): entry is DefinedCandidate => !!entry.setting) ?? this.defaultModel;
  }

  /** The setting is dynamic if the user config or a custom catalogue, which were not read, could replace it. */
  get defaultModel(): DefinedCandidate {
    const setting = createBuiltInSetting(this.getBehaviour('alias.default'));
    if (this.config.hasUserConfig && !this.features.catalogueSource) return { source: DEFAULT_MODEL, setting };
    const note = 'unless settings that were not read override it';
    return { source: DEFAULT_MODEL, setting: { ...setting, isDynamic: true }, note };
  }

  getProfileCandidates(key: keyof ModelAndEffort): SourceCandidate[] {
    if (!this.profile || this.getBehaviour('profiles') === 'files') return [];
    return [{ source: 'the profile', setting: getEffectiveValue(this.profileTables, key) }];
  }

  getLayerCandidates(key: keyof ModelAndEffort, allLayers = this.layers): SourceCandidate[] {
    const layers = allLayers.filter((layer) => layer[key] || layer.scope !== 'flag');
    const candidates = layers.map((layer) => ({ source: SCOPE_LABELS[layer.scope], setting: layer[key] }));
    if (this.config.hasUserConfig || key === 'model') return candidates;
    const setting = findEffectiveSetting(candidates) ? undefined : DYNAMIC_EFFORT;
    return [...candidates, { source: SCOPE_LABELS.user, setting, note: 'not read' }];
  }

  /** The default effort of `model` in the catalogue, if the release sends it. */
  getDefaultEffort(model: Setting): Setting | undefined {
    const { features, getBehaviour } = this;
    if (model.isDynamic || features.catalogueSource) return DYNAMIC_EFFORT;
    const entry = findEntryByPrefix(model.value, getBehaviour);
    const isSent = getBehaviour('defaultEffortOnlyFor')?.some((id) => findExactEntry(id, getBehaviour) === entry);
    return entry && isSent !== false ? createBuiltInSetting(entry.defaultEffort) : undefined;
  }

  /** Where the sandbox implies trust, Codex has already taken the main model and effort from the other layers. */
  get #mainLayers(): readonly Layer[] {
    if (!this.config.distrust || this.getBehaviour('impliedTrust') !== 'sandbox') return this.layers;
    return this.layers.toSorted((a, b) => Number(a.scope === 'project') - Number(b.scope === 'project'));
  }

  #supportsProfiles({ scope }: Layer): boolean {
    return scope !== 'project' || this.getBehaviour('projectProfiles');
  }
}
