import { createButton, createField, h, type Child } from '../dom.ts';

const MAX_BUTTONS = 8;

/** Renders `names` as tabs, as a menu if there are more than {@link MAX_BUTTONS}, or not at all if there is only one. */
export function renderSelector(
  label: string,
  names: readonly string[],
  selectedIndex: number,
  onSelect: (index: number) => void,
): Child {
  if (names.length < 2) return undefined;
  if (names.length > MAX_BUTTONS) {
    const options = names.map((name, index) => h('option', { selected: index === selectedIndex }, name));
    const onchange = (): void => onSelect(menu.selectedIndex);
    const menu = h('select', { 'data-focus': label, onchange }, options);
    return h('div', { class: 'selector' }, createField(label, menu));
  }
  const buttons = names.map((name, index) => {
    const properties = { 'aria-pressed': index === selectedIndex, 'data-focus': `${label} ${index}` };
    return createButton(name, () => onSelect(index), properties);
  });
  return h('div', { class: 'selector tabs flex-row', role: 'group', 'aria-label': label }, buttons);
}
