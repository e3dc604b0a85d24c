import { resolve } from 'node:path';
import { debug, error, getInput, getMultilineInput, isDebug, setOutput, summary } from '@actions/core';
import { getSubagentKey } from '../audit/compare.ts';
import { getExitCode, toFailure, type Failure, type Report } from '../audit/report.ts';
import { auditRepositories } from '../check/run.ts';
import { parseArguments } from '../cli/arguments.ts';
import { formatStacks, NO_TERMINAL, writeOutputs } from '../cli/output.ts';
import { deduplicateBy } from '../core/collections.ts';
import { SEVERITIES } from '../core/finding.ts';
import { escapeControlCharacters } from '../reporters/escape.ts';
import { formatGitHub } from '../reporters/github.ts';
import { formatCheckMarkdown } from '../reporters/markdown.ts';
import { formatSarif } from '../reporters/sarif.ts';
import { resolveCheckout } from './base.ts';
import { createMeasureOptions } from './measure.ts';
import { truncateSummary } from './summary.ts';

/** The inputs that map to the command-line option of the same name. */
const OPTIONS = [
  'fail-on',
  'max-price-ratio',
  'range',
  'host',
  'config',
  'env',
  'provider',
  'main-model',
  'managed-settings',
];

function getInputLines(input: string): string[] {
  return getMultilineInput(input).filter(Boolean);
}

function setCounts({ repos }: Report): void {
  const findings = repos.flatMap((repo) => repo.findings);
  for (const level of SEVERITIES) setOutput(`${level}s`, findings.filter(({ severity }) => severity === level).length);
  const moved = repos.flatMap(({ comparison }) => deduplicateBy(comparison?.moved ?? [], getSubagentKey));
  setOutput('moved', moved.length);
}

/** The Action's equivalent of `--debug` is the runner's debug logging. */
function logStacks(failures: readonly Failure[]): void {
  if (isDebug() && failures.some(({ stack }) => stack)) debug(formatStacks(failures));
}

async function auditWorkspace(): Promise<number> {
  const sarifFile = getInput('sarif-file');
  const parsed = parseArguments([
    ...OPTIONS.flatMap((name) => getInputLines(name).map((value) => `--${name}=${value}`)),
    ...(getInput('verbose') === 'true' ? ['--verbose'] : []),
    '--format=github',
    ...(sarifFile ? [`--format=sarif:${sarifFile}`] : []),
  ]);
  const dirs = getInputLines('path');
  const commits = resolveCheckout(getInput('base'), dirs[0] ?? '.');
  using measuring = createMeasureOptions(getInput('measure'));
  const report = await auditRepositories({ ...parsed.options, ...measuring.options, dirs, ...commits });
  logStacks(report.failures);

  const writeText = (text: string): void => void process.stdout.write(text);
  await writeOutputs(
    { ...parsed, streams: { terminal: NO_TERMINAL, out: writeText, err: writeText } },
    { github: () => formatGitHub(report), sarif: () => formatSarif(report) },
  );
  await summary.addRaw(truncateSummary(formatCheckMarkdown(report))).write();
  setCounts(report);
  if (sarifFile) setOutput('sarif-file', resolve(sarifFile));
  const exitCode = getExitCode(report);
  setOutput('exit-code', exitCode);
  return exitCode;
}

/** Reports an exception that ends the step, and returns the exit code 2. */
export function reportError(exception: unknown): number {
  const failure = toFailure(exception);
  error(escapeControlCharacters(failure.message), { title: 'subagent-audit could not run' });
  logStacks([failure]);
  setOutput('exit-code', 2);
  return 2;
}

/** Runs the audit that the step's inputs describe, and returns the exit code. */
export function runAction(): Promise<number> {
  return auditWorkspace().catch(reportError);
}
