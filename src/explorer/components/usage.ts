import {
  buildExplanations,
  formatForecast,
  formatTotal,
  formatUsageFooter,
  type Explanation,
} from '../../reporters/usage/sentences.ts';
import { buildChart, buildColumns, formatReasons } from '../../reporters/usage/table.ts';
import type { UsageReport, UsageRow } from '../../usage/types.ts';
import { h, type Child } from '../dom.ts';

const renderCaption = (text: string): Child => h('p', { class: 'caption' }, text.trim());

const renderParagraph = (text: string): Child => h('p', {}, text);

function renderLead(headline: string, body: Child): Child {
  return h('div', { class: 'usage-lead' }, h('p', {}, h('strong', {}, headline)), body);
}

function renderExplanation({ headline, otherMoves, causes, settings, fixCommands }: Explanation): Child {
  return renderLead(headline, [
    otherMoves.map(renderParagraph),
    causes.map(renderCaption),
    settings.map(({ location, excerpt, label }) =>
      h('p', {}, h('code', {}, `${location}  ${excerpt}`), ' ', h('span', { class: 'caption' }, label)),
    ),
    fixCommands.map((command) => h('p', {}, 'To keep the old models: ', h('code', {}, command))),
  ]);
}

function renderChart(report: UsageReport): Child {
  const { title, bars } = buildChart(report);
  if (bars.length < 2) return undefined;
  const items = bars.map(({ date, fraction, valueText, upgradeText }) => {
    const label = `${date}: ${valueText}${upgradeText && `, upgrade to ${upgradeText}`}`;
    const properties = { class: upgradeText !== '' && 'upgrade', title: label, '--fraction': fraction };
    return h('li', properties, h('span', { class: 'visually-hidden' }, label));
  });
  const upgrades = report.upgrades.map(({ date, to }) => `${to} on ${date}`).join(', ');
  const caption = [`${title}, ${bars[0]?.date} to ${bars.at(-1)?.date}.`, upgrades && ` ▲ ${upgrades}.`];
  return h('figure', { class: 'usage-chart' }, [
    h('ol', { 'aria-label': title }, items),
    h('figcaption', { class: 'caption' }, caption),
  ]);
}

function renderTable(report: UsageReport): Child {
  if (report.rows.length === 0) return undefined;
  const columns = buildColumns(report);
  const renderCells = (tag: 'th' | 'td', row?: UsageRow): Child =>
    columns.map(({ heading, getText, isNumeric }) =>
      h(tag, { scope: !row && 'col', class: isNumeric && 'numeric' }, row ? getText(row) : heading),
    );
  const rows = report.rows.map((row) => h('tr', { 'data-verdict': row.verdict }, renderCells('td', row)));
  const table = h('table', {}, h('thead', {}, h('tr', {}, renderCells('th'))), h('tbody', {}, rows));
  return h('div', { class: 'usage-table', role: 'region', 'aria-label': 'Usage by subagent', tabindex: 0 }, table);
}

/** The section that `usage --format html` adds to the report. */
export function renderUsage(report: UsageReport): HTMLElement {
  const [forecastHeadline, ...forecastCaveats] = formatForecast(report);
  return h('section', { class: 'card usage', 'aria-labelledby': 'usage-title' }, [
    h('h2', { id: 'usage-title' }, 'What ran and what it cost'),
    h('p', {}, formatTotal(report)),
    forecastHeadline && renderLead(forecastHeadline, forecastCaveats.map(renderCaption)),
    buildExplanations(report).map(renderExplanation),
    renderChart(report),
    renderTable(report),
    h('div', {}, formatReasons(report).map(renderParagraph), formatUsageFooter(report).map(renderCaption)),
  ]);
}
