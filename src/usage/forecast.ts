/** Reprices the logged tokens on another release or setup. */
import { openRequest } from '../audit/open.ts';
import { createPredictor, type Predictor } from '../audit/predictor.ts';
import { parseHostRanges } from '../audit/ranges.ts';
import { formatUserAssumptions } from '../audit/assumptions.ts';
import { deduplicate } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import type { Options } from '../core/options.ts';
import type { Host } from '../engine/host.ts';
import { isPastData } from '../engine/range.ts';
import type { UsageGroup } from './aggregate.ts';
import { loadMeasurements } from './measurements.ts';
import type { Project } from './projects.ts';
import { isSameModel } from './reconcile.ts';

export interface Forecaster {
  host: Host;
  release: string;
  /** The model that the requests of `group` would use, or `null` if that is unknown. */
  getModel(group: UsageGroup): string | null;
  notes: string[];
}

/** Parses `--at`, which is a version or `HOST@VERSION`. */
async function parseTarget(hosts: readonly Host[], target: string): Promise<{ host: Host; release: string }> {
  const [entry] = await parseHostRanges(hosts, target, '--at');
  if (!entry) throw new UsageError(`--at "${target}" names a host that has no requests in these logs`);
  const [host, { from, to }] = entry;
  if (from !== to) throw new UsageError(`--at takes one version, not the range "${target}"`);
  return { host, release: to };
}

function forecastModel(predictor: Predictor, release: string, { use, reconciliation }: UsageGroup): string | null {
  const { login, mainModel, spawnModel } = predictor.request.options;
  // A conversation that was not on the predicted model stays on the one that the user selected.
  const isUserSelected =
    use.kind === 'main' && reconciliation.predictedModel && reconciliation.verdict !== 'as-predicted';
  if (isUserSelected && mainModel === undefined) return use.model;
  const subagent = reconciliation.activeSkill ?? predictor.findSubagent(use);
  const launch = { ...reconciliation.launch };
  if (login !== undefined) delete launch.login;
  if (mainModel !== undefined) delete launch.mainModel;
  if (spawnModel !== undefined) delete launch.spawnModel;
  const model = subagent ? predictor.resolve(subagent, release, launch).model : null;
  return isSameModel(model, use.model) ? use.model : model;
}

/** `options` holds the assumptions of the forecast. */
export async function createForecaster(groups: UsageGroup[], target: string, options: Options): Promise<Forecaster> {
  const projects = deduplicate(groups.map(({ project }) => project));
  const { host, release } = await parseTarget(deduplicate(projects.map((project) => project.host)), target);
  const predictors = new Map<Project, Predictor>();
  const notes: string[] = [];
  for (const project of projects.filter((candidate) => candidate.host === host && candidate.config)) {
    const predictor = await createPredictor(await openRequest(project.directory, options), host);
    predictors.set(project, predictor);
    notes.push(...(await loadMeasurements(predictor, [release])));
    const assumptions = formatUserAssumptions(host, predictor.assumptions);
    if (assumptions.length > 0) notes.push(`The forecast assumes: ${assumptions.join('; ')}.`);
  }
  if (isPastData(host.data, release) && predictors.values().some(({ measuredTimelines }) => !measuredTimelines)) {
    const { through } = host.data.verified;
    notes.push(
      `${release} is newer than the data: the forecast assumes no change since ${through}, unless --measure runs it.`,
    );
  }
  return {
    host,
    release,
    notes: deduplicate(notes),
    getModel(group) {
      const predictor = predictors.get(group.project);
      return predictor ? forecastModel(predictor, release, group) : null;
    },
  };
}
