import { deduplicateBy } from '../../core/collections.ts';
import { compareVersions } from '../../core/release-data.ts';
import type { Host } from '../../engine/host.ts';
import type { Control, Scenario } from '../../engine/what-if.ts';
import { createButton, createField, h, setInputValue, setProperties } from '../dom.ts';
import { clearKeys, type State } from '../model/state.ts';
import { resolveViewRange } from '../model/versions.ts';
import type { View } from '../model/view.ts';
import { getControls, getModelOptions, getScenarios } from '../model/what-if.ts';
import type { PageSetup } from '../snapshot/deserialize.ts';
import { composeComponents, type Component, type UpdateState } from './component.ts';

/** The value of the option that shows a text input. No model id can equal it, since input is trimmed. */
const CUSTOM_MODEL = ' ';

function createControl(control: Control, models: readonly string[], update: UpdateState): Component {
  const { id, label, title, takesModel } = control;
  const modelOptions = takesModel ? models.map((model) => [model, model]) : [];
  const options = deduplicateBy([['', 'unchanged'], ...modelOptions, ...control.options], ([value]) => value);
  if (takesModel) options.push([CUSTOM_MODEL, 'another model…']);
  const customInput: HTMLInputElement = h('input', {
    'aria-label': `${label}: model id`,
    placeholder: 'Model id',
    spellcheck: 'false',
    onchange: () => update({ [id]: customInput.value.trim() }),
  });
  const onchange = (): void => {
    if (select.value !== CUSTOM_MODEL) return update({ [id]: select.value });
    customInput.hidden = false;
    customInput.focus();
  };
  const optionElements = options.map(([value, text]) => h('option', { value }, text));
  const select = h('select', { name: id, onchange }, optionElements);
  const element = h('div', { class: 'control', title }, createField(label, select), customInput);
  const render = ({ overrides }: View): void => {
    const value = overrides[id] ?? '';
    const isOption = options.some(([optionValue]) => optionValue === value);
    select.value = isOption ? value : CUSTOM_MODEL;
    setInputValue(customInput, isOption ? '' : value);
    customInput.hidden = isOption || !takesModel;
    setProperties(element, { 'data-set': value !== '' });
  };
  return { element, render };
}

function clearOverrides(host: Host): State {
  return clearKeys(getControls(host).map(({ id }) => id));
}

function createScenarioButton(scenario: Scenario, setup: PageSetup, update: UpdateState): Component {
  const { change, title, before, values } = scenario;
  const { host } = setup;
  const release = host.data.changes.find(({ id }) => id === change)?.release ?? host.data.floor;
  const previousRelease = Object.keys(host.data.releases).findLast((version) => compareVersions(version, release) < 0);
  const getChanges = ({ state }: View): State => {
    // Extend the range to include the releases on both sides of the change.
    const { from } = resolveViewRange({ ...state, at: previousRelease }, setup);
    const { to } = resolveViewRange({ ...state, at: release }, setup);
    const clearedFilters = clearKeys(['search', 'changing']);
    return { ...clearOverrides(host), ...clearedFilters, ...values, from, to, at: before ? previousRelease : release };
  };
  const element = createButton(title(release), () => update(getChanges), { class: 'chip' });
  const isActive = ({ overrides }: View): boolean => getControls(host).every(({ id }) => overrides[id] === values[id]);
  return { element, render: (view) => setProperties(element, { 'aria-pressed': isActive(view) }) };
}

/** The controls that override settings, and the buttons of the predefined scenarios. */
export function createWhatIfPanel(setup: PageSetup, update: UpdateState): Component {
  const models = getModelOptions(setup);
  const controls = getControls(setup.host).map((control) => createControl(control, models, update));
  const scenarios = getScenarios(setup.host).map((scenario) => createScenarioButton(scenario, setup, update));
  const resetButton = createButton('Reset', () => update(clearOverrides(setup.host)));
  const hint = h('p', {}, 'These settings apply to the timelines and the panels. The findings do not change.');
  const element = h('section', { class: 'card what-if' }, [
    h('header', {}, h('h2', {}, 'What if…'), hint, resetButton),
    scenarios.length > 0 && h('div', { class: 'chips flex-row', role: 'group', 'aria-label': 'Scenarios' }, scenarios),
    h('div', { class: 'controls' }, controls),
  ]);
  return composeComponents(element, ...scenarios, ...controls, {
    render: ({ overrides }) => setProperties(resetButton, { 'aria-disabled': Object.keys(overrides).length === 0 }),
  });
}
