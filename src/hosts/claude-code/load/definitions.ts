import { findClosestMatch } from '../../../core/closest-match.ts';
import { getOrCompute } from '../../../core/collections.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import type { Setting, SourceRef } from '../../../core/setting.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import type { Definition, DefinitionLoadError } from '../types.ts';
import type { FrontMatter } from './front-matter.ts';
import { createMessage } from './messages.ts';
import { isPermissionMode } from './settings-types.ts';

const MODEL_SYNONYM = /^(?:model[-_]?(?:override|name|id)|(?:default|preferred|agent)[-_]?model|llm)$/i;
const EFFORT_SYNONYM = /^(?:effort[-_]?level|reasoning[-_]?effort)$/i;
/** Not an edit distance, because `mode` and `models` are valid keys of other tools. */
const MODEL_TYPO = /^(?:model|modle|mdoel|moedl|modell|modl)$/i;

const MAX_NAME_LENGTH = 256;

const suggestedKeyCache = new Map<string, string | undefined>();

function suggestKeyName(key: string): string | undefined {
  if (MODEL_SYNONYM.test(key) || MODEL_TYPO.test(key)) return 'model';
  return EFFORT_SYNONYM.test(key) ? 'effort' : findClosestMatch(key, ['effort'], 1);
}

function checkIgnoredKeys({ keys, truncation }: FrontMatter): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const sourceRef = { key: ['model'] };
  if (typeof keys.model === 'object' && keys.model !== null)
    diagnostics.push(createIgnoredSettingDiagnostic({ sourceRef }, createMessage('nonScalarModel')));
  for (const key in keys) {
    const name = getOrCompute(suggestedKeyCache, key, suggestKeyName);
    if (!name || Object.hasOwn(keys, name)) continue;
    const message = createMessage('misspeltDefinitionKey', { key, name });
    diagnostics.push(createIgnoredSettingDiagnostic({ sourceRef: { key: [key] } }, message));
  }
  const lostKey = truncation && ['model', 'effort'].find((key) => truncation.lostKeys[key]);
  if (!lostKey) return diagnostics;
  const message = createMessage('truncatedSetting', { key: lostKey });
  return [...diagnostics, { rule: 'not-loaded', sourceRef: { line: truncation.line }, message }];
}

export function getNonBlankString(keys: Record<string, unknown>, key: string): string | undefined {
  const value = keys[key];
  return typeof value === 'string' && value.trim() ? value : undefined;
}

function readSetting({ keys }: FrontMatter, key: string): Setting | undefined {
  const rawValue = keys[key];
  const value = key === 'effort' && typeof rawValue === 'number' ? String(rawValue) : getNonBlankString(keys, key);
  return value === undefined ? undefined : { value, sourceRef: { key: [key] } };
}

/** `extraErrors` are appended to the load errors of `frontMatter`. */
export function parseDefinition(frontMatter: FrontMatter, extraErrors: DefinitionLoadError[] = []): Definition {
  const loadErrors = frontMatter.loadErrors.concat(extraErrors);
  const diagnostics = checkIgnoredKeys(frontMatter);
  const { permissionMode } = frontMatter.keys;
  return {
    model: readSetting(frontMatter, 'model'),
    effort: readSetting(frontMatter, 'effort'),
    planMode: isPermissionMode(permissionMode) ? permissionMode === 'plan' : undefined,
    loadErrors: loadErrors.length > 0 ? loadErrors : undefined,
    diagnostics: diagnostics.length > 0 ? diagnostics : undefined,
  };
}

export function checkRequiredKey({ keys, truncation }: FrontMatter, key: string): DefinitionLoadError[] {
  if (getNonBlankString(keys, key) !== undefined) return [];
  if (truncation?.lostKeys[key])
    return [{ cause: createMessage('truncatedBeforeKey', { key }), line: truncation.line }];
  return [{ cause: createMessage('missingKey', { key }) }];
}

/** The load errors, other than syntax errors, of an agent outside a plugin. */
export function findAgentLoadErrors(frontMatter: FrontMatter): DefinitionLoadError[] {
  const errors = checkRequiredKey(frontMatter, 'name').concat(checkRequiredKey(frontMatter, 'description'));
  const name = getNonBlankString(frontMatter.keys, 'name') ?? '';
  const addError = (id: 'colonInName' | 'leadingHyphenInName' | 'longName'): void =>
    void errors.push({ cause: createMessage(id), toleratedBy: id });
  if (name.includes(':')) addError('colonInName');
  if (name.startsWith('-')) addError('leadingHyphenInName');
  if (name.length > MAX_NAME_LENGTH) addError('longName');
  return errors;
}

/** Adds `path` to every source reference of `definition`, so that it can be part of another subagent's input. */
export function addSourcePath(definition: Definition, path: string): Definition {
  const addPath = <Item extends { sourceRef?: SourceRef }>(item: Item): Item => ({
    ...item,
    sourceRef: { ...item.sourceRef, path },
  });
  const { model, effort } = definition;
  const diagnostics = definition.diagnostics?.map(addPath);
  return { ...definition, path, model: model && addPath(model), effort: effort && addPath(effort), diagnostics };
}
