import { join } from '../../../workspace/paths.ts';
import type { Field } from '../../shared/field.ts';
import { getFlagValue, getFlagValues, hasFlag } from '../../shared/flags.ts';
import type { LoadContext } from '../../shared/projects.ts';
import { findUnmodelledFlags, findUnmodelledKeys, type UnmodelledInput } from '../../shared/unmodelled-inputs.ts';
import { inventory } from '../behaviours.ts';
import { PROJECT_AGENTS } from './agent-files.ts';

const ADD_DIR = '--add-dir';

/** Whether a directory of `--add-dir` may have agents, which the host loads below those of the project. */
function hasAddedAgents({ workspace, directory, args = [] }: LoadContext): boolean {
  return getFlagValues(args, ADD_DIR).some(
    ({ value, isDynamic }) =>
      isDynamic || (value && workspace.getKind(join(workspace.resolvePath(directory, value), PROJECT_AGENTS))),
  );
}

/** The not-modelled flags, and the not-modelled keys of `layers`, which only apply in plan mode. */
export function findConditionalInputs(context: LoadContext, layers: readonly Field[]): UnmodelledInput[] {
  const { args } = context;
  const isPlanMode = hasFlag(args, '--plan') || getFlagValue(args, '--mode')?.value === 'plan';
  return [
    ...findUnmodelledFlags(inventory, args).filter(({ name }) => name !== ADD_DIR || hasAddedAgents(context)),
    ...(isPlanMode ? layers.flatMap((layer) => findUnmodelledKeys(inventory, 'setting', layer)) : []),
  ];
}
