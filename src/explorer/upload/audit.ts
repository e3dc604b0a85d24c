import { analyzeRepository } from '../../audit/analysis.ts';
import { loadConfigAndBaseline } from '../../audit/load-config.ts';
import type { Repo } from '../../audit/report.ts';
import { checkAnalysis } from '../../check/index.ts';
import type { Options } from '../../core/options.ts';
import { createMessage, InputError } from '../../workspace/messages.ts';
import { getRelativePath, join } from '../../workspace/paths.ts';
import { createMemoryTree, type Tree } from '../../workspace/tree.ts';
import { Workspace } from '../../workspace/workspace.ts';
import { deserializeSnapshot, type PageRepo } from '../snapshot/deserialize.ts';
import { serializeReport } from '../snapshot/serialize.ts';
import { inferHome } from './directories.ts';
import type { UploadedFile } from './sources.ts';

export interface PageAudit {
  audit: Repo;
  repo: PageRepo;
}

export interface PageAuditOptions extends Options {
  /** Hosts to audit in addition to those that are detected. */
  extraHostIds?: readonly string[];
}

async function auditWorkspace(
  workspace: Workspace,
  { extraHostIds, ...options }: PageAuditOptions,
): Promise<PageAudit> {
  const request = await loadConfigAndBaseline({ workspace, options: { ...options, user: workspace.hasHome } });
  const audit = { ...(await checkAnalysis(await analyzeRepository(request, extraHostIds))), dir: '.', root: '' };
  const snapshot = await serializeReport({ repos: [audit], failures: [], isMultiRepo: false, today: new Date() });
  const [repo] = await deserializeSnapshot(snapshot);
  return { audit, repo: repo as PageRepo };
}

/**
 * Audits `files`, by workspace path, opening only those that the audit reads. The audit reads synchronously and a
 * browser asynchronously, so each pass records its reads, and the audit repeats until a pass reads no new file.
 */
export async function auditFiles(
  name: string,
  files: ReadonlyMap<string, UploadedFile>,
  options: PageAuditOptions = {},
): Promise<PageAudit> {
  const root = join('/repo', name);
  const isInHome = (path: string): boolean => Boolean(getRelativePath('~', path));
  const home = files.keys().some(isInHome) ? await inferHome(files) : undefined;
  const toAbsolutePath = (path: string): string =>
    home && isInHome(path) ? join(home, path.slice(1)) : join(root, path);
  const filesByPath = new Map(Array.from(files, ([path, file]) => [toAbsolutePath(path), file]));
  const pendingReads = new Map<UploadedFile, number>();
  const tree: Tree = {
    // `.git` makes the root exist even if every file is in the home directory.
    ...createMemoryTree(new Map([join(root, '.git'), ...filesByPath.keys()].map((path) => [path, '']))),
    readFile(path, limitBytes) {
      const file = filesByPath.get(path);
      if (file && !file.isLoaded(limitBytes)) pendingReads.set(file, limitBytes);
      if (!file?.content) return '';
      if ('errorName' in file.content)
        throw new InputError(createMessage('unreadable', { code: file.content.errorName }));
      return file.content.byteCount > limitBytes ? undefined : file.text;
    },
  };

  for (;;) {
    const result = auditWorkspace(new Workspace({ tree, root, start: '.', hasGit: true, home }), options);
    await Promise.allSettled([result]);
    if (pendingReads.size === 0) return result;
    await Promise.all(Array.from(pendingReads, ([file, limitBytes]) => file.load(limitBytes)));
    pendingReads.clear();
  }
}
