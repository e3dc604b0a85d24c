/** A cause is fixed in its own scope: a personal setting never leads to an edit of a file that a team shares. */

import { isUserScope } from '../audit/commands.ts';
import type { Request } from '../audit/request.ts';
import type { Message } from '../core/message.ts';
import type { Setting } from '../core/setting.ts';
import { getAncestors, getRelativePath, isInRepo } from '../workspace/paths.ts';
import { createMessage } from './messages.ts';

/** `user`: the home directory or the shell. `local`: a git-ignored file in the repo. */
type Scope = 'user' | 'local' | 'repo';

export class ScopeChecker {
  private readonly request: Request;
  private readonly ignoredPaths: ReadonlySet<string>;

  private constructor(request: Request, ignoredPaths: readonly string[]) {
    this.request = request;
    this.ignoredPaths = new Set(ignoredPaths);
  }

  static async create(request: Request): Promise<ScopeChecker> {
    const { root, hasGit, listGitIgnoredPaths } = request.workspace.options;
    return new ScopeChecker(request, hasGit && listGitIgnoredPaths ? await listGitIgnoredPaths(root) : []);
  }

  isPersonal(cause: Setting): boolean {
    return this.getCauseScope(cause) !== 'repo';
  }

  /** Why `path` must not be edited to fix `cause`, if there is a reason. */
  findRefusal(path: string, cause: Setting | undefined): Message | undefined {
    if (this.isInstalled(path)) return createMessage('installed');
    if (!cause) return undefined;
    const [causeScope, editScope] = [this.getCauseScope(cause), this.getPathScope(path)];
    if (causeScope === 'repo') return editScope === 'user' ? createMessage('repoCause') : undefined;
    const source = cause.sourceRef?.path ?? cause.origin ?? '';
    return causeScope === editScope ? undefined : createMessage('personalCause', { source });
  }

  /** Hosts install into a `plugins` or `extensions` directory outside the repo. */
  private isInstalled(path: string): boolean {
    const { workspace } = this.request;
    const realPath = workspace.getRealPath(path) ?? workspace.toAbsolutePath(path);
    const repoPath = getRelativePath(workspace.options.root, realPath);
    return repoPath === undefined
      ? /\/(?:plugins|extensions|node_modules)\//.test(realPath)
      : repoPath.split('/').includes('node_modules');
  }

  private getPathScope(path: string): Scope {
    if (!isInRepo(path)) return 'user';
    return getAncestors(path).some((ancestor) => this.ignoredPaths.has(ancestor)) ? 'local' : 'repo';
  }

  private getCauseScope(cause: Setting): Scope {
    if (isUserScope(cause, this.request)) return 'user';
    const path = cause.sourceRef?.path;
    return path !== undefined && isInRepo(path) ? this.getPathScope(path) : 'repo';
  }
}
