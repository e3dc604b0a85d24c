/** Audits an upload, and accounts for each of its files. */
import { getSetups } from '../../audit/analysis.ts';
import type { Repo } from '../../audit/report.ts';
import { deduplicate, getOrCompute } from '../../core/collections.ts';
import { UsageError } from '../../core/errors.ts';
import { formatList } from '../../core/format.ts';
import { formatMessage } from '../../core/message.ts';
import { classifyFile, isCandidateName } from '../../discovery/classify.ts';
import type { UnauditedReason } from '../../discovery/unaudited.ts';
import type { FileRole } from '../../hosts/shared/signs.ts';
import { LIMITS, MIB } from '../../workspace/limits.ts';
import { createMessage, InputError } from '../../workspace/messages.ts';
import { basename, getAncestors } from '../../workspace/paths.ts';
import type { PageRepo } from '../snapshot/deserialize.ts';
import { auditFiles, type PageAudit } from './audit.ts';
import { isHostInputPath } from './paths.ts';
import { arrangeUpload, type Layout, type Placement } from './placement.ts';
import type { Upload } from './sources.ts';

export interface FileOutcome extends Placement {
  /** `unrelated`: a file of a directory that is neither a setting nor a definition, such as source code. */
  status: 'used' | 'unused' | 'unrelated';
  /** The host and role of a used file, or the reason why a file is unused. */
  detail: string;
}

export interface UploadResult extends Pick<Layout, 'modes'> {
  upload: Upload;
  files: FileOutcome[];
  /** Unset if no host reads any of the files, or if the audit failed with `errorMessage`. */
  repo?: PageRepo;
  errorMessage?: string;
}

const UNAUDITED_DETAILS: Record<UnauditedReason, string> = {
  'other-tool': 'it belongs to a tool that is not supported',
  loose: "it is outside its host's directories",
  'unknown-host': 'its host is unknown',
  skipped: 'it is below a test, example, documentation or vendor directory',
  generated: 'chezmoi renames or renders it',
  variant: 'a host reads it only if it is told to',
};

export function formatRole(hostTitle: string, role: FileRole): string {
  return `${hostTitle} ${role.replace('-', ' ')}`;
}

/** The roles of each file that defines a subagent. Several hosts can read one file. */
function indexDefinitions(audit: Repo): Map<string, string[]> {
  const rolesByPath = new Map<string, string[]>();
  for (const { host, loaded } of getSetups(audit)) {
    for (const { file, kind } of loaded.subagents) {
      if (file && kind !== 'main') getOrCompute(rolesByPath, file, () => []).push(formatRole(host.title, kind));
    }
  }
  return rolesByPath;
}

function describeUse({ path, file, reading }: Placement, definitionRoles: readonly string[] = []): string {
  if (definitionRoles.length > 0 && path.endsWith('.md')) return formatList(deduplicate(definitionRoles));
  if (reading) return formatRole(reading.host.signs.title, reading.role);
  const [guess] = classifyFile(path, file.text);
  return guess ? formatRole(guess.tool.title, guess.role) : 'read for version pins, setups or options';
}

/** Why no host read a file that the audit did not skip. */
function explainUnusedFile({ file, path, reading, isSeparate }: Placement): string {
  if (file.content && 'errorName' in file.content)
    return formatMessage(createMessage('unreadable', { code: file.content.errorName }));
  if (file.content && file.content.text === undefined) {
    return formatMessage(createMessage('fileTooLarge', { mebibytes: LIMITS.fileBytes / MIB }));
  }
  if (file.content && !file.text.trim()) return 'it is empty';
  if (reading || !isSeparate || isHostInputPath(path)) return `no host loads ${path} in this setup`;
  return "it is not recognised as a host's agent, skill or settings";
}

/** The audit names whole directories, of which it only samples the files. */
function findUnauditedDetail({ path, file }: Placement, details: ReadonlyMap<string, string>): string | undefined {
  const match = getAncestors(path).find((ancestor) => details.has(ancestor));
  if (match === undefined) return undefined;
  const isDefinition = file.content
    ? classifyFile(path, file.text).length > 0
    : match !== '.' && path.endsWith('.md') && isCandidateName(basename(path));
  return match === path || isDefinition ? details.get(match) : undefined;
}

function describeFiles(placements: readonly Placement[], audit: Repo): FileOutcome[] {
  const { workspace } = audit.request;
  const rolesByPath = indexDefinitions(audit);
  const unauditedDetails = new Map(
    audit.listUnaudited().flatMap(({ reason, paths }) => paths.map((path) => [path, UNAUDITED_DETAILS[reason]])),
  );
  return placements.map((placement): FileOutcome => {
    const { source, file, path, omission, isSeparate } = placement;
    const skipReason = getAncestors(path)
      .map((ancestor) => workspace.skippedPaths.get(ancestor))
      .find(Boolean);
    const reason = omission ?? (skipReason && formatMessage(skipReason));
    if (reason) return { ...placement, status: 'unused', detail: reason };
    const isRead = audit.hosts.length > 0 && workspace.filesRead.has(workspace.toAbsolutePath(path));
    if (isRead && file.text.trim())
      return { ...placement, status: 'used', detail: describeUse(placement, rolesByPath.get(path)) };
    const detail = findUnauditedDetail(placement, unauditedDetails);
    if (detail) return { ...placement, status: 'unused', detail };
    const isCandidate = isSeparate && isCandidateName(basename(path));
    const isExpected = source.kind !== 'directory' || isCandidate || isHostInputPath(path);
    return { ...placement, status: isExpected ? 'unused' : 'unrelated', detail: explainUnusedFile(placement) };
  });
}

function auditLayout({ name, placements }: Layout): Promise<PageAudit> {
  const included = placements.filter(({ omission }) => !omission);
  return auditFiles(name, new Map(included.map(({ path, file }) => [path, file])), {
    managedSettings: included.find(({ reading }) => reading?.role === 'managed-settings')?.path,
    extraHostIds: deduplicate(included.flatMap(({ reading }) => reading?.host.id ?? [])),
  });
}

export async function auditUpload(upload: Upload): Promise<UploadResult> {
  const layout = await arrangeUpload(upload);
  const { modes, placements } = layout;
  try {
    const { audit, repo } = await auditLayout(layout);
    const files = describeFiles(placements, audit);
    const hasResult = files.some(({ status }) => status === 'used');
    return { upload, modes, files, repo: hasResult ? repo : undefined };
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof InputError)) throw error;
    const files = placements.map((placement): FileOutcome => {
      return { ...placement, status: placement.isSeparate ? 'unused' : 'unrelated', detail: 'the audit failed' };
    });
    return { upload, modes, files, errorMessage: error.message };
  }
}
