/** Finds the releases and action refs that were neither in the data nor measured. */

import { deduplicateBy } from '../core/collections.ts';
import type { SourceRef } from '../core/setting.ts';
import { getResultKey } from '../engine/measurement.ts';
import { getReleasesPastData, isPastData } from '../engine/range.ts';
import { isDefaultOrNamed, type Setup } from '../engine/setup.ts';
import { createUnverifiedViolation, type UnverifiedViolation } from '../rules/unverified-release.ts';
import type { HostAnalysis } from './analysis.ts';
import type { Bump } from './compare-bumps.ts';

/** The key in `HostAnalysis.measureErrors` for a failure to ask npm for new releases. */
export const NEWEST_RELEASE = 'the newest release';

/** A release, an action ref as `ACTION@REF`, or {@link NEWEST_RELEASE}. */
interface Target {
  name: string;
  setups: readonly Setup[];
  sourceRef?: SourceRef;
  isRef?: boolean;
  isBump?: boolean;
}

/** The setups that run the pinned `version`: those that install it, or else those that install nothing. */
export function getPinSetups({ setups }: HostAnalysis, version: string): Setup[] {
  const pinned = setups.filter(({ pin }) => pin === version);
  return pinned.length > 0 ? pinned : setups.filter(isDefaultOrNamed);
}

/** The subagents of `setup` that should run and were not observed on `release`; `undefined` if it was not measured. */
function findUnobserved({ measurements, subagentTimelines }: Setup, release: string): string[] | undefined {
  const results = measurements?.releases[release];
  if (!results) return undefined;
  return subagentTimelines
    .filter(
      ({ subagent }) => !results[getResultKey(subagent)] && !measurements.unobservableAgents.includes(subagent.name),
    )
    .filter(({ timeline }) => !['absent', 'fails'].includes(timeline.spans.at(-1)?.resolution.status ?? ''))
    .map(({ subagent }) => subagent.name);
}

function listTargets(hostAnalysis: HostAnalysis, bumps: readonly Bump[]): Target[] {
  const { host, setups, pins, unpinned, range, rangeSource, measureErrors, deferredReleases = [] } = hostAnalysis;
  const toRefTarget = ({ action, ref }: { action: string; ref: string }, sourceRef: SourceRef): Target => ({
    name: `${action}@${ref}`,
    setups: setups.filter((setup) => setup.sourceRef?.path === sourceRef.path),
    sourceRef,
    isRef: true,
  });
  const toRangeTarget = (name: string): Target => ({ name, setups });
  // A range of the user replaces the pins, but not what the change does to them.
  const isGiven = rangeSource === 'given';
  return [
    ...bumps.map(({ to, unknownRef, sourceRef, setups: bumped }) => ({
      ...(unknownRef ? toRefTarget(unknownRef, sourceRef) : { name: to, setups: bumped, sourceRef }),
      isBump: true,
    })),
    ...pins
      .filter(({ version }) => !isGiven || range.releases.includes(version))
      .map(({ version, sourceRef }) => ({ name: version, setups: getPinSetups(hostAnalysis, version), sourceRef })),
    ...(isGiven ? getReleasesPastData(host.data, range.releases).map(toRangeTarget) : []),
    ...unpinned.flatMap(({ unknownRef, sourceRef }) =>
      unknownRef && !isGiven ? toRefTarget(unknownRef, sourceRef) : [],
    ),
    ...deferredReleases.map(toRangeTarget),
  ]
    .filter((target: Target) => target.isRef ?? isPastData(host.data, target.name))
    .concat(Array.from(measureErrors?.keys() ?? [], (name) => ({ name, setups, isRef: name.includes('@') })));
}

/** An error if one of `bumps` moves to it or if measuring it failed, and otherwise a warning. */
export function findUnverifiedViolations(
  hostAnalysis: HostAnalysis,
  bumps: readonly Bump[] = [],
): UnverifiedViolation[] {
  const { host, setups, measureErrors, deferredReleases } = hostAnalysis;
  const hostBumps = bumps.filter((bump) => bump.host === host.id);
  const violations = listTargets(hostAnalysis, hostBumps).flatMap((target) => {
    const { name, sourceRef, isRef, isBump } = target;
    const error = measureErrors?.get(name);
    return (target.setups.length > 0 ? target.setups : setups).flatMap((setup) => {
      const unobserved = findUnobserved(setup, name);
      if (unobserved?.length === 0) return [];
      const severity = isBump || error !== undefined ? 'error' : 'warning';
      const isDeferred = deferredReleases?.includes(name);
      return createUnverifiedViolation({ setup, severity, name, sourceRef, isRef, error, unobserved, isDeferred });
    });
  });
  return deduplicateBy(violations, ({ name, setup, sourceRef }) =>
    JSON.stringify([name, setup.name, setup.directory, sourceRef]),
  );
}
