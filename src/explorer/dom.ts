import { escapeControlCharacters } from '../reporters/escape.ts';

/** Falsy children are skipped. An object with an `element`, such as a component, is replaced by that element. */
export type Child = Node | { element: HTMLElement } | string | false | null | undefined | readonly Child[];

/** Attributes, `on…` listeners, and `--…` CSS custom properties. */
type Properties = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

function toNodes(children: readonly Child[]): (Node | string)[] {
  return children.flatMap((child) => {
    if (!child) return [];
    if (typeof child === 'string') return escapeControlCharacters(child);
    if (child instanceof Node) return child;
    return 'element' in child ? child.element : toNodes(child);
  });
}

export function setProperties(element: HTMLElement, properties: Properties): void {
  for (const [name, value] of Object.entries(properties)) {
    if (typeof value === 'function') element.addEventListener(name.slice('on'.length), value as EventListener);
    else if (name.startsWith('--')) element.style.setProperty(name, String(value));
    else if (value === undefined || (value === false && !name.startsWith('aria-'))) element.removeAttribute(name);
    else element.setAttribute(name, escapeControlCharacters(String(value)));
  }
}

/** Creates an element (hyperscript). Strings become text nodes, so text from a repo is never parsed as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  setProperties(element, properties);
  element.append(...toNodes(children));
  return element;
}

/** Replaces the children of `element`. Focus is restored by `data-focus`, and open `details` by `data-key`. */
export function setChildren(element: HTMLElement, ...children: Child[]): void {
  const focusKey = element.contains(document.activeElement) && document.activeElement?.getAttribute('data-focus');
  const openDetails = element.querySelectorAll<HTMLElement>('details[data-key][open]');
  const openKeys = Array.from(openDetails, ({ dataset }) => dataset.key);
  element.replaceChildren(...toNodes(children));
  for (const details of openKeys.length > 0 ? element.querySelectorAll('details') : []) {
    details.open = openKeys.includes(details.dataset.key);
  }
  if (focusKey)
    element.querySelector<HTMLElement>(`[data-focus="${CSS.escape(focusKey)}"]`)?.focus({ preventScroll: true });
}

/** Assigning an equal value would move the caret. */
export function setInputValue(input: HTMLInputElement, value: string): void {
  if (input.value !== value) input.value = value;
}

export function createButton(label: string, onclick: () => void, properties: Properties = {}): HTMLButtonElement {
  return h('button', { type: 'button', 'data-focus': label, onclick, ...properties }, label);
}

export function createField(label: Child, ...inputs: Child[]): HTMLLabelElement {
  return h('label', { class: 'field' }, h('span', { class: 'muted' }, label), inputs);
}

type Checkbox = { element: HTMLElement; input: HTMLInputElement };

export function createCheckbox(label: Child, onToggle: (isChecked: boolean) => void): Checkbox {
  const input: HTMLInputElement = h('input', { type: 'checkbox', onchange: () => onToggle(input.checked) });
  return { element: h('label', { class: 'checkbox' }, input, label), input };
}
