import { getExitCode, type Repo, type Report } from '../../audit/report.ts';
import { sumBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { getMoveTotals, groupFindingsByCause } from '../causes.ts';
import { toAnswerJson, toRunJson, toSubagentRefJson } from './common.ts';
import type { CheckJson, FindingJson, MovedJson } from './types.ts';

function toFindingJson(repo: Repo, finding: Finding): FindingJson {
  const { rule, severity, host, release, subagents, setups, message } = finding;
  return {
    repo: repo.dir,
    rule,
    severity,
    host,
    release,
    subagents,
    setups,
    message,
    details: [finding.explanation, finding.details, finding.suggestions].flatMap((text) => text ?? []),
    measured: finding.isMeasured,
    location: repo.locate(finding.sourceRef),
    related: finding.relatedLocations
      .filter(({ sourceRef }) => sourceRef !== finding.sourceRef)
      .map(({ sourceRef, origin = null, excerpt, label }) => ({
        location: sourceRef ? repo.locate(sourceRef) : null,
        origin,
        setting: excerpt,
        label,
      })),
  };
}

function toMovedJson(repo: Repo): MovedJson[] {
  return (repo.comparison?.moved ?? []).map(({ setup, subagent, before, after, releases, ignoresAssumptions }) => ({
    ...toSubagentRefJson(repo, setup, subagent),
    before: { release: releases.from, ...toAnswerJson(before, repo.catalogue) },
    after: { release: releases.to, ...toAnswerJson(after, repo.catalogue) },
    priceRatio: repo.catalogue.getPriceRatio(before.model, after.model),
    ignoresAssumptions,
  }));
}

export function toCheckJson(report: Report): CheckJson {
  const { repos } = report;
  const hasComparison = repos.some(({ comparison }) => comparison);
  return {
    ...toRunJson(report),
    exitCode: getExitCode(report),
    findings: repos.flatMap((repo) => repo.findings.map((finding) => toFindingJson(repo, finding))),
    accepted: sumBy(repos, ({ accepted }) => accepted),
    omittedNotes: sumBy(repos, ({ omittedNotes }) => omittedNotes),
    moved: hasComparison ? repos.flatMap(toMovedJson) : undefined,
    moveTotals: report.isMultiRepo && hasComparison ? getMoveTotals(report) : undefined,
    causes: report.isMultiRepo ? groupFindingsByCause(report) : undefined,
  };
}
