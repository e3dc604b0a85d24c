import { findClosestMatch } from '../../../core/closest-match.ts';
import { isRecord } from '../../../core/collections.ts';
import type { Message } from '../../../core/message.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import type { Setting, SourceRef } from '../../../core/setting.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import type { Field } from '../../shared/field.ts';
import type { Agent, Layer, ModelList, SettingsLoadError } from '../types.ts';
import { createMessage } from './messages.ts';
import type { SettingsFile } from './settings-files.ts';
import { findTypeMismatches } from './settings-types.ts';
import { EFFORT_LEVEL, FORCE, MAIN_MODEL, REDIRECTS, SUBAGENT_MODEL, VARIABLES } from './variables.ts';

const MODEL_KEYS = ['model', 'agent', 'effortLevel', 'availableModels', 'modelOverrides'];
const VARIABLE_NAMES: ReadonlySet<string> = new Set(VARIABLES);
const MODEL_VARIABLES = [SUBAGENT_MODEL, FORCE, MAIN_MODEL, EFFORT_LEVEL, ...Object.values(REDIRECTS)];

/** Plausible names that the host does not read, each with the correct variable. */
const GUESSED_VARIABLES: [RegExp, string][] = [
  [/^(?:CLAUDE_(?:CODE_)?|ANTHROPIC_)?(?:DEFAULT_)?SUB_?AGENTS?_(?:DEFAULT_)?MODEL$/i, SUBAGENT_MODEL],
  [/^CLAUDE_CODE_(?:FORCE_SUBAGENT_MODEL|SUBAGENT_FORCE(?:_MODEL)?)$/i, FORCE],
];
const GUESSED_KEY = /^(?:default)?[-_]?sub[-_]?agents?[-_]?model$/i;

function readModelList(field: Field): ModelList | undefined {
  if (!Array.isArray(field.value)) return undefined;
  const entries = field.items.flatMap((item) => item.string ?? []);
  return { entries, setting: field.toSetting(`[${entries.join(', ')}]`) };
}

/** The name of each of `members` that has a scalar at the key path `key`, with that scalar, if there are any. */
function readEntries(members: readonly Field[], ...key: string[]): [string, Setting][] | undefined {
  const entries = members.flatMap((member): [string, Setting][] => {
    const setting = member.get(...key).scalarSetting;
    return setting ? [[member.name, setting]] : [];
  });
  return entries.length > 0 ? entries : undefined;
}

export function parseLayer(file: SettingsFile, getAgent: (name: string) => Agent): Layer {
  const { root, scope } = file;
  const agent = root.get('agent').scalarSetting;
  const permissions = root.get('permissions');
  const isDisabled = (parent: Field, key: string): true | undefined =>
    parent.get(key).string === 'disable' || undefined;
  return {
    env: Object.fromEntries(readEntries(root.get('env').members.filter(isKnownName)) ?? []),
    model: root.get('model').scalarSetting,
    effortLevel: root.get('effortLevel').scalarSetting,
    effortByModel: readEntries(root.get('modelSettings').members, 'effortLevel'),
    maxEffortLevel: root.get('maxEffortLevel').scalarSetting,
    maxEffortByModel: readEntries(root.get('modelSettings').members, 'maxEffortLevel'),
    alwaysThinkingEnabled: root.get('alwaysThinkingEnabled').scalarSetting,
    ultracode: root.get('ultracode').scalarSetting,
    fastMode: root.get('fastMode').scalarSetting,
    disableAgentView: root.get('disableAgentView').boolean,
    defaultMode: permissions.get('defaultMode').string,
    disablesBypassMode: isDisabled(permissions, 'disableBypassPermissionsMode'),
    disablesAutoMode: isDisabled(root, 'disableAutoMode') ?? isDisabled(permissions, 'disableAutoMode'),
    agent: agent && getAgent(agent.value),
    availableModels: readModelList(root.get('availableModels')),
    enforceAvailableModels: root.get('enforceAvailableModels').scalarSetting,
    deniedModels: scope === 'managed' ? readModelList(root.get('deniedModels')) : undefined,
    modelOverrides: readEntries(root.get('modelOverrides').members),
    scope,
    isInProject: file.isInProject,
    requires: file.requires,
    loadErrors: findSettingsLoadErrors(file),
  };
}

