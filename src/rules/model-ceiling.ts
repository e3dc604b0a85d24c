import { EFFORT_LEVELS, type Ceiling } from '../config/config.ts';
import { deduplicate, groupBy } from '../core/collections.ts';
import { capitalizeText, formatCount, formatList, formatReleaseSpan } from '../core/format.ts';
import { findDecidingEntry, type PrecedenceEntry, type Resolution } from '../core/resolution.ts';
import { isUserSetting } from '../core/setting.ts';
import type { Catalogue } from '../engine/catalogue.ts';
import type { Subagent } from '../engine/host.ts';
import { formatOutcome } from '../engine/model-change.ts';
import type { Setup } from '../engine/setup.ts';
import type { Span } from '../engine/timeline.ts';
import { createMessage } from './messages.ts';
import {
  createRelatedLocation,
  deduplicateLocations,
  formatAffected,
  formatSubagentNames,
  getAffectedSubagents,
} from './related-locations.ts';
import type { RuleContext, SetupRule, Violation } from './rule.ts';

/** What a ceiling limits. */
type Limit = 'family' | 'effort';

interface CeilingViolation extends Violation {
  setup: Setup;
  limit: Limit;
  ceiling: string;
  /** The highest family or effort that the subagent reaches. Unset if it only has one that cannot be ranked. */
  level?: string;
  /** From the first affected release to the last, with the resolution of the last. */
  span: Span;
}

const UNRANKED = -1;

/** An unknown Claude id is ranked by the family in its name, so that a ceiling also applies to future models. */
function getFamilyRank(id: string, catalogue: Catalogue): number {
  const tokens = id.includes('claude-') ? id.split(/[^a-z]/) : [];
  const family = catalogue.getFamily(id);
  return catalogue.families.findLastIndex((candidate) => (family ? candidate === family : tokens.includes(candidate)));
}

/** The rank of the most expensive model that may run, or `undefined` if the subagent does not run. */
function getHighestRank({ status, model, candidates = [] }: Resolution, catalogue: Catalogue): number | undefined {
  if (status === 'absent' || status === 'fails') return undefined;
  return Math.max(UNRANKED, ...[model ?? [], candidates].flat().map((id) => getFamilyRank(id, catalogue)));
}

function getEffortRank({ effort }: Resolution): number {
  return effort === null ? 0 : EFFORT_LEVELS.indexOf(effort);
}

function findDecidingSource({ resolution }: Span, limit: Limit): PrecedenceEntry | undefined {
  return findDecidingEntry(limit === 'effort' ? resolution.effortPrecedence : resolution.precedence);
}

/** An exception overrides the limits that it names, and lifts all of them if it names none. */
function getLimits(policy: Ceiling, { kind, name, file }: Subagent): Pick<Ceiling, Limit> {
  if (kind === 'main' || (file === null && policy.builtIns === false)) return {};
  const exception = policy.exceptions?.find(({ subagent }) => subagent === name);
  return exception && !exception.family && !exception.effort ? {} : { ...policy, ...exception };
}

function detectViolations(setup: Setup, { catalogue, config }: RuleContext, limit: Limit): CeilingViolation[] {
  const { ceiling: policy } = config;
  if (!policy) return [];
  const isEffort = limit === 'effort';
  const levels: readonly string[] = isEffort ? EFFORT_LEVELS : catalogue.families;
  const prefix = isEffort ? 'effort ' : '';
  return setup.subagentTimelines.flatMap(({ subagent, timeline }) => {
    const ceiling = getLimits(policy, subagent)[limit];
    if (!ceiling) return [];
    const ranks = timeline.spans.map(({ resolution }) =>
      isEffort ? getEffortRank(resolution) : getHighestRank(resolution, catalogue),
    );
    const isAbove = (rank = UNRANKED): boolean => rank > levels.indexOf(ceiling);
    const highestRank = Math.max(...ranks.map((rank) => rank ?? UNRANKED));
    const level = isAbove(highestRank) ? levels[highestRank] : undefined;
    const spans = timeline.spans.filter((_, index) => (level ? isAbove(ranks[index]) : ranks[index] === UNRANKED));
    const [first, last] = [spans[0], spans.at(-1)];
    if (!first || !last) return [];
    const sourceRef = findDecidingSource(last, limit)?.setting?.sourceRef;
    return {
      setup,
      subagent,
      limit,
      ceiling,
      level,
      span: { ...last, from: first.from },
      severity: level ? 'error' : 'note',
      subject: subagent.name,
      cause: `${prefix}${level ?? 'unranked'} above ${ceiling}`,
      path: '',
      release: first.from === setup.range.from ? null : first.from,
      group: `${prefix}${level ? ceiling : 'unranked'}`,
      sourceRefs: sourceRef ? [sourceRef] : [],
      endsAtRelease: last.to !== setup.range.to,
    };
  });
}

export const modelCeiling: SetupRule<CeilingViolation> = {
  id: 'model-ceiling',
  summary: 'A subagent runs above the family or the effort that the config file allows.',
  help: 'Give the subagent a cheaper model, or list it with a reason under `ceiling.exceptions`.',
  detect: (setup, context) => [
    ...detectViolations(setup, context, 'family'),
    ...detectViolations(setup, context, 'effort'),
  ],

  describe(violations) {
    const { setup, limit, ceiling, level } = violations[0];
    const args = { host: setup.host.title, affected: formatAffected(violations) };
    if (!level) {
      if (limit === 'effort') return { message: createMessage('unrankedEffort', args) };
      const models = formatList(deduplicate(violations.map(({ span }) => formatOutcome(span.resolution))), 3);
      return { message: createMessage('unrankedModels', { ...args, models }) };
    }
    const locations = violations.flatMap(({ span, subagent }) => {
      const { setting, source } = findDecidingSource(span, limit) ?? {};
      if (!isUserSetting(setting)) return [];
      return createRelatedLocation({ ...setting, source }, createMessage('decides'), subagent);
    });
    const relatedLocations = deduplicateLocations(locations);
    if (limit === 'effort') {
      const message = createMessage('aboveEffortCeiling', { ...args, ceiling });
      return { message, relatedLocations, suggestions: [createMessage('useLowerEffort')] };
    }
    const groups = groupBy(violations, (violation) => `${violation.level} ${formatReleaseSpan(violation.span)}`);
    return {
      message: createMessage('aboveCeiling', { ...args, ceiling: capitalizeText(ceiling) }),
      relatedLocations,
      details: Array.from(groups.values(), (group) =>
        createMessage('ceilingSummary', {
          count: formatCount(getAffectedSubagents(group).length, 'subagent'),
          family: capitalizeText(group[0].level ?? ''),
          releases: formatReleaseSpan(group[0].span),
          names: formatSubagentNames(getAffectedSubagents(group), 5),
        }),
      ),
      suggestions: [createMessage('useCheaperModel')],
    };
  },
};
