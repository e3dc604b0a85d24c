import type { Report } from '../audit/report.ts';
import { formatJson } from '../reporters/escape.ts';
import { formatCheckText } from '../reporters/text/check.ts';
import type { Invocation } from './invocation.ts';
import { finishRun, writeOutputs } from './output.ts';

/** Writes `report` in each requested format, and returns the exit code. */
export async function writeCheckReport(invocation: Invocation, report: Report): Promise<number> {
  await writeOutputs(invocation, {
    text: (terminal) => formatCheckText(report, terminal),
    json: async () => formatJson((await import('../reporters/json/check.ts')).toCheckJson(report)),
    sarif: async () => (await import('../reporters/sarif.ts')).formatSarif(report),
    github: async () => (await import('../reporters/github.ts')).formatGitHub(report),
    markdown: async () => (await import('../reporters/markdown.ts')).formatCheckMarkdown(report),
    gitlab: async () => (await import('../reporters/gitlab.ts')).formatGitLab(report),
    html: async () => (await import('../explorer/report.ts')).formatHtml(report),
  });
  return finishRun(invocation, report);
}
