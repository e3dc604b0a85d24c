/** The `usage` command: session logs -> cache -> groups with verdicts -> rows, upgrades and a forecast. */
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { getHostEntry } from '../audit/hosts.ts';
import { openRequest } from '../audit/open.ts';
import type { Predictor } from '../audit/predictor.ts';
import { getConfig } from '../audit/request.ts';
import { deduplicate } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import type { Options } from '../core/options.ts';
import { Catalogue } from '../engine/catalogue.ts';
import { HOSTS } from '../hosts/index.ts';
import { resolveUserPath, toForwardSlashes } from '../workspace/disk.ts';
import { aggregateUsage, formatLocalDate, type ProjectLookup } from './aggregate.ts';
import { runWithCache } from './cache.ts';
import type { HostReader, LogRoot } from './discovery.ts';
import { createForecaster } from './forecast.ts';
import { buildLogIndex, type IndexOptions, type LogIndex } from './log-index.ts';
import { loadMeasurements } from './measurements.ts';
import { abbreviateHome, describePredictions, describeSearch } from './notes.ts';
import { ProjectLoader, type Project, type Scope } from './projects.ts';
import { buildRows, buildTotal, summarizeForecast } from './rows.ts';
import type { UsageReport } from './types.ts';
import { explainUpgrades } from './upgrades.ts';

export interface UsageOptions extends Pick<IndexOptions, 'reportProgress'> {
  directory: string;
  /** `YYYY-MM-DD`, in the local time zone. */
  since?: string;
  /** The release of the forecast: a version or `HOST@VERSION`. */
  at?: string;
  isAllProjects?: boolean;
  /** Replace the hosts' own log directories. */
  logDirectories?: readonly string[];
}

const DEFAULT_DAY_COUNT = 30;

function parseSince(text: string | undefined): number {
  if (text === undefined) {
    const now = new Date();
    return new Date(now.getFullYear(), now.getMonth(), now.getDate() - DEFAULT_DAY_COUNT + 1).getTime();
  }
  const time = Date.parse(`${text}T00:00`);
  if (formatLocalDate(time) === text) return time;
  throw new UsageError(`--since must be a date such as ${formatLocalDate(Date.now())}, not "${text}"`);
}

async function loadReaders(hostIds: readonly string[] = []): Promise<HostReader[]> {
  const namedEntries = hostIds.map(getHostEntry);
  const entries = HOSTS.filter((entry) =>
    hostIds.length > 0 ? namedEntries.includes(entry) : 'loadLogReader' in entry,
  );
  return Array.fromAsync(entries, async (entry) => {
    const loaded = await entry.loadLogReader?.();
    if (!loaded)
      throw new UsageError(`usage cannot read ${entry.id}: its logs do not give the tokens of each subagent`);
    return { hostId: entry.id, reader: loaded.logReader };
  });
}

function getLogRoots(readers: readonly HostReader[], scope: Scope, logDirectories: readonly string[]): LogRoot[] {
  if (scope.isCollected) {
    const directories = deduplicate(logDirectories.map((path) => resolveUserPath(path, 'directory')));
    return directories.map((directory) => ({ directory, readers, isCollected: true }));
  }
  return readers.flatMap(({ hostId, reader }) =>
    reader.getRoots(homedir(), process.env).map((path) => ({
      directory: toForwardSlashes(resolve(path)),
      readers: [{ hostId, reader }],
      selectDirectory(name, depth) {
        if (depth === 1 && reader.sessionSubdirectory) return `${name}/${reader.sessionSubdirectory}`;
        const isExcluded =
          depth === 0 && reader.mayHoldProject?.(name, scope.isAllProjects ? '' : scope.directory) === false;
        return isExcluded ? undefined : name;
      },
    })),
  );
}

/** Loads the project of each logged directory, and returns their lookup. */
async function loadProjects({ directories }: LogIndex, loader: ProjectLoader): Promise<ProjectLookup> {
  const projects = new Map<string, Map<unknown, Project | undefined>>();
  for (const [hostId, loggedDirectories] of directories) {
    const { host } = await getHostEntry(hostId).load();
    const hostProjects = projects.getOrInsert(hostId, new Map());
    for (const directory of loggedDirectories) hostProjects.set(directory, await loader.findProject(host, directory));
  }
  return (hostId, directory) => projects.get(hostId)?.get(directory);
}

/** For `--measure` without a forecast: runs the logged releases that the data lacks. Returns notes. */
async function measureLoggedReleases({ sessions }: LogIndex, getProject: ProjectLookup): Promise<string[]> {
  const releasesByPredictor = new Map<Predictor, Set<string>>();
  for (const { hostId, attributions } of sessions) {
    for (const { directory, release } of attributions) {
      const predictor = getProject(hostId, directory)?.config?.predictor;
      if (predictor && release) releasesByPredictor.getOrInsertComputed(predictor, () => new Set()).add(release);
    }
  }
  const notes: string[] = [];
  for (const [predictor, releases] of releasesByPredictor)
    notes.push(...(await loadMeasurements(predictor, [...releases])));
  return notes;
}

/** With a forecast, the assumptions in `options` describe the forecast's setup. Otherwise they describe the logged one. */
export async function analyzeUsage(usageOptions: UsageOptions, options: Options): Promise<UsageReport> {
  const { at, isAllProjects = false, logDirectories = [], reportProgress } = usageOptions;
  if (options.bin !== undefined && !options.measure) throw new UsageError('--bin needs --measure');
  const sinceTime = parseSince(usageOptions.since);
  const directory = resolveUserPath(usageOptions.directory, 'directory');
  const scope = { directory, isAllProjects, isCollected: logDirectories.length > 0 };
  const userOptions = { ...options, user: true };
  const catalogue = new Catalogue(getConfig(await openRequest(directory, userOptions)));
  const roots = getLogRoots(await loadReaders(options.hosts), scope, logDirectories);
  const loader = new ProjectLoader(scope, at === undefined ? userOptions : { config: options.config, user: true });

  const { index, groups, days, measurementNotes } = await runWithCache(async (cache) => {
    const logIndex = await buildLogIndex(cache, { roots, sinceTime, reportProgress });
    const getProject = await loadProjects(logIndex, loader);
    const measuresLogs = options.measure && at === undefined;
    const notes = measuresLogs ? await measureLoggedReleases(logIndex, getProject) : [];
    const totals = aggregateUsage({ cache, index: logIndex, catalogue, sinceTime, getProject });
    cache.commit(new Set(logIndex.sessions.map(({ cacheId }) => cacheId)));
    return { index: logIndex, measurementNotes: notes, ...totals };
  });

  const forecaster =
    at !== undefined && groups.length > 0 ? await createForecaster(groups, at, userOptions) : undefined;
  const rows = buildRows(groups, catalogue, forecaster);
  return {
    schemaVersion: 1,
    since: formatLocalDate(sinceTime),
    total: buildTotal(groups, rows),
    upgrades: await explainUpgrades(groups, catalogue),
    forecast: forecaster && summarizeForecast(forecaster, rows),
    rows,
    days,
    filesRead: index.fileCount,
    skippedFiles: [...index.skippedFiles].map(([path, reason]) => ({ path: abbreviateHome(path), reason })),
    notes: [
      ...describeSearch(roots, scope, groups.length > 0),
      ...describePredictions(groups),
      ...deduplicate(measurementNotes),
      ...(forecaster?.notes ?? []),
    ],
  };
}
