import { join } from 'node:path';
import { UsageError } from '../core/errors.ts';
import { compareVersions, isVersion } from '../core/release-data.ts';
import { parseJson } from '../workspace/json.ts';
import { getValueAtPath } from '../core/collections.ts';
import { createTempDirectory } from './cleanup.ts';
import { executeCommand, formatOutputExcerpt, type Command, type ProcessResult } from './process.ts';

const NPM_TIMEOUT_MS = 10 * 60_000;

/** The version list of a host has up to about 10,000 entries. */
const MAX_OUTPUT_LENGTH = 2 ** 22;

const QUIET_FLAGS = ['--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'];

/** The name of npm's own cache in its prefix directory. */
export const NPM_CACHE_DIRECTORY = 'downloads';

/**
 * Runs the user's npm, so that their registry applies. `directory` is the prefix and the working directory, so that
 * no project's `.npmrc` or `package.json` is read.
 */
export function runNpm(args: readonly string[], directory: string, env = process.env): Promise<ProcessResult> {
  const flags = ['--ignore-scripts', '--prefix', directory, '--cache', join(directory, NPM_CACHE_DIRECTORY)];
  const argv: Command['argv'] = ['npm', ...args, ...flags, ...QUIET_FLAGS];
  const command = { argv, cwd: directory, env: { ...env, NODE_DISABLE_COMPILE_CACHE: '1' } };
  return executeCommand(command, AbortSignal.timeout(NPM_TIMEOUT_MS), MAX_OUTPUT_LENGTH);
}

/** The cause in the `output` of a failed npm, without its error codes, line prefixes and log path. */
export function formatNpmError(output: string): string {
  const causes = output.matchAll(/^npm (?:error|ERR!) (?!code |errno |syscall |A complete log)(.*)/gm);
  return formatOutputExcerpt(Array.from(causes, ([, cause]) => cause).join(' ') || output);
}

export interface PublishedReleases {
  /** Oldest first, without prereleases. */
  versions: string[];
  /** The release that an install without a version gets. */
  latest: string;
}

/** Reads the registry's manifest of `spec`: its `name`, and those of `fields` that it has. */
export async function fetchManifest(spec: string, fields: string[], env?: NodeJS.ProcessEnv): Promise<unknown> {
  using directory = createTempDirectory();
  const { succeeded, output } = await runNpm(['view', spec, 'name', ...fields, '--json'], directory.path, env);
  if (!succeeded) throw new UsageError(`npm could not look up ${spec}: ${formatNpmError(output)}`);
  // Depending on its version, npm prints an object or an array of one object.
  return [parseJson(output).data].flat()[0];
}

export async function fetchPublishedReleases(packageName: string, env?: NodeJS.ProcessEnv): Promise<PublishedReleases> {
  const manifest = await fetchManifest(packageName, ['versions', 'version'], env);
  const versions = [getValueAtPath(manifest, ['versions'])].flat().map(String).filter(isVersion).sort(compareVersions);
  const latest = versions.find((version) => version === getValueAtPath(manifest, ['version'])) ?? versions.at(-1);
  if (latest === undefined) throw new UsageError(`npm lists no release of ${packageName}`);
  return { versions, latest };
}
