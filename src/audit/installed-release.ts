/** Finds the release of each host on this machine, for `--user`. No program is run. */
import { dirname } from 'node:path';
import { getValueAtPath } from '../core/collections.ts';
import { compareVersions, isVersion } from '../core/release-data.ts';
import type { Host } from '../engine/host.ts';
import { readJsonFile } from '../logs/files.ts';
import { findOnPath } from '../verify/process.ts';
import { toForwardSlashes } from '../workspace/disk.ts';
import { getAncestors } from '../workspace/paths.ts';
import { parseAgentVariable } from './agent-variable.ts';
import type { Analysis } from './analysis.ts';
import { findReleaseMoves, formatReleaseMoves } from './release-moves.ts';

export interface InstalledRelease {
  host: Host;
  release: string;
  /** The end of the host's range. */
  newestRelease: string;
  /** What an update to `newestRelease` moves in the start directory, as phrases. */
  moves: string[];
}

/** From the npm package that contains `executable`, or from a path such as `claude/versions/2.1.358`. */
function readExecutableRelease(host: Host, executable: string): string | undefined {
  // On Windows npm installs a wrapper script beside `node_modules`, and no link.
  const wrappedPackage = `${dirname(executable)}/node_modules/${host.data.package}`;
  for (const directory of [...getAncestors(dirname(executable)), wrappedPackage]) {
    const manifest = readJsonFile(`${directory}/package.json`, () => {});
    const [name, version] = ['name', 'version'].map((key) => String(getValueAtPath(manifest, [key])));
    if (name?.startsWith(host.data.package) && version && isVersion(version)) return version;
  }
  // The parent directory must name the host, because a version manager's path also has the version of Node.
  const pattern = new RegExp(String.raw`/[^/]*${host.command}[^/]*/(?:versions/|releases/)?(\d+\.\d+\.\d+)(?:[/-]|$)`);
  return pattern.exec(executable)?.[1];
}

function findInstalledRelease(host: Host): string | undefined {
  const runningRelease = parseAgentVariable(host.id, process.env.AI_AGENT);
  const executable = runningRelease ? undefined : findOnPath(host.command);
  return executable ? readExecutableRelease(host, toForwardSlashes(executable)) : runningRelease;
}

export function findInstalledReleases({ hosts, catalogue }: Analysis): InstalledRelease[] {
  return hosts.flatMap(({ host, range, setups: [setup] }) => {
    const release = findInstalledRelease(host);
    if (release === undefined) return [];
    const isOlder = setup && compareVersions(release, range.to) < 0;
    const moves = isOlder ? findReleaseMoves(setup, { from: release, to: range.to }, catalogue) : [];
    return { host, release, newestRelease: range.to, moves: formatReleaseMoves(moves) };
  });
}
