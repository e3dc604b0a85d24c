import { getIdentityKey, type Identity } from '../config/config.ts';
import { deduplicate, groupBy } from '../core/collections.ts';
import { compareSeverity, type FileSourceRef, type Finding, type RelatedLocation } from '../core/finding.ts';
import { truncateText } from '../core/format.ts';
import { formatMessage, type Message } from '../core/message.ts';
import { compareVersions } from '../core/release-data.ts';
import { formatSetupLabel, type Setup } from '../engine/setup.ts';
import { RULES, SETUP_RULES } from '../rules/index.ts';
import { createMessage } from '../rules/messages.ts';
import { createSkippedViolations, notAudited } from '../rules/not-audited.ts';
import { getAffectedSubagents } from '../rules/related-locations.ts';
import type { CommandSuggestion, NonEmptyArray, Rule, Violation } from '../rules/rule.ts';
import { unverifiedRelease } from '../rules/unverified-release.ts';
import { isInRepo } from '../workspace/paths.ts';
import { getSetups, type Analysis } from './analysis.ts';
import { formatCommand } from './commands.ts';
import type { Bump } from './compare-bumps.ts';
import { getConfig } from './request.ts';
import { findUnverifiedViolations } from './unverified.ts';

/** A host's message may quote a name or a value of any length. */
const MAX_MESSAGE_LENGTH = 500;

export interface RuleViolation {
  rule: Rule;
  violation: Violation;
}

export function getIdentity({ rule, violation: { setup, subject, cause, path } }: RuleViolation): Identity {
  return { rule: rule.id, host: setup?.host.id ?? null, subject, cause, path };
}

export function getViolationKey(ruleViolation: RuleViolation): string {
  return getIdentityKey(getIdentity(ruleViolation));
}

/** Violations with the same key form one finding. */
export function getFindingKey({ rule, violation }: RuleViolation): string {
  return `${rule.id} ${violation.setup?.host.id} ${violation.group}`;
}

/** Applies the severity that the config file sets for `rule`. Returns no violations if that is `off`. */
export function applySeverityOverride({ request }: Analysis, rule: Rule, violations: Violation[]): RuleViolation[] {
  const severity = getConfig(request).rules?.[rule.id];
  if (severity === 'off') return [];
  return violations.map((violation) => ({ rule, violation: severity ? { ...violation, severity } : violation }));
}

export function detectSetupViolations(analysis: Analysis, setups: readonly Setup[]): RuleViolation[] {
  const context = {
    catalogue: analysis.catalogue,
    config: getConfig(analysis.request),
    newestReleases: new Map(analysis.hosts.map(({ host, range }) => [host.id, range.to])),
  };
  return SETUP_RULES.flatMap((rule) =>
    setups.flatMap((setup) => applySeverityOverride(analysis, rule, rule.detect(setup, context))),
  );
}

/** All violations, including accepted ones. */
export function detectViolations(analysis: Analysis, bumps?: readonly Bump[]): RuleViolation[] {
  const skippedViolations = createSkippedViolations(analysis.request.workspace.skippedPaths);
  const notAuditedViolations = applySeverityOverride(analysis, notAudited, skippedViolations);
  const unverified = analysis.hosts.flatMap((hostAnalysis) => findUnverifiedViolations(hostAnalysis, bumps));
  return [
    ...detectSetupViolations(analysis, getSetups(analysis)),
    ...notAuditedViolations,
    ...applySeverityOverride(analysis, unverifiedRelease, unverified),
  ];
}

/** GitHub and GitLab only show findings on files in the repo, so this prefers one even if no line causes the finding. */
function findPrimarySourceRef(locations: RelatedLocation[], violations: NonEmptyArray<Violation>): FileSourceRef {
  const { setup } = violations[0];
  const fallbackPath =
    setup?.loaded.settingsFile ??
    violations.find(({ subagent }) => subagent?.file)?.subagent?.file ??
    setup?.loaded.subagents.find(({ file }) => file)?.file;
  const candidates = [...locations, setup].flatMap((item) => item?.sourceRef ?? []);
  if (fallbackPath) candidates.push({ path: fallbackPath });
  return candidates.find(({ path }) => isInRepo(path)) ?? candidates[0] ?? { path: setup?.directory ?? '.' };
}

