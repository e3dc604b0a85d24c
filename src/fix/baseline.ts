import { getIdentityKey, type Baseline, type BaselineEntry } from '../config/config.ts';
import { readBaseline } from '../config/read.ts';
import { UsageError } from '../core/errors.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { resolveWritePath } from '../workspace/write-path.ts';
import { writeFilesAtomically } from '../workspace/write.ts';
import { editBaseline, EMPTY_BASELINE } from './edit/baseline.ts';

/** Reads `text` as the baseline at `path`, so that a baseline that exceeds an input limit is never written. */
function readEditedBaseline(workspace: Workspace, path: string, file: string, text: string): Baseline {
  try {
    return readBaseline(workspace.createOverlay(new Map([[file, text]])), path);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const hint = 'Accept fewer findings with --rule, or set the severity of the rule in the config file';
    throw new UsageError(`Nothing was written, because the result could not be read (${error.message}). ${hint}`);
  }
}

/** Removes and adds entries in the baseline at `path`, which need not exist. Returns the new baseline. */
export function updateBaseline(
  workspace: Workspace,
  path: string,
  removed: readonly BaselineEntry[],
  added: readonly BaselineEntry[],
): Baseline {
  const file = resolveWritePath(workspace, path);
  if (file === undefined) throw new UsageError(`Cannot write ${path}: it is not a regular file in the repo`);
  const before = workspace.readFile(path);
  if (before?.includes('\uFFFD')) throw new UsageError(`Cannot write ${path}: it is not valid UTF-8`);
  const removedKeys = new Set(removed.map(getIdentityKey));
  const after = editBaseline(before ?? EMPTY_BASELINE, (entry) => removedKeys.has(getIdentityKey(entry)), added);
  if (after === undefined) throw new UsageError(`${path} changed after it was read. Run the command again.`);
  const baseline = readEditedBaseline(workspace, path, file, after);
  writeFilesAtomically(workspace, new Map([[file, { before, after }]]));
  return baseline;
}
