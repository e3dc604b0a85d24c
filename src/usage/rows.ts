import { groupBy, sumBy } from '../core/collections.ts';
import { formatMessage } from '../core/message.ts';
import type { Catalogue } from '../engine/catalogue.ts';
import type { UsageGroup } from './aggregate.ts';
import { addTokenCounts, computeCost, createTokenCounts, sumCosts } from './cost.ts';
import type { Forecaster } from './forecast.ts';
import type { UsageForecast, UsageReport, UsageRow, UsageTotals } from './types.ts';

function sumGroups(groups: readonly UsageGroup[]): UsageTotals {
  const tokens = groups.flatMap((group) => [...group.tokens.values()]).reduce(addTokenCounts, createTokenCounts());
  return {
    requestCount: sumBy(groups, ({ requestCount }) => requestCount),
    tokens: { ...tokens, cacheWrite: tokens.cacheWrite + tokens.cacheWrite1h },
    isOutputIncomplete: groups.some(({ isOutputIncomplete }) => isOutputIncomplete),
  };
}

/** The most expensive first. Rows with no price follow, by their number of requests. */
export function buildRows(groups: readonly UsageGroup[], catalogue: Catalogue, forecaster?: Forecaster): UsageRow[] {
  const getForecastModel = (group: UsageGroup): string | null | undefined =>
    forecaster?.host === group.project.host ? forecaster.getModel(group) : undefined;
  const getRowKey = (group: UsageGroup): string => {
    const { project, use, reconciliation } = group;
    const { release, kind, name, model, isPremium } = use;
    const { verdict, predictedModel } = reconciliation;
    const prediction = verdict === 'differs' || verdict === 'unknown' ? predictedModel : null;
    const key = [project.host.id, project.name, release, kind, name, model, isPremium === true, verdict, prediction];
    return JSON.stringify([...key, getForecastModel(group)]);
  };
  const rows = [...groupBy(groups, getRowKey).values()].map((members): UsageRow => {
    const [{ project, use, reconciliation }] = members;
    const forecastModel = getForecastModel(members[0]);
    const forecastPrice = use.isPremium ? undefined : catalogue.getPrice(forecastModel ?? null);
    const forecastCost = sumCosts(members.map(({ tokens }) => computeCost(forecastPrice, tokens)));
    return {
      host: project.host.id,
      project: project.name,
      release: use.release ?? null,
      kind: use.kind,
      name: use.name,
      model: use.model,
      ...sumGroups(members),
      cost: sumCosts(members.map(({ price, tokens }) => computeCost(price, tokens))),
      verdict: reconciliation.verdict,
      predictedModel: reconciliation.predictedModel ?? null,
      reason: reconciliation.reason ? formatMessage(reconciliation.reason) : null,
      ...(forecastModel !== undefined && { forecast: { model: forecastModel, cost: forecastCost } }),
    };
  });
  return rows.sort((a, b) => (b.cost ?? -1) - (a.cost ?? -1) || b.requestCount - a.requestCount);
}

export function buildTotal(groups: readonly UsageGroup[], rows: readonly UsageRow[]): UsageReport['total'] {
  return {
    ...sumGroups(groups),
    cost: sumBy(rows, ({ cost }) => cost ?? 0),
    unpricedRequestCount: sumBy(rows, ({ cost, requestCount }) => (cost === null ? requestCount : 0)),
  };
}

export function summarizeForecast({ host, release }: Forecaster, rows: readonly UsageRow[]): UsageForecast {
  const { priced = [], omitted = [] } = Object.groupBy(
    rows.filter(({ forecast }) => forecast),
    ({ cost, forecast }) => (cost === null || forecast?.cost === null ? 'omitted' : 'priced'),
  );
  return {
    host: host.id,
    hostTitle: host.title,
    release,
    cost: sumBy(priced, ({ cost }) => cost ?? 0),
    forecastCost: sumBy(priced, ({ forecast }) => forecast?.cost ?? 0),
    isOutputIncomplete: priced.some(({ isOutputIncomplete }) => isOutputIncomplete),
    omittedRequestCount: sumBy(omitted, ({ requestCount }) => requestCount),
  };
}
