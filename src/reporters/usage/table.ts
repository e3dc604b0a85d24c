/** The table and the chart of `usage`, as unescaped data that text, Markdown and HTML lay out. */
import { deduplicate, groupBy } from '../../core/collections.ts';
import { formatDate, MILLISECONDS_PER_DAY } from '../../core/dates.ts';
import { formatList } from '../../core/format.ts';
import { toCanonicalModelId } from '../../engine/catalogue.ts';
import type { UsageReport, UsageRow, Verdict } from '../../usage/types.ts';
import { formatCost, formatInteger, formatRequestCount, hasSeveralHosts, hasSeveralProjects } from './sentences.ts';

export interface Column {
  heading: string;
  isNumeric?: true;
  /** A narrow terminal omits it. */
  isDetail?: true;
  getText: (row: UsageRow) => string;
}

export interface ChartBar {
  date: string;
  /** Relative to the highest bar, from 0 to 1. */
  fraction: number;
  valueText: string;
  /** The releases to which the user upgraded on this day, or an empty string. */
  upgradeText: string;
}

const VERDICT_LABELS: Record<Verdict, string> = {
  'as-predicted': 'as predicted',
  'caller-chose': 'chosen by the caller',
  differs: 'differs',
  unknown: 'unknown',
};

const MAX_CHART_DAYS = 366;

function formatTokenCount(count: number): string {
  const [divisor, suffix] = count >= 999_500_000 ? [1e9, 'B'] : count >= 999_500 ? [1e6, 'M'] : [1e3, 'k'];
  return count < 1000 ? String(count) : `${Number((count / divisor).toPrecision(3))}${suffix}`;
}

const markLowerBound = (text: string, { isOutputIncomplete }: UsageRow): string =>
  isOutputIncomplete ? `≥${text}` : text;
const formatRowCost = (cost: number | null | undefined, row: UsageRow): string =>
  typeof cost === 'number' ? markLowerBound(formatCost(cost), row) : '?';
const formatModel = (model: string): string => toCanonicalModelId(model).replace(/^claude-/, '');
const formatProject = ({ project }: UsageRow): string => project.split('/').slice(-2).join('/');
const countInput = ({ tokens }: UsageRow): number => tokens.input + tokens.cacheRead + tokens.cacheWrite;
const formatName = ({ kind, name }: UsageRow): string => (kind === 'skill' ? `${name} (skill)` : name);

export function buildColumns(report: UsageReport): Column[] {
  const { forecast } = report;
  const columns: (Column | false | undefined)[] = [
    hasSeveralProjects(report) && { heading: 'Project', getText: formatProject },
    hasSeveralHosts(report) && { heading: 'Host', getText: ({ host }) => host },
    { heading: 'Subagent', getText: formatName },
    { heading: 'Release', getText: ({ release }) => release ?? '?' },
    { heading: 'Model', getText: ({ model }) => formatModel(model) },
    { heading: 'Requests', isNumeric: true, getText: ({ requestCount }) => formatInteger(requestCount) },
    { heading: 'Input', isNumeric: true, getText: (row) => formatTokenCount(countInput(row)) },
    { heading: 'Cached', isNumeric: true, isDetail: true, getText: ({ tokens }) => formatTokenCount(tokens.cacheRead) },
    { heading: 'Output', isNumeric: true, getText: (row) => markLowerBound(formatTokenCount(row.tokens.output), row) },
    { heading: 'Cost', isNumeric: true, getText: (row) => formatRowCost(row.cost, row) },
    forecast && {
      heading: `On ${forecast.release}`,
      getText: (row) => (row.forecast ? formatModel(row.forecast.model ?? '?') : ''),
    },
    forecast && {
      heading: 'Forecast',
      isNumeric: true,
      getText: (row) => (row.forecast ? formatRowCost(row.forecast.cost, row) : ''),
    },
    { heading: 'Verdict', getText: ({ verdict }) => VERDICT_LABELS[verdict] },
  ];
  return columns.filter((column) => typeof column === 'object');
}

/** One sentence for each reason that rows have. Differences come first. */
export function formatReasons({ rows }: UsageReport): string[] {
  const flaggedRows = (['differs', 'unknown', 'as-predicted'] as const).flatMap((verdict) =>
    rows.filter((row) => row.verdict === verdict && row.reason !== null),
  );
  return [...groupBy(flaggedRows, ({ verdict, reason }) => `${verdict} ${reason}`).values()].map((members) => {
    const names = formatList(deduplicate(members.map(formatName)), 3);
    const models = formatList(deduplicate(members.map(({ model }) => formatModel(model))), 2);
    return `${VERDICT_LABELS[members[0].verdict]}: ${names} on ${models}: ${members[0].reason}.`;
  });
}

/** One bar per day from the first request to the last. It shows requests where most of them have no price. */
export function buildChart({ days, upgrades, total }: UsageReport): { title: string; bars: ChartBar[] } {
  const showsCost = total.unpricedRequestCount * 2 < total.requestCount;
  const values = new Map(days.map(({ date, cost, requestCount }) => [date, showsCost ? cost : requestCount]));
  const maxValue = Math.max(Number.MIN_VALUE, ...values.values());
  const lastTime = Date.parse(days.at(-1)?.date ?? '');
  const firstTime = Math.max(Date.parse(days[0]?.date ?? ''), lastTime - (MAX_CHART_DAYS - 1) * MILLISECONDS_PER_DAY);
  const bars: ChartBar[] = [];
  for (let time = firstTime; time <= lastTime; time += MILLISECONDS_PER_DAY) {
    const date = formatDate(new Date(time));
    const value = values.get(date) ?? 0;
    const upgradeText = upgrades.flatMap((upgrade) => (upgrade.date === date ? upgrade.to : [])).join(', ');
    const valueText = showsCost ? formatCost(value) : formatRequestCount(value);
    bars.push({ date, fraction: value / maxValue, valueText, upgradeText });
  }
  return { title: showsCost ? 'Cost by day' : 'Requests by day', bars };
}
