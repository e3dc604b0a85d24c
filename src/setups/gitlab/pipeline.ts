import { groupBy } from '../../core/collections.ts';
import type { Field } from '../../hosts/shared/field.ts';
import type { Budget } from '../budget.ts';
import { REFERENCE_KEY } from './documents.ts';

/** GitLab's limit on levels of `extends`, and of `!reference`. */
const MAX_DEPTH = 11;

const GLOBAL_KEYS = new Set(['default', 'include', 'stages', 'variables', 'workflow', 'spec']);

/** The definitions that are merged into one table, lowest precedence first. */
export type Layers = readonly Field[];

/** The member at `key` of the last layer that has it. */
export function getLast(layers: Layers, ...key: string[]): Field | undefined {
  return layers.map((layer) => layer.get(...key)).findLast((field) => field.exists);
}

/** The merged files of a GitLab pipeline. */
export class Pipeline {
  readonly roots: Layers;
  private readonly budget: Budget;
  private readonly definitions: ReadonlyMap<string, Field[]>;

  constructor(roots: Layers, budget: Budget) {
    this.roots = roots;
    this.budget = budget;
    const members = roots.flatMap((root) => root.members);
    this.definitions = groupBy(members, ({ name }) => name);
  }

  get jobNames(): string[] {
    return [...this.definitions.keys()].filter((name) => !name.startsWith('.') && !GLOBAL_KEYS.has(name));
  }

  /** The definitions of the top-level key `name`, after those that it extends. */
  getLayers(name: string, depth = 0): Layers {
    this.budget.charge();
    const layers = this.definitions.get(name) ?? [];
    const parents = depth < MAX_DEPTH ? getLast(layers, 'extends') : undefined;
    const names = [parents?.string ?? parents?.strings ?? []].flat();
    return [...names.flatMap((parent) => this.getLayers(parent, depth + 1)), ...layers];
  }

  /** The values at `field`, with lists flattened and each `!reference` replaced with its target. */
  flatten(field: Field | undefined, depth = 0): Field[] {
    this.budget.charge();
    if (!field || depth > MAX_DEPTH) return [];
    const [name, ...key] = field.get(REFERENCE_KEY).strings ?? [];
    if (name !== undefined) return this.flatten(getLast(this.getLayers(name), ...key), depth + 1);
    return Array.isArray(field.value) ? field.items.flatMap((item) => this.flatten(item, depth + 1)) : [field];
  }
}
