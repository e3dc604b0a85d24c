export type KeyPath = readonly (string | number)[];

/** The position of a value in a file. Its line and column are computed from `key`, and only if it is reported. */
export interface SourceRef {
  /**
   * A workspace path. Omitted for the subagent's own file, so that subagents with equal definitions have equal
   * inputs and are resolved once.
   */
  path?: string;
  /** The path to the value within the document; the front matter, for Markdown. */
  key?: KeyPath;
  /** For text with no keys, and for syntax errors. Counts from 1, and takes precedence over `key`. */
  line?: number;
}

/** One model setting. Its value is printed, so it must never hold anything else from a file or the environment. */
export interface Setting {
  value: string;
  /** What the source contains, if that only implies `value`. An excerpt shows it instead of `value`. */
  writtenValue?: string | boolean;
  sourceRef?: SourceRef;
  /** The source of a setting that has no `sourceRef`: `--env`, `the environment`, {@link BUILT_IN}. */
  origin?: string;
  /** The value is only known at run time, as with a workflow expression. An answer that depends on it is unknown. */
  isDynamic?: true;
}

/** The origin of the host's own defaults. */
export const BUILT_IN = 'built in';

export function createBuiltInSetting(value: string): Setting {
  return { value, origin: BUILT_IN };
}

export function isUserSetting(setting: Setting | undefined): setting is Setting {
  return setting !== undefined && setting.origin !== BUILT_IN;
}
