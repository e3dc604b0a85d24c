import type { Inventory } from '../core/inventory.ts';
import type { Behaviours, BehaviourLookup, ReleaseData } from '../core/release-data.ts';
import type { Diagnostic, Resolution } from '../core/resolution.ts';
import type { KeyPath, Setting } from '../core/setting.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** How the host and a subagent are started. `resolve` reads it, so it can vary without loading again. */
export interface Launch {
  provider?: Setting;
  /** How the user is signed in: one of {@link Host.logins}. */
  login?: Setting;
  /** Equivalent to the host's own `--model` flag. */
  mainModel?: Setting;
  /** The model that the caller passes when it spawns a subagent. */
  spawnModel?: Setting;
  resumed?: boolean;
  planMode?: boolean;
  /** The day of the audit, as `YYYY-MM-DD`, which decides whether a model is retired. */
  date?: string;
}

/** The definitions and settings that a project has outside the host's own directories. */
export interface Sources {
  /** Directories of definitions: loose ones, and those in `paths.extra`. */
  extraDirectories: readonly string[];
  /** A directory of a dotfiles repo that replaces the host's directory in the user's home. */
  userDirectory?: string;
  /** The settings files in `userDirectory` that chezmoi renames or renders. Their content is not known. */
  unreadSettings?: readonly string[];
  /** The entries of `extraDirectories` that are not this host's. Listings omit them while the host loads. */
  excludedPaths?: readonly string[];
}

/** The inputs of a setup other than the project's files. */
export interface Assumptions extends Sources {
  launch: Launch;
  /** The shell's variables. They may hold secrets: keep only those in {@link Host.variables}. */
  env: Readonly<Record<string, Setting>>;
  /** The workspace path of the managed or system settings. */
  managedSettings?: string;
  /** The host's command line, one argument per item. It may hold secrets: keep only what affects the model. */
  args?: readonly Setting[];
  /** The text of settings that a wrapper writes into the user's layer. It may hold secrets. */
  userSettings?: Setting;
  /** Whether a CI job starts the host, on a machine that has none of the user's state. */
  isCiStep?: boolean;
  /** The names or ids of the plugins that a CI job installs. */
  installedPlugins?: readonly string[];
}

export interface Subagent<Input = unknown> {
  kind: 'main' | 'agent' | 'skill';
  /** What the host calls it. The conversation itself is `main`. */
  name: string;
  /** The definition's workspace path; `null` for the conversation and built-ins. */
  file: string | null;
  /** All that `resolve` needs of it, as plain JSON. Omit the name and path where they decide nothing. */
  input: Input;
}

/**
 * The configuration that one start of a host reads. It is plain JSON and holds model settings only, because the HTML report embeds
 * it: no prompt, description, endpoint or key.
 */
export interface LoadedProject<Config = unknown, Input = unknown> {
  config: Config;
  /** The conversation first. */
  subagents: Subagent<Input>[];
  /** The project's settings file, if it has one: where a finding with no line of its own points. */
  settingsFile?: string;
  /** What the answers depend on, as short phrases: `a trusted project`. */
  assumes: string[];
  /** The other logins that the user may have. Set if the login is not known and could change the main model. */
  possibleLogins?: readonly string[];
  /** Sentences for the run's footer, such as how many remote plugins were not read. */
  notes?: string[];
}

/** Sets one key, or removes it where `value` is `null`. A file that does not exist is created. */
export interface Edit {
  path: string;
  key: KeyPath;
  value: string | boolean | null;
}

/** Edits that keep a subagent on a model. `fix` applies a candidate only if resolving again confirms it. */
export interface FixCandidate {
  edits: Edit[];
  /** Set if the edits affect more than the subagent's own definition and need `--allow`: their effect, as a clause. */
  permissionReason?: string;
}

export interface FixRequest<Config = unknown, Input = unknown> {
  directory: string;
  config: Config;
  subagent: Subagent<Input>;
  /** The resolution to keep. */
  expected: Resolution;
  /** Set if the cause applies only to this user. Settings must then be edited in its file, not in the project's. */
  personalCause?: { settingsFile?: string };
}

