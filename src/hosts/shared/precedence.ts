import type { SourceCandidate } from '../../core/resolution.ts';
import type { Setting } from '../../core/setting.ts';

/** The names of the sources that several hosts have. */
export const MAIN_MODEL = 'the main model';
export const CALLERS_MODEL = "the caller's model";
export const DEFAULT_MODEL = 'the default model';
export const MODELS_DEFAULT = "the model's default";

/** A model and an effort from one source. Either may be unset. */
export interface ModelAndEffort {
  model?: Setting;
  effort?: Setting;
}

/** The setting of the first of `candidates` that is set and not skipped. */
export function findEffectiveSetting(candidates: readonly SourceCandidate[]): Setting | undefined {
  return candidates.find(({ setting, isSkipped }) => setting && !isSkipped)?.setting;
}

/** One candidate per setting. If `settings` is empty, one unset candidate keeps `source` in the report. */
export function createCandidates(source: string, settings: readonly Setting[]): SourceCandidate[] {
  return settings.length > 0 ? settings.map((setting) => ({ source, setting })) : [{ source }];
}

/** Marks `candidate` as skipped for the reason `note`, if it is set. */
export function skipCandidate<Candidate extends SourceCandidate>(candidate: Candidate, note: string): Candidate {
  return candidate.setting ? { ...candidate, isSkipped: true, note } : candidate;
}

export function skipCandidates(candidates: readonly SourceCandidate[], note: string): SourceCandidate[] {
  return candidates.map((candidate) => skipCandidate(candidate, note));
}
