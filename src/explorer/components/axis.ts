import { h, setChildren, setProperties, type Child } from '../dom.ts';
import type { Chart } from '../model/chart.ts';
import { createMemo, type View } from '../model/view.ts';
import type { Component, UpdateState } from './component.ts';

/** The width of a tick label, which includes the gap. */
const LABEL_WIDTH_PX = 54;
const LABEL_GAP_PX = 8;

/** Labels as many releases as fit in `width` pixels without overlap. Releases with a flip have priority. */
function renderTicks({ columns, rows, scale }: Chart, width: number): Child {
  const flipReleases = new Set(rows.flatMap((row) => row.flips.map(({ release }) => release)));
  const getLeft = (release: string): number => Math.min(scale.getStart(release) * width, width - LABEL_WIDTH_PX);
  const candidates = columns.filter(
    (release) => (1 - scale.getStart(release)) * width >= LABEL_WIDTH_PX - LABEL_GAP_PX,
  );
  const ticks: string[] = [];
  for (const release of [...flipReleases, ...candidates]) {
    if (ticks.every((tick) => Math.abs(getLeft(tick) - getLeft(release)) >= LABEL_WIDTH_PX)) ticks.push(release);
  }
  return ticks.map((release) => {
    const data = { 'data-release': release, 'data-flips': flipReleases.has(release) };
    return h('span', { class: 'tick', ...data, '--start': scale.getStart(release) }, release);
  });
}

/** A pointer must move this far horizontally to start a drag. Less is a click, or the start of a vertical scroll. */
const DRAG_THRESHOLD_PX = 4;

interface Press {
  x: number;
  y: number;
  /** The distance from the pointer to the selected release, if the press is on the handle. */
  handleOffset: number | undefined;
  /** The release of the pressed label. */
  labelRelease: string | undefined;
  isDragging: boolean;
}

/**
 * The release slider. A range input cannot display the non-linear scale, so a visually hidden one serves the keyboard
 * and screen readers, and this component handles pointer events itself.
 */
export function createAxis(update: UpdateState): Component {
  let view: View;
  let press: Press | undefined;
  const oninput = (): void => update({ at: view.chart.setup.range.releases[input.valueAsNumber] });
  const input = h('input', { type: 'range', class: 'visually-hidden', 'aria-label': 'Release', oninput });
  const handle = h('span', { class: 'handle', 'aria-hidden': true });
  const ticks = h('span', { class: 'ticks', 'aria-hidden': true });
  const onpointercancel = (): void => (press = undefined);
  const listeners = { onpointerdown, onpointermove, onpointerup, onpointercancel };
  const slider = h('div', { class: 'slider', ...listeners }, input, ticks, handle);
  const ticksMemo = createMemo<void>();
  const updateTicks = (): void =>
    ticksMemo([view.chart, slider.clientWidth], () => setChildren(ticks, renderTicks(view.chart, slider.clientWidth)));
  new ResizeObserver(updateTicks).observe(slider);

  function selectReleaseAt(x: number): void {
    const { left, width } = slider.getBoundingClientRect();
    update({ at: view.chart.scale.getReleaseAt((x - left) / width) });
  }

  function onpointerdown(event: PointerEvent): void {
    if (event.button !== 0) return;
    const { clientX: x, clientY: y, target } = event;
    const { left, width } = slider.getBoundingClientRect();
    const handleOffset = target === handle ? left + view.chart.scale.getStart(view.release) * width - x : undefined;
    press = { x, y, handleOffset, labelRelease: (target as HTMLElement).dataset.release, isDragging: false };
    event.preventDefault();
    slider.setPointerCapture(event.pointerId);
    input.focus({ preventScroll: true });
  }

  function onpointermove({ clientX, clientY }: PointerEvent): void {
    if (!press) return;
    press.isDragging ||= Math.abs(clientX - press.x) > Math.max(DRAG_THRESHOLD_PX, Math.abs(clientY - press.y));
    if (press.isDragging) selectReleaseAt(clientX + (press.handleOffset ?? 0));
  }

  function onpointerup(): void {
    if (press?.isDragging === false && press.handleOffset === undefined) {
      if (press.labelRelease) update({ at: press.labelRelease });
      else selectReleaseAt(press.x);
    }
    press = undefined;
  }

  function render(nextView: View): void {
    view = nextView;
    const { chart, release } = view;
    setProperties(input, { max: chart.setup.range.releases.length - 1, 'aria-valuetext': release });
    input.valueAsNumber = chart.scale.indexOf(release);
    setProperties(slider, { '--release-start': chart.scale.getStart(release) });
    setChildren(handle, release);
    updateTicks();
  }

  const hint = h('span', { class: 'name muted', 'aria-hidden': true }, 'Drag to a release');
  return { element: h('div', { class: 'axis' }, hint, slider), render };
}
