import { parseJsonc } from '../../../workspace/json.ts';
import type { ParseError, ParseResult } from '../../../workspace/parse-result.ts';
import type { Field } from '../../shared/field.ts';
import { findInventedKeys, type KeySynonyms } from '../../shared/near-misses.ts';
import type { FeatureFlag } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { ConfigLayer, DeclaredModel, Definition, MergePosition, StartupError } from '../types.ts';
import { readDefinition, readEffort, validateAgent, type DefinitionEntry, type ReadResult } from './definition.ts';

export const CONTENT_VARIABLE = 'OPENCODE_CONFIG_CONTENT';

export interface JsonSource {
  /** The workspace path, or `null` for {@link CONTENT_VARIABLE}. */
  file: string | null;
  root: Field;
  position: MergePosition;
  error?: ParseError;
}

const KINDS = ['agent', 'command'] as const;

export const ROOT_KEYS: KeySynonyms = {
  model: ['default_model'],
  small_model: [],
  'agent.NAME.model': ['subagent_model', 'subagent_models'],
  'agent.NAME.variant': ['variant', 'effort', 'reasoning_effort'],
};

/** A substitution in place of a whole value, which is not valid JSON until the host expands it. */
const UNQUOTED_SUBSTITUTION = /(":[ \t]*)(\{(?:env|file):[^{}"\n]*\})/g;

export function parseConfig(text: string): ParseResult {
  if (text === '') return { data: {} };
  return parseJsonc(text.replace(UNQUOTED_SUBSTITUTION, '$1"$2"'));
}

function readNames(list: Field): string[] | undefined {
  return Array.isArray(list.value) ? list.items.flatMap(({ string }) => string ?? []) : undefined;
}

function readDeclaredModel(model: Field): DeclaredModel {
  return {
    name: model.name,
    id: model.get('id').setting,
    reasoning: model.get('reasoning').boolean,
    effort: readEffort(model.get('options')),
    variants: model.get('variants').members.map((variant) => ({
      name: variant.name,
      effort: readEffort(variant),
      disabled: variant.get('disabled').value === true,
    })),
  };
}

export function readConfigLayer({ root, position }: JsonSource): ConfigLayer {
  return {
    position,
    model: root.get('model').setting,
    defaultAgent: root.get('default_agent').string,
    disabledProviders: readNames(root.get('disabled_providers')),
    enabledProviders: readNames(root.get('enabled_providers')),
    providers: root.get('provider').members.map((provider) => ({
      name: provider.name,
      isStandalone: provider.get('npm').string !== undefined,
      hasEndpoint: provider.get('options', 'baseURL').exists,
      models: provider.get('models').members.map(readDeclaredModel),
      allowedModels: readNames(provider.get('whitelist')),
      deniedModels: readNames(provider.get('blacklist')),
    })),
    inventedKeys: findInventedKeys(root, ROOT_KEYS),
  };
}

function addRequiredFlag(position: MergePosition, flag: FeatureFlag): MergePosition {
  return { ...position, requiredFlags: [...position.requiredFlags, flag] };
}

/** Older releases do not validate the variable's JSON, and so never move an agent's own keys into its `options`. */
function readSingularDefinitions(table: Field, { file, position }: JsonSource): Definition[] {
  const definition = readDefinition(table, position);
  if (file !== null) return [definition];
  const effort = readEffort(table);
  const validated = { position: addRequiredFlag(position, 'validatesContent'), sourceRef: {}, effort };
  const unvalidated = { ...definition, effort: readEffort(table.get('options')) };
  return effort ? [validated, unvalidated] : [unvalidated];
}

/** Reads an entry in OpenCode 2 syntax, in which the model is `provider/id#variant`. */
function readPluralDefinition(table: Field, position: MergePosition): Definition {
  const { sourceRef, model, mode, agent, subtask } = readDefinition(table, position);
  const [id = '', variant] = model?.value.split('#') ?? [];
  return {
    position: addRequiredFlag(position, 'readsPluralKeys'),
    sourceRef,
    model: model && { ...model, value: id },
    variant: model && variant ? { ...model, value: variant } : undefined,
    effort: readEffort(table.get('request', 'body')),
    disable: table.get('disabled').boolean,
    mode,
    agent,
    subtask,
  };
}

function readEntries(source: JsonSource): DefinitionEntry[] {
  const { file, root, position } = source;
  const entries = KINDS.flatMap((kind) => {
    const singular = root.get(kind).members;
    const plural = root.get(`${kind}s`).members.filter(({ name }) => !root.get(kind, name).exists);
    const toEntry = ({ name }: Field, definition: Definition): DefinitionEntry => ({ kind, name, file, definition });
    return [
      ...singular.flatMap((table) => readSingularDefinitions(table, source).map((each) => toEntry(table, each))),
      ...plural.map((table) => toEntry(table, readPluralDefinition(table, position))),
    ];
  });
  for (const table of root.get('mode').members) {
    const definition = { ...readDefinition(table, { ...position, isMergedLast: true }), mode: 'primary' };
    entries.push({ kind: 'agent', name: table.name, file, definition });
  }
  return entries;
}

function findStartupErrors({ file, root, position: sourcePosition, error }: JsonSource): StartupError[] {
  if (error) {
    const sourceRef = file === null ? root.sourceRef : { path: file, line: error.line };
    const cause = createMessage('invalidJson', { source: file ?? CONTENT_VARIABLE, error: error.message });
    return [{ position: sourcePosition, sourceRef, cause }];
  }
  const position = file === null ? addRequiredFlag(sourcePosition, 'validatesContent') : sourcePosition;
  const pluralKeys = KINDS.flatMap((kind) => {
    const { exists, sourceRef } = root.get(`${kind}s`);
    return exists ? { sourceRef, cause: createMessage('pluralKey', { kind }) } : [];
  });
  const inventedKeys = findInventedKeys(root, ROOT_KEYS).map(({ sourceRef, message }) => ({
    sourceRef,
    cause: createMessage('inventedKey', { cause: message }),
  }));
  return [
    ...[...pluralKeys, ...inventedKeys].map((key) => ({ ...key, position, toleratedBy: 'allowsUnknownKeys' as const })),
    ...root.get('agent').members.flatMap((agent) => validateAgent(agent, position)),
  ];
}

/** Reads the agents and commands of a JSON source. */
export function readJson(source: JsonSource): ReadResult {
  return { entries: readEntries(source), startupErrors: findStartupErrors(source) };
}