function formatText(text: Message | string): string {
  return typeof text === 'string' ? text : formatMessage(text);
}

/** A flip that a bump crosses lies before the new range: `fix` and `accept` need the base, and `explain` a range. */
function getBaseArgs(
  { args }: CommandSuggestion,
  { request }: Analysis,
  base?: BaseVersions,
  bump?: BaseVersions['bumps'][number],
): string[] {
  if (args[0] === 'explain') return bump ? ['--range', `${bump.host}@>=${bump.from}`] : [];
  // `git commit -a` and `git commit PATH` discard their index if the hook fails. The changes are in the work tree.
  const isTemporaryIndex = request.gitHead?.repository.env?.GIT_INDEX_FILE?.endsWith('.lock');
  const baseArgs = base?.ref ? ['--base', base.ref] : [];
  if (!request.options.staged || isTemporaryIndex) return baseArgs;
  return base?.ref === 'HEAD' ? ['--staged'] : ['--staged', ...baseArgs];
}

/** Groups violations into one finding per cause, sorted by severity and then by rule. */
export function createFindings(
  analysis: Analysis,
  ruleViolations: readonly RuleViolation[],
  base?: BaseVersions,
): Finding[] {
  const groups = groupBy(ruleViolations, getFindingKey);
  const findings = Array.from(groups, ([cause, [{ rule, violation: first }, ...others]]): Finding => {
    const violations: NonEmptyArray<Violation> = [first, ...others.map(({ violation }) => violation)];
    const { message, explanation, relatedLocations = [], details, suggestions = [] } = rule.describe(violations);
    const { severity } = violations.reduce((a, b) => (compareSeverity(b, a) < 0 ? b : a));
    const [host, release] = [first.setup?.host.id ?? null, first.release];
    const crossedBump = base?.bumps.find(
      (bump) => bump.host === host && release && compareVersions(release, bump.to) <= 0,
    );
    const acceptance = { label: createMessage('acceptWithBase'), args: ['accept', '--reason', '...'] };
    const formatSuggestion = (suggestion: Message | CommandSuggestion | string): string => {
      if (typeof suggestion === 'string' || !('label' in suggestion)) return formatText(suggestion);
      const command = formatCommand(suggestion, analysis, getBaseArgs(suggestion, analysis, base, crossedBump));
      return `${formatMessage(suggestion.label)}: ${command}`;
    };
    return {
      rule: rule.id,
      severity,
      host,
      release,
      cause,
      ...(rule !== unverifiedRelease && first.setup?.measurements?.releases[release ?? ''] && { isMeasured: true }),
      message: truncateText(formatMessage(message), MAX_MESSAGE_LENGTH),
      explanation: explanation?.flatMap((text) => (text ? formatText(text) : [])).join(' ') || undefined,
      relatedLocations,
      details: details?.map(formatText),
      suggestions: [...suggestions, ...(crossedBump && severity !== 'note' ? [acceptance] : [])].map(formatSuggestion),
      subagents: deduplicate(getAffectedSubagents(violations).map(({ name }) => name)),
      setups: deduplicate(deduplicate(violations.flatMap(({ setup }) => setup ?? [])).map(formatSetupLabel)),
      sourceRef: findPrimarySourceRef(relatedLocations, violations),
    };
  });
  const getRuleIndex = (finding: Finding): number => RULES.findIndex(({ id }) => id === finding.rule);
  return findings.sort((a, b) => compareSeverity(a, b) || getRuleIndex(a) - getRuleIndex(b));
}

/** A base commit, and the pinned versions that changed since. */
export interface BaseVersions {
  /** Unset in a preview, which compares a repo with itself under other assumptions. */
  ref?: string;
  bumps: { host: string; from: string; to: string }[];
}
