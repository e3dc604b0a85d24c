import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Options } from '../core/options.ts';
import { toForwardSlashes } from '../workspace/disk.ts';
import { getCacheDirectory } from '../workspace/user-directories.ts';
import { analyzeRepository, type Analysis } from './analysis.ts';
import type { Comparison } from './compare.ts';
import { openRequest } from './open.ts';
import { toFailure, type Report } from './report.ts';
import type { Request } from './request.ts';

/** Analyzes `request` with the measurements in the cache and, with `options.measure`, those that it lacks. */
export async function analyzeWithMeasurements(request: Request): Promise<Analysis> {
  const { measure, bin, measureOptions } = request.options;
  if (bin !== undefined && !measure) throw new UsageError('--bin needs --measure');
  const cacheDirectory = measureOptions?.cacheDirectory ?? getCacheDirectory();
  const resultsDirectory = join(cacheDirectory, 'measurements');
  if (!measure && !existsSync(resultsDirectory)) return analyzeRepository(request);
  const measurer = new (await import('./measurer.ts')).Measurer(resultsDirectory);
  const analysis = await analyzeRepository({ ...request, measurer });
  if (!measure) return analysis;
  const { measureAnalysis } = await import('./measure-plan.ts');
  return measureAnalysis(analysis, measurer, { ...measureOptions, cacheDirectory, bin }, loadComparison);
}

/** Calls `processAnalysis` for each of `options.dirs`. With several, an error is recorded and the run continues. */
export async function processRepositories<Result extends Analysis>(
  options: Options,
  processAnalysis: (analysis: Analysis) => Result | Promise<Result>,
  analyze: (request: Request) => Promise<Analysis> = analyzeRepository,
): Promise<Report<Result>> {
  const dirs = options.dirs?.length ? options.dirs : ['.'];
  const report: Report<Result> = { repos: [], failures: [], isMultiRepo: dirs.length > 1, today: new Date() };
  for (const dir of dirs) {
    try {
      const result = await processAnalysis(await analyze(await openRequest(dir, options)));
      const { workspace, fixturePath = '' } = result.request;
      const root = report.isMultiRepo ? toForwardSlashes(relative('.', workspace.options.root)) : fixturePath;
      const installedReleases = options.user
        ? (await import('./installed-release.ts')).findInstalledReleases(result)
        : undefined;
      report.repos.push({ ...result, dir, root, installedReleases });
    } catch (error) {
      if (!report.isMultiRepo) throw error;
      report.failures.push({ dir, ...toFailure(error) });
    }
  }
  return report;
}

export function analyzeRepositories(options: Options): Promise<Report<Analysis>> {
  return processRepositories(options, (analysis) => analysis, analyzeWithMeasurements);
}

/** Compares `analysis` with the commit `options.base`, if that is set. */
export async function loadComparison(analysis: Analysis): Promise<Comparison | undefined> {
  const { options } = analysis.request;
  if (options.base === undefined) return undefined;
  return (await import('./compare-commit.ts')).compareWithCommit(analysis, options.base);
}
