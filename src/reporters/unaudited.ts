import type { Analysis } from '../audit/analysis.ts';
import { formatCommand } from '../audit/commands.ts';
import type { Repo } from '../audit/report.ts';
import { formatList } from '../core/format.ts';
import { isMarker } from '../discovery/file-classifier.ts';
import type { Unaudited } from '../discovery/unaudited.ts';
import { createMessage } from '../rules/messages.ts';
import { getAncestors, getRelativePath, join } from '../workspace/paths.ts';

const MAX_LISTED_PATHS = 3;

function formatGroup(repo: Repo<Analysis>, { reason, tool, paths }: Unaudited): string {
  const { dir, request } = repo;
  const { workspace, options } = request;
  const maxCount = options.verbose ? Infinity : MAX_LISTED_PATHS;
  const list = formatList(paths, maxCount);
  // A run only audits loose definitions in a directory that contains no project or plugin.
  const projectAncestors = new Set(workspace.findPaths(isMarker).flatMap(getAncestors));
  const operands = paths
    .filter((path) => (path === workspace.start ? reason === 'unknown-host' : !projectAncestors.has(path)))
    .slice(0, maxCount + 1)
    .map((path) => join(dir, getRelativePath(workspace.start, path) ?? path).replace(/^-/, './-'));
  const args = paths.length > maxCount + 1 ? operands.slice(0, maxCount) : operands;
  // The directories replace the operand of this run, and its options are repeated.
  const commandLine = { options, ...request.commandLine, directory: '.' };
  const suggestion = { label: createMessage('notAudited'), args };
  const command = formatCommand(suggestion, { ...repo, request: { ...request, commandLine } });
  const advice = operands.length > 0 ? `List them in paths.extra, or run: ${command}` : 'List them in paths.extra.';
  return {
    'other-tool': `Not audited: the ${tool} agents in ${list}. That tool is not supported.`,
    loose: `Not audited: the ${tool} definitions in ${list}. ${advice}`,
    'unknown-host':
      `Not audited: the agents in ${list}, whose host is unknown. ${operands.length > 0 ? `Run: ${command} --host ID` : ''}`.trimEnd(),
    skipped:
      `Not audited: the agents in ${list}, below a test, example, documentation or vendor directory. ${operands.length > 0 ? `Run: ${command}` : ''}`.trimEnd(),
    generated: `Not audited: ${list}, which chezmoi renames or renders. Apply them, and run: subagent-audit --user`,
    variant: `Not audited: the alternative settings in ${list}. A host reads them only if it is told to.`,
  }[reason];
}

/** One sentence for each kind of definition that the audit saw and did not read. */
export function formatUnaudited(repo: Repo<Analysis>): string[] {
  return repo.listUnaudited().map((group) => formatGroup(repo, group));
}
