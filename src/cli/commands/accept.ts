import { getBaselinePath } from '../../audit/acceptance.ts';
import { partitionViolations } from '../../audit/check.ts';
import { formatRunOptions } from '../../audit/commands.ts';
import { openRequest } from '../../audit/open.ts';
import { analyzeWithMeasurements, loadComparison } from '../../audit/run.ts';
import { findUnmatchedEntries } from '../../audit/stale-entries.ts';
import { getIdentity, getViolationKey } from '../../audit/violations.ts';
import { getIdentityKey } from '../../config/config.ts';
import { deduplicateBy } from '../../core/collections.ts';
import { UsageError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { updateBaseline } from '../../fix/baseline.ts';
import { renderLines } from '../../reporters/terminal/lines.ts';
import { RULES } from '../../rules/index.ts';
import { parseChoice } from '../flags.ts';
import type { Invocation } from '../invocation.ts';

export async function runCommand({ operands, options, flags, streams }: Invocation): Promise<number> {
  const reason = flags.reason?.trim();
  if (!reason && !flags.prune) throw new UsageError('accept needs --reason TEXT, or --prune');
  if (reason === '...') throw new UsageError('Replace the ... after --reason with why the findings are accepted');
  const allRuleIds = RULES.map(({ id }) => id);
  const ruleIds = flags.rule?.map((id) => parseChoice('--rule', id, allRuleIds));

  const [directory = '.'] = operands;
  const request = await openRequest(directory, { ...options, dirs: operands });
  // With --staged the findings are those of the index, and the baseline to edit is that of the work tree.
  const { workspace, baseline } = options.staged
    ? await openRequest(directory, options, { forcesWorkTree: true })
    : request;
  if (reason && request.config?.data.allowAcceptances === false)
    throw new UsageError(`${request.config.path} forbids acceptances: allowAcceptances is false`);
  const analysis = await analyzeWithMeasurements(request);
  const { all, introduced } = await partitionViolations(analysis, await loadComparison(analysis));
  const selected = introduced.filter(
    ({ rule, violation }) => ruleIds?.includes(rule.id) ?? violation.severity !== 'note',
  );
  const runOptions = formatRunOptions(analysis) || undefined;
  const entries = reason
    ? deduplicateBy(selected, getViolationKey).map((item) => ({ ...getIdentity(item), reason, options: runOptions }))
    : [];
  const existingKeys = new Set(options.staged ? baseline?.data.accepted.map(getIdentityKey) : []);
  const added = entries.filter((entry) => !existingKeys.has(getIdentityKey(entry)));
  const { stale = [], unevaluated = [] } = flags.prune ? findUnmatchedEntries(analysis, all) : {};

  const { path = getBaselinePath(workspace), data } = baseline ?? {};
  const hasChanges = added.length + stale.length > 0;
  const { accepted = [] } = (hasChanges ? updateBaseline(workspace, path, stale, added) : data) ?? {};
  const formatEntries = ({ length }: readonly unknown[]): string => formatCount(length, 'entry', 'entries');
  const lines = [[`${path}: ${formatEntries(added)} added, ${stale.length} removed, ${accepted.length} in total.`]];
  if (unevaluated.length > 0) {
    lines.push([
      `Kept ${formatEntries(unevaluated)} that this run cannot evaluate: see docs/rules/stale-acceptance.md.`,
    ]);
  }
  if (options.staged && entries.length + stale.length > 0) lines.push([`Stage ${path} before you commit.`]);
  streams.out(renderLines(lines, streams.terminal));
  return 0;
}
