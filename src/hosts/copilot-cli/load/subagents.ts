import { deduplicate } from '../../../core/collections.ts';
import type { Setting } from '../../../core/setting.ts';
import type { Subagent } from '../../../engine/host.ts';
import { setSourcePaths } from '../../shared/definition-files.ts';
import type { Field } from '../../shared/field.ts';
import { getEffectiveField } from '../../shared/layers.ts';
import type { ModelAndEffort } from '../../shared/precedence.ts';
import { getLatestBehaviour } from '../behaviours.ts';
import type { Definition, Input } from '../types.ts';
import type { AgentFile } from './agent-files.ts';

const NO_MODEL: Setting = { value: 'no model', sourceRef: { line: 1 } };

export function readModelAndEffort(layers: readonly Field[]): ModelAndEffort {
  const [model, effort] = ['model', 'effortLevel'].map((key) => getEffectiveField(layers, key)?.setting);
  return { model, effort };
}

/** `files` have one name, and the first is the subagent's own. */
function toDefinitions([file, ...otherFiles]: readonly AgentFile[]): Definition[] {
  if (!file) return [];
  const duplicate = otherFiles.find(
    ({ directory, definition }) =>
      directory === file.directory && !definition.loadError && definition.model?.value !== file.definition.model?.value,
  );
  const duplicateModel = duplicate && setSourcePaths(duplicate.definition.model ?? NO_MODEL, duplicate.path);
  const otherDefinitions = otherFiles.map(({ definition, path }) => setSourcePaths(definition, path));
  return [{ ...file.definition, duplicateModel }, ...otherDefinitions];
}

/** `settings` is the `subagents` table of the user's settings. */
export function createSubagents(files: readonly AgentFile[], settings: Field): Subagent<Input>[] {
  const filesByName = Map.groupBy(files, ({ name }) => name);
  const builtIns = getLatestBehaviour('builtIns');
  const disabledNames = new Set(settings.get('disabledSubagents').strings);
  return deduplicate([...filesByName.keys(), ...builtIns]).map((name) => {
    const ownFiles = filesByName.get(name) ?? [];
    const input: Input = {
      kind: 'agent',
      builtIn: builtIns.includes(name) ? name : undefined,
      definitions: toDefinitions(ownFiles),
      override: readModelAndEffort([settings.get('agents', name)]),
      isDisabled: disabledNames.has(name) || undefined,
    };
    return { kind: 'agent', name, file: ownFiles[0]?.path ?? null, input };
  });
}
