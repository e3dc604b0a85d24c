/** The footer's sentences on what was searched and assumed. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { formatUserAssumptions } from '../audit/assumptions.ts';
import { deduplicate } from '../core/collections.ts';
import { formatList } from '../core/format.ts';
import { formatMessage } from '../core/message.ts';
import { isPastData } from '../engine/range.ts';
import { toForwardSlashes } from '../workspace/disk.ts';
import { getRelativePath, join } from '../workspace/paths.ts';
import type { UsageGroup } from './aggregate.ts';
import type { LogRoot } from './discovery.ts';
import type { Scope } from './projects.ts';

export function abbreviateHome(path: string): string {
  const homePath = getRelativePath(toForwardSlashes(homedir()), path);
  return homePath === undefined ? path : join('~', homePath);
}

export function describeSearch(roots: readonly LogRoot[], scope: Scope, hasRequests: boolean): string[] {
  const directories = roots.map(({ directory }) => directory).filter((path) => !hasRequests || existsSync(path));
  const project = abbreviateHome(scope.directory);
  const searched = `Searched ${formatList(directories.map(abbreviateHome))}`;
  if (scope.isAllProjects) return [`${searched}, for all projects.`];
  if (scope.isCollected) return [`${searched}. Every session is compared with the configuration of ${project}.`];
  return [`${searched}, for sessions in ${project}.${hasRequests ? '' : ' Try --all-projects or --since DATE.'}`];
}

export function describePredictions(groups: readonly UsageGroup[]): string[] {
  const projectNotes = deduplicate(groups.map(({ project }) => project)).flatMap(({ host, config }) => {
    if (!config) return [];
    const assumptions = formatUserAssumptions(host, config.predictor.assumptions);
    const skippedPaths = [...config.predictor.request.workspace.skippedPaths];
    return [
      ...(assumptions.length > 0 ? [`Predictions for ${host.title} assume: ${assumptions.join('; ')}.`] : []),
      ...skippedPaths.map(([path, reason]) => `Predictions omit ${path}: ${formatMessage(reason)}.`),
    ];
  });
  const dataNotes = groups.flatMap(({ project: { host, config }, use }) => {
    if (!isPastData(host.data, use.release ?? '') || config?.predictor.measuredTimelines) return [];
    return `Predictions assume that ${host.title} has not changed since ${host.data.verified.through}.`;
  });
  return deduplicate([...projectNotes, ...dataNotes]);
}
