import { isDeepStrictEqual } from 'node:util';
import { getIdentityKey, type Config } from '../config/config.ts';
import { WEAKENING_TESTS } from '../config/strictness.ts';
import { groupBy } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import { compareSeverity, type FileSourceRef } from '../core/finding.ts';
import { formatCount, truncateText } from '../core/format.ts';
import { createMessage } from '../rules/messages.ts';
import { createPolicyViolation, policyChange, type PolicyChange } from '../rules/policy-change.ts';
import { getRelativePath } from '../workspace/paths.ts';
import { Workspace } from '../workspace/workspace.ts';
import { filterByComments, filterUnaccepted, parseAcceptComments, type AcceptComment } from './acceptance.ts';
import { analyzeRepository, type Analysis } from './analysis.ts';
import { detectRenames, type Side } from './compare-pairing.ts';
import { compareAnalyses, type Comparison } from './compare.ts';
import { getConfigDirectory } from './load-config.ts';
import { getConfig, reachesFailOn, type Request } from './request.ts';
import { applySeverityOverride, createFindings, getViolationKey, type RuleViolation } from './violations.ts';

/** Keys with no effect of their own. The keys that `extends` adds are compared. */
const NEUTRAL_KEYS = new Set(['$schema', 'version', 'extends']);

/** The errors and warnings that the change would have with the config `data`. Empty if `data` does not fit the head. */
async function detectWithConfig(base: Analysis, head: Analysis, data: Config): Promise<RuleViolation[]> {
  const workspace = new Workspace(head.request.workspace.options);
  const path = (head.request.config ?? base.request.config)?.path ?? '';
  const request: Request = { ...head.request, workspace, config: { path, data } };
  workspace.addIgnorePatterns(getConfigDirectory(request), data.paths?.ignore ?? []);
  try {
    const analysis = await analyzeRepository(request);
    const { introduced, preexisting } = await compareAnalyses(base, analysis);
    const violations = await filterUnaccepted(analysis, [...introduced, ...preexisting]);
    return violations.filter(({ violation }) => violation.severity !== 'note');
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return [];
  }
}

/** One change per top-level key. What a key hides is found by applying it alone to the base's config. */
async function findConfigChanges(base: Analysis, head: Analysis): Promise<PolicyChange[]> {
  const [before, after] = [getConfig(base.request), getConfig(head.request)];
  const keys = (Object.keys({ ...before, ...after }) as (keyof Config)[]).filter(
    (key) => !NEUTRAL_KEYS.has(key) && !isDeepStrictEqual(before[key], after[key]),
  );
  const original = keys.length > 0 ? await detectWithConfig(base, head, before) : [];
  const changes: PolicyChange[] = [];
  for (const key of keys) {
    const data = { ...before, [key]: after[key] };
    const remaining = groupBy(original.length > 0 ? await detectWithConfig(base, head, data) : [], getViolationKey);
    const isKept = (item: RuleViolation): boolean =>
      (reachesFailOn(item.violation, data.failOn) || !reachesFailOn(item.violation, before.failOn)) &&
      (remaining.get(getViolationKey(item)) ?? []).some(
        ({ violation }) => compareSeverity(violation, item.violation) <= 0,
      );
    const hidden = original.filter((item) => !isKept(item));
    const isWeaker = hidden.length > 0 || WEAKENING_TESTS[key]?.(before, after) === true;
    const [headFile, baseFile] = [head.request.config, base.request.config];
    const path = headFile?.keyPaths?.[key] ?? baseFile?.keyPaths?.[key] ?? '.';
    changes.push({
      severity: isWeaker ? 'warning' : 'note',
      group: key,
      message: createMessage(isWeaker ? 'weakensConfig' : 'editsConfig', { key, path }),
      sourceRefs: [{ path, key: [key] }],
      hiddenFindings: isWeaker ? createFindings(head, hidden) : undefined,
    });
  }
  return changes;
}

