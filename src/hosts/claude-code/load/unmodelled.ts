/** Finds the inputs that the inventory marks `not-modelled`. */

import json from '../../../../data/inputs/claude-code.json' with { type: 'json' };
import { deduplicateBy } from '../../../core/collections.ts';
import { toInventory } from '../../../core/inventory.ts';
import type { Assumptions } from '../../../engine/host.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { readJsonRoot } from '../../shared/json-file.ts';
import type { LoadContext } from '../../shared/projects.ts';
import { findUnmodelledInputs, findUnmodelledKeys, type UnmodelledInput } from '../../shared/unmodelled-inputs.ts';
import { createVariableLookup, type SettingsFile, type VariableLookup } from './settings-files.ts';
import { DEFAULT_REGION, isTruthy, PROVIDER_SWITCHES, REGION } from './variables.ts';

export const inventory = toInventory(json);

const NOT_MODELLED = inventory.inputs.filter(({ status }) => status === 'not-modelled');

const AWS_CONFIG = '~/.aws/config';
const [[, BEDROCK]] = PROVIDER_SWITCHES;

/** The values with which a switch or a setting is as good as absent. */
const DEFAULT_VALUE = /^(?:0|false|no|off|prefix|first-wins|claudeai|console)$/i;
const MODEL_SETTING = /models?$|modelOverrides|modelSettings|effort|^agent$|^CLAUDE_CODE_USE_/i;
const MODEL_IN_BODY = /"(?:model|output_config|thinking)"/;

/** Whether the input `name`, which is present, is unable to change an answer in this configuration. */
function isInactive(name: string, files: readonly SettingsFile[], getVariable: VariableLookup): boolean {
  // `findSpawnHooks` examines each hook.
  if (name === 'hooks.PreToolUse') return true;
  const managed = files.find(({ scope, root }) => scope === 'managed' && root.get(name).exists);
  const setting = managed ? managed.root.get(name).scalarSetting : getVariable(name);
  if (setting?.isDynamic) return false;
  if (setting && DEFAULT_VALUE.test(setting.value)) return true;
  if (name === 'CLAUDE_CODE_EXTRA_BODY') return !MODEL_IN_BODY.test(setting?.value ?? '');
  if (name !== 'CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST') return false;
  // It only makes the host ignore managed model settings, and the provider that a settings file selects.
  return !files.some(
    ({ scope, root }) => scope === 'managed' || PROVIDER_SWITCHES.some(([, key]) => root.get('env', key).exists),
  );
}

/** The region of an AWS profile selects Bedrock's ids unless a variable does. The file may hold keys, so it is not read. */
function usesProfileRegion(getVariable: VariableLookup, { launch }: Assumptions): boolean {
  const isBedrock = launch.provider ? launch.provider.value === 'bedrock' : isTruthy(getVariable(BEDROCK)?.value ?? '');
  return isBedrock && ![REGION, DEFAULT_REGION].some(getVariable);
}

/** A JSON file, such as the cache of server-managed settings, counts only if it has a model setting. */
function isLocationActive(workspace: Workspace, path: string): boolean {
  if (!path.endsWith('.json')) return workspace.getKind(path) !== undefined;
  const root = readJsonRoot(workspace, path);
  return [...root.members, ...root.get('env').members].some(({ name }) => MODEL_SETTING.test(name));
}

/** The host reads the not-modelled keys only in managed settings, and `modelPicker` in any outside the project. */
export function listUnmodelledInputs(context: LoadContext, files: readonly SettingsFile[]): UnmodelledInput[] {
  const getVariable = createVariableLookup(files, context);
  const variables = NOT_MODELLED.flatMap(({ kind, name }) => {
    const setting = kind === 'variable' && getVariable(name);
    return setting ? [[name, setting] as const] : [];
  });
  const managed = files.flatMap(({ scope, root }) => (scope === 'managed' ? root : []));
  const pickerInputs = files
    .flatMap(({ root, isInProject }) => (isInProject ? [] : findUnmodelledKeys(inventory, 'setting', root)))
    .filter(({ name }) => name.startsWith('modelPicker.'));
  const inputs = findUnmodelledInputs(inventory, { ...context, env: Object.fromEntries(variables) }, managed);
  const locations = NOT_MODELLED.filter(
    ({ kind, name }) =>
      kind === 'location' &&
      /^[~/]/.test(name) &&
      isLocationActive(context.workspace, name) &&
      (name !== AWS_CONFIG || usesProfileRegion(getVariable, context)),
  );
  return deduplicateBy([...inputs, ...pickerInputs], ({ name }) => name)
    .filter(({ name }) => !isInactive(name, files, getVariable))
    .concat(locations.map(({ name, affects }) => ({ name, affects })));
}
