import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { getErrorCode, UsageError } from '../core/errors.ts';

export interface GitRepository {
  /** The absolute path of the work tree. */
  root: string;
  /** Environment variables for every command in this repo. */
  env?: NodeJS.ProcessEnv;
  /** Whether objects that the clone lacks are fetched from `origin`. Only the Action sets it. */
  canFetch?: boolean;
}

/** A repo, or the path of one. */
type GitLocation = GitRepository | string;

export interface GitOptions {
  input?: string;
  /** Environment variables to add. `undefined` removes one. */
  env?: NodeJS.ProcessEnv;
}

export interface GitResult {
  status: number | null;
  output: Buffer;
  /** The first line that git wrote to standard error. */
  stderrLine: string;
}

/** A repo's git config can point these options at arbitrary programs. */
const DISABLE_HOOKS_ARGS = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];

/** Prevents a partial clone from fetching missing objects. */
const OFFLINE_ENV = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

/** Git sets these for a hook. They would redirect a command in another repo to the hook's repo. */
const UNSET_REPOSITORY_ENV = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** Lifts `OFFLINE_ENV` for one command. */
export function getOnlineEnvironment(): NodeJS.ProcessEnv {
  return { GIT_NO_LAZY_FETCH: undefined, GIT_ALLOW_PROTOCOL: process.env.GIT_ALLOW_PROTOCOL, GIT_TERMINAL_PROMPT: '0' };
}

/**
 * The Action's checkout at `root`. In a container job it belongs to another user, and git only opens such a repo if
 * `GIT_DIR` names it.
 */
export function createCheckoutRepository(root: string): GitRepository {
  return { root, canFetch: true, env: { GIT_DIR: `${root}/.git`, GIT_WORK_TREE: root } };
}

/** Runs git in `location`, offline and without any program that the repo configures. */
export function runGit(location: GitLocation, args: readonly string[], { input, env }: GitOptions = {}): GitResult {
  const repository = typeof location === 'string' ? { root: location } : location;
  const { root } = repository;
  const { error, status, stdout, stderr } = spawnSync('git', ['-C', root, ...DISABLE_HOOKS_ARGS, ...args], {
    // Windows searches the working directory for executables first, so it must not be the repo.
    cwd: path.dirname(process.execPath),
    env: { ...process.env, ...UNSET_REPOSITORY_ENV, ...OFFLINE_ENV, ...repository.env, ...env },
    input,
    maxBuffer: Infinity,
  });
  if (error && status === null) {
    throw new UsageError(`Cannot run git (${getErrorCode(error)}). Comparing with a commit needs git on the PATH.`);
  }
  return { status, output: stdout, stderrLine: stderr.toString().split('\n', 1).join('') };
}

/** The standard output of a git command. Throws a `UsageError` if the command fails. */
export function readGitOutput(repository: GitLocation, args: readonly string[], options?: GitOptions): Buffer {
  const { status, output, stderrLine } = runGit(repository, args, options);
  if (status !== 0) throw new UsageError(`git ${args[0]} failed: ${stderrLine}`);
  return output;
}

/** The id of the commit that `ref` resolves to, or `undefined` if the clone lacks it. */
export function findCommit(repository: GitLocation, ref: string): string | undefined {
  if (ref === '' || ref.startsWith('-')) throw new UsageError(`Not a git ref: "${ref}"`);
  const { status, output } = runGit(repository, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
  return status === 0 ? output.toString().trim() : undefined;
}

export function isShallow(repository: GitRepository): boolean {
  return readGitOutput(repository, ['rev-parse', '--is-shallow-repository']).toString().trim() === 'true';
}

/** The value of a git option, with booleans as `true` or `false`. Empty if it is not set. */
export function readGitOption(repository: GitRepository, name: string): string {
  return runGit(repository, ['config', '--type=bool-or-str', '--get', name]).output.toString().trim();
}

/** Fetches the objects `ids` from `origin` with the checkout's persisted credentials. Returns whether it succeeded. */
export function fetchObjects(repository: GitRepository, ids: readonly string[], flags: readonly string[]): boolean {
  const env = getOnlineEnvironment();
  const exclusions = ['--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--no-auto-gc'];
  const args = ['fetch', '--quiet', ...exclusions, '--stdin', ...flags, 'origin'];
  return runGit(repository, args, { env, input: `${ids.join('\n')}\n` }).status === 0;
}
