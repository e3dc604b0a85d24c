/** Finds the upgrades in the logs, and what each did to the subagents and to the cost. */
import { deduplicate, deduplicateBy, groupBy, sumBy } from '../core/collections.ts';
import type { RelatedLocation } from '../core/finding.ts';
import { compareVersions, isVersion } from '../core/release-data.ts';
import type { ResolvedModel } from '../core/resolution.ts';
import type { Catalogue } from '../engine/catalogue.ts';
import type { Subagent } from '../engine/host.ts';
import { changesFamily, createModelChange } from '../engine/model-change.ts';
import { getRangeBetween, isBeforeData } from '../engine/range.ts';
import { findModelTransitions, type Transition } from '../engine/transitions.ts';
import { createRelatedLocation, deduplicateLocations } from '../rules/related-locations.ts';
import { findContributions } from '../rules/transition-violations.ts';
import { createLocator } from '../workspace/locate/index.ts';
import { formatLocalDate, type UsageGroup } from './aggregate.ts';
import { computeCost, sumCosts } from './cost.ts';
import { formatKeepOldCommand } from './fix-command.ts';
import type { Project } from './projects.ts';
import { isSameModel } from './reconcile.ts';
import type { UsageMove, UsageUpgrade } from './types.ts';

type Groups = readonly [UsageGroup, ...UsageGroup[]];

interface Upgrade {
  from: string;
  to: string;
  time: number;
}

/** One group's share of a move. A predicted move has `subagent` and `transitions`. */
interface MovedGroup {
  group: UsageGroup;
  fromModel: string;
  toModel: string;
  subagent?: Subagent;
  transitions?: Transition[];
}

const toAnswer = (model: string): ResolvedModel => ({ status: 'runs', model, effort: null });
const getRelease = ({ use }: UsageGroup): string => use.release ?? '';

/** The first use of each release that is newer than all before it. A team's logs mix older releases in. */
function findUpgrades(groups: readonly UsageGroup[]): Upgrade[] {
  const upgrades: Upgrade[] = [];
  let newest: string | undefined;
  for (const group of groups.toSorted((a, b) => a.firstTime - b.firstTime)) {
    const release = getRelease(group);
    if (newest !== undefined && compareVersions(release, newest) <= 0) continue;
    if (newest !== undefined) upgrades.push({ from: newest, to: release, time: group.firstTime });
    newest = release;
  }
  return upgrades;
}

function findPredictedMove(group: UsageGroup, { from, to }: Upgrade, catalogue: Catalogue): MovedGroup | undefined {
  const { project, use, reconciliation } = group;
  const predictor = project.config?.predictor;
  const subagent = reconciliation.activeSkill ?? predictor?.findSubagent(use);
  const isPredicted = reconciliation.verdict === 'as-predicted' || reconciliation.verdict === 'caller-chose';
  if (!predictor || !subagent || !isPredicted || isBeforeData(project.host.data, from)) return undefined;
  const [fromModel, toModel] = [from, to].map(
    (release) => predictor.resolve(subagent, release, reconciliation.launch).model,
  );
  if (!fromModel || !toModel || isSameModel(fromModel, toModel)) return undefined;
  // A later upgrade may have moved the subagent on, or back.
  if (isSameModel(fromModel, use.model) || changesFamily(toAnswer(toModel), toAnswer(use.model), catalogue))
    return undefined;
  const { releases } = getRangeBetween(project.host.data, from, to);
  const timeline = predictor.getTimeline(subagent, releases, reconciliation.launch);
  return { group, fromModel, toModel, subagent, transitions: findModelTransitions(timeline) };
}

/** The moves of one subagent, all of whose requests are in `groups`. */
function findMovedGroups(groups: Groups, upgrade: Upgrade, catalogue: Catalogue): MovedGroup[] {
  const isSinceUpgrade = (group: UsageGroup): boolean => compareVersions(getRelease(group), upgrade.to) >= 0;
  // The newest release first, then the most requests.
  const earlierGroups = groups
    .filter((group) => !isSinceUpgrade(group) && group.use.spawnModel === undefined)
    .sort((a, b) => compareVersions(getRelease(b), getRelease(a)) || b.requestCount - a.requestCount);
  const { release: lastRelease, model: lastModel } = earlierGroups[0]?.use ?? {};
  const ranOnModel = (release: string | undefined, model: string): boolean =>
    groups.some(({ use }) => use.release === release && use.spawnModel === undefined && isSameModel(use.model, model));
  const ranOnPreviousRelease = lastRelease === upgrade.from;

  return groups.filter(isSinceUpgrade).flatMap((group) => {
    const { model, spawnModel } = group.use;
    const predicted = findPredictedMove(group, upgrade, catalogue);
    // The logs outrank a prediction that was made from today's files.
    const isContradicted =
      ranOnPreviousRelease && spawnModel === undefined && !ranOnModel(lastRelease, predicted?.fromModel ?? '');
    if (predicted && !isContradicted) return predicted;
    // After a gap, a predicted model may be the result of an earlier upgrade, which then reports the move.
    if (!ranOnPreviousRelease && group.reconciliation.verdict === 'as-predicted') return [];
    const isObserved = spawnModel === undefined && !ranOnModel(lastRelease, model) && ranOnModel(upgrade.to, model);
    return lastModel && isObserved ? { group, fromModel: lastModel, toModel: model } : [];
  });
}

