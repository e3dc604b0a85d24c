import { deduplicate, getOrCompute } from '../../core/collections.ts';
import { createSetupCountError, LIMITS } from '../../workspace/limits.ts';
import { getRelativePath } from '../../workspace/paths.ts';
import type { SetupCollector, SetupStart } from '../collector.ts';

/** What distinguishes one run of a job from the others: its matrix values, and its caller. */
export type Labels = ReadonlyMap<string, string>;

/** A step of a CI job, in one run of that job. */
export interface Site {
  /** Equal in every run of the job. */
  id: string;
  name: string;
  labels: Labels;
}

interface Variant {
  setup: Omit<SetupStart, 'name'>;
  /** The labels of each run in which the step starts the host in this way. */
  runs: Labels[];
}

/** The labels that are constant within each variant, and differ between variants. */
function findDistinctLabels(variants: readonly Variant[]): string[] {
  const keys = deduplicate(variants.flatMap(({ runs }) => runs.flatMap((labels) => [...labels.keys()])));
  const isConstant = (runs: readonly Labels[], key: string): boolean =>
    runs.every((labels) => labels.get(key) === runs[0]?.get(key));
  const allRuns = variants.flatMap(({ runs }) => runs);
  return keys.filter((key) => !isConstant(allRuns, key) && variants.every(({ runs }) => isConstant(runs, key)));
}

/** Merges the runs of a step that start the host in the same way, and names each remaining setup. */
export class VariantCollector {
  private readonly collector: SetupCollector;
  private readonly sites = new Map<string, { name: string; variants: Map<string, Variant> }>();
  private variantCount = 0;

  constructor(collector: SetupCollector) {
    this.collector = collector;
  }

  add({ id, name, labels }: Site, setup: Variant['setup']): void {
    const { start } = this.collector.workspace;
    if (start !== '.' && getRelativePath(start, setup.directory) === undefined) return;
    const { variants } = getOrCompute(this.sites, id, () => ({ name, variants: new Map<string, Variant>() }));
    const variant = getOrCompute(variants, this.getSignature(setup), (): Variant => {
      if (this.variantCount === LIMITS.setups) throw createSetupCountError();
      this.variantCount++;
      return { setup, runs: [] };
    });
    variant.runs.push(labels);
  }

  /** Passes the setups to the collector. */
  flush(): void {
    const nameCounts = new Map<string, number>();
    for (const site of this.sites.values()) {
      const variants = [...site.variants.values()];
      const keys = findDistinctLabels(variants);
      for (const { setup, runs } of variants) {
        const [labels] = runs;
        const suffix = keys.flatMap((key) => (labels?.has(key) ? `${key}=${labels.get(key)}` : [])).join(', ');
        const name = suffix ? `${site.name} [${suffix}]` : site.name;
        const count = (nameCounts.get(name) ?? 0) + 1;
        nameCounts.set(name, count);
        this.collector.workspace.tryOrSkip(setup.sourceRef.path ?? '.', () =>
          this.collector.addSetup({ ...setup, name: count === 1 ? name : `${name} (${count})` }),
        );
      }
    }
  }

  /** Omits what cannot affect a model: other programs' variables, and prose such as a prompt. */
  private getSignature({ directory, install, diagnostics, assumptions }: Variant['setup']): string {
    const { variables, inventory } = this.collector.host;
    const { env, args = [], launch, userSettings, installedPlugins } = assumptions;
    const names = [...variables, ...inventory.inputs.flatMap(({ kind, name }) => (kind === 'variable' ? name : []))];
    return JSON.stringify([
      [directory, install && ('version' in install ? install.version : install.spec), diagnostics?.length],
      [launch, userSettings?.value, installedPlugins, names.map((name) => env[name]?.value)],
      args.map(({ value }) => (/^[^-{].*\s/s.test(value) ? '' : value)),
    ]);
  }
}
