import { analyzeRepositories } from '../../audit/run.ts';
import { checkAnalysis } from '../../check/index.ts';
import { UsageError } from '../../core/errors.ts';
import { formatJson } from '../../reporters/escape.ts';
import { toListJson } from '../../reporters/json/list.ts';
import { formatHostComparisonText } from '../../reporters/text/host-comparison.ts';
import { formatListText } from '../../reporters/text/list.ts';
import type { Invocation } from '../invocation.ts';
import { finishRun, writeOutputs } from '../output.ts';

export async function runCommand(invocation: Invocation): Promise<number> {
  const isSideBySide = invocation.flags['side-by-side'];
  if (isSideBySide && invocation.outputs.some(({ format }) => format !== 'text' && format !== 'markdown')) {
    throw new UsageError('--side-by-side needs the format text or markdown');
  }
  const report = await analyzeRepositories({ ...invocation.options, dirs: invocation.operands });
  await writeOutputs(invocation, {
    text: (terminal) => (isSideBySide ? formatHostComparisonText : formatListText)(report, terminal),
    json: () => formatJson(toListJson(report)),
    markdown: async () => (await import('../../reporters/markdown.ts')).formatListMarkdown(report, isSideBySide),
    async html() {
      const repos = await Promise.all(report.repos.map(async (repo) => ({ ...repo, ...(await checkAnalysis(repo)) })));
      return (await import('../../explorer/report.ts')).formatHtml({ ...report, repos });
    },
  });
  return finishRun(invocation, report);
}
