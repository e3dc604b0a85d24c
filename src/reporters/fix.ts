import type { Analysis } from '../audit/analysis.ts';
import type { Repo, Report } from '../audit/report.ts';
import { formatCount, formatList, truncateText } from '../core/format.ts';
import { getOutcomeKey } from '../core/resolution.ts';
import type { Edit } from '../engine/host.ts';
import { createModelChange } from '../engine/model-change.ts';
import { formatSetupTitle } from '../engine/setup.ts';
import type { Fix } from '../fix/index.ts';
import { formatSubagentNames, formatSubagents, getAffectedSubagents } from '../rules/related-locations.ts';
import { toDisplayPath } from './findings.ts';
import { toAnswerJson, toRunJson, toSubagentRefJson } from './json/common.ts';
import { formatFooterLines } from './messages.ts';
import { formatModelPairSuffix } from './model-changes.ts';
import { createSection, indentLines, joinParagraphs, renderLines, styleText, wrapText } from './terminal/lines.ts';
import type { Line, Terminal } from './terminal/lines.ts';
import { formatTable } from './terminal/table.ts';
import { formatFailures, formatFooter } from './text/sections.ts';

type FixAnalysis = Analysis & { fix: Fix };

function formatEdit({ key, value }: Edit): string {
  if (key.length === 0) return 'add a short prompt';
  return value === null ? `remove ${key.join('.')}` : `set ${key.join('.')} to ${truncateText(String(value))}`;
}

/** One line for each change of model or effort that the edits cause besides the intended ones. */
function formatSideEffects({ fix, catalogue }: FixAnalysis): string[] {
  const groups = Map.groupBy(fix.moved, ({ target, before, after, release }) => {
    const change =
      getOutcomeKey(before) === getOutcomeKey(after)
        ? `effort ${before.effort ?? 'none'} to ${after.effort ?? 'none'}`
        : createModelChange(before, after, catalogue).labelWithPrice;
    const scope = formatSetupTitle(target.setup, { from: release, to: release });
    return `${change} on ${scope}${formatModelPairSuffix(before, after, catalogue)}`;
  });
  return [...groups].map(([description, group]) => {
    const subagents = getAffectedSubagents(group.map(({ target }) => target));
    return `${formatSubagentNames(subagents, Infinity)}: ${description}`;
  });
}

function formatOffer({ allow, effects, targets, isComplete }: Fix['offers'][number]): string {
  const names = formatSubagentNames(getAffectedSubagents(targets), 5);
  const coverage = isComplete ? 'on every release in range' : 'on most releases, but not all';
  const suffix = effects.length > 1 ? ', and does the same for the others' : '';
  return `--allow ${allow} would keep ${names} ${coverage}. It ${effects[0]}${suffix}.`;
}

function formatRepo(repo: Repo<FixAnalysis>, isDryRun: boolean, { width }: Terminal): Line[] {
  const { edits, fixed, remaining, uneditableSources, refusals, offers, introduced } = repo.fix;
  const editRows = edits.map((edit) => [styleText('cyan', toDisplayPath(repo, edit.path)), formatEdit(edit)]);
  const { base, staged = false } = repo.request.options;
  const noFlipReason =
    base === undefined ? 'no setting flips in this range' : `the change since ${base} causes no flip`;
  const noEditMessage = remaining.length > 0 ? 'No file was changed.' : `Nothing to fix: ${noFlipReason}.`;
  const fixedNames = fixed.length > 0 && formatSubagents(getAffectedSubagents(fixed));
  const unfixed = remaining.map(({ message }) => `${message}.`);
  if (uneditableSources.length > 0)
    unfixed.push(`fix cannot edit the setting in ${formatList(uneditableSources, 3)}: change it there.`);
  for (const [reason, group] of Map.groupBy(refusals, (refusal) => refusal.reason)) {
    const paths = group.map(({ path }) => toDisplayPath(repo, path));
    unfixed.push(`Did not edit ${formatList(paths, 3)}: ${reason}.`);
  }
  const newFindings = introduced.map(({ severity, rule, message }) => `${severity} ${rule}: ${message}.`);
  return joinParagraphs([
    createSection(
      `${isDryRun ? 'Would edit' : 'Edited'} ${formatCount(new Set(edits.map(({ path }) => path)).size, 'file')}`,
      formatTable(editRows),
    ),
    edits.length === 0 && [[noEditMessage]],
    edits.length > 0 && !isDryRun && staged && [['Stage these files before you commit.']],
    fixedNames && [[styleText('green', `Resolved again: every release in range agrees on ${fixedNames}.`)]],
    createSection(isDryRun ? 'This would also move' : 'This also moves', wrapText(formatSideEffects(repo), width - 2)),
    createSection('Not fixed', wrapText(unfixed, width - 2)),
    createSection('New findings', wrapText(newFindings, width - 2)),
    createSection('Requires --allow', wrapText(offers.map(formatOffer), width - 2)),
  ]);
}

export function formatFixText(report: Report<FixAnalysis>, isDryRun: boolean, terminal: Terminal): string {
  const blocks = report.repos.flatMap((repo) => {
    const lines = formatRepo(repo, isDryRun, terminal);
    return [
      report.isMultiRepo ? [[styleText('bold', repo.dir)], ...indentLines(lines)] : lines,
      formatFooter(formatFooterLines(repo, report.today), terminal),
    ];
  });
  return renderLines(joinParagraphs([...blocks, formatFailures(report)]), terminal);
}

export function toFixJson(report: Report<FixAnalysis>, isDryRun: boolean): object {
  const { repos } = report;
  return {
    ...toRunJson(report),
    written: !isDryRun,
    edits: repos.flatMap(({ dir, fix }) => fix.edits.map((edit) => ({ repo: dir, ...edit }))),
    moved: repos.flatMap((repo) =>
      repo.fix.moved.map(({ target, release, before, after }) => ({
        ...toSubagentRefJson(repo, target.setup, target.subagent),
        before: { release, ...toAnswerJson(before, repo.catalogue) },
        after: { release, ...toAnswerJson(after, repo.catalogue) },
      })),
    ),
    remaining: repos.flatMap(({ dir: repo, fix }) => {
      const findings = [...fix.remaining, ...fix.introduced];
      return findings.map(({ rule, severity, subagents, message }) => ({ repo, rule, severity, subagents, message }));
    }),
    refused: repos.flatMap(({ dir, fix }) => fix.refusals.map((refusal) => ({ repo: dir, ...refusal }))),
    offers: repos.flatMap(({ dir, fix }) =>
      fix.offers.map((offer) => ({ repo: dir, allow: offer.allow, message: formatOffer(offer) })),
    ),
  };
}