function createAcceptance(
  head: Analysis,
  reason: string,
  refs: FileSourceRef[],
  hidden: RuleViolation[],
): PolicyChange {
  const { path = '' } = refs[0] ?? {};
  const isIgnored = getConfig(head.request).allowAcceptances === false;
  const args = { path, reason: truncateText(reason) };
  const message = createMessage(isIgnored ? 'addsIgnoredAcceptance' : 'addsAcceptance', args);
  const hiddenFindings = isIgnored ? undefined : createFindings(head, hidden);
  return { severity: 'note', group: `${path} ${reason}`, message, sourceRefs: refs, hiddenFindings };
}

function findBaselineChanges(base: Analysis, head: Analysis, violations: RuleViolation[]): PolicyChange[] {
  const [before, after] = [base.request.baseline, head.request.baseline];
  const path = (after ?? before)?.path ?? '';
  const baseKeys = new Set(before?.data.accepted.map(getIdentityKey));
  const entries = (after?.data.accepted ?? []).map((entry, index) => ({ ...entry, index, key: getIdentityKey(entry) }));
  const added = entries.filter(({ key }) => !baseKeys.has(key));
  const violationsByKey = groupBy(added.length > 0 ? violations : [], getViolationKey);
  const changes = [...groupBy(added, ({ reason }) => reason)].map(([reason, group]) => {
    const hidden = group.flatMap(({ key }) => violationsByKey.get(key) ?? []);
    return createAcceptance(head, reason, [{ path, key: ['accepted', group[0].index] }], hidden);
  });
  const removedCount = baseKeys.difference(new Set(entries.map(({ key }) => key))).size;
  if (removedCount === 0) return changes;
  const message = createMessage('removesAcceptances', { entries: formatCount(removedCount, 'entry', 'entries'), path });
  return [...changes, { severity: 'note', group: `${path} removed`, message, sourceRefs: [{ path }] }];
}

function listAcceptComments(workspace: Workspace): (AcceptComment & { path: string })[] {
  return [...workspace.filesWithAcceptDirective]
    .flatMap((realPath) => getRelativePath(workspace.options.root, realPath) ?? [])
    .flatMap((path) => parseAcceptComments(workspace.rereadFile(path)).map((comment) => ({ ...comment, path })));
}

async function findCommentChanges(base: Analysis, head: Analysis, found: RuleViolation[]): Promise<PolicyChange[]> {
  const [baseWorkspace, workspace] = [base.request.workspace, head.request.workspace];
  if (workspace.filesWithAcceptDirective.size === 0) return [];
  const mapPath = detectRenames(baseWorkspace, workspace);
  const getKey = ({ path, ruleIds, reason }: AcceptComment & { path: string }, side: Side): string =>
    [mapPath(path, side), ruleIds.join(), reason].join('\0');
  const existing = groupBy(listAcceptComments(baseWorkspace), (comment) => getKey(comment, 'base'));
  const added = listAcceptComments(workspace).filter((comment) => !existing.get(getKey(comment, 'head'))?.pop());
  const changes: PolicyChange[] = [];
  for (const [reason, comments] of groupBy(added, (comment) => comment.reason)) {
    const locations = new Set(comments.map(({ path, line }) => `${workspace.toAbsolutePath(path)}:${line}`));
    const isSelected = (path: string, line: number): boolean => locations.has(`${workspace.getRealPath(path)}:${line}`);
    const remaining = new Set(await filterByComments(workspace, found, isSelected));
    const sourceRefs = comments.map(({ path, line }) => ({ path, line }));
    const hidden = found.filter((item) => !remaining.has(item));
    changes.push(createAcceptance(head, reason, sourceRefs, hidden));
  }
  return changes;
}

/** The `policy-change` violations. The base's config sets their severity, so that a change cannot silence them. */
export async function detectPolicyChanges(
  base: Analysis,
  head: Analysis,
  comparison: Comparison,
): Promise<RuleViolation[]> {
  const violations = [...comparison.introduced, ...comparison.preexisting];
  const changes = [
    ...(await findConfigChanges(base, head)),
    ...findBaselineChanges(base, head, violations),
    ...(await findCommentChanges(base, head, violations)),
  ];
  // A change that cannot hide anything stays a note.
  return changes.map(createPolicyViolation).flatMap((violation) => {
    const overridden = applySeverityOverride(base, policyChange, [violation]);
    return violation.change.hiddenFindings || overridden.length === 0 ? overridden : { rule: policyChange, violation };
  });
}
