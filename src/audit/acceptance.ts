import { BASELINE_FILE, getIdentityKey } from '../config/config.ts';
import { getOrCompute } from '../core/collections.ts';
import type { FileSourceRef } from '../core/finding.ts';
import { toFileSourceRef } from '../rules/related-locations.ts';
import type { Rule } from '../rules/rule.ts';
import { createLocator, detectSyntax } from '../workspace/locate/index.ts';
import { getChildPath } from '../workspace/paths.ts';
import { ACCEPT_DIRECTIVE, type Workspace } from '../workspace/workspace.ts';
import type { Analysis } from './analysis.ts';
import { getConfig } from './request.ts';
import { getViolationKey, type RuleViolation } from './violations.ts';

/** Matches `# subagent-audit-accept model-flip: the reason`. The reason is required. */
const ACCEPT_COMMENT = new RegExp(String.raw`(?:#|//|<!--) ?${ACCEPT_DIRECTIVE} ([a-z, -]{1,200}):[ \t]*(?!-->)(\S.*)`);

export type AcceptComment = { line: number; ruleIds: string[]; reason: string };

export function parseAcceptComments(text: string): AcceptComment[] {
  return text.split('\n').flatMap((source, index) => {
    const [, ruleIds, rest = ''] = ACCEPT_COMMENT.exec(source) ?? [];
    const reason = rest.split('-->', 1).join().trim();
    return ruleIds ? { line: index + 1, ruleIds: ruleIds.split(/[ ,]+/), reason } : [];
  });
}

/** A comment in a subagent's Markdown file covers that subagent. Any other covers its own line and the next. */
export async function filterByComments(
  workspace: Workspace,
  violations: RuleViolation[],
  isSelected: (path: string, line: number) => boolean = () => true,
): Promise<RuleViolation[]> {
  if (workspace.filesWithAcceptDirective.size === 0) return violations;
  const commentCache = new Map<string, AcceptComment[]>();
  const getCommentLines = (path: string, rule: Rule): number[] =>
    getOrCompute(commentCache, path, () =>
      workspace.filesWithAcceptDirective.has(workspace.getRealPath(path) ?? '')
        ? parseAcceptComments(workspace.rereadFile(path))
        : [],
    ).flatMap(({ line, ruleIds }) => (ruleIds.includes(rule.id) && isSelected(path, line) ? line : []));
  const getCommentedRefs = ({ rule, violation }: RuleViolation): FileSourceRef[] =>
    violation.sourceRefs
      .flatMap((sourceRef) => toFileSourceRef(sourceRef, violation.subagent) ?? [])
      .filter(({ path }) => getCommentLines(path, rule).length > 0);

  const locate = await createLocator(workspace, violations.flatMap(getCommentedRefs));
  return violations.filter(({ rule, violation }) => {
    const file = violation.subject && violation.subagent?.file;
    if (file && detectSyntax(file) === 'markdown' && getCommentLines(file, rule).length > 0) return false;
    return !getCommentedRefs({ rule, violation }).some((sourceRef) => {
      const { line } = locate(sourceRef);
      return getCommentLines(sourceRef.path, rule).some((commentLine) => [line, line - 1].includes(commentLine));
    });
  });
}

/** Returns the violations that neither a comment nor the baseline accepts. */
export async function filterUnaccepted({ request }: Analysis, violations: RuleViolation[]): Promise<RuleViolation[]> {
  if (getConfig(request).allowAcceptances === false) return [...violations];
  const baselineKeys = new Set(request.baseline?.data.accepted.map(getIdentityKey));
  const remaining = violations.filter((item) => baselineKeys.size === 0 || !baselineKeys.has(getViolationKey(item)));
  return filterByComments(request.workspace, remaining);
}

/** The baseline path for the start directory. The file may not exist. */
export function getBaselinePath(workspace: Workspace): string {
  return getChildPath(workspace.start, BASELINE_FILE);
}
