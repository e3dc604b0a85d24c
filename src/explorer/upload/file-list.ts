/** The list of uploaded files, with what each was read as, and the controls that correct or remove it. */
import { groupBy } from '../../core/collections.ts';
import { formatCount } from '../../core/format.ts';
import { createButton, h, setChildren, type Child } from '../dom.ts';
import { getInnerPath, listDirectoryModes } from './directories.ts';
import { formatRole, type FileOutcome, type UploadResult } from './outcome.ts';
import { listReadings } from './paths.ts';
import { EMPTY_UPLOAD, type Source, type Upload, type UploadedFile } from './sources.ts';

export type ChangeUpload = (upload: Upload) => void;

/** A directory with more files of one status lists them in a collapsed section. */
const MAX_VISIBLE_FILES = 8;
const MAX_UNRELATED_FILES = 500;

const DIRECTORY_CAVEAT =
  'Browsers omit some symbolic links, and .git and node_modules are not listed. If a linked file is missing above, add its target.';

type Option = readonly [value: string, label: string];

function renderMenu(label: string, options: Option[], selected: string, onSelect: (value: string) => void): Child {
  const elements = options.map(([value, text]) => h('option', { value, selected: value === selected }, text));
  const onchange = (): void => onSelect(menu.value);
  const menu = h('select', { 'aria-label': label, 'data-focus': label, onchange }, elements);
  return menu;
}

/** An empty `value` restores the guess. */
function setChoice({ sources, choices }: Upload, key: Source | UploadedFile, value: string): Upload {
  const nextChoices = new Map(choices);
  if (value) nextChoices.set(key, value);
  else nextChoices.delete(key);
  return { sources, choices: nextChoices };
}

function renderRemoveButton(source: Source, upload: Upload, change: ChangeUpload): Child {
  const remove = (): void => change({ ...upload, sources: upload.sources.filter((other) => other !== source) });
  return createButton('Remove', remove, { class: 'link', 'aria-label': `Remove ${source.name}` });
}

function renderReadingMenu({ file }: FileOutcome, upload: Upload, change: ChangeUpload): Child {
  const options = listReadings(file.path).map(({ host, role, template }): Option => {
    return [template, `${formatRole(host.signs.title, role)}: ${template}`];
  });
  const onSelect = (template: string): void => change(setChoice(upload, file, template));
  const choice = upload.choices.get(file) ?? '';
  return renderMenu(`Read ${file.path} as`, [['', choice ? 'Detect it' : 'Read it as…'], ...options], choice, onSelect);
}

function renderFile(outcome: FileOutcome, upload: Upload, change: ChangeUpload): Child {
  const { source, file, path, status, detail, isSeparate, omission } = outcome;
  const name = source.kind === 'directory' ? getInnerPath(source, file) : file.path;
  const location = path !== name && `, as ${path}`;
  return h('li', { class: 'file flex-row', 'data-status': status }, [
    h('code', {}, name),
    h('span', { class: 'detail' }, status === 'used' ? [detail, location] : `Not used: ${detail}.`),
    (isSeparate || (status === 'unused' && !omission)) && renderReadingMenu(outcome, upload, change),
    source.kind !== 'directory' && renderRemoveButton(source, upload, change),
  ]);
}

/** The items are only created when the section opens, because a repo can have thousands. */
function renderCollapsedList(summary: string, renderItems: () => Child): Child {
  const list = h('ul');
  const ontoggle = (): void => setChildren(list, renderItems());
  return h('details', { ontoggle }, h('summary', {}, summary), list);
}

function renderDirectory(source: Source, files: FileOutcome[], result: UploadResult, change: ChangeUpload): Child {
  const { upload, modes } = result;
  const { used = [], unused = [], unrelated = [] } = Object.groupBy(files, ({ status }) => status);
  const renderFiles = (outcomes: readonly FileOutcome[], suffix: string): Child => {
    const renderItems = (): Child => outcomes.map((outcome) => renderFile(outcome, upload, change));
    if (outcomes.length <= MAX_VISIBLE_FILES) return h('ul', {}, renderItems());
    return renderCollapsedList(`${formatCount(outcomes.length, 'file')} ${suffix}`, renderItems);
  };
  const renderUnrelatedItems = (): Child => [
    unrelated.slice(0, MAX_UNRELATED_FILES).map(({ file }) => h('li', { class: 'muted' }, getInnerPath(source, file))),
    unrelated.length > MAX_UNRELATED_FILES &&
      h('li', { class: 'muted' }, `and ${unrelated.length - MAX_UNRELATED_FILES} more`),
  ];
  const unrelatedSummary = `${formatCount(unrelated.length, 'other file')}, which no host reads for a model`;
  const onSelect = (mode: string): void => change(setChoice(upload, source, mode));
  return h('li', { class: 'directory' }, [
    h('div', { class: 'file flex-row' }, [
      h('code', {}, `${source.name}/`),
      h('span', { class: 'detail' }, formatCount(files.length, 'file')),
      renderMenu(`Read ${source.name} as`, [...listDirectoryModes(source)], modes.get(source) ?? '', onSelect),
      renderRemoveButton(source, upload, change),
    ]),
    renderFiles(unused, 'not used'),
    renderFiles(used, 'used'),
    unrelated.length > 0 && renderCollapsedList(unrelatedSummary, renderUnrelatedItems),
  ]);
}

export function renderFileList(result: UploadResult, change: ChangeUpload): Child {
  const { upload, files, modes } = result;
  const filesBySource = groupBy(files, ({ source }) => source);
  const items = upload.sources.map((source) => {
    const outcomes = filesBySource.get(source) ?? [];
    if (source.kind === 'directory') return renderDirectory(source, outcomes, result, change);
    return outcomes.map((outcome) => renderFile(outcome, upload, change));
  });
  return [h('ul', { class: 'file-list' }, items), modes.size > 0 && h('p', { class: 'muted' }, DIRECTORY_CAVEAT)];
}

export function countUnusedFiles({ files }: UploadResult): number {
  return files.filter(({ status }) => status === 'unused').length;
}

/** The card beside the result of an upload. */
export function renderFilesCard(result: UploadResult, change: ChangeUpload, openDialog: () => void): Child {
  const clear = (): void => change(EMPTY_UPLOAD);
  return h('section', { class: 'card files', 'aria-label': 'Your files' }, [
    h('header', {}, h('h2', {}, 'Your files'), createButton('Add files', openDialog), createButton('Clear', clear)),
    renderFileList(result, change),
  ]);
}
