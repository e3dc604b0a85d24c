import type { Setting } from '../../core/setting.ts';
import { createSetting, DYNAMIC_PLACEHOLDER } from '../../hosts/shared/dynamic.ts';
import type { Field } from '../../hosts/shared/field.ts';
import type { Budget } from '../budget.ts';
import type { Combination } from '../ci/matrix.ts';
import { getShorthandSetting } from '../fields.ts';
import { REPO_ROOT } from '../repo-root.ts';
import type { Variables } from '../types.ts';
import { getLast, type Layers, type Pipeline } from './pipeline.ts';

const VARIABLE_REFERENCE = /\$(?:\$|(\w+)|\{(\w+)\})/g;
const MAX_EXPANSION_DEPTH = 5;

type Entries = [name: string, setting: Setting][];

/** Whether `inherit` lets the job have the global variable or default `name`. */
export function isInherited(layers: Layers, kind: 'default' | 'variables', name: string): boolean {
  const rule = getLast(layers, 'inherit', kind);
  return rule?.strings?.includes(name) ?? rule?.value !== false;
}

/** A variable is a scalar, a table with a `value`, or a `!reference` to either. */
function readBlocks(pipeline: Pipeline, layers: Layers): Entries {
  const tables = layers.flatMap((layer) => pipeline.flatten(layer.get('variables')));
  const members = tables.flatMap((table) => table.members);
  return members.flatMap((member) => {
    const setting = getShorthandSetting(pipeline.flatten(member)[0] ?? member, 'value');
    return setting ? [[member.name, setting]] : [];
  });
}

/** A variable that a rule sets depends on which rule matches. */
function readRuleVariables(pipeline: Pipeline, rules: Field | undefined): Entries {
  const variables = readBlocks(pipeline, pipeline.flatten(rules));
  return variables.map(([name, { sourceRef }]) => [name, createSetting(DYNAMIC_PLACEHOLDER, sourceRef)]);
}

/** Replaces `$NAME` in each value. A name that the file does not define comes from the project's settings. */
export function expandVariables(variables: Variables, budget: Budget): Variables {
  const expandText = (text: string, depth: number): string => {
    budget.charge(text.length);
    return text.replace(VARIABLE_REFERENCE, (match, bare?: string, braced?: string) => {
      if (match === '$$') return '$';
      const value = depth < MAX_EXPANSION_DEPTH ? variables.get(bare ?? braced ?? '')?.value : undefined;
      return value === undefined ? DYNAMIC_PLACEHOLDER : expandText(value, depth + 1);
    });
  };
  const entries = variables.entries();
  return new Map(entries.map(([name, { value, sourceRef }]) => [name, createSetting(expandText(value, 0), sourceRef)]));
}

/** The variables of one run of the job that `layers` define, before expansion. */
export function getJobVariables(pipeline: Pipeline, layers: Layers, matrix: Combination): Variables {
  const globals = [
    ...readBlocks(pipeline, pipeline.roots),
    ...readRuleVariables(pipeline, getLast(pipeline.roots, 'workflow', 'rules')),
  ];
  return new Map([
    ['CI_PROJECT_DIR', { value: REPO_ROOT }],
    ...globals.filter(([name]) => isInherited(layers, 'variables', name)),
    ...readBlocks(pipeline, layers),
    ...readRuleVariables(pipeline, getLast(layers, 'rules')),
    ...matrix.entries().flatMap(([name, { scalarSetting }]): Entries => (scalarSetting ? [[name, scalarSetting]] : [])),
  ]);
}
