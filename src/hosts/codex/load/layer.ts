import { isRecord } from '../../../core/collections.ts';
import type { ParseError } from '../../../workspace/parse-result.ts';
import type { LoadError } from '../../shared/diagnostics.ts';
import type { Field } from '../../shared/field.ts';
import { findInventedKeys, type KeySynonyms } from '../../shared/near-misses.ts';
import type { ModelAndEffort } from '../../shared/precedence.ts';
import { createMessage } from '../messages.ts';
import type { ConfigKey, FeatureFlags, Layer, Scope } from '../types.ts';

export const MODEL = 'model';
export const EFFORT = 'model_reasoning_effort';
export const V2_TABLE = ['features', 'multi_agent_v2'];
const SUBAGENT_MODEL = ['agents', 'default_subagent_model'];
const SUBAGENT_EFFORT = ['agents', 'default_subagent_reasoning_effort'];

const PROVIDERS_WITH_CATALOGUE = new Set<unknown>(['amazon-bedrock', 'amazon-bedrock-runtime', 'gcp']);

const ROOT_KEYS: KeySynonyms = {
  [MODEL]: ['default_model', 'model_name'],
  [EFFORT]: ['effort', 'reasoning_effort', 'model_effort'],
  [SUBAGENT_MODEL.join('.')]: ['subagent_model', 'default_subagent_model'],
  [SUBAGENT_EFFORT.join('.')]: ['subagent_effort', 'subagent_reasoning_effort', 'default_subagent_reasoning_effort'],
};

/** An `[agents.NAME]` table has no effort. Its `model` has a diagnostic of its own. */
const ROLE_TABLE_KEYS: KeySynonyms = {
  config_file: ['config_path'],
  [`${EFFORT} in the role's config_file`]: [EFFORT, 'effort', 'reasoning_effort'],
};

export function getModelSettings(table: Field): ModelAndEffort {
  return { model: table.get(MODEL).setting, effort: table.get(EFFORT).setting };
}

export function toConfigKey({ name, sourceRef }: Field): ConfigKey {
  return { name, sourceRef };
}

/** Reports `parseError`, or else the first model setting below `root` that is not a string. */
export function findDocumentError(root: Field, parseError: ParseError | undefined): LoadError | undefined {
  if (parseError) {
    const { line, message: cause } = parseError;
    return { sourceRef: { path: root.sourceRef?.path, line }, cause: createMessage('syntaxError', { cause }) };
  }
  const fields = [[MODEL], [EFFORT], SUBAGENT_MODEL, SUBAGENT_EFFORT].map((key) => root.get(...key));
  const field = fields.find(({ exists, string }) => exists && string === undefined);
  return field && { sourceRef: field.sourceRef, cause: createMessage('notString', { key: field.key.join('.') }) };
}

/** Codex ignores `model_provider` in a project. With a ChatGPT login, the server supplies the catalogue. */
function findCatalogueSource(root: Field, scope: Scope): FeatureFlags['catalogueSource'] {
  if (root.get('model_catalog_json').setting) return 'model_catalog_json';
  if (scope !== 'project' && PROVIDERS_WITH_CATALOGUE.has(root.get('model_provider').string)) return 'model_provider';
  return root.get('forced_login_method').string === 'chatgpt' ? 'forced_login_method' : undefined;
}

function parseFeatureFlags(root: Field, scope: Scope): FeatureFlags {
  const v2 = root.get(...V2_TABLE);
  const provider = root.get('model_provider').string ?? 'openai';
  return {
    multiAgent: root.get('features', 'multi_agent').boolean ?? root.get('features', 'collab').boolean,
    agentsEnabled: root.get('agents', 'enabled').boolean,
    v2: v2.boolean ?? v2.get('enabled').boolean,
    hidesRoles: v2.get('hide_spawn_agent_metadata').boolean,
    exposesModelOverrides: v2.get('expose_spawn_agent_model_overrides').boolean,
    supportsReasoning: root.get('model_supports_reasoning_summaries').boolean,
    catalogueSource: findCatalogueSource(root, scope),
    hasCustomProvider: provider !== 'openai' || (root.get('openai_base_url').setting && true),
  };
}

export function parseLayer(root: Field, scope: Scope, parseError?: ParseError): Layer {
  const agents = root.get('agents').members;
  return {
    scope,
    ...getModelSettings(root),
    subagentDefaults: { model: root.get(...SUBAGENT_MODEL).setting, effort: root.get(...SUBAGENT_EFFORT).setting },
    profile: root.get('profile').setting,
    profiles: root.get('profiles').members.map((table) => ({ ...toConfigKey(table), ...getModelSettings(table) })),
    features: parseFeatureFlags(root, scope),
    agentsKeys: agents.filter(({ value }) => !isRecord(value)).map(toConfigKey),
    hasRoleFile: agents.some((table) => table.get('config_file').setting),
    inventedKeys: [
      ...findInventedKeys(root, ROOT_KEYS),
      ...agents.flatMap((table) => findInventedKeys(table, ROLE_TABLE_KEYS)),
    ],
    loadError: findDocumentError(root, parseError),
  };
}
