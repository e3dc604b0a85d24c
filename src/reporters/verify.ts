import { isVerified, type Comparison, type Outcome, type Verification } from '../audit/verify.ts';
import { formatList, truncateText } from '../core/format.ts';
import type { ResolvedModel } from '../core/resolution.ts';
import type { Observation } from '../verify/driver.ts';
import { formatJson } from './escape.ts';
import { formatRowName } from './grid.ts';
import { joinParagraphs, renderLines, styleText, wrapText } from './terminal/lines.ts';
import type { Line, Style, Terminal } from './terminal/lines.ts';
import { formatTable } from './terminal/table.ts';
import { formatFooter } from './text/sections.ts';

/** In table order: the outcomes that need attention come last. */
const OUTCOMES: Record<Outcome, { label: string; style: Style }> = {
  agrees: { label: 'as predicted', style: 'green' },
  unpredicted: { label: 'not predicted', style: 'dim' },
  unobserved: { label: 'not observed', style: 'yellow' },
  differs: { label: 'different', style: 'red' },
};

interface ObservedJson {
  status: 'runs' | 'absent' | 'unobserved';
  model: string | null;
  effort: string | null;
  note?: string;
}

function toObservedJson({ result, note }: Observation): ObservedJson {
  if (result !== null && result !== 'none') return { status: 'runs', model: result[0], effort: result[1] };
  return { status: result === 'none' ? 'absent' : 'unobserved', model: null, effort: null, note };
}

function formatModelCell({ status, model, effort }: ResolvedModel | ObservedJson): string {
  if (model !== null) return `${truncateText(model)}${effort === null ? '' : ` (${effort})`}`;
  if (status === 'choice') return 'a choice';
  return status === 'unobserved' ? '-' : status === 'unknown' ? status : 'does not run';
}

function formatComparisonRow({ subagent, predicted, observation, outcome }: Comparison): Line {
  const { label, style } = OUTCOMES[outcome];
  const name = truncateText(formatRowName(subagent), 60);
  return [name, formatModelCell(predicted), formatModelCell(toObservedJson(observation)), styleText(style, label)];
}

/** The distinct messages that the host printed for subagents whose outcome is not `agrees`. */
function formatHostMessages(comparisons: readonly Comparison[], { width }: Terminal): Line[] {
  const withNotes = comparisons.filter(({ outcome, observation }) => outcome !== 'agrees' && observation.note);
  return [...Map.groupBy(withNotes, ({ observation }) => observation.note)].flatMap(([note, group]) => {
    const names = group.map(({ subagent }) => subagent.name);
    return wrapText(`For ${formatList(names, 3)}, the host said: ${note}`, width);
  });
}

export function formatVerifyText(verification: Verification, terminal: Terminal): string {
  const { host, release, assumes, notes, comparisons } = verification;
  const groups = Object.entries(OUTCOMES)
    .map(([outcome, { label }]) => ({ label, members: comparisons.filter((item) => item.outcome === outcome) }))
    .filter(({ members }) => members.length > 0);
  const header = ['subagent', 'predicted', 'observed'].map((title) => styleText('bold', title));
  const outcomeCounts = groups.map(({ label, members }) => `${members.length} ${label}`).join(', ');
  const footerLines = assumes.length > 0 ? [`Assumes: ${assumes.join('; ')}.`, ...notes] : notes;
  const blocks = [
    formatTable([header, ...groups.flatMap(({ members }) => members.map(formatComparisonRow))]),
    formatHostMessages(comparisons, terminal),
    [...formatFooter(footerLines, terminal), [styleText('bold', `${host.title} ${release}: ${outcomeCounts}.`)]],
  ];
  return renderLines(joinParagraphs(blocks), terminal);
}

function toComparisonJson({ subagent: { kind, name, file }, predicted, observation, outcome }: Comparison): object {
  const { status, model, effort, candidates, reason } = predicted;
  const observed = toObservedJson(observation);
  return { kind, name, file, outcome, predicted: { status, model, effort, candidates, reason }, observed };
}

export function formatVerifyJson(verification: Verification): string {
  const { host, release, sandboxed, assumes, notes, comparisons } = verification;
  return formatJson({
    schemaVersion: 1,
    host: host.id,
    release,
    sandboxed,
    agrees: isVerified(verification),
    assumptions: assumes,
    notes,
    subagents: comparisons.map(toComparisonJson),
  });
}
