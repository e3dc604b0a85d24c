import { groupBy } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import { formatMessage } from '../core/message.ts';
import type { Edit } from '../engine/host.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { resolveWritePath } from '../workspace/write-path.ts';
import type { FileChange } from '../workspace/write.ts';
import { applyEdits } from './edit/index.ts';
import { createMessage } from './messages.ts';

/** Applies `edits`, which were planned on `index`, to the files of `workTree`, so that unstaged changes are preserved. */
export function applyToWorkTree(
  index: Workspace,
  workTree: Workspace,
  edits: readonly Edit[],
): Map<string, FileChange> {
  const files = new Map<string, FileChange>();
  for (const [file, fileEdits] of groupBy(edits, ({ path }) => resolveWritePath(workTree, path))) {
    const [{ path }] = fileEdits;
    const before = workTree.readFile(path);
    const isMissing = before === undefined && Boolean(index.getKind(path) ?? workTree.getKind(path));
    const { text, applied, refusal } = applyEdits(before ?? '', path, fileEdits);
    if (file === undefined || isMissing || refusal) {
      const reason = formatMessage((isMissing ? undefined : refusal) ?? createMessage('notWritable'));
      throw new UsageError(`Cannot edit ${path} in the work tree: ${reason}. Nothing was changed.`);
    }
    if (applied.length > 0) files.set(file, { before, after: text });
  }
  return files;
}
