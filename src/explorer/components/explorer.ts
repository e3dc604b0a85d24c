import { formatList } from '../../core/format.ts';
import { h, type Child } from '../dom.ts';
import type { View } from '../model/view.ts';
import type { PageSetup } from '../snapshot/deserialize.ts';
import { composeComponents, createMemoizedComponent, type Component, type UpdateState } from './component.ts';
import { renderLegend } from './legend.ts';
import { createReleasesPanel } from './releases.ts';
import { createAnswerBar, createResolutionPanel } from './resolution-panel.ts';
import { createTimelineList } from './timeline-list.ts';
import { createToolbar } from './toolbar.ts';
import { createWhatIfPanel } from './what-if.ts';

function renderChartFooter({ chart, setup: { host } }: View): Child {
  const { through, date } = host.data.verified;
  const measured = Object.keys(chart.setup.measurements?.releases ?? {});
  const caveats = [
    measured.length > 0 && `Measured for this report: ${formatList(measured)}.`,
    chart.unverifiedReleases.length > 0 &&
      `${measured.length > 0 ? 'Other later' : 'Later'} releases are assumed unchanged.`,
  ].filter(Boolean);
  const text = [`${host.title} is verified through ${through}, as of ${date}.`, ...caveats].join(' ');
  return [renderLegend(chart), caveats.length > 0 && h('p', { class: 'caveat' }, text)];
}

/** The root component of one setup: the chart and the panels. */
export function createExplorer(setup: PageSetup, update: UpdateState): Component {
  const chartFooter = createMemoizedComponent(h('div'), ({ chart }) => [chart], renderChartFooter);
  const chartComponents = [createToolbar(update), createTimelineList(update), chartFooter];
  const chart = h('section', { class: 'card chart', 'aria-label': 'Subagents by release' }, chartComponents);
  const resolution = createResolutionPanel(update);
  const answerBar = createAnswerBar(resolution.element);
  const panels = [resolution, createWhatIfPanel(setup, update), createReleasesPanel(update), answerBar];
  return composeComponents(h('div', { class: 'explorer' }, chart, panels), ...chartComponents, ...panels);
}
