/** Claude Code's SessionStart hook. Almost every run finds the release unchanged, and loads no host. */
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAgentVariable } from '../audit/agent-variable.ts';
import { getValueAtPath } from '../core/collections.ts';
import { getErrorCode } from '../core/errors.ts';
import { compareVersions, isVersion } from '../core/release-data.ts';
import { DEFAULT_HOST } from '../hosts/index.ts';
import { resolveUserPath } from '../workspace/disk.ts';
import { getStateDirectory } from '../workspace/user-directories.ts';

/** Replaces the files of the `recorded` releases. Returns `false` if a concurrent session recorded `release` first. */
function recordRelease(stateDirectory: string, release: string, recorded: readonly string[]): boolean {
  try {
    writeFileSync(join(stateDirectory, release), '', { flag: 'wx' });
  } catch (error) {
    if (getErrorCode(error) !== 'EEXIST') throw error;
    return false;
  }
  for (const previous of recorded) rmSync(join(stateDirectory, previous), { force: true });
  return true;
}

/** Returns the message for the user, if there is one. `event` is the hook's parsed input. */
export async function handleSessionStart(event: unknown, environment: NodeJS.ProcessEnv): Promise<string | undefined> {
  const release = parseAgentVariable(DEFAULT_HOST.id, environment.AI_AGENT);
  // The event's `cwd` follows the shell.
  const path = environment.CLAUDE_PROJECT_DIR || getValueAtPath(event, ['cwd']);
  if (release === undefined || typeof path !== 'string') return undefined;
  const directory = resolveUserPath(path, 'directory');
  // The newest release that a project has seen is stored as one empty file, which is named after the release.
  const stateDirectory = join(getStateDirectory(), 'releases', hash('sha256', directory).slice(0, 32));
  mkdirSync(stateDirectory, { recursive: true });
  const recorded = readdirSync(stateDirectory).filter(isVersion).sort(compareVersions);
  const previous = recorded.at(-1);
  // An older release is not recorded, so that two installations do not repeat the message.
  if (previous !== undefined && compareVersions(release, previous) <= 0) return undefined;
  const message =
    previous && (await (await import('./update-message.ts')).formatUpdateMessage(directory, previous, release));
  return recordRelease(stateDirectory, release, recorded) ? message : undefined;
}
