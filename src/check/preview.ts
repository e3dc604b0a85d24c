import { analyzeRepository, type Analysis } from '../audit/analysis.ts';
import { compareAnalyses } from '../audit/compare.ts';
import type { Report } from '../audit/report.ts';
import { processRepositories } from '../audit/run.ts';
import { UsageError } from '../core/errors.ts';
import type { Options } from '../core/options.ts';
import { checkAnalysis } from './index.ts';

/** The options that make up a proposal. Every other option applies to both sides. */
const PROPOSED_OPTIONS = ['env', 'provider', 'managedSettings', 'mainModel'] as const;

function analyzeWithOptions({ request }: Analysis, options: Partial<Options>): Promise<Analysis> {
  return analyzeRepository({ ...request, options: { ...request.options, ...options } });
}

/** Compares each repo as it is with the same repo under the proposed assumptions in `options`. */
export function previewRepositories(options: Options): Promise<Report> {
  const { env = {}, provider, managedSettings, mainModel } = options;
  const proposesSettings = Object.keys(env).length > 0 || (managedSettings ?? mainModel) !== undefined;
  if (!proposesSettings && provider === undefined)
    throw new UsageError('preview needs a proposal: --env, --provider, --managed-settings or --main-model');

  // A repo whose hosts have no providers is unaffected by --provider, which would otherwise be an error there.
  return processRepositories({ ...options, provider: undefined }, async (analysis) => {
    const usesProvider = provider !== undefined && analysis.hosts.some(({ host }) => host.providers);
    const proposed = usesProvider ? await analyzeWithOptions(analysis, { provider }) : analysis;
    const withoutProposal = Object.fromEntries(PROPOSED_OPTIONS.map((key) => [key, undefined]));
    const current = proposesSettings ? await analyzeWithOptions(analysis, withoutProposal) : analysis;
    const { commandLine } = proposed.request;
    const request = { ...proposed.request, commandLine: commandLine && { ...commandLine, options } };
    return checkAnalysis({ ...proposed, request }, await compareAnalyses(current, proposed));
  });
}
