import { formatList } from '../../core/format.ts';
import { createButton, h, setChildren, type Child } from '../dom.ts';
import { listDroppedSources } from './drag-and-drop.ts';
import { renderFileList, type ChangeUpload } from './file-list.ts';
import { auditUpload, type UploadResult } from './outcome.ts';
import { createPasteForm } from './paste-form.ts';
import { EMPTY_UPLOAD, listSelectedSources, type Source, type Upload } from './sources.ts';

export interface UploadDialog {
  element: HTMLElement;
  open: () => void;
  change: ChangeUpload;
}

function renderFilePicker(label: string, mode: string, onSelect: (sources: Promise<Source[]>) => void): Child {
  const onchange = (): void => {
    onSelect(listSelectedSources(input.files ?? []));
    input.value = '';
  };
  const input = h('input', { type: 'file', hidden: true, [mode]: true, onchange });
  return [input, createButton(label, () => input.click())];
}

/** Why `result` is not shown: the audit failed, or it used no file at all, or none of the `added` sources. */
function findRejection({ files, repo, errorMessage }: UploadResult, added: readonly Source[]): string | undefined {
  if (errorMessage) return errorMessage;
  const relevant = added.length > 0 ? files.filter(({ source }) => added.includes(source)) : files;
  if (repo && relevant.some(({ status }) => status === 'used')) return undefined;
  const [first, ...others] = relevant.filter(({ status }) => status === 'unused');
  if (first && others.length === 0) return `${first.file.path} was not audited: ${first.detail}.`;
  const names = added.map(({ name }) => name);
  return `Found no agent, skill or settings to audit in ${formatList(names, 3) || 'these files'}.`;
}

/**
 * Audits the files that are dropped anywhere on the page, selected or pasted. They add up until they are removed.
 * `onResult` gets each accepted result, and `undefined` when no file remains.
 */
export function createUploadDialog(onResult: (result: UploadResult | undefined) => void): UploadDialog {
  const status = h('p', { class: 'error-message', role: 'alert' });
  const fileList = h('div');
  const pasteForm = createPasteForm();
  let accepted: UploadResult | undefined;
  /** It differs from the accepted upload while the dialog shows a rejection. Closing discards the difference. */
  let draft = EMPTY_UPLOAD;

  const showProgress = (): void => setChildren(status, h('span', { class: 'muted' }, 'Reading…'));

  function reset(): void {
    draft = accepted?.upload ?? EMPTY_UPLOAD;
    setChildren(status);
    setChildren(fileList);
    pasteForm.reset();
  }

  function open(): void {
    if (element.open) return;
    setChildren(fileList, accepted && renderFileList(accepted, change));
    element.showModal();
  }

  async function applyUpload(upload: Upload, added: readonly Source[] = []): Promise<void> {
    draft = upload;
    showProgress();
    const result = upload.sources.length > 0 ? await auditUpload(upload) : undefined;
    if (draft !== upload) return;
    const rejection = result && findRejection(result, added);
    if (rejection) {
      setChildren(status, rejection);
      setChildren(fileList, renderFileList(result, change));
      element.showModal();
      return fileList.scrollIntoView({ block: 'nearest' });
    }
    accepted = result;
    reset();
    if (result) element.close();
    onResult(result);
  }

  function reportFailure(error: unknown): void {
    // The browser throws a DOMException if it cannot list a directory.
    setChildren(status, error instanceof DOMException ? error.message : `Internal error: ${String(error)}`);
    element.showModal();
    if (!(error instanceof DOMException)) throw error;
  }

  function change(upload: Upload, added?: readonly Source[]): void {
    applyUpload(upload, added).catch(reportFailure);
  }

  /** Rejected text is still in the form, where the user corrects it, so it is not retained as a source too. */
  function addSources(added: readonly Source[]): void {
    const retained = draft.sources.filter(
      (source) => source.kind !== 'text' || accepted?.upload.sources.includes(source),
    );
    change({ ...draft, sources: [...retained, ...added] }, added);
  }

  function addListedSources(sources: Promise<Source[]>): void {
    showProgress();
    sources.then(addSources, reportFailure);
  }

  function auditText(): void {
    const sources = pasteForm.listSources();
    if (sources.length === 0) setChildren(status, 'Paste the text of at least one file.');
    else if (sources.some(({ name }) => name === '')) setChildren(status, 'Give each file a path.');
    else addSources(sources);
  }

  function handleDragEvent(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    open();
    if (event.type === 'drop') addListedSources(listDroppedSources(event.dataTransfer));
  }

  const closeButton = createButton('Close', () => element.close());
  const auditButton = createButton('Audit the text', auditText, { class: 'primary' });
  // The `close` event is asynchronous, so the dialog may be open again.
  const onclose = (): void => (element.open ? undefined : reset());
  const element = h('dialog', { 'aria-labelledby': 'upload-title', onclose }, [
    h('header', {}, h('h2', { id: 'upload-title' }, 'Check your own setup'), closeButton),
    h('p', {}, 'The audit runs in this page. It opens only the files that it needs, and nothing leaves your machine.'),
    h('div', { class: 'drop-zone flex-row' }, [
      h('p', {}, 'Drop a repo, a directory such as .claude, or single files'),
      renderFilePicker('Choose a directory', 'webkitdirectory', addListedSources),
      renderFilePicker('Choose files', 'multiple', addListedSources),
    ]),
    fileList,
    h('h3', { class: 'caption' }, 'Or paste their text'),
    pasteForm,
    h('div', { class: 'actions flex-row' }, status, createButton('Add a file', pasteForm.addFile), auditButton),
  ]);
  for (const type of ['dragenter', 'dragover', 'drop'] as const) addEventListener(type, handleDragEvent);
  return { element, open, change };
}
