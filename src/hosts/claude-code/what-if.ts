import type { Launch, LoadedProject, Subagent } from '../../engine/host.ts';
import {
  createWhatIfSetting,
  SWITCH,
  UNSET,
  type WhatIfInput,
  type Values,
  type WhatIf,
} from '../../engine/what-if.ts';
import { BUILT_INS, FAMILIES } from './behaviours.ts';
import type { Agent, Config, Definition, Input, Layer } from './types.ts';
import { hasWebFetch, WEB_FETCH } from './load/web-fetch.ts';
import { FORCE, SUBAGENT_MODEL } from './load/variables.ts';

type State = WhatIfInput<Config, Input>;
type Project = LoadedProject<Config, Input>;

const INHERIT_OR_UNSET = [
  ['inherit', 'inherit'],
  [UNSET, 'not set'],
] as const;

/** The built-ins that only exist if a variable enables them. */
const SWITCHED_BUILT_INS = ['fork', 'teammate'];

const createBuiltInAgent = (builtIn: string): Agent => ({ kind: 'agent', definitions: [], builtIn });

/** A subagent of each kind, with no model of its own. */
const KINDS = new Map<string, Pick<Subagent<Input>, 'name' | 'input'>>([
  ['agent', { name: 'a custom agent', input: { kind: 'agent', definitions: [{}] } }],
  [
    'skill',
    {
      name: 'a forked skill',
      input: { kind: 'skill', definition: {}, agents: [createBuiltInAgent('general-purpose')] },
    },
  ],
  ...BUILT_INS.map((name) => [name, { name, input: createBuiltInAgent(name) }] as const),
]);

/** Selects a subagent of `kind`. Inserts it after the main conversation unless the setup has that built-in. */
function applyKind(state: State, kind = ''): State {
  const template = KINDS.get(kind);
  if (!template) return state;
  const { loaded } = state;
  const existing = loaded.subagents.find(({ name, file }) => name === template.name && file === null);
  if (existing) return { loaded, selected: existing };
  const selected = { ...template, kind: template.input.kind, file: null };
  return { loaded: { ...loaded, subagents: loaded.subagents.toSpliced(1, 0, selected) }, selected };
}

/** Sets `model` in the effective definition. A built-in has none, so a new definition replaces it, as a file would. */
function replaceAgentModel(agent: Agent, model: Definition['model']): Agent {
  const [effective, ...shadowed] = agent.definitions;
  return effective || model ? { ...agent, definitions: [{ ...effective, model }, ...shadowed] } : agent;
}

function replaceModel(input: Input, model: Definition['model']): Input {
  if (input.kind === 'main') return input;
  return input.kind === 'skill'
    ? { ...input, definition: { ...input.definition, model } }
    : replaceAgentModel(input, model);
}

/** Applies `edit` to the copies of the agent `name` in the skills and the settings that refer to it. */
function editReferences(loaded: Project, name: string, edit: (agent: Agent) => Agent): Project {
  const editReference = (agent: Agent): Agent => (agent.name === name ? edit(agent) : agent);
  const layers = loaded.config.layers.map((layer) =>
    layer.agent
      ? {
          ...layer,
          agent: { ...editReference(layer.agent), prefixedAgents: layer.agent.prefixedAgents?.map(editReference) },
        }
      : layer,
  );
  const subagents = loaded.subagents.map((subagent) => {
    const { input } = subagent;
    return input.kind === 'skill'
      ? { ...subagent, input: { ...input, agents: input.agents.map(editReference) } }
      : subagent;
  });
  return { ...loaded, config: { ...loaded.config, layers }, subagents };
}

function applyDefinition(state: State, value: string | undefined): State {
  if (value === undefined) return state;
  const model = value === UNSET ? undefined : createWhatIfSetting(value);
  const selected = { ...state.selected, input: replaceModel(state.selected.input, model) };
  const subagents = state.loaded.subagents.map((subagent) => (subagent === state.selected ? selected : subagent));
  const loaded = { ...state.loaded, subagents };
  if (selected.kind !== 'agent') return { loaded, selected };
  return { loaded: editReferences(loaded, selected.name, (agent) => replaceAgentModel(agent, model)), selected };
}

