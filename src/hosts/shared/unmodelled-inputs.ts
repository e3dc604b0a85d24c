/** Inputs that a host's inventory marks `not-modelled`. One that is present makes the answers it could affect unknown. */

import { deduplicateBy, getOrCompute } from '../../core/collections.ts';
import type { InputKind, Inventory, InventoryEntry } from '../../core/inventory.ts';
import { UNKNOWN_EFFORT, type Resolution } from '../../core/resolution.ts';
import type { Setting } from '../../core/setting.ts';
import type { Assumptions } from '../../engine/host.ts';
import type { Field } from './field.ts';
import type { LoadContext } from './projects.ts';
import { createUnknownResolution } from './unknown.ts';

/** Plain JSON. It has the name of the input and never its value, which may be a secret. */
export type UnmodelledInput = Pick<InventoryEntry, 'name' | 'affects'>;

const entryCache = new WeakMap<Inventory, InventoryEntry[]>();

function findPresentInputs(inventory: Inventory, kind: InputKind, isSet: (name: string) => boolean): UnmodelledInput[] {
  const entries = getOrCompute(entryCache, inventory, ({ inputs }) =>
    inputs.filter(({ status }) => status === 'not-modelled'),
  );
  return entries
    .filter((entry) => entry.kind === kind && isSet(entry.name))
    .map(({ name, affects }) => ({ name, affects }));
}

export function findUnmodelledVariables(inventory: Inventory, env: Assumptions['env']): UnmodelledInput[] {
  return findPresentInputs(inventory, 'variable', (name) => Boolean(env[name]?.value));
}

export function findUnmodelledFlags(inventory: Inventory, args: readonly Setting[] = []): UnmodelledInput[] {
  return findPresentInputs(inventory, 'flag', (name) =>
    args.some(({ value }) => value === name || value.startsWith(`${name}=`)),
  );
}

function hasKeyPath(field: Field, [segment, ...rest]: readonly string[]): boolean {
  if (!field.exists || segment === undefined) return field.exists;
  const children = segment === '*' ? [...field.members, ...field.items] : [field.get(segment)];
  return children.some((child) => hasKeyPath(child, rest));
}

export function findUnmodelledKeys(
  inventory: Inventory,
  kind: 'setting' | 'front-matter',
  document: Field,
): UnmodelledInput[] {
  return findPresentInputs(inventory, kind, (name) => hasKeyPath(document, name.split('.')));
}

/** The not-modelled inputs among a setup's variables, its flags, its unread files and the `settings` of every layer. */
export function findUnmodelledInputs(
  inventory: Inventory,
  { env, args, unreadSettings = [] }: Pick<Assumptions, 'env' | 'args' | 'unreadSettings'>,
  settings: readonly Field[],
): UnmodelledInput[] {
  const inputs = [
    ...unreadSettings.map((name) => ({ name })),
    ...findUnmodelledVariables(inventory, env),
    ...findUnmodelledFlags(inventory, args),
    ...settings.flatMap((document) => findUnmodelledKeys(inventory, 'setting', document)),
  ];
  return deduplicateBy(inputs, ({ name }) => name);
}

/** With the user's files, the `paths` of system-wide settings that exist. They are read only if the user names one. */
export function findUnreadSystemFiles({ workspace, managedSettings }: LoadContext, paths: string[]): UnmodelledInput[] {
  if (!workspace.hasHome || managedSettings !== undefined) return [];
  return paths.flatMap((path) => (workspace.getKind(path) ? { name: `${path} (see --managed-settings)` } : []));
}

/** A sentence for `LoadedProject.notes`. */
export function describeUnmodelledInput({ name, affects = 'model' }: UnmodelledInput): string {
  return `${name} is set and is not modelled, so each ${affects} that it could change is unknown.`;
}

/** `resolution`, with its model or its effort unknown if one of `inputs` could change it. */
export function applyUnmodelledInputs(resolution: Resolution, inputs: readonly UnmodelledInput[] = []): Resolution {
  if (inputs.length === 0 || (resolution.status !== 'runs' && resolution.status !== 'choice')) return resolution;
  const input = inputs.find(({ affects }) => affects !== 'effort');
  if (!input) return { ...resolution, effort: UNKNOWN_EFFORT };
  const { precedence, effortPrecedence, diagnostics } = resolution;
  return createUnknownResolution(
    { reason: `${input.name} is not modelled` },
    { precedence, effortPrecedence, diagnostics },
  );
}
