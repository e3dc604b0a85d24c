/** Codex reads `.codex/` only in a trusted project. */

import type { Assumptions } from '../../../engine/host.ts';
import { getAncestors } from '../../../workspace/paths.ts';
import type { Field } from '../../shared/field.ts';
import { getFlagValue, hasFlag } from '../../shared/flags.ts';
import { getEffectiveField } from '../../shared/layers.ts';
import type { LoadContext } from '../../shared/projects.ts';
import type { Distrust } from '../types.ts';
import { IGNORE_USER_CONFIG } from './command-line.ts';
import { findUserDirectory } from './sources.ts';

const TRUST_KEY = 'trust_level';
const WRITABLE_FLAGS = ['--full-auto', '--yolo', '--dangerously-bypass-approvals-and-sandbox', '--approve-for-me'];

function isSandboxWritable({ args }: Assumptions, documents: readonly Field[]): boolean {
  if (WRITABLE_FLAGS.some((flag) => hasFlag(args, flag))) return true;
  const mode =
    getFlagValue(args, '--sandbox', '-s')?.value ??
    getEffectiveField(documents, 'default_permissions')?.string ??
    getEffectiveField(documents, 'sandbox_mode')?.string;
  return mode !== undefined && !mode.endsWith('read-only');
}

/** Whether a CI job may mark its project as trusted in a way that the audit does not evaluate. */
function mayGrantTrust(context: LoadContext): boolean {
  const workflowPath = context.args?.find(({ sourceRef }) => sourceRef?.path)?.sourceRef?.path;
  if (workflowPath !== undefined && context.workspace.readFile(workflowPath)?.includes(TRUST_KEY)) return true;
  return !!context.env.CODEX_HOME && findUserDirectory(context) === undefined;
}

/**
 * Returns `undefined` if the project in `directory` is trusted, or is assumed to be because Codex asks the user.
 * `documents` are the layers other than the project's, highest precedence first.
 */
export function findDistrust(context: LoadContext, documents: readonly Field[]): Distrust | undefined {
  const { args, isCiStep, workspace, directory } = context;
  const entries = documents.flatMap((document) => document.get('projects').members);
  const levels = new Map(
    entries.toReversed().map((entry) => [workspace.resolvePath('/', entry.name), entry.get(TRUST_KEY)]),
  );
  const level = [directory, getAncestors(directory).at(-1) ?? '.']
    .map((path) => levels.get(path)?.string)
    .find(Boolean);
  if (level) return level === 'untrusted' ? { isExplicit: true } : undefined;

  // The checkout path of a CI job is not known, so any entry may be the project's.
  if (isCiStep && (entries.length > 0 || mayGrantTrust(context))) return undefined;
  const isUnlisted = isCiStep || hasFlag(args, IGNORE_USER_CONFIG) || (args !== undefined && entries.length > 0);
  if (!isUnlisted) return undefined;
  return { isSandboxWritable: isSandboxWritable(context, documents), hasTrustFlag: hasFlag(args, '--trust') };
}
