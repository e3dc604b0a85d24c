import { deduplicate } from '../../core/collections.ts';
import { capitalizeText } from '../../core/format.ts';
import type { ResolvedModel } from '../../core/resolution.ts';
import type { Catalogue } from '../../engine/catalogue.ts';
import { h, type Child } from '../dom.ts';
import type { Chart } from '../model/chart.ts';
import type { PriceDirection } from '../model/transitions.ts';

/** The element properties from which `colours.css` computes a colour. */
export interface ModelColour {
  'data-colour': string;
  /** From 0 for the cheapest family to 1 for the most expensive. */
  '--rank': number;
}

const DIRECTION_MARKERS: Record<PriceDirection, string> = { 'more expensive': '▲', cheaper: '▼', other: '◆' };

const STATUS_LABELS = {
  runs: 'no known family',
  choice: 'selected at run time',
  unknown: 'unknown',
  absent: 'not loaded',
  fails: 'fails to start',
};

function getFamilyColour(family: string, { families }: Catalogue): ModelColour {
  const rank = families.indexOf(family) / (families.length - 1);
  return { 'data-colour': rank < 0 ? 'runs' : rank < 0.5 ? 'cheap' : 'expensive', '--rank': rank };
}

const getStatusColour = (status: string): ModelColour => ({ 'data-colour': status, '--rank': 0 });

export function getModelColour({ status, model }: ResolvedModel, catalogue: Catalogue): ModelColour {
  const family = catalogue.getFamily(model);
  return family === null ? getStatusColour(status) : getFamilyColour(family, catalogue);
}

export function renderMarker(direction: PriceDirection): HTMLElement {
  return h('span', { class: 'marker', 'data-direction': direction, 'aria-hidden': true }, DIRECTION_MARKERS[direction]);
}

const renderSwatch = (colour: ModelColour, label: string): Child => h('span', { class: 'swatch', ...colour }, label);

/** Lists only the colours and markers that the chart uses. */
export function renderLegend({ rows, catalogue }: Chart): Child {
  const spans = deduplicate(rows.map(({ mergedSpans }) => mergedSpans)).flat();
  const colours = new Set(spans.map(({ resolution }) => getModelColour(resolution, catalogue)['data-colour']));
  const directions = deduplicate(rows.flatMap(({ flips }) => flips.map(({ direction }) => direction))).sort();
  const families = catalogue.families.map((name) =>
    renderSwatch(getFamilyColour(name, catalogue), capitalizeText(name)),
  );
  const statuses = Object.entries(STATUS_LABELS).filter(([status]) => colours.has(status));
  return h('div', { class: 'legend flex-row muted' }, [
    (colours.has('cheap') || colours.has('expensive')) &&
      h('span', {}, 'cheapest', h('span', { class: 'ramp flex-row' }, families), 'most expensive'),
    statuses.map(([status, label]) => renderSwatch(getStatusColour(status), label)),
    directions.map((direction) =>
      h('span', {}, renderMarker(direction), 'flips', direction !== 'other' && `, ${direction}`),
    ),
  ]);
}
