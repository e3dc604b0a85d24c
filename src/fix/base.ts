/** With `--base`, `fix` removes the flips that `check` reports for the change, and no others. */

import { resolveSetup, type Analysis, type HostAnalysis } from '../audit/analysis.ts';
import type { Comparison } from '../audit/compare.ts';
import type { Bump } from '../audit/compare-bumps.ts';
import type { RuleViolation } from '../audit/violations.ts';
import { groupBy } from '../core/collections.ts';
import { compareVersions, isVersion, type ReleaseData } from '../core/release-data.ts';
import { getRangeBetween, replaceReleases, type Range } from '../engine/range.ts';
import { getSetupId, getViolationTargetId, isFlipViolation } from './targets.ts';

function addCrossedReleases(data: ReleaseData, range: Range, upgrades: readonly Bump[]): Range {
  // A proposal is a range of its own.
  if (!isVersion(range.from)) return range;
  const crossed = upgrades.flatMap(({ from, to }) => getRangeBetween(data, from, to).releases);
  return replaceReleases(range, [...range.releases, ...crossed]);
}

/** Resolves each upgraded setup of `analysis` again, with the releases that its upgrade crosses. */
export function extendRangesToBase(analysis: Analysis, comparison?: Comparison): Analysis {
  const upgrades = comparison?.bumps.filter(({ from, to }) => compareVersions(from, to) < 0) ?? [];
  const upgradesBySetup = groupBy(
    upgrades.flatMap((bump) => bump.setups.map((setup) => ({ id: getSetupId(setup), bump }))),
    ({ id }) => id,
  );
  const hosts = analysis.hosts.map((hostAnalysis): HostAnalysis => {
    const { host, range } = hostAnalysis;
    const hostUpgrades = upgrades.filter((bump) => bump.host === host.id);
    if (hostUpgrades.length === 0) return hostAnalysis;
    const setups = hostAnalysis.setups.map((setup) => {
      const bumps = upgradesBySetup.get(getSetupId(setup))?.map(({ bump }) => bump);
      return bumps ? resolveSetup(setup, addCrossedReleases(host.data, setup.range, bumps)) : setup;
    });
    return {
      ...hostAnalysis,
      setups,
      range: addCrossedReleases(host.data, range, hostUpgrades),
      upgradeBase: comparison?.ref,
    };
  });
  return { ...analysis, hosts };
}

/** Identifies a flip of one subagent. Unlike its `group`, this does not depend on the end of the range. */
export function getFlipKey(flip: RuleViolation): string {
  return `${flip.rule.id} ${flip.violation.release} ${getViolationTargetId(flip)}`;
}

/** The keys of the flips among `violations` that the change since the base commit does not cause. */
export function findBaseFlipKeys(violations: readonly RuleViolation[], comparison?: Comparison): Set<string> {
  if (comparison?.ref === undefined) return new Set();
  const getKeys = (items: readonly RuleViolation[]): Set<string> =>
    new Set(items.filter(isFlipViolation).map(getFlipKey));
  return getKeys(violations).difference(getKeys(comparison.introduced));
}
