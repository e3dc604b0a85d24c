/** The second pass: counts each request once, and sums the requests that have the same attribution and verdict. */
import type { Catalogue, Price } from '../engine/catalogue.ts';
import type { Attribution } from '../logs/reader.ts';
import { UNNAMED } from '../logs/reader.ts';
import type { SessionCache } from './cache.ts';
import {
  addTokenCounts,
  computeRequestCost,
  createTokenCounts,
  getPromptSize,
  type TokensByPromptSize,
} from './cost.ts';
import { HashSet } from './hash-set.ts';
import type { LogIndex } from './log-index.ts';
import { forEachRequest, type PackedRequest } from './packed-session.ts';
import type { Project } from './projects.ts';
import { reconcileUse, type LoggedUse, type Reconciliation } from './reconcile.ts';

interface ReconciledUse {
  project: Project;
  use: LoggedUse;
  reconciliation: Reconciliation;
}

export interface UsageGroup extends ReconciledUse {
  /** Unset if the price is unknown. */
  price?: Price;
  requestCount: number;
  tokens: TokensByPromptSize;
  isOutputIncomplete: boolean;
  firstTime: number;
}

export interface DayTotal {
  /** In the local time zone. */
  date: string;
  requestCount: number;
  /** Excludes requests with an unknown price. */
  cost: number;
}

/** Returns `undefined` for a session that is out of scope. */
export type ProjectLookup = (hostId: string, directory: string | undefined) => Project | undefined;

export interface AggregateOptions {
  cache: SessionCache;
  index: LogIndex;
  catalogue: Catalogue;
  sinceTime: number;
  getProject: ProjectLookup;
}

/** Every time zone's offset is a multiple of this, so such an interval lies within one local day. */
const QUARTER_HOUR_MS = 900_000;

export function formatLocalDate(time: number): string {
  const date = new Date(time);
  const padNumber = (value: number): string => String(value).padStart(2, '0');
  return `${date.getFullYear()}-${padNumber(date.getMonth() + 1)}-${padNumber(date.getDate())}`;
}

export function aggregateUsage(options: AggregateOptions): { groups: UsageGroup[]; days: DayTotal[] } {
  const { cache, index, catalogue, sinceTime } = options;
  const reconciliations = new Map<Project, Map<string, Reconciliation>>();
  const groups = new Map<Reconciliation, UsageGroup>();
  const days = new Map<string, DayTotal>();
  const daysByQuarterHour = new Map<number, DayTotal>();

  /** Returns `undefined` for a session that is out of scope. */
  function reconcileAttribution(hostId: string, attribution: Attribution): ReconciledUse | undefined {
    const project = options.getProject(hostId, attribution.directory);
    if (!project) return undefined;
    const { release, kind, model, activeSkill, isPremium, spawnKey } = attribution;
    const spawn = spawnKey === undefined ? undefined : index.spawns.get(spawnKey);
    const name = attribution.name === UNNAMED ? (spawn?.name ?? UNNAMED) : attribution.name;
    const { spawnModel = spawn?.spawnModel, mainModel = spawn?.mainModel } = attribution;
    const use: LoggedUse = { release, kind, name, model, spawnModel, mainModel, activeSkill, isPremium };
    const reconciliation = reconciliations
      .getOrInsertComputed(project, () => new Map())
      .getOrInsertComputed(JSON.stringify(use), () => reconcileUse(project, use));
    return { project, use, reconciliation };
  }

  function getGroup({ project, use, reconciliation: current }: ReconciledUse, sessionTime: number): UsageGroup {
    const { beforeChange } = current;
    const reconciliation = beforeChange && sessionTime < beforeChange.time ? beforeChange.reconciliation : current;
    return groups.getOrInsertComputed(reconciliation, () => ({
      project,
      use,
      reconciliation,
      price: use.isPremium ? undefined : catalogue.getPrice(use.model),
      requestCount: 0,
      tokens: new Map(),
      isOutputIncomplete: false,
      firstTime: Infinity,
    }));
  }

  function getDay(quarterHour: number): DayTotal {
    const date = formatLocalDate(quarterHour * QUARTER_HOUR_MS);
    return days.getOrInsert(date, { date, requestCount: 0, cost: 0 });
  }

  function addRequest(group: UsageGroup, { time, tokens, isOutputIncomplete }: PackedRequest): void {
    const promptSize = getPromptSize(tokens);
    group.requestCount++;
    group.isOutputIncomplete ||= isOutputIncomplete;
    group.firstTime = Math.min(group.firstTime, time);
    addTokenCounts(group.tokens.getOrInsertComputed(promptSize, createTokenCounts), tokens);
    const day = daysByQuarterHour.getOrInsertComputed(Math.floor(time / QUARTER_HOUR_MS), getDay);
    day.requestCount++;
    day.cost += computeRequestCost(group.price, tokens, promptSize) || 0;
  }

  const countedIds = new HashSet();
  const usesByHost = new Map<string, Map<Attribution, ReconciledUse | undefined>>();
  for (const { hostId, cacheId, attributions } of index.sessions) {
    const uses = usesByHost.getOrInsertComputed(hostId, () => new Map());
    forEachRequest(cache.readRequests(cacheId), (request) => {
      const attribution = attributions[request.attributionIndex];
      if (request.time < sinceTime || !attribution) return;
      const use = uses.getOrInsertComputed(attribution, () => reconcileAttribution(hostId, attribution));
      if (use && countedIds.add(request.idHash)) addRequest(getGroup(use, request.sessionTime), request);
    });
  }
  return { groups: [...groups.values()], days: [...days.values()].sort((a, b) => (a.date < b.date ? -1 : 1)) };
}
