import type { Finding } from '../core/finding.ts';
import type { Locate } from '../workspace/locate/index.ts';
import { filterUnaccepted } from './acceptance.ts';
import type { Analysis } from './analysis.ts';
import type { Comparison } from './compare.ts';
import { detectViolations, type RuleViolation } from './violations.ts';

/** An analysis with the findings of all rules. */
export interface Audit extends Analysis {
  /** Most severe first. */
  findings: Finding[];
  /** The number of violations that a comment or the baseline accepts, counted per subagent. */
  accepted: number;
  /** The number of routine notes that only `--verbose` includes. */
  omittedNotes: number;
  /** `unchanged` is the number of findings that the base commit also has. */
  comparison?: Comparison & { unchanged: number };
  /** Whether a finding reaches the `failOn` severity. */
  isFailing: boolean;
  /** Resolves the source references in `findings`. */
  locate: Locate;
}

interface ViolationPartition {
  /** Includes accepted violations, and those on the releases that an upgrade crosses. */
  all: RuleViolation[];
  /** Not accepted, and present in the base commit. */
  preexisting: RuleViolation[];
  /** Neither accepted nor preexisting. */
  introduced: RuleViolation[];
}

export async function partitionViolations(analysis: Analysis, comparison?: Comparison): Promise<ViolationPartition> {
  const { preexisting, introduced } = comparison ?? { preexisting: [], introduced: detectViolations(analysis) };
  return {
    all: [...introduced, ...preexisting],
    preexisting: await filterUnaccepted(analysis, preexisting),
    introduced: await filterUnaccepted(analysis, introduced),
  };
}
