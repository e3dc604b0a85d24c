import { formatCount } from '../../core/format.ts';
import { compareVersions, isVersion } from '../../core/release-data.ts';
import { runAfterClick } from '../browser.ts';
import { createCheckbox, createField, h, setChildren, setInputValue, setProperties } from '../dom.ts';
import type { State } from '../model/state.ts';
import { validateVersion } from '../model/versions.ts';
import { selectSearchMatch, type View } from '../model/view.ts';
import { composeComponents, type Component, type UpdateState } from './component.ts';

/** Returns the state changes that set the range and clamp the release to it, or an error message. */
function setRange({ chart, release }: View, bound: { from?: string; to?: string }): State | string {
  const { from, to } = { ...chart.setup.range, ...bound };
  if (compareVersions(from, to) > 0) return `From (${from}) must not be later than To (${to}).`;
  return { from, to, at: [from, release, to].sort(compareVersions)[1] };
}

interface VersionField {
  label: string;
  getValue: (view: View) => string;
  /** Returns an error message if `version` conflicts with another field. */
  getChanges: (version: string, view: View) => State | string;
}

const VERSION_FIELDS: readonly VersionField[] = [
  { label: 'Version', getValue: ({ release }) => release, getChanges: (at) => ({ at }) },
  {
    label: 'From',
    getValue: ({ chart }) => chart.setup.range.from,
    getChanges: (from, view) => setRange(view, { from }),
  },
  { label: 'To', getValue: ({ chart }) => chart.setup.range.to, getChanges: (to, view) => setRange(view, { to }) },
];

/** An error message for versions in the URL fragment that the view does not show. */
function validateState({ state: { at, from = '', to = '' }, setup, release }: View): string | undefined {
  if (at && at !== release) return `The link's version is not shown. ${validateVersion(setup.host, at)}`;
  const isReversed = isVersion(from) && isVersion(to) && compareVersions(from, to) > 0;
  return isReversed ? `The link's From (${from}) is later than its To (${to}).` : undefined;
}

function createVersionInput(field: VersionField, errorElement: HTMLElement, update: UpdateState): Component {
  let view: View;
  const onchange = (): void => {
    const version = input.value.trim().replace(/^v/, '');
    const result = validateVersion(view.setup.host, version) ?? field.getChanges(version, view);
    if (typeof result !== 'string') return update(result);
    setProperties(input, { 'aria-invalid': true });
    runAfterClick(() => setChildren(errorElement, result));
  };
  const input = h('input', { class: 'version', spellcheck: 'false', autocomplete: 'off', onchange });
  const render = (nextView: View): void => {
    view = nextView;
    setInputValue(input, field.getValue(view));
    setProperties(input, { 'aria-invalid': false });
  };
  return { element: createField(field.label, input), render };
}

function createFilters(update: UpdateState): Component {
  const oninput = (): void => {
    update({ search: searchInput.value });
    update(selectSearchMatch);
  };
  const matchLabel = h('span', { class: 'match-count', 'aria-live': 'polite' });
  const placeholder = 'Name, file or model';
  const searchInput = h('input', { type: 'search', 'aria-label': 'Search', placeholder, oninput });
  const countLabel = h('span', { class: 'muted' });
  const onToggle = (isChecked: boolean): void => update({ changing: isChecked ? 'on' : '' });
  const checkbox = createCheckbox(['Only those that change', countLabel], onToggle);
  const render = ({ state, rows: matches, chart: { rows } }: View): void => {
    setInputValue(searchInput, state.search ?? '');
    setChildren(matchLabel, state.search && formatCount(matches.length, 'match', 'matches'));
    checkbox.input.checked = Boolean(state.changing);
    setChildren(countLabel, `${rows.filter(({ flips }) => flips.length > 0).length} of ${rows.length}`);
  };
  const searchField = createField(['Search', matchLabel], searchInput);
  return { element: h('div', { class: 'filters flex-row' }, searchField, checkbox), render };
}

export function createToolbar(update: UpdateState): Component {
  const errorElement = h('p', { class: 'error-message', role: 'alert' });
  const versionInputs = VERSION_FIELDS.map((field) => createVersionInput(field, errorElement, update));
  const filters = createFilters(update);
  const element = h(
    'div',
    { class: 'toolbar flex-row' },
    filters,
    h('div', { class: 'versions flex-row' }, versionInputs),
    errorElement,
  );
  return composeComponents(element, filters, ...versionInputs, {
    render: (view) => setChildren(errorElement, validateState(view)),
  });
}
