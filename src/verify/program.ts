import { chmodSync, existsSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { getValueAtPath } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import { isVersion } from '../core/release-data.ts';
import { parseJson } from '../workspace/json.ts';
import { dirname, getAncestors, getRelativePath } from '../workspace/paths.ts';
import { getCacheDirectory } from '../workspace/user-directories.ts';
import { createTempDirectory } from './cleanup.ts';
import type { HostPackage } from './driver.ts';
import { formatNpmError, NPM_CACHE_DIRECTORY, runNpm } from './npm.ts';

/** One release of a host, installed on disk. */
export interface Program {
  /** A real, absolute path. */
  executable: string;
  release: string;
}

function findPackageFiles(directory: string, paths: readonly string[] = []): string[] {
  return paths.map((path) => join(directory, 'node_modules', path)).filter(existsSync);
}

/** Installs `release` into the directory `cache` atomically, unless it is already there. */
export async function fetchRelease(
  hostPackage: HostPackage,
  release: string,
  cache = getCacheDirectory(),
  npmEnvironment?: NodeJS.ProcessEnv,
): Promise<Program> {
  if (!isVersion(release)) throw new UsageError(`Not a release: ${release}. Specify one version, such as 1.2.3`);
  const spec = `${hostPackage.name}@${release}`;
  const installPath = join(cache, spec.replace('/', '+'));
  if (!existsSync(installPath)) {
    using staging = createTempDirectory(cache);
    const { succeeded, output } = await runNpm(
      ['install', spec, ...(hostPackage.flags ?? [])],
      staging.path,
      npmEnvironment,
    );
    if (output.includes('ETARGET') && output.includes(spec)) throw new UsageError(`npm has no release ${spec}`);
    if (!succeeded) throw new UsageError(`npm could not install ${spec}: ${formatNpmError(output)}`);
    rmSync(join(staging.path, NPM_CACHE_DIRECTORY), { recursive: true, force: true, maxRetries: 5 });
    const programs = findPackageFiles(staging.path, hostPackage.executables);
    if (programs.length === 0) throw new UsageError(`${spec} has no program for ${process.platform}-${process.arch}`);
    for (const file of [...programs, ...findPackageFiles(staging.path, hostPackage.helpers)]) chmodSync(file, 0o755);
    if (!existsSync(installPath)) renameSync(staging.path, installPath);
  }
  const [executable] = findPackageFiles(realpathSync(installPath), hostPackage.executables);
  if (!executable) throw new UsageError(`The cached copy of ${spec} is corrupt. Delete ${installPath}`);
  return { executable, release };
}

export function isScript(executable: string): boolean {
  return /\.[cm]?js$/.test(executable);
}

function findPackageDirectory(executable: string): string | undefined {
  return getAncestors(dirname(executable)).find((directory) => existsSync(join(directory, 'package.json')));
}

/** Returns the path that contains `executable` and its dependencies. It never contains the user's home directory. */
export function findInstallationRoot(executable: string): string {
  const nodeModules = getAncestors(executable).findLast((directory) => directory.endsWith('/node_modules'));
  const candidates = [nodeModules, findPackageDirectory(executable), dirname(executable)];
  return candidates.find((path) => path && getRelativePath(path, homedir()) === undefined) ?? executable;
}

/** Returns an explanation if the running Node does not satisfy `engines.node` in the package of `executable`. */
export function describeNodeMismatch(executable: string): string | undefined {
  const directory = isScript(executable) ? findPackageDirectory(executable) : undefined;
  const manifest = directory && parseJson(readFileSync(join(directory, 'package.json'), 'utf8')).data;
  const requiredRange = getValueAtPath(manifest, ['engines', 'node']);
  if (typeof requiredRange !== 'string' || satisfies(process.version, requiredRange)) return undefined;
  return `it needs Node ${requiredRange}, and subagent-audit is running on ${process.version}`;
}
