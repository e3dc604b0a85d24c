import { parseFrontMatter } from '../../../workspace/front-matter.ts';
import type { LoadError } from '../../shared/diagnostics.ts';
import { Field } from '../../shared/field.ts';
import { isString, isStringArray } from '../../shared/values.ts';
import { EFFORT_KEY } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { Definition } from '../types.ts';

/** The source references omit the path of the file. */
export interface ParsedAgent extends Omit<Definition, 'requiredFeatures'> {
  name?: string;
}

/** The types of `description`, `model` and `tools` decide whether the host loads a file. */
function findTypeError(root: Field): LoadError | undefined {
  const description = root.get('description');
  if (!description.exists)
    return { sourceRef: { line: 1 }, cause: createMessage('missingKey', { key: 'description' }) };
  const invalid = isString(description.value)
    ? [root.get('model'), root.get('tools')].find(({ exists, value }) => exists && !isStringArray([value].flat()))
    : description;
  if (!invalid) return undefined;
  const expected = createMessage(invalid === description ? 'string' : 'stringOrList');
  return { sourceRef: invalid.sourceRef, cause: createMessage('invalidValue', { key: invalid.name, expected }) };
}

export function parseAgent(text: string): ParsedAgent {
  const frontMatter = parseFrontMatter(text);
  if (!frontMatter)
    return { loadError: { sourceRef: { line: 1 }, cause: createMessage('noFrontMatter'), isMinor: true } };
  const { keys, error } = frontMatter;
  if (error) {
    const cause = createMessage('invalidYaml', { error: error.message });
    return { loadError: { sourceRef: { line: error.line }, cause } };
  }

  const root = Field.fromFile(undefined, keys);
  const modelField = root.get('model');
  const model = (modelField.items[0] ?? modelField).setting;
  const isManualOnly = root.get('disable-model-invocation').boolean ?? root.get('infer').boolean === false;
  return {
    name: root.get('name').string,
    model: model?.value ? model : undefined,
    effort: root.get(EFFORT_KEY).setting,
    misspeltKey: ['reasoningEffort', 'reasoning_effort'].map((key) => root.get(key).setting).find(Boolean),
    hasModelList: modelField.strings && true,
    isModelRequired: root.get('model-policy').string === 'required' || undefined,
    isManualOnly: isManualOnly || undefined,
    loadError: findTypeError(root),
  };
}
