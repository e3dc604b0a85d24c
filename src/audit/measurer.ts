import { deduplicate, getOrCompute } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import { formatList } from '../core/format.ts';
import { compareVersions } from '../core/release-data.ts';
import type { ActionSource, Host, Sdk, Subagent } from '../engine/host.ts';
import { isPredictionWrong, getResultKey, type Results } from '../engine/measurement.ts';
import { isPastData, replaceReleases, type Range } from '../engine/range.ts';
import { formatSetupTitle, type Setup } from '../engine/setup.ts';
import { MeasurementCache } from '../measure/cache.ts';
import type { ReleaseRunner } from '../measure/runner.ts';
import type { SetupCase } from '../measure/setup-case.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { resolveSetup, type HostAnalysis } from './analysis.ts';
import { getHostEntry } from './hosts.ts';
import type { Request } from './request.ts';

/** What to measure for one host. */
export interface MeasurementPlan {
  runner: ReleaseRunner;
  /** The releases to run for a setup, of the work tree or of the base commit. */
  getReleases(setup: Setup): string[];
  /** The releases that npm has, if it was asked. */
  published?: readonly string[];
  /** The release that a floating install gets. */
  latest?: string;
  /** The releases in range that are left for another run. */
  deferred?: readonly string[];
  /** `false` with `--bin`, which provides one release and so no control. */
  isFromNpm: boolean;
  notes: string[];
}

/** An exact ref of a host's action, or a version of its SDK, that the data lacks. */
export interface UnlistedRef {
  host: Host;
  source: ActionSource | Sdk;
  name: string;
  ref: string;
}

/** Calls `attempt`. If it throws a `UsageError`, stores the message under `key` and returns `undefined`. */
export async function tryOrRecord<Value>(
  errors: Map<string, string>,
  key: string,
  attempt: () => Value | Promise<Value>,
): Promise<Value | undefined> {
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    if (!errors.has(key)) errors.set(key, error.message);
    return undefined;
  }
}

/** Whether the predictions of `setup` for `release` are all known, and `results` confirms them. */
function confirmsPredictions(setup: Setup, release: string, results: Results): boolean {
  const { subagentTimelines } = resolveSetup(setup, { from: release, to: release, releases: [release] });
  return subagentTimelines.every(({ subagent, timeline }) => {
    const [result, predicted] = [results[getResultKey(subagent)], timeline.spans[0]?.resolution];
    return !result || !predicted || (predicted.status !== 'unknown' && !isPredictionWrong(predicted, result));
  });
}

/** The subagents whose measured result differs from the prediction, as it does on the control release. */
function findContradictedSubagents({ measurements, subagentTimelines, range }: Setup): Subagent[] {
  const results = measurements?.releases[range.to];
  return subagentTimelines.flatMap(({ subagent, timeline }) =>
    results?.[getResultKey(subagent)] && !timeline.spans.at(-1)?.resolution.isMeasured ? subagent : [],
  );
}

/** Sentences for the footer: what was measured, and what the measurements do not cover. */
function describeMeasurements({ title, data }: Host, setups: readonly Setup[], measured: readonly string[]): string[] {
  const dropped = deduplicate(setups.flatMap(({ measurements }) => measurements?.droppedInputs ?? []));
  const unobservable = deduplicate(setups.flatMap(({ measurements }) => measurements?.unobservableAgents ?? []));
  const contradicted = deduplicate(setups.flatMap(findContradictedSubagents).map(({ name }) => name));
  return [
    measured.length > 0 && `Measured on the real program: ${formatList(measured, 8)}.`,
    dropped.length > 0 && `Not passed to ${title}: ${formatList(dropped, Infinity)}.`,
    unobservable.length > 0 && `Not measurable against a stub, and assumed unchanged: ${formatList(unobservable, 3)}.`,
    contradicted.length > 0 &&
      `The measurement of ${formatList(contradicted, 3)} equals that on ${data.verified.through}, and not the prediction: subagent-audit verify shows both.`,
  ].filter((note) => typeof note === 'string');
}

/** Adds the `measured` releases that are within the bounds of `range`, and removes those that `keep` rejects. */
async function extendRange(range: Range, measured: string[], keep: (release: string) => boolean): Promise<Range> {
  const { default: satisfies } = await import('semver/functions/satisfies.js');
  const added = measured.filter((release) => satisfies(release, range.spec ?? `>=${range.from}`));
  return replaceReleases(range, [...range.releases.filter(keep), ...added]);
}

/** Adds measurements to every analysis of one request: those in the cache, and those that `plans` asks for. */
export class Measurer {
  readonly cache: MeasurementCache;
  /** By host id. Without a plan, nothing is fetched or run. */
  readonly plans = new Map<string, MeasurementPlan>();
  /** The unlisted refs of each analyzed workspace, by `ACTION@REF`. */
  readonly unlistedRefs = new Map<Workspace, Map<string, UnlistedRef>>();
  /** Why planning failed, by host id and then by `ACTION@REF` or `latest`. */
  readonly planningErrors = new Map<string, Map<string, string>>();

  constructor(resultsDirectory: string) {
    this.cache = new MeasurementCache(resultsDirectory);
  }

