import { formatCount } from '../core/format.ts';
import type { Change, Evidence } from '../core/release-data.ts';
import type { Host } from '../engine/host.ts';
import { escapeMarkdown, formatJson } from './escape.ts';
import { formatMarkdownTable } from './markdown-blocks.ts';
import { indentLines, joinParagraphs, renderLines, styleText, wrapText } from './terminal/lines.ts';
import type { Line, Terminal } from './terminal/lines.ts';

export interface HostHistory {
  host: Host;
  changes: readonly Change[];
}

function formatRelease({ after, release }: Change): string {
  return after ? `after ${after}, by ${release}` : release;
}

function formatEvidence(evidence: readonly Evidence[]): string {
  return evidence.map(({ kind, detail }) => `${kind}: ${detail}`).join('; ');
}

function formatDetails({ summary, evidence }: Pick<Change, 'summary' | 'evidence'>, { width }: Terminal): Line[] {
  return indentLines([...wrapText(summary, width - 2), ...wrapText(formatEvidence(evidence), width - 2, 'dim')]);
}

export function formatReleasesText(histories: readonly HostHistory[], terminal: Terminal): string {
  const blocks = histories.flatMap(({ host, changes }) => {
    const { releases, verified, proposals = [] } = host.data;
    const counts = `${formatCount(changes.length, 'known change')} in ${formatCount(Object.keys(releases).length, 'release')}`;
    return [
      [[styleText('bold', host.title), `: ${counts}, verified through ${verified.through} on ${verified.date}`]],
      changes.flatMap((change) => [
        [styleText('cyan', formatRelease(change)), `  ${releases[change.release]}  `, styleText('dim', change.kind)],
        ...formatDetails(change, terminal),
      ]),
      proposals.flatMap((proposal) => [
        [styleText('cyan', proposal.id), '  never released'],
        ...formatDetails(proposal, terminal),
      ]),
    ];
  });
  return renderLines(joinParagraphs(blocks), terminal);
}

export function formatChangesTable({ host, changes }: HostHistory): string {
  const rows = changes.map((change) => {
    const date = host.data.releases[change.release] ?? '';
    return [formatRelease(change), date, change.summary, formatEvidence(change.evidence)].map(escapeMarkdown);
  });
  return formatMarkdownTable(['Release', 'Date', 'Change', 'Evidence'], rows);
}

export function formatReleasesMarkdown(histories: readonly HostHistory[]): string {
  return `${histories.map((history) => `## ${history.host.title}\n\n${formatChangesTable(history)}`).join('\n\n')}\n`;
}

export function formatReleasesJson(histories: readonly HostHistory[]): string {
  const hosts = histories.map(({ host, changes }) => ({
    host: host.id,
    verified: host.data.verified,
    changes: changes.map(({ id, release, after = null, kind, summary, evidence }) => {
      return { id, release, after, date: host.data.releases[release] ?? null, kind, summary, evidence };
    }),
  }));
  return formatJson({ schemaVersion: 1, hosts });
}
