import { auditRepositories } from '../../check/run.ts';
import { formatCount } from '../../core/format.ts';
import { escapeControlCharacters, formatJson } from '../../reporters/escape.ts';
import { formatUsageText } from '../../reporters/usage/text.ts';
import { analyzeUsage, type UsageOptions } from '../../usage/index.ts';
import { findRepository } from '../../workspace/disk.ts';
import { MIB } from '../../workspace/limits.ts';
import type { Invocation, Streams } from '../invocation.ts';
import { writeOutputs } from '../output.ts';

/** A shorter or smaller read shows no progress. */
const PROGRESS_INTERVAL_MS = 1000;
const MIN_PROGRESS_BYTES = 64 * MIB;

function createProgressReporter(streams: Streams): UsageOptions['reportProgress'] {
  let lastTime = performance.now();
  return (fileCount, byteCount) => {
    if (byteCount < MIN_PROGRESS_BYTES || performance.now() - lastTime < PROGRESS_INTERVAL_MS) return;
    lastTime = performance.now();
    streams.err(`Reading logs: ${formatCount(fileCount, 'file')}, ${Math.round(byteCount / MIB)} MiB\n`);
  };
}

export async function runCommand(invocation: Invocation): Promise<number> {
  const { operands, flags, options, streams } = invocation;
  const usageOptions = {
    directory: operands[0] ?? findRepository('.').root,
    since: flags.since,
    at: flags.at,
    isAllProjects: flags['all-projects'],
    logDirectories: flags.logs,
    reportProgress: createProgressReporter(streams),
  };
  const report = await analyzeUsage(usageOptions, options);
  await writeOutputs(invocation, {
    text: (terminal) => formatUsageText(report, terminal, flags.verbose),
    json: () => formatJson(report),
    markdown: async () => (await import('../../reporters/usage/markdown.ts')).formatUsageMarkdown(report),
    async html() {
      const auditOptions = { ...options, dirs: [usageOptions.directory], user: true, measure: false, bin: undefined };
      const audit = await auditRepositories(auditOptions);
      return (await import('../../explorer/report.ts')).formatHtml(audit, report);
    },
    async csv() {
      // CSV has no footer.
      for (const { path, reason } of report.skippedFiles)
        streams.err(`Skipped ${escapeControlCharacters(path)}: ${reason}\n`);
      return (await import('../../reporters/usage/csv.ts')).formatUsageCsv(report);
    },
  });
  return 0;
}
