import { openRequest } from '../../audit/open.ts';
import { analyzeWithMeasurements, loadComparison, processRepositories } from '../../audit/run.ts';
import { UsageError } from '../../core/errors.ts';
import { FIX_PERMISSIONS } from '../../fix/candidates.ts';
import { planFix } from '../../fix/index.ts';
import { applyToWorkTree } from '../../fix/staged.ts';
import { formatJson } from '../../reporters/escape.ts';
import { formatFixText, toFixJson } from '../../reporters/fix.ts';
import { writeFilesAtomically } from '../../workspace/write.ts';
import { parseChoice } from '../flags.ts';
import type { Invocation } from '../invocation.ts';
import { finishRun, writeOutputs } from '../output.ts';

const FINDING_NAME = /^(?:(?:model|effort)-flip(?:@[\d.]+)?|[\d.]+)$/;

export async function runCommand(invocation: Invocation): Promise<number> {
  const { flags, options, operands } = invocation;
  if (flags.keep === undefined) throw new UsageError('fix needs --keep old or --keep new');
  const keep = parseChoice('--keep', flags.keep, ['old', 'new']);
  const permissions = (flags.allow ?? []).map((permission) => parseChoice('--allow', permission, FIX_PERMISSIONS));
  const { subagent: subagents = [], finding: findings = [] } = flags;
  const invalidFinding = findings.find((name) => !FINDING_NAME.test(name));
  if (invalidFinding)
    throw new UsageError(`--finding must be like model-flip, 2.1.251 or model-flip@2.1.251, not "${invalidFinding}"`);
  const isDryRun = flags['dry-run'] ?? false;

  const report = await processRepositories(
    { ...options, dirs: operands },
    async (analysis) => {
      const fix = await planFix(analysis, { keep, permissions, subagents, findings }, await loadComparison(analysis));
      const { workspace, commandLine } = analysis.request;
      if (options.staged) {
        const workTree = (await openRequest(commandLine?.directory ?? '.', options, { forcesWorkTree: true }))
          .workspace;
        fix.files = applyToWorkTree(workspace, workTree, fix.edits);
      }
      if (!isDryRun) writeFilesAtomically(workspace, fix.files);
      return { ...analysis, hosts: fix.hosts, fix, isFailing: fix.isFailing };
    },
    (request) => analyzeWithMeasurements({ ...request, ignoresMeasurements: true }),
  );
  await writeOutputs(invocation, {
    text: (terminal) => formatFixText(report, isDryRun, terminal),
    json: () => formatJson(toFixJson(report, isDryRun)),
  });
  return finishRun(invocation, report);
}
