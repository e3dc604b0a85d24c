import { DEFAULT_SETUP, formatSetupLabel } from '../engine/setup.ts';
import { runAfterClick, watchMedium } from './browser.ts';
import { createExplorer } from './components/explorer.ts';
import { renderFindings, type ShowExample } from './components/findings.ts';
import { renderFooter, renderHeader, renderRepoSummary } from './components/page-frame.ts';
import { renderSelector } from './components/selector.ts';
import { renderUsage } from './components/usage.ts';
import { h, setChildren } from './dom.ts';
import { applyStateChanges, parseFragment, toFragment, ViewHistory, type State } from './model/state.ts';
import { createMemo, createViewBuilder, getImpliedChanges, getSubagentKey } from './model/view.ts';
import type { PageRepo, PageSetup } from './snapshot/deserialize.ts';
import type { Snapshot } from './snapshot/types.ts';
import { createUploadDialog } from './upload/dialog.ts';
import { renderFilesCard } from './upload/file-list.ts';
import type { UploadResult } from './upload/outcome.ts';

/** Browsers rate-limit `history.replaceState`, and dragging the slider would exceed the limit. */
const URL_UPDATE_DELAY_MS = 100;

/** The value of `repo` that selects the user's own files. The other repos are selected by index. */
const UPLOAD_KEY = 'upload';
const MISSING_UPLOAD_NOTICE =
  'The files that you checked are not stored, so a reload or a link cannot show them. This is the original page: choose them again to see your result.';

function formatSetupNames(setups: readonly PageSetup[]): string[] {
  const hasOneHost = new Set(setups.map(({ host }) => host)).size === 1;
  return setups.map((setup) => {
    const label = formatSetupLabel(setup);
    return label === DEFAULT_SETUP ? setup.host.title : hasOneHost ? label : `${setup.host.title}: ${label}`;
  });
}

/** Owns the state, synchronizes it with the URL fragment, and renders the selected repo and setup. */
export function mountApp(reportRepos: [PageRepo, ...PageRepo[]], { failures, usage }: Snapshot): void {
  const repos = new Map(reportRepos.map((repo, index) => [String(index), repo]));
  let state: State = {};
  let upload: UploadResult | undefined;
  let urlUpdateTimer: number | undefined;
  const viewHistory = new ViewHistory();
  const main = h('main');
  const setupContainer = h('div');
  const missingUploadNotice = h('p', { class: 'caveat', hidden: true }, MISSING_UPLOAD_NOTICE);
  const repoMemo = createMemo<void>();
  const setupMemo = createMemo<(() => void) | undefined>();
  const getRepoKey = (): string => (state.repo !== undefined && repos.has(state.repo) ? state.repo : '0');

  function setState(nextState: State): void {
    state = applyStateChanges({}, nextState);
    runAfterClick(render);
    clearTimeout(urlUpdateTimer);
    urlUpdateTimer = window.setTimeout(() => history.replaceState(null, '', toFragment(state)), URL_UPDATE_DELAY_MS);
  }

  /** The rest of a fragment describes the missing upload, so it does not apply to another repo. */
  function loadFragment(): void {
    const fragmentState = parseFragment(location.hash);
    missingUploadNotice.hidden = fragmentState.repo !== UPLOAD_KEY || upload !== undefined;
    setState(missingUploadNotice.hidden ? fragmentState : {});
  }

  function render(): void {
    const repo = repos.get(getRepoKey()) ?? reportRepos[0];
    const setup = repo.setups[Number(state.setup)] ?? repo.setups[repo.findings[0]?.example?.setup ?? 0];
    repoMemo([repo, upload], () => mountRepo(repo));
    if (!setup) setChildren(setupContainer);
    const renderExplorer = setupMemo([setup], () => setup && mountSetup(repo, setup));
    renderExplorer?.();
    viewHistory.save(getRepoKey(), setup?.host.id, state);
  }

  function mountRepo(repo: PageRepo): void {
    const keys = [...repos.keys()];
    const names = Array.from(repos.values(), ({ name }) => name);
    const selectRepo = (index: number): void => setState(viewHistory.restore(state, keys[index] ?? '0'));
    const showExample: ShowExample = (example, release) => {
      const subagent = repo.setups[example.setup]?.loaded.subagents[example.subagent];
      const subagentKey = subagent && getSubagentKey(subagent);
      setState({ repo: state.repo, setup: String(example.setup), subagent: subagentKey, at: release ?? '' });
      setupContainer.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'center' });
      setupContainer.querySelector<HTMLElement>('[role=listbox]')?.focus({ preventScroll: true });
    };
    const shownUpload = repo === upload?.repo ? upload : undefined;
    setChildren(main, [
      renderRepoSummary(repo, shownUpload),
      renderSelector('Repo', names, keys.indexOf(getRepoKey()), selectRepo),
      renderFindings(repo, showExample),
      shownUpload && renderFilesCard(shownUpload, dialog.change, dialog.open),
      setupContainer,
      renderFooter(repo),
    ]);
  }

  /** Returns the function that renders the explorer of `setup` for the current state. */
  function mountSetup(repo: PageRepo, setup: PageSetup): () => void {
    const selectSetup = (index: number): void =>
      setState({ ...viewHistory.restore(state, getRepoKey(), repo.setups[index]?.host.id), setup: String(index) });
    const selector = renderSelector('Setup', formatSetupNames(repo.setups), repo.setups.indexOf(setup), selectSetup);
    const buildView = createViewBuilder(repo, setup);
    const explorer = createExplorer(setup, (changes) =>
      setState({ ...state, ...(typeof changes === 'function' ? changes(buildView(state)) : changes) }),
    );
    setChildren(setupContainer, selector, explorer);
    return () => {
      state = applyStateChanges(state, getImpliedChanges(buildView(state)));
      explorer.render(buildView(state));
    };
  }

  const dialog = createUploadDialog((result) => {
    upload = result;
    missingUploadNotice.hidden = true;
    if (result?.repo) repos.set(UPLOAD_KEY, result.repo);
    else repos.delete(UPLOAD_KEY);
    setState(result ? { repo: UPLOAD_KEY } : viewHistory.restore({}, '0'));
    main.firstElementChild?.scrollIntoView({ block: 'nearest' });
  });
  const notices = [missingUploadNotice, failures.map((message) => h('p', { class: 'caveat' }, message))];
  document.body.append(
    h('div', { class: 'page' }, renderHeader(dialog.open), notices, usage && renderUsage(usage), main),
    dialog.element,
  );
  addEventListener('hashchange', loadFragment);
  watchMedium(render);
  loadFragment();
}