function toMove(movedGroups: readonly [MovedGroup, ...MovedGroup[]], catalogue: Catalogue): UsageMove {
  const [{ group, fromModel, toModel, transitions }] = movedGroups;
  const groups = movedGroups.map((moved) => moved.group);
  return {
    project: group.project.name,
    kind: group.use.kind,
    name: group.use.name,
    fromModel,
    toModel,
    label: createModelChange(toAnswer(fromModel), toAnswer(toModel), catalogue).label,
    requestCount: sumBy(groups, ({ requestCount }) => requestCount),
    cost: sumCosts(groups.map(({ price, tokens }) => computeCost(price, tokens))),
    previousCost: sumCosts(groups.map(({ tokens }) => computeCost(catalogue.getPrice(fromModel), tokens))),
    isOutputIncomplete: groups.some(({ isOutputIncomplete }) => isOutputIncomplete),
    isPredicted: transitions !== undefined,
  };
}

function getCostChange({ cost, previousCost }: UsageMove): number {
  return cost === null || previousCost === null ? 0 : cost - previousCost;
}

/** A newer model of the same family at the same price is what an alias is for. */
function isNoteworthy(move: UsageMove, catalogue: Catalogue): boolean {
  return getCostChange(move) !== 0 || changesFamily(toAnswer(move.fromModel), toAnswer(move.toModel), catalogue);
}

function findResponsibleSettings(movedGroups: readonly MovedGroup[]): RelatedLocation[] {
  const locations = movedGroups.flatMap(({ subagent, transitions = [] }) =>
    transitions
      .flatMap((transition) => findContributions(transition, 'model'))
      .map((contribution) => createRelatedLocation(contribution, contribution.label, subagent)),
  );
  return deduplicateLocations(locations);
}

async function describeSettings(project: Project, movedGroups: MovedGroup[]): Promise<UsageUpgrade['settings']> {
  if (!project.config) return [];
  const { workspace } = project.config.predictor.request;
  const locations = findResponsibleSettings(movedGroups);
  const sourceRefs = locations.flatMap(({ sourceRef }) => sourceRef ?? []);
  const locate = await createLocator(workspace, sourceRefs);
  return locations.map(({ sourceRef, origin = '', excerpt, label }) => {
    if (!sourceRef) return { location: origin, excerpt, label };
    const { path, line } = locate(sourceRef);
    return { location: `${project.isDefault ? path : workspace.toAbsolutePath(path)}:${line}`, excerpt, label };
  });
}

/** No edit overrides a caller's model. */
function createFixCommand(project: Project, movedGroups: readonly MovedGroup[], range: string): string | undefined {
  const flips = movedGroups.flatMap(({ group, subagent, transitions = [] }) =>
    subagent && group.use.spawnModel === undefined ? { subagent, transitions } : [],
  );
  return project.config && formatKeepOldCommand(project.config.predictor, flips, range);
}

async function describeUpgrade(
  subagents: readonly Groups[],
  upgrade: Upgrade,
  newestRelease: string,
  catalogue: Catalogue,
): Promise<Pick<UsageUpgrade, 'moves' | 'causes' | 'settings' | 'fixCommands'>> {
  const moves = subagents
    .flatMap((groups) => {
      const movedGroups = findMovedGroups(groups, upgrade, catalogue);
      return [...groupBy(movedGroups, ({ fromModel, toModel }) => `${fromModel} ${toModel}`).values()];
    })
    .map((movedGroups) => ({ move: toMove(movedGroups, catalogue), movedGroups }))
    .filter(({ move }) => isNoteworthy(move, catalogue))
    .sort((a, b) => Math.abs(getCostChange(b.move)) - Math.abs(getCostChange(a.move)));
  const movedGroups = moves.flatMap((entry) => entry.movedGroups);
  const byProject = [...groupBy(movedGroups, ({ group }) => group.project)];
  const settings = await Promise.all(byProject.map(([project, members]) => describeSettings(project, members)));
  const range = `${upgrade.from} - ${newestRelease}`;
  return {
    moves: moves.map(({ move }) => move),
    causes: deduplicate(
      movedGroups.flatMap(({ transitions = [] }) => transitions.flatMap(({ cause }) => cause?.summary ?? [])),
    ),
    settings: deduplicateBy(settings.flat(), ({ location, excerpt }) => `${location} ${excerpt}`),
    fixCommands: byProject.flatMap(([project, members]) => createFixCommand(project, members, range) ?? []),
  };
}

/** Oldest first, by host. */
export async function explainUpgrades(groups: readonly UsageGroup[], catalogue: Catalogue): Promise<UsageUpgrade[]> {
  const results: UsageUpgrade[] = [];
  const versionedGroups = groups.filter((group) => isVersion(getRelease(group)));
  for (const [host, hostGroups] of groupBy(versionedGroups, ({ project }) => project.host)) {
    const bySubagent = groupBy(hostGroups, ({ project, use }) => [project.name, use.kind, use.name].join('\0'));
    const subagents = [...bySubagent.values()];
    const upgrades = findUpgrades(hostGroups);
    for (const upgrade of upgrades) {
      const { from, to, time } = upgrade;
      const description = await describeUpgrade(subagents, upgrade, upgrades.at(-1)?.to ?? to, catalogue);
      results.push({ host: host.id, hostTitle: host.title, date: formatLocalDate(time), from, to, ...description });
    }
  }
  return results;
}