/** A workflow step that uses an action. */
export interface ActionStep {
  /** `owner/name`, in lower case. */
  action: string;
  ref: Setting;
  /** The comment after the ref, which names the tag where the ref is a commit. */
  comment?: string;
  /** The release that `ref` installs, if it was read from the action's repository. */
  release?: string;
  /** They may hold secrets. */
  inputs: Readonly<Record<string, Setting>>;
  env: Readonly<Record<string, Setting>>;
}

/** How a step starts the host. */
export interface ActionStart {
  assumptions: Pick<Assumptions, 'launch' | 'env' | 'args' | 'userSettings' | 'installedPlugins'>;
  /** Where the host starts, relative to the repo's root. */
  directory?: Setting;
  /** The release that the step installs, where that is known. */
  version?: Setting;
  /** What the step asks for in place of a known release. The default is `latest`. */
  floatingSpec?: string;
  /** An exact tag or commit of the action that is not in the data. */
  unknownRef?: { action: string; ref: string };
  /** The step installs nothing, and runs an executable that is already there. */
  usesInstalledHost?: boolean;
  notes?: string[];
  diagnostics?: Diagnostic[];
}

/** A library that bundles a release of the host. */
export interface Sdk {
  package: string;
  /** The key in its package.json that names the bundled release. */
  releaseField: string;
  /** Sorted by the library's version, ascending. */
  releaseByVersion: Readonly<Record<string, string>>;
}

/** The git repository of an action whose ref determines the release of the host. */
export interface ActionSource {
  /** `owner/name`. */
  repository: string;
  /** The release that a commit installs. `readFile` returns the text of one of its paths. */
  readRelease(readFile: (path: string) => string | undefined): string | undefined;
}

/** How a repo installs and starts the host, beyond its npm package and its command. */
export interface Installs {
  /** Its names in mise and asdf, besides `npm:` and its package. */
  tools?: readonly string[];
  /** Matches its install script in a shell command. The first group is the version, where one is given. */
  script?: RegExp;
  sdk?: Sdk;
  /** What the variables of a CI step imply, such as its login. */
  inferLaunch?(env: Assumptions['env']): Launch;
  /** Reads a step that uses the host's own action; `undefined` for any other action. */
  readAction?(step: ActionStep, workspace: Workspace): ActionStart | undefined;
  /** Where to look up the release of `step`, if it uses an exact ref of the host's action that the data lacks. */
  getUnlistedSource?(step: ActionStep): ActionSource | undefined;
  /** The lowest releases that the host's own settings require. */
  getRequiredVersions?(workspace: Workspace, assumptions: Assumptions): Setting[];
}

export interface Host<Config = unknown, Input = unknown, B extends Behaviours = Behaviours> {
  id: string;
  title: string;
  data: ReleaseData<B>;
  /** The name of its executable. */
  command: string;
  /** The environment variables that affect a model or an effort. Their values may be printed. */
  variables: readonly string[];
  /** Every documented input that could affect a model or an effort. */
  inventory: Inventory;
  installs?: Installs;
  /** The providers that `--provider` accepts, the default first. */
  providers?: readonly string[];
  /** The logins that `--login` accepts, the default first. */
  logins?: readonly string[];
  /** The directories at or below the start directory in which the host would see different files, the start directory first. */
  findProjects(workspace: Workspace): string[];
  load(workspace: Workspace, directory: string, assumptions: Assumptions): LoadedProject<Config, Input>;
  /**
   * Pure. Call `getBehaviour` only for what this answer needs and keep nothing between calls: the engine records the reads,
   * and resolves again only where one of those behaviours changes.
   */
  resolve(config: Config, input: Input, getBehaviour: BehaviourLookup<B>, launch: Launch): Resolution;
  /** Fix candidates, best first, other than rewriting or removing the settings in its precedence lists. */
  getFixCandidates(request: FixRequest<Config, Input>): FixCandidate[];
}
