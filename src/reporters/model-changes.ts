/** Describes a comparison with `--base`: the version bumps, and the subagents whose model changes. */
import type { Audit } from '../audit/check.ts';
import { deduplicate, groupBy } from '../core/collections.ts';
import { getOutcomeKey, type ResolvedModel } from '../core/resolution.ts';
import type { Catalogue } from '../engine/catalogue.ts';
import { changesFamily, createModelChange, type ModelChange } from '../engine/model-change.ts';
import { formatSetupTitle } from '../engine/setup.ts';
import { formatSubagents, getAffectedSubagents, MAX_NAMED_SUBAGENTS } from '../rules/related-locations.ts';
import { formatShortModel } from './grid.ts';

/** Names both models of a change between families, since the price ratio depends on the exact models. */
export function formatModelPairSuffix(before: ResolvedModel, after: ResolvedModel, catalogue: Catalogue): string {
  const [from, to] = [catalogue.getFamily(before.model), catalogue.getFamily(after.model)];
  return from && to && from !== to ? ` (${formatShortModel(before)} to ${formatShortModel(after)})` : '';
}

/** One sentence per distinct bump, followed by those about what was not compared. */
export function formatVersionBumps({ comparison, hosts }: Audit): string[] {
  const sentences = (comparison?.bumps ?? []).flatMap(({ host: id, from, to, isFloating, unknownRef }) => {
    const title = hosts.find(({ host }) => host.id === id)?.host.title ?? id;
    const floatingSuffix = isFloating ? ', the newest that the install allows' : '';
    const suffix = unknownRef ? ', assumed for an unknown ref' : floatingSuffix;
    return from === to ? [] : `The ${title} release in use goes from ${from} to ${to}${suffix}.`;
  });
  return [...deduplicate(sentences), ...(comparison?.notes ?? [])];
}

export interface ModelChangeGroup {
  modelChange: ModelChange;
  /** The distinct names of the affected subagents. */
  names: string[];
  /** For example `7 subagents: Sonnet to Opus (2.5x the list price)`. */
  summary: string;
  /** Whether `summary` has a count instead of `names`. */
  omitsNames: boolean;
  /** The host, releases and setup to which the change applies. */
  scope: string;
}

/** A large version bump changes most models within their families. Those changes are reported as one group. */
const SAME_FAMILY_CHANGE: ModelChange = {
  from: 'their model',
  to: 'another of its family',
  label: '',
  labelWithPrice: 'another model of the same family',
  priceRatio: null,
};

function createEffortChange(before: ResolvedModel, after: ResolvedModel): ModelChange {
  const [from, to] = [before.effort ?? 'none', after.effort ?? 'none'];
  const label = `effort ${from} to ${to}`;
  return { from: `effort ${from}`, to: `effort ${to}`, label, labelWithPrice: label, priceRatio: 1 };
}

/** Groups the changed subagents by scope and model change, highest price ratio first. */
export function groupModelChanges({ comparison, catalogue }: Audit): ModelChangeGroup[] {
  const entries = (comparison?.moved ?? []).map((member) => {
    const { setup, releases, before, after } = member;
    const isSameFamilyBump = releases.from !== releases.to && !changesFamily(before, after, catalogue);
    let modelChange = isSameFamilyBump ? SAME_FAMILY_CHANGE : createModelChange(before, after, catalogue);
    if (getOutcomeKey(before) === getOutcomeKey(after)) modelChange = createEffortChange(before, after);
    const condition = member.ignoresAssumptions ? ', without the assumptions' : '';
    const scope = formatSetupTitle(setup, releases) + formatModelPairSuffix(before, after, catalogue) + condition;
    return { ...member, modelChange, scope };
  });
  return [...groupBy(entries, ({ scope, modelChange }) => `${scope} ${modelChange.labelWithPrice}`).values()]
    .map((group): ModelChangeGroup => {
      const [{ modelChange, scope }] = group;
      const subagents = getAffectedSubagents(group);
      const summary = `${formatSubagents(subagents)}: ${modelChange.labelWithPrice}`;
      const omitsNames = subagents.filter(({ kind }) => kind !== 'main').length > MAX_NAMED_SUBAGENTS;
      const names = deduplicate(group.map(({ subagent }) => subagent.name));
      return { modelChange, scope, summary, omitsNames, names };
    })
    .sort((a, b) => (b.modelChange.priceRatio ?? 0) - (a.modelChange.priceRatio ?? 0));
}
