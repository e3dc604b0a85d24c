/** Says for which logins the answers differ, where the login is not known. */

import { groupBy, sumBy } from '../core/collections.ts';
import { formatCount, formatList, formatReleaseSpan } from '../core/format.ts';
import { compareVersions, createBehaviourLookup } from '../core/release-data.ts';
import type { Launch } from '../engine/host.ts';
import { buildReleaseIntervals } from '../engine/release-intervals.ts';
import { getSubagentGroups, type Setup, type SubagentGroup } from '../engine/setup.ts';
import { buildTimelines } from '../engine/subagent-timelines.ts';
import type { Span } from '../engine/timeline.ts';
import { findSpan } from '../engine/transitions.ts';

interface Difference {
  login: string;
  from: string;
  to: string;
}

function withLogin({ assumptions }: Setup, login: string): Launch {
  return { ...assumptions.launch, login: { value: login } };
}

function getModelAt(spans: readonly Span[], release: string): string | null | undefined {
  return findSpan(spans, release)?.resolution.model;
}

/** The first and last release on which `login` changes the model of `group`. */
function findDifference(setup: Setup, login: string, { subagents, timeline }: SubagentGroup): Difference[] {
  const { host, loaded, range } = setup;
  const intervals = buildReleaseIntervals(host.data, range.releases);
  const [resolved] = buildTimelines(host, { ...loaded, subagents: [subagents[0]] }, withLogin(setup, login), intervals);
  const spans = resolved?.timeline.spans ?? [];
  const differs = (release: string): boolean => getModelAt(spans, release) !== getModelAt(timeline.spans, release);
  // A difference can only start or end at the bound of a span.
  const bounds = [...spans, ...timeline.spans].flatMap((span) => [span.from, span.to]).sort(compareVersions);
  const [from, to] = [bounds.find(differs), bounds.findLast(differs)];
  return from && to ? [{ login, from, to }] : [];
}

/** The `groups` whose model is another with `login` on the last release of that difference. */
function filterAffected(setup: Setup, groups: readonly SubagentGroup[], { login, to }: Difference): SubagentGroup[] {
  const { host, loaded } = setup;
  const getBehaviour = createBehaviourLookup(host.data, to);
  const launch = withLogin(setup, login);
  return groups.filter(({ subagents, timeline }) => {
    const model = getModelAt(timeline.spans, to);
    return model && model !== host.resolve(loaded.config, subagents[0].input, getBehaviour, launch).model;
  });
}

function describeSetup(setup: Setup): string | undefined {
  const { possibleLogins = [] } = setup.loaded;
  const groups = possibleLogins.length > 0 ? getSubagentGroups(setup) : [];
  const main = groups.find(({ subagents }) => subagents[0].kind === 'main');
  const ownGroups = groups.filter(({ subagents }) => subagents[0].file !== null);
  if (!main || ownGroups.length === 0) return undefined;

  const differences = possibleLogins.flatMap((login) => findDifference(setup, login, main));
  const [first] = differences;
  if (!first) return undefined;
  const affectedCount = sumBy(filterAffected(setup, ownGroups, first), ({ subagents }) => subagents.length);
  if (affectedCount === 0) return undefined;

  const clauses = [...groupBy(differences, formatReleaseSpan)].map(([span, items]) => {
    const logins = items.map(({ login }) => login);
    return `${formatList(logins, Infinity, 'or')} (${span})`;
  });
  const subjects = `the conversation and ${formatCount(affectedCount, 'subagent')}`;
  return `The login is not known, and ${subjects} run on another model with ${clauses.join(' and with ')}. Pass --login, or set a main model.`;
}

/** At most one note, and none unless the login changes the model of a subagent that the repo defines. */
export function getLoginNotes(setups: readonly Setup[]): string[] {
  const note = setups.values().map(describeSetup).find(Boolean);
  return note ? [note] : [];
}
