import type { Report } from '../audit/report.ts';
import { analyzeWithMeasurements, loadComparison, processRepositories } from '../audit/run.ts';
import type { Options } from '../core/options.ts';
import { checkAnalysis } from './index.ts';

export function auditRepositories(options: Options): Promise<Report> {
  return processRepositories(
    options,
    async (analysis) => checkAnalysis(analysis, await loadComparison(analysis)),
    analyzeWithMeasurements,
  );
}
