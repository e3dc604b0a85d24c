import { createField, h, setChildren } from '../dom.ts';
import { createTextSource, type Source } from './sources.ts';

const PLACEHOLDER_FILES = [
  ['.claude/settings.json', '{ "env": { "CLAUDE_CODE_SUBAGENT_MODEL": "haiku" } }'],
  ['.claude/agents/reviewer.md', '---\nname: reviewer\ndescription: Reviews code\nmodel: opus\n---'],
] as const;

export interface PasteForm {
  element: HTMLElement;
  addFile: () => void;
  /** One source for each text area that is not blank. */
  listSources(): Source[];
  reset(): void;
}

/** A form with a path input and a text area for each pasted file. */
export function createPasteForm(): PasteForm {
  const element = h('div', { class: 'paste-form' });
  let editors: [path: HTMLInputElement, text: HTMLTextAreaElement][] = [];

  function addEditor(initialPath = '', placeholder = ''): HTMLElement {
    const path = h('input', { value: initialPath, spellcheck: 'false', placeholder: '~/.claude/settings.json' });
    const text = Object.assign(h('textarea', { rows: 5, spellcheck: 'false' }), { placeholder });
    const fileNumber = editors.push([path, text]);
    const fields = [createField(`Path of file ${fileNumber}`, path), createField(`Text of file ${fileNumber}`, text)];
    element.append(h('div', {}, fields));
    return path;
  }

  function reset(): void {
    editors = [];
    setChildren(element);
    for (const [path, placeholder] of PLACEHOLDER_FILES) addEditor(path, placeholder);
  }

  const listSources = (): Source[] =>
    editors
      .filter(([, text]) => text.value.trim())
      .map(([path, text]) => createTextSource(path.value.trim(), text.value));
  reset();
  return { element, addFile: () => addEditor().focus(), listSources, reset };
}
