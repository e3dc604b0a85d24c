import type { Baseline, Config } from '../config/config.ts';
import { compareSeverity, type Severity } from '../core/finding.ts';
import type { FailOn, Options } from '../core/options.ts';
import type { Head } from '../git/head.ts';
import type { DiscoveredSetups } from '../setups/types.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { SetupResolver } from './analysis.ts';
import type { Measurer } from './measurer.ts';

/** A parsed config file or baseline. */
export interface LoadedFile<Data> {
  /** A workspace path. */
  path: string;
  data: Data;
}

/** What the analysis of an edited copy of a repo reuses. */
export interface SimulationCache {
  resolveSetup: SetupResolver;
  /** By host id, for the hosts whose setups the edits do not affect. */
  discovered: ReadonlyMap<string, DiscoveredSetups>;
}

/** All inputs of the audit of one directory. */
export interface Request {
  workspace: Workspace;
  /** `managedSettings` and `config` are workspace paths here. */
  options: Options;
  /** The directory and the options as the user wrote them, for the commands that findings suggest. */
  commandLine?: { directory: string; options: Options };
  /** `keyPaths` has the file that sets each top-level key, which differs from `path` with `extends`. */
  config?: LoadedFile<Config> & { keyPaths?: Record<string, string> };
  /** The git state behind `workspace`. Set if the run compares with a commit. */
  gitHead?: Head;
  baseline?: LoadedFile<Baseline>;
  /** The path of the directory in its git repo, if it is a fixture that is audited as its own repo. */
  fixturePath?: string;
  /** Adds measured releases to each analysis, and resolves the action refs that the data lacks. */
  measurer?: Measurer;
  /** `measurer` only resolves refs. `fix` sets it, because its edits are never measured. */
  ignoresMeasurements?: boolean;
  /** Set if `fix` analyzes an edited copy of a repo. Such an analysis has no login note. */
  simulation?: SimulationCache;
  /** The process environment, if `options.user` is set. */
  environment?: Readonly<Record<string, string | undefined>>;
}

const DEFAULT_CONFIG: Config = { version: 1 };

export function getConfig(request: Request): Config {
  return request.config?.data ?? DEFAULT_CONFIG;
}

/** The hosts that `--host` or else the config file selects, or `undefined` if hosts are detected. */
export function getSelectedHostIds(request: Request): readonly string[] | undefined {
  const { hosts } = request.options;
  return hosts?.length ? hosts : getConfig(request).hosts;
}

export function reachesFailOn(finding: { severity: Severity }, failOn: FailOn = 'error'): boolean {
  return failOn !== 'never' && compareSeverity(finding, { severity: failOn }) <= 0;
}
