import type { Analysis } from '../audit/analysis.ts';
import { partitionViolations, type Audit } from '../audit/check.ts';
import type { Comparison } from '../audit/compare.ts';
import { getConfig, reachesFailOn } from '../audit/request.ts';
import { omitRoutineNotes } from '../audit/routine-notes.ts';
import { findStaleViolations } from '../audit/stale-entries.ts';
import { createFindings, type RuleViolation } from '../audit/violations.ts';
import { sumBy } from '../core/collections.ts';
import { createLocator } from '../workspace/locate/index.ts';
import { addFixAdvice } from './fix-advice.ts';

function countPerSubagent(violations: readonly RuleViolation[]): number {
  return sumBy(violations, ({ violation }) => violation.affectedSubagents?.length ?? 1);
}

/** Turns `analysis` into findings. With `comparison`, only into those that the base lacks. */
export async function checkAnalysis(analysis: Analysis, comparison?: Comparison): Promise<Audit> {
  const { request } = analysis;
  const { all, preexisting, introduced } = await partitionViolations(analysis, comparison);
  const { shown, omittedCount } = omitRoutineNotes(analysis, introduced, comparison);
  const { violations: policyChanges = [], baseFailOn } = comparison?.policy ?? {};
  const findings = createFindings(
    analysis,
    [...(await addFixAdvice(analysis, shown, comparison)), ...policyChanges, ...findStaleViolations(analysis, all)],
    comparison,
  );
  const failOn = request.options.failOn ?? getConfig(request).failOn;
  const locations = findings.flatMap((finding) => [finding, ...finding.relatedLocations]);
  const sourceRefs = locations.flatMap(({ sourceRef }) => sourceRef ?? []);
  return {
    ...analysis,
    findings,
    omittedNotes: omittedCount,
    accepted: countPerSubagent(all) - countPerSubagent(preexisting) - countPerSubagent(introduced),
    comparison: comparison && {
      ...comparison,
      unchanged: createFindings(analysis, omitRoutineNotes(analysis, preexisting).shown).length,
    },
    isFailing:
      findings.some((finding) => reachesFailOn(finding, failOn)) ||
      policyChanges.some(({ violation }) => reachesFailOn(violation, request.options.failOn ?? baseFailOn)),
    locate: await createLocator(request.workspace, sourceRefs),
  };
}
