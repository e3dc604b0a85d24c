import { deduplicate, groupBy } from '../../core/collections.ts';
import { capitalizeText, formatCount, formatReleaseSpan } from '../../core/format.ts';
import { compareVersions, type Change } from '../../core/release-data.ts';
import type { Host, Subagent } from '../../engine/host.ts';
import { formatSubagents } from '../../rules/related-locations.ts';
import { createButton, createCheckbox, h, type Child } from '../dom.ts';
import { buildChart } from '../model/chart.ts';
import type { ChartTransition } from '../model/transitions.ts';
import { getFullRange } from '../model/versions.ts';
import type { View } from '../model/view.ts';
import { composeComponents, createMemoizedComponent, type Component, type UpdateState } from './component.ts';
import { renderMarker } from './legend.ts';

/** The transition that a host's change causes for one subagent. */
type Effect = ChartTransition & { subagent: Subagent };

const MAX_EFFECTS = 4;

function renderEffects(effects: readonly Effect[]): Child {
  if (effects.length === 0) return 'None.';
  const groups = [...groupBy(effects, ({ description }) => description).values()].sort((a, b) => b.length - a.length);
  const items = groups.slice(0, MAX_EFFECTS).map((group) => {
    const [{ isFlip, direction, description }] = group;
    const names = formatSubagents(group.map(({ subagent }) => subagent));
    return h('li', {}, isFlip && renderMarker(direction), h('span', {}, h('strong', {}, names), `: ${description}`));
  });
  const omittedCount = groups.length - items.length;
  return h('ul', {}, items, omittedCount > 0 && h('li', {}, `and ${formatCount(omittedCount, 'other effect')}`));
}

function renderEvidence({ id, evidence }: Change): Child {
  if (evidence.length === 0) return undefined;
  const kinds = deduplicate(evidence.map(({ kind }) => kind));
  const items = evidence.map(({ kind, detail, date }) => h('li', {}, `${capitalizeText(kind)}, ${date}: ${detail}`));
  return h(
    'details',
    { class: 'muted', 'data-key': id },
    h('summary', {}, `Evidence: ${kinds.join(', ')}`),
    h('ul', {}, items),
  );
}

function renderChangeRow(change: Change, effects: readonly Effect[], { data }: Host, update: UpdateState): Child {
  const { id, release, after, summary } = change;
  const onclick = (): void => update({ at: release });
  const dateLabel = h('small', { class: 'muted' }, after ? `or earlier, but after ${after}` : data.releases[release]);
  return h('tr', { 'data-flips': effects.some(({ isFlip }) => isFlip) }, [
    h('th', { scope: 'row' }, createButton(release, onclick, { class: 'link', 'data-focus': id }), dateLabel),
    h('td', {}, summary, renderEvidence(change)),
    h('td', {}, renderEffects(effects)),
  ]);
}

function renderUnverifiedRow({ data }: Host): Child {
  const note = h('td', { colspan: 2 }, 'Not verified: later releases are assumed unchanged.');
  return h('tr', {}, h('th', { scope: 'row' }, `after ${data.verified.through}`), note);
}

function renderChangeTable({ chart, state, setup: { host } }: View, update: UpdateState): Child {
  const { setup, catalogue } = chart;
  const { rows: chartRows } = state.all ? buildChart(setup, getFullRange(setup, setup.range), catalogue) : chart;
  const effects = chartRows.flatMap(({ subagent, transitions }) => transitions.map((item) => ({ ...item, subagent })));
  const effectsByChange = Map.groupBy(effects, ({ cause }) => cause);
  // A measured change is a cause that the data lacks.
  const rows = deduplicate([...host.data.changes, ...effects.flatMap(({ cause }) => cause ?? [])])
    .filter((change) => state.all ?? effectsByChange.has(change))
    .sort((a, b) => compareVersions(a.release, b.release))
    .map((change) => renderChangeRow(change, effectsByChange.get(change) ?? [], host, update));
  if (rows.length === 0)
    return h('p', { class: 'empty' }, `No known change affects a subagent on ${formatReleaseSpan(chart.setup.range)}.`);
  const headers = ['Release', 'What changed', 'Effect on this setup'].map((title) =>
    h('th', { class: 'muted', scope: 'col' }, title),
  );
  const body = h('tbody', {}, rows, chart.unverifiedReleases.length > 0 && renderUnverifiedRow(host));
  return h('table', {}, h('thead', {}, h('tr', {}, headers)), body);
}

/** The table of the host's changes that affect a row of the chart or, if the state has `all`, of every change. */
export function createReleasesPanel(update: UpdateState): Component {
  const checkbox = createCheckbox('Every known change', (isChecked) => update({ all: isChecked ? 'on' : '' }));
  const getDependencies = ({ chart, state }: View): unknown[] => [chart, state.all];
  const table = createMemoizedComponent(h('div'), getDependencies, (view) => renderChangeTable(view, update));
  const header = h('header', {}, h('h2', {}, 'Releases that change the answer'), checkbox);
  return composeComponents(h('section', { class: 'card releases' }, header, table), table, {
    render: ({ state }) => void (checkbox.input.checked = Boolean(state.all)),
  });
}