function applySettings(config: Config, settings: string | undefined): Config {
  if (settings === 'none') return { layers: [], flags: {}, login: config.login, diagnostics: [] };
  if (settings !== 'no-lists') return config;
  const removedLists = { availableModels: undefined, enforceAvailableModels: undefined, deniedModels: undefined };
  return { ...config, layers: config.layers.map((layer) => ({ ...layer, ...removedLists })) };
}

/** Adds or removes the built-ins that depend on the login, the provider or a variable, as loading again would. */
function updateBuiltIns({ config, subagents }: Project, { settings }: Values, launch: Launch): Project['subagents'] {
  const needsWebFetch = hasWebFetch(config, launch);
  const isRemoved = ({ name, input }: Subagent<Input>): boolean =>
    input.kind === 'agent' &&
    input.definitions.length === 0 &&
    (name === WEB_FETCH ? !needsWebFetch : SWITCHED_BUILT_INS.includes(name) && settings === 'none');
  const kept = subagents.filter((subagent) => !isRemoved(subagent));
  if (!needsWebFetch || kept.some(({ kind, name }) => kind === 'agent' && name === WEB_FETCH)) return kept;
  const added = { kind: 'agent', name: WEB_FETCH, file: null, input: createBuiltInAgent(WEB_FETCH) } as const;
  return kept.toSpliced(kept.findLastIndex(({ kind }) => kind !== 'skill') + 1, 0, added);
}

/** An empty value shadows the same variable in lower layers. */
function createLayer({ variable, force }: Values): Layer {
  return {
    env: {
      ...(variable && { [SUBAGENT_MODEL]: createWhatIfSetting(variable === UNSET ? '' : variable) }),
      ...(force && { [FORCE]: createWhatIfSetting(force === 'on' ? '1' : '') }),
    },
  };
}

/** The defaults of every scenario. They remove the settings and the options of the audit, which could mask the change. */
const BASE_VALUES = {
  kind: 'agent',
  settings: 'none',
  main: 'sonnet',
  spawn: UNSET,
  provider: 'anthropic',
  resumed: 'off',
};

export const whatIf: WhatIf<Config, Input> = {
  models: FAMILIES,
  controls: [
    {
      id: 'kind',
      label: 'Kind of subagent',
      options: [...KINDS].map(([id, { name }]) => [id, id === name ? `the built-in ${name}` : name]),
      isPerSubagent: true,
    },
    {
      id: 'definition',
      label: 'Model in its definition',
      options: INHERIT_OR_UNSET,
      takesModel: true,
      isPerSubagent: true,
    },
    { id: 'variable', label: 'Subagent variable', title: SUBAGENT_MODEL, options: INHERIT_OR_UNSET, takesModel: true },
    { id: 'force', label: 'FORCE', title: FORCE, options: SWITCH },
    {
      id: 'settings',
      label: 'Other settings',
      title: 'The settings files, variables and flags of this setup',
      options: [
        ['no-lists', 'without model lists'],
        ['none', 'none'],
      ],
    },
  ],
  scenarios: [
    {
      change: 'variable-is-default',
      title: (release) => `The ${release} reversal`,
      values: { ...BASE_VALUES, definition: 'opus', variable: 'haiku' },
    },
    {
      change: 'explore-inherits',
      title: (release) => `Explore at ${release}`,
      values: { ...BASE_VALUES, kind: 'Explore', main: 'opus' },
    },
    {
      change: 'variable-inherit-unset',
      title: (release) => `inherit before ${release}`,
      before: true,
      values: { ...BASE_VALUES, main: 'opus', definition: 'haiku', variable: 'inherit' },
    },
    {
      change: 'resume-keeps-model',
      title: () => 'A resumed subagent',
      before: true,
      values: { ...BASE_VALUES, main: 'opus', spawn: 'haiku', resumed: 'on' },
    },
    {
      change: 'force',
      title: () => 'FORCE',
      values: { ...BASE_VALUES, definition: 'opus', variable: 'haiku', force: 'on' },
    },
  ],
  editProject(loaded, values, launch) {
    const base = applySettings(loaded.config, values.settings);
    const config = { ...base, layers: [createLayer(values), ...base.layers] };
    return { ...loaded, config, subagents: updateBuiltIns({ ...loaded, config }, values, launch) };
  },
  editSubagent: (state, values) => applyDefinition(applyKind(state, values.kind), values.definition),
};
