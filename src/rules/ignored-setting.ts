import { getOrCompute } from '../core/collections.ts';
import { findDecidingEntry } from '../core/resolution.ts';
import { isUserSetting, type Setting, type SourceRef } from '../core/setting.ts';
import type { Catalogue } from '../engine/catalogue.ts';
import { getSubagentGroups, type Setup } from '../engine/setup.ts';
import type { Timeline } from '../engine/timeline.ts';
import { findSpan } from '../engine/transitions.ts';
import {
  collectDiagnosticViolations,
  describeDiagnostics,
  type DiagnosticInterval,
  type DiagnosticViolation,
} from './diagnostic-violations.ts';
import { findEffortFlips } from './effort-flip.ts';
import { createMessage } from './messages.ts';
import { findModelFlips } from './model-flip.ts';
import { toFileSourceRef } from './related-locations.ts';
import type { SetupRule } from './rule.ts';

/** The files in which each key or line is exempt. Keyed this way, a group of subagents needs one key, not one each. */
type ExemptFiles = Map<string, Set<string | null>>;

function getPositionKey({ key, line }: SourceRef): string {
  return JSON.stringify([key, line]);
}

/** The settings of `timeline` that decide a model or an effort on any release, or else that decide or flip on `release`. */
function listExemptSettings(timeline: Timeline, catalogue: Catalogue, release?: string): (Setting | undefined)[] {
  const spans = release === undefined ? timeline.spans : [findSpan(timeline.spans, release) ?? []].flat();
  const deciding = spans.flatMap(({ resolution }) =>
    [resolution.precedence, resolution.effortPrecedence].map((precedence) => findDecidingEntry(precedence)?.setting),
  );
  if (release === undefined) return deciding;
  // A `model-flip` or an `effort-flip` already shows these.
  const flips = [...findModelFlips(timeline, catalogue), ...findEffortFlips(timeline)];
  return [...deciding, ...flips.flatMap(({ contributions }) => contributions.filter(isUserSetting))];
}

function collectExemptFiles(setup: Setup, catalogue: Catalogue, release?: string): ExemptFiles {
  const exemptFiles: ExemptFiles = new Map();
  for (const { timeline, subagents } of getSubagentGroups(setup)) {
    for (const setting of new Set(listExemptSettings(timeline, catalogue, release))) {
      if (!setting?.sourceRef) continue;
      const files = getOrCompute(exemptFiles, getPositionKey(setting.sourceRef), () => new Set());
      if (setting.sourceRef.path === undefined) for (const { file } of subagents) files.add(file);
      else files.add(setting.sourceRef.path);
    }
  }
  return exemptFiles;
}

function affectsOnlyOldestReleases({ coversWholeRange, from }: DiagnosticInterval): boolean {
  return !coversWholeRange && from === undefined;
}

export const ignoredSetting: SetupRule<DiagnosticViolation> = {
  id: 'ignored-setting',
  summary: 'A model setting has no effect on any release in the range, or from some release on.',
  help: 'Remove the setting, or move it to where the host reads it.',

  detect(setup, { catalogue }) {
    const cache = new Map<string | undefined, ExemptFiles>();
    const violations = collectDiagnosticViolations(setup, 'ignored-setting', (interval, subagent) => {
      const { diagnostic, coversWholeRange, from, until } = interval;
      const ignoringRelease = coversWholeRange ? undefined : (from ?? until?.last);
      if (!coversWholeRange && ignoringRelease === undefined) return undefined;
      const exemptFiles = getOrCompute(cache, ignoringRelease, (release) =>
        collectExemptFiles(setup, catalogue, release),
      );
      const sourceRef = toFileSourceRef(diagnostic.sourceRef, subagent);
      if (sourceRef && exemptFiles.get(getPositionKey(sourceRef))?.has(sourceRef.path)) return undefined;
      return affectsOnlyOldestReleases(interval) ? 'note' : 'warning';
    });
    return violations.map((violation) =>
      affectsOnlyOldestReleases(violation) ? { ...violation, routine: 'in-default-range' } : violation,
    );
  },

  describe: (violations) => describeDiagnostics(violations, createMessage('ignored')),
};
