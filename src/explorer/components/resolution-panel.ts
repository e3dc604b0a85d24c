import { capitalizeText, formatReleaseSpan } from '../../core/format.ts';
import type { Diagnostic } from '../../core/resolution.ts';
import { isPastData } from '../../engine/range.ts';
import { formatRowName } from '../../reporters/grid.ts';
import {
  formatDiagnosticSummary,
  formatResolutionSummary,
  PRECEDENCE_TITLE,
} from '../../reporters/resolution-summary.ts';
import { createButton, h, type Child } from '../dom.ts';
import type { ChartTransition } from '../model/transitions.ts';
import type { View } from '../model/view.ts';
import { composeComponents, createMemoizedComponent, type Component, type UpdateState } from './component.ts';
import { renderMarker } from './legend.ts';
import { renderPrecedenceList, renderSourceLocation } from './precedence-list.ts';
import { renderModelBadge } from './timeline-row.ts';

/** A component that renders again whenever the selected subagent or release changes. */
function createSelectionComponent(element: HTMLElement, renderChildren: (view: View) => Child): Component {
  return createMemoizedComponent(element, ({ selectedRow, release }) => [selectedRow, release], renderChildren);
}

function renderHeading(view: View): Child {
  const whatIfTag = Object.keys(view.overrides).length > 0 && h('span', { class: 'tag' }, 'what-if');
  return [
    h('h2', {}, formatRowName(view.selectedRow.subagent), whatIfTag),
    renderModelBadge(view.resolution, view.chart),
  ];
}

function renderSummary(view: View): Child {
  const { title, data } = view.setup.host;
  const summary = formatResolutionSummary(view.selectedRow.subagent, view.resolution);
  const basis = view.resolution.isMeasured ? 'measured' : 'assumed';
  const caveat = isPastData(data, view.release) && ` This is ${basis}: the data ends at ${data.verified.through}.`;
  return [`On ${title} ${view.release}, ${summary}`, caveat];
}

function renderFlip(flip: ChartTransition, view: View, update: UpdateState): Child {
  const { release, previousRelease, description, direction, cause } = flip;
  const { scale } = view.chart;
  const isExact = cause?.after === undefined && scale.indexOf(previousRelease) + 1 === scale.indexOf(release);
  const releaseLabel = isExact ? `at ${release}` : `between ${previousRelease} and ${release}`;
  const renderButton = (label: string, version: string): Child =>
    createButton(`${label}: ${version}`, () => update({ at: version }), { 'aria-pressed': view.release === version });
  return h('div', { class: 'warning', 'data-direction': direction }, [
    h('h3', {}, renderMarker(direction), `${direction === 'other' ? 'Flips' : `Gets ${direction}`} ${releaseLabel}`),
    h('p', {}, h('strong', {}, `${description}.`), ' ', cause?.summary),
    h('p', { class: 'release-buttons' }, renderButton('Before', previousRelease), renderButton('After', release)),
  ]);
}

function renderFlips(view: View, update: UpdateState): Child {
  const { flips, transitions, mergedSpans } = view.selectedRow;
  if (flips.length > 0) return flips.map((flip) => renderFlip(flip, view, update));
  const hasUnknownSpan = mergedSpans.some(({ resolution }) => resolution.status === 'unknown');
  return h('p', { class: 'no-flips' }, [
    `${hasUnknownSpan ? 'No known flip' : 'No flip'} on ${formatReleaseSpan(view.chart.setup.range)}.`,
    transitions.length > 0 && " It only follows the host's aliases and defaults.",
  ]);
}

function renderDiagnostic(diagnostic: Diagnostic, view: View): Child {
  return h('div', { class: 'warning' }, [
    h('h3', {}, capitalizeText(diagnostic.rule.replace('-', ' '))),
    h('p', {}, formatDiagnosticSummary(diagnostic, view.setup.host, view.selectedRow.subagent)),
    renderSourceLocation(diagnostic, view),
  ]);
}

function renderModelSources(view: View): Child {
  const { precedence, transformations, diagnostics = [] } = view.resolution;
  const title = h('h3', { class: 'caption' }, PRECEDENCE_TITLE);
  return [
    precedence.length > 0 && [title, renderPrecedenceList(view, precedence, transformations)],
    diagnostics.map((diagnostic) => renderDiagnostic(diagnostic, view)),
  ];
}

function renderEffortSources(view: View): Child {
  return renderPrecedenceList(view, view.resolution.effortPrecedence);
}

/** The resolution of the selected subagent on the selected release, with its flips and precedence lists. */
export function createResolutionPanel(update: UpdateState): Component {
  const sections = [
    createSelectionComponent(h('header'), renderHeading),
    createSelectionComponent(h('p', { class: 'resolution-summary', role: 'status' }), renderSummary),
    createSelectionComponent(h('div'), (view) => renderFlips(view, update)),
    createSelectionComponent(h('div'), renderModelSources),
  ];
  const effortList = createSelectionComponent(h('div'), renderEffortSources);
  const effort = h('details', { class: 'effort' }, h('summary', { class: 'caption' }, 'Effort'), effortList);
  const element = h('section', { class: 'card resolution', 'aria-label': 'The selected subagent' }, sections, effort);
  return composeComponents(element, ...sections, effortList);
}

/** In a single column the resolution panel is often off screen, so this bar keeps its answer at the bottom edge. */
export function createAnswerBar(resolutionPanel: HTMLElement): Component {
  const showPanel = (): void => resolutionPanel.scrollIntoView({ block: 'start' });
  const renderAnswer = ({ selectedRow, release, resolution, overrides, chart }: View): Child => [
    h('p', {}, [
      h('strong', {}, formatRowName(selectedRow.subagent)),
      h('small', {}, `on ${release}`, Object.keys(overrides).length > 0 && ', what-if'),
    ]),
    renderModelBadge(resolution, chart),
    createButton('Why?', showPanel),
  ];
  return createSelectionComponent(h('div', { class: 'answer-bar' }), renderAnswer);
}
