/** Predictions use today's files. This module finds out when those last changed. */
import { statSync } from 'node:fs';
import type { Predictor } from '../audit/predictor.ts';
import type { Subagent } from '../engine/host.ts';
import { runGit } from '../git/git.ts';
import { getRelativePath } from '../workspace/paths.ts';
import { Workspace } from '../workspace/workspace.ts';

export interface ConfigChange {
  /** A workspace path. */
  path: string;
  time: number;
}

export class ConfigHistory {
  private readonly predictor: Predictor;
  private readonly usesCommitTimes: boolean;
  private readonly changeTimes = new Map<string, number>();
  private settingsFiles?: string[];

  /** `usesCommitTimes` is for logs from other machines, for which the times of this checkout mean nothing. */
  constructor(predictor: Predictor, usesCommitTimes: boolean) {
    this.predictor = predictor;
    this.usesCommitTimes = usesCommitTimes;
  }

  /** The most recently changed file among the definition of `subagent` and the settings. */
  findLatestChange({ file }: Subagent): ConfigChange | undefined {
    const { workspace } = this.predictor.request;
    const definitionFile = file === null ? undefined : workspace.getRealPath(file);
    const changes = [definitionFile ?? [], (this.settingsFiles ??= this.findSettingsFiles())]
      .flat()
      .map((realPath) => ({
        path: workspace.resolvePath('.', realPath),
        time: this.changeTimes.getOrInsertComputed(realPath, () => this.getChangeTime(realPath)),
      }));
    return changes.sort((a, b) => b.time - a.time)[0];
  }

  /** The real paths of the files that the host reads, except Markdown and the definitions of subagents. */
  private findSettingsFiles(): string[] {
    const { host, request, assumptions, loaded } = this.predictor;
    const workspace = new Workspace(request.workspace.options);
    host.load(workspace, workspace.start, assumptions);
    const definitionFiles = new Set(loaded.subagents.map(({ file }) => file && workspace.getRealPath(file)));
    definitionFiles.delete(loaded.settingsFile && workspace.getRealPath(loaded.settingsFile));
    return [...workspace.filesRead].filter((path) => !definitionFiles.has(path) && !path.endsWith('.md'));
  }

  private getChangeTime(realPath: string): number {
    const commitTime = this.usesCommitTimes ? this.findCommitTime(realPath) : undefined;
    return commitTime ?? statSync(realPath, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  }

  /** When the file was last changed on the current branch, unless it differs from the committed version. */
  private findCommitTime(realPath: string): number | undefined {
    const { workspace } = this.predictor.request;
    const { root, hasGit } = workspace.options;
    const path = getRelativePath(root, realPath);
    if (!hasGit || path === undefined) return undefined;
    const committedText = runGit(root, ['cat-file', 'blob', `HEAD:${path}`]).output.toString();
    if (committedText.replaceAll('\r', '') !== workspace.readFile(path)?.replaceAll('\r', '')) return undefined;
    const args = ['rev-list', '-1', '--first-parent', '--timestamp', 'HEAD', '--', `:(literal)${path}`];
    return Number.parseInt(runGit(root, args).output.toString(), 10) * 1000 || undefined;
  }
}
