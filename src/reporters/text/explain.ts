import type { ExplainResult, Explanation } from '../../audit/explain.ts';
import { formatList, formatReleaseSpan, truncateText } from '../../core/format.ts';
import { getOutcomeKey, type PrecedenceEntry } from '../../core/resolution.ts';
import type { Setting } from '../../core/setting.ts';
import { formatOutcome, formatPriceRatio } from '../../engine/model-change.ts';
import { DEFAULT_SETUP, formatSetupLabel } from '../../engine/setup.ts';
import { mergeSpans, type Transition } from '../../engine/transitions.ts';
import { toFileSourceRef } from '../../rules/related-locations.ts';
import { formatEffortLabel } from '../grid.ts';
import {
  formatDiagnosticSummary,
  formatResolutionSummary,
  PRECEDENCE_TITLE,
  STATE_LABELS,
} from '../resolution-summary.ts';
import { createSection, indentLines, joinParagraphs, renderLines, styleText, wrapText } from '../terminal/lines.ts';
import type { Line, Terminal, TextSegment } from '../terminal/lines.ts';
import { formatTable } from '../terminal/table.ts';
import { getModelStyle } from './list.ts';
import { formatFooter } from './sections.ts';

const STATE_STYLES = { decided: 'green', outranked: 'yellow', 'not-set': 'dim' } as const;

function formatPriceChange(ratio: number | null): TextSegment {
  if (ratio === null) return '';
  if (ratio === 1) return styleText('dim', formatPriceRatio(ratio));
  const [style, direction] = ratio > 1 ? (['red', 'more expensive'] as const) : (['green', 'cheaper'] as const);
  return styleText(style, `${direction}: ${formatPriceRatio(ratio)}`);
}

/** One table row for each span, followed by the cause of its transition and the reason for its status. */
function formatTimeline(explanation: Explanation, { catalogue }: ExplainResult, { width }: Terminal): Line[] {
  const spans = mergeSpans(explanation.timeline.spans);
  const transitions = [...explanation.modelTransitions, ...explanation.effortTransitions];
  const findTransition = (release: string): Transition | undefined =>
    transitions.find(({ after }) => after.from === release);
  const cells = spans.map(({ from, to, resolution }) => {
    const before = findTransition(from)?.before.resolution;
    const isModelChange = before && getOutcomeKey(before) !== getOutcomeKey(resolution);
    return [
      formatReleaseSpan({ from, to }),
      styleText(getModelStyle(resolution, catalogue), formatOutcome(resolution)),
      styleText('dim', formatEffortLabel(resolution)),
      formatPriceChange(isModelChange ? catalogue.getPriceRatio(before.model, resolution.model) : null),
    ];
  });
  const rows = formatTable(cells);
  return spans.flatMap(({ from, resolution }, index) => {
    const notes = [findTransition(from)?.cause?.summary, resolution.reason].filter((text) => text !== undefined);
    return [rows[index] ?? [], ...indentLines(wrapText(notes, width - 6, 'dim'), 4)];
  });
}

function formatHeading({ setup, subagent, release, resolution, equivalentSetups }: Explanation, width: number): Line[] {
  const setups = [formatSetupLabel(setup), ...equivalentSetups];
  const setupSuffix = setups.join() === DEFAULT_SETUP ? '' : `, in ${formatList(setups, 3)}`;
  const origin = subagent.file ?? (subagent.kind === 'main' ? 'the conversation' : 'built in');
  return [
    [styleText('bold', subagent.name), styleText('dim', `  ${origin}${setupSuffix}`)],
    ...wrapText(`On ${setup.host.title} ${release}, ${formatResolutionSummary(subagent, resolution)}`, width),
  ];
}

function formatExplanation(explanation: Explanation, result: ExplainResult, terminal: Terminal): Line[] {
  const { setup, subagent, resolution } = explanation;
  const { precedence, effortPrecedence, transformations = [], diagnostics = [] } = resolution;
  const formatSource = (setting: Pick<Setting, 'sourceRef' | 'origin'> | undefined): TextSegment => {
    const sourceRef = toFileSourceRef(setting?.sourceRef, subagent);
    const location = sourceRef && result.locate(sourceRef);
    return location ? styleText('cyan', `${location.path}:${location.line}`) : styleText('dim', setting?.origin ?? '');
  };
  const formatPrecedence = (entries: readonly PrecedenceEntry[]): Line[] => {
    const cells = entries.map(({ state, source, setting }) => {
      const stateLabel = styleText(STATE_STYLES[state], STATE_LABELS[state]);
      return [stateLabel, source, truncateText(setting?.value ?? ''), formatSource(setting)];
    });
    return formatTable(cells).flatMap((row, index) => {
      return [row, ...indentLines(wrapText(entries[index]?.note || [], terminal.width - 15, 'dim'), 13)];
    });
  };
  const modelLines = [
    ...formatPrecedence(precedence),
    ...transformations.map(({ note, setting }) => [styleText('dim', 'then'), ` ${note}  `, formatSource(setting)]),
  ];
  const diagnosticLines = diagnostics.flatMap((diagnostic) => [
    ...wrapText(formatDiagnosticSummary(diagnostic, setup.host, subagent), terminal.width - 2, 'yellow'),
    ...(diagnostic.sourceRef ? [[formatSource(diagnostic)]] : []),
  ]);
  return joinParagraphs([
    formatHeading(explanation, terminal.width),
    createSection(PRECEDENCE_TITLE, modelLines),
    createSection('Effort', formatPrecedence(effortPrecedence)),
    createSection('Problems', diagnosticLines),
    createSection('Across the range', formatTimeline(explanation, result, terminal)),
  ]);
}

export function formatExplainText(result: ExplainResult, footerLines: readonly string[], terminal: Terminal): string {
  const blocks = result.explanations.map((explanation) => formatExplanation(explanation, result, terminal));
  return renderLines(joinParagraphs([...blocks, formatFooter(footerLines, terminal)]), terminal);
}
