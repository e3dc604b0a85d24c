import type { Resolution } from '../../core/resolution.ts';
import type { Subagent } from '../../engine/host.ts';
import type { Span } from '../../engine/timeline.ts';
import { findSpan } from '../../engine/transitions.ts';
import type { Values } from '../../engine/what-if.ts';
import { formatRowName } from '../../reporters/grid.ts';
import type { PageRepo, PageSetup } from '../snapshot/deserialize.ts';
import { buildChart, type Chart, type Row } from './chart.ts';
import { clearKeys, type State } from './state.ts';
import { resolveViewRange } from './versions.ts';
import { applyOverrides, getControls } from './what-if.ts';

/** The data that the components of one setup render, derived from {@link State}. */
export interface View {
  state: State;
  repo: PageRepo;
  setup: PageSetup;
  /** The values of the what-if controls that are set. */
  overrides: Values;
  chart: Chart;
  /** The rows of `chart` that match the search and the filter. */
  rows: Row[];
  selectedRow: Row;
  release: string;
  /** The resolution of `selectedRow` on `release`. */
  resolution: Resolution;
}

/** Returns a single-entry cache, which calls `compute` only if `dependencies` differ from those of the last call. */
export function createMemo<Result>(): (dependencies: readonly unknown[], compute: () => Result) => Result {
  let entry: { dependencies: readonly unknown[]; result: Result } | undefined;
  return (dependencies, compute) => {
    if (!entry?.dependencies.every((value, index) => value === dependencies[index]))
      entry = { dependencies, result: compute() };
    return entry.result;
  };
}

export function getSubagentKey(subagent: Subagent): string {
  return subagent.kind === 'main' ? '(main)' : formatRowName(subagent);
}

export function getResolution({ timeline }: Row, release: string): Resolution {
  return (findSpan(timeline.spans, release) as Span).resolution;
}

/** Returns the state changes that select `row` and clear the overrides of the previously selected subagent. */
export function selectRow({ setup, selectedRow }: View, row: Row): State {
  // `row` can be from an earlier chart, so the comparison is by key.
  if (getSubagentKey(row.subagent) === getSubagentKey(selectedRow.subagent)) return {};
  const controls = getControls(setup.host).filter(({ isPerSubagent }) => isPerSubagent);
  return { ...clearKeys(controls.map(({ id }) => id)), subagent: getSubagentKey(row.subagent) };
}

/** Returns the state changes that select the best match of the search. Among equal matches, the selection stays. */
export function selectSearchMatch(view: View): State {
  const { rows, selectedRow, state } = view;
  const search = state.search?.trim().toLowerCase();
  if (!search) return {};
  const candidates = rows.includes(selectedRow) ? [selectedRow, ...rows] : rows;
  const getName = ({ subagent }: Row): string => subagent.name.toLowerCase();
  const match =
    candidates.find((row) => getName(row) === search) ??
    candidates.find((row) => getName(row).includes(search)) ??
    candidates[0];
  return match ? selectRow(view, match) : {};
}

/** Returns the state changes that store what `view` only infers, so that the next change does not undo it. */
export function getImpliedChanges(view: View): State {
  const { state, setup, chart } = view;
  const { from, to } = chart.setup.range;
  const unextended = resolveViewRange({ ...state, at: undefined }, setup);
  const isExtended = unextended.from !== from || unextended.to !== to;
  return { ...(isExtended && { from, to }), ...(state.subagent === undefined && selectSearchMatch(view)) };
}

function matchesFilters({ subagent, flips, mergedSpans }: Row, { search = '', changing }: State): boolean {
  if (changing && flips.length === 0) return false;
  const texts = [formatRowName(subagent), subagent.file, ...mergedSpans.map(({ resolution }) => resolution.model)];
  return texts.some((text) => text?.toLowerCase().includes(search.trim().toLowerCase()));
}

/** Returns the function that builds views of `setup`. It resolves again only if the range or an override changes. */
export function createViewBuilder(repo: PageRepo, setup: PageSetup): (state: State) => View {
  const { subagents } = setup.loaded;
  const controls = getControls(setup.host);
  const finding = repo.findings.find(({ example }) => example && repo.setups[example.setup] === setup);
  const initial = subagents[finding?.example?.subagent ?? -1] ?? subagents.find(({ file }) => file) ?? subagents[0];
  // An override can add, replace or remove a subagent, so the selection is found by its key.
  const findSubagent = (candidates: readonly Subagent[], key: string | undefined): Subagent =>
    (candidates.find((subagent) => getSubagentKey(subagent) === key) ??
      candidates.find(({ name, file }) => name === initial?.name && file === initial.file) ??
      candidates[0]) as Subagent;
  const chartMemo = createMemo<{ chart: Chart; overriddenSubagent: Subagent | undefined }>();
  const rowsMemo = createMemo<Row[]>();

  return (state) => {
    const activeControls = controls.filter(({ id }) => state[id]);
    const overrides = Object.fromEntries(activeControls.map(({ id }) => [id, state[id]]));
    const range = resolveViewRange(state, setup);
    // The chart depends on the selection only while a per-subagent control is set.
    const targetKey = activeControls.some(({ isPerSubagent }) => isPerSubagent) ? (state.subagent ?? '') : undefined;
    const { chart, overriddenSubagent } = chartMemo([JSON.stringify([overrides, range]), targetKey], () => {
      const result = applyOverrides(setup, (candidates) => findSubagent(candidates, targetKey), overrides);
      const overriddenSubagent = targetKey === undefined ? undefined : result.selected;
      return { chart: buildChart(result.setup, range, repo.catalogue), overriddenSubagent };
    });
    const selected = overriddenSubagent ?? findSubagent(chart.setup.loaded.subagents, state.subagent);
    const selectedRow = chart.rows.find(({ subagent }) => subagent === selected) as Row;
    const filterRows = (): Row[] => chart.rows.filter((row) => matchesFilters(row, state));
    const rows = rowsMemo([chart, state.search, state.changing], filterRows);
    const release =
      [state.at, finding?.release].find((version) => version && range.releases.includes(version)) ?? range.to;
    const resolution = getResolution(selectedRow, release);
    return { state, repo, setup, overrides, chart, rows, selectedRow, release, resolution };
  };
}