  /** Returns a `host` that records the unlisted refs of its action in `workspace`, and knows the resolved ones. */
  withResolvedRefs(host: Host, workspace: Workspace): Host {
    const { installs } = host;
    if (!installs) return host;
    const readAction: typeof installs.readAction = (step, ...rest) => {
      const [source, name, ref] = [installs.getUnlistedSource?.(step), step.action, step.ref.value];
      if (!source) return installs.readAction?.(step, ...rest);
      this.recordRef(workspace, { host, source, name, ref });
      return installs.readAction?.({ ...step, release: this.cache.readRefRelease(name, ref) }, ...rest);
    };
    const sdk = installs.sdk && {
      ...installs.sdk,
      releaseByVersion: { ...installs.sdk.releaseByVersion, ...this.cache.readSdkReleases(installs.sdk.package) },
    };
    return { ...host, installs: { ...installs, readAction, sdk } };
  }

  private recordRef(workspace: Workspace, unlisted: UnlistedRef): void {
    const refs = getOrCompute(this.unlistedRefs, workspace, () => new Map<string, UnlistedRef>());
    refs.set(`${unlisted.name}@${unlisted.ref}`, unlisted);
  }

  async measureHost(request: Request, hostAnalysis: HostAnalysis): Promise<HostAnalysis> {
    if (request.ignoresMeasurements) return hostAnalysis;
    const { host, pins } = hostAnalysis;
    const sdk = host.installs?.sdk;
    for (const { unknownRef } of hostAnalysis.unpinned) {
      if (sdk && unknownRef?.action === sdk.package)
        this.recordRef(request.workspace, { host, source: sdk, name: sdk.package, ref: unknownRef.ref });
    }
    const plan = this.plans.get(host.id);
    const errors = new Map(this.planningErrors.get(host.id));
    const cached = this.cache.listReleases(host.id).filter((release) => isPastData(host.data, release));
    if (!plan && cached.length === 0 && errors.size === 0) return hostAnalysis;

    const canExist = (release: string): boolean =>
      !isPastData(host.data, release) ||
      (plan?.published?.includes(release) ?? true) ||
      pins.some(({ version }) => version === release);
    const setups: Setup[] = [];
    for (const setup of hostAnalysis.setups) {
      const measurements = await this.measureSetup(request, setup, cached, errors);
      const range = await extendRange(setup.range, Object.keys(measurements?.releases ?? {}), canExist);
      setups.push(resolveSetup({ ...setup, measurements }, range));
    }

    const measured = deduplicate(setups.flatMap(({ measurements }) => Object.keys(measurements?.releases ?? {})));
    measured.sort(compareVersions);
    const newest = plan?.latest ?? measured.at(-1);
    const notes = [
      ...describeMeasurements(host, setups, measured),
      ...Array.from(errors, ([target, reason]) => `Could not measure ${target}: ${reason.replace(/\.$/, '')}.`),
      ...(plan ? [...plan.notes, ...(plan.runner.sandboxNotes.get(host.id) ?? [])] : []),
    ];
    return {
      ...hostAnalysis,
      setups,
      range: await extendRange(hostAnalysis.range, measured, canExist),
      notes: [...hostAnalysis.notes, ...notes],
      newestRelease: newest !== undefined && isPastData(host.data, newest) ? newest : undefined,
      measureErrors: errors,
      deferredReleases: plan?.deferred,
    };
  }

  private async measureSetup(
    { workspace }: Request,
    setup: Setup,
    cached: readonly string[],
    errors: Map<string, string>,
  ): Promise<Setup['measurements']> {
    const { host } = setup;
    const plan = this.plans.get(host.id);
    const planned = plan?.getReleases(setup) ?? [];
    if (planned.length + cached.length === 0) return undefined;
    const { createSetupCase } = await import('../measure/setup-case.ts');
    const { driver } = await getHostEntry(host.id).loadDriver();
    const copyErrors = new Map<string, string>();
    const setupCase = await tryOrRecord(copyErrors, '', () => createSetupCase(setup, driver, workspace));
    if (!setupCase) {
      for (const release of planned) errors.set(release, copyErrors.get('') ?? '');
      return undefined;
    }

    const releases: Record<string, Results> = {};
    for (const release of deduplicate([...cached, ...planned]).sort(compareVersions)) {
      const activePlan = planned.includes(release) ? plan : undefined;
      const results = await tryOrRecord(errors, release, () => this.getResults(setup, setupCase, release, activePlan));
      if (results) releases[release] = results;
    }
    const entries = Object.entries(releases);
    if (entries.length === 0) return undefined;

    // The control only removes differences that the release did not cause, so its failure is no error.
    const needsControl = entries.some(([release, results]) => !confirmsPredictions(setup, release, results));
    const controlPlan = plan?.isFromNpm && planned.length > 0 ? plan : undefined;
    const getControl = (): Promise<Results | undefined> =>
      this.getResults(setup, setupCase, host.data.verified.through, controlPlan);
    const control = needsControl ? await tryOrRecord(new Map(), '', getControl) : undefined;
    const { droppedInputs, unobservableAgents, isExactCopy } = setupCase;
    return { releases, control, droppedInputs, unobservableAgents, isExactCopy };
  }

  /** With a `plan`, runs `release` unless the cache has complete results. A program from `--bin` always runs. */
  private async getResults(
    setup: Setup,
    setupCase: SetupCase,
    release: string,
    plan?: MeasurementPlan,
  ): Promise<Results | undefined> {
    const { host } = setup;
    const cached = this.cache.readResults(host.id, release, setupCase.hash);
    if (!plan || (plan.isFromNpm && cached && !Object.values(cached).includes(null))) return cached;
    const label = formatSetupTitle(setup, { from: release, to: release });
    const results = await plan.runner.measure(host, setupCase, release, label);
    this.cache.writeResults(host.id, release, setupCase.hash, results);
    return results;
  }
}