function createRejectionDiagnostic(settings: SettingsFile, cause: Message, sourceRef?: SourceRef): Diagnostic {
  const { path, lenientRoot, scope } = settings;
  const lostKeys = [
    ...MODEL_KEYS.filter((key) => lenientRoot.get(key).exists),
    ...VARIABLES.filter((name) => lenientRoot.get('env', name).exists),
  ];
  const name = path ?? createMessage('inlineSettings');
  const file = lostKeys.length > 0 ? createMessage('fileWithKeys', { file: name, keys: lostKeys.join(', ') }) : name;
  const message = createMessage(scope === 'managed' ? 'managedSettingsRejected' : 'settingsIgnored', { file, cause });
  const isMinor = lostKeys.length === 0 && lenientRoot.exists && scope !== 'managed';
  return { rule: 'not-loaded', sourceRef, message, isMinor: isMinor || undefined };
}

/** The errors for which some release discards the whole of `file`. */
export function findSettingsLoadErrors(file: SettingsFile): SettingsLoadError[] {
  const { path, root, error } = file;
  if (error || !isRecord(root.value)) {
    const cause = error ? createMessage('invalidJson', { error: error.message }) : createMessage('nonObjectSettings');
    const sourceRef = path === undefined ? file.sourceRef : { path, line: error?.line ?? 1 };
    return [{ diagnostic: createRejectionDiagnostic(file, cause, sourceRef) }];
  }
  return findTypeMismatches(root.value).map(({ key, expected, toleratedBy }) => {
    const cause = createMessage('invalidValue', { key, expected: createMessage(expected) });
    return {
      diagnostic: createRejectionDiagnostic(file, cause, root.get(...key.split('.')).sourceRef),
      toleratedBy: toleratedBy ?? (file.scope === 'managed' ? 'invalidManagedKey' : undefined),
    };
  });
}

function suggestVariableName(name: string): string | undefined {
  return findClosestMatch(name, MODEL_VARIABLES, 2) ?? GUESSED_VARIABLES.find(([pattern]) => pattern.test(name))?.[1];
}

/** Whether `field` is a key or a variable that the host reads, so that it needs no comparison with similar names. */
export function isKnownName({ name, key }: Field): boolean {
  return key.length > 1 ? VARIABLE_NAMES.has(name) : name === 'env' || MODEL_KEYS.includes(name);
}

/** Reports unknown keys that resemble a model setting. Their values are never printed. */
export function checkMisspeltKeys({ root }: SettingsFile): Diagnostic[] {
  const report = (
    { sourceRef, key }: Field,
    id: 'misplacedVariable' | 'misspeltSettingsKey',
    name: string,
  ): Diagnostic => createIgnoredSettingDiagnostic({ sourceRef }, createMessage(id, { key: key.join('.'), name }));
  const keys = root.members.flatMap((field) => {
    if (isKnownName(field)) return [];
    const variable = GUESSED_KEY.test(field.name) ? SUBAGENT_MODEL : suggestVariableName(field.name);
    if (variable) return report(field, 'misplacedVariable', variable);
    const name = findClosestMatch(field.name, MODEL_KEYS, field.name.length > 'agents'.length ? 2 : 0);
    return name && !root.get(name).exists ? report(field, 'misspeltSettingsKey', name) : [];
  });
  const variables = root.get('env').members.flatMap((field) => {
    const name = !isKnownName(field) && suggestVariableName(field.name);
    return name && !root.get('env', name).exists ? report(field, 'misspeltSettingsKey', name) : [];
  });
  return [...keys, ...variables];
}
