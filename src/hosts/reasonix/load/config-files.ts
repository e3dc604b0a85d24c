import type { Message } from '../../../core/message.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import type { Setting, SourceRef } from '../../../core/setting.ts';
import { join } from '../../../workspace/paths.ts';
import { parseToml } from '../../../workspace/toml.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { createNotLoadedDiagnostic } from '../../shared/diagnostics.ts';
import { Field, type Dialect } from '../../shared/field.ts';
import { getFlagValue } from '../../shared/flags.ts';
import { findGitRoot, resolveVariablePath, type LoadContext } from '../../shared/projects.ts';
import type { Behaviours } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import { findTypeMismatch } from './schema.ts';

export const PROJECT_FILE = 'reasonix.toml';

export const DEFAULT_HOME = '~/.reasonix';
export const MACOS_LEGACY_HOME = '~/Library/Application Support/reasonix';

/** The host's keys are case-insensitive. */
const DIALECT: Dialect = {
  trimsStrings: true,
  findKey: (keys, name) => keys.find((key) => key.toLowerCase() === name),
};

export type Loader = Behaviours['loader'];

/** The paths that the host reads. */
export interface Layout {
  root: string;
  /** The path of the project's config, which may not exist. */
  projectFile: string;
  loader: Loader;
  /** The directory of the user's files. */
  home: string;
  /** `REASONIX_HOME` is set, so the host reads nothing else in the home directory. */
  isIsolated: boolean;
  /** The candidate paths of the user's config. The host reads the first that exists. */
  userFiles: string[];
}

interface ConfigFile {
  path: string;
  /** Empty if the host rejects the file. */
  content: Field;
  rejection?: Diagnostic;
}

export interface ConfigFiles {
  project?: ConfigFile;
  user?: ConfigFile;
  /** The contents of both files, highest precedence first. */
  layers: Field[];
}

function findProjectFile(workspace: Workspace, root: string, loader: Loader, userFiles: readonly string[]): string {
  const [path, fallback] = [join(root, PROJECT_FILE), join(root, '.reasonix', PROJECT_FILE)];
  if (loader === 'strict' || workspace.getKind(path) || !workspace.getKind(fallback)) return path;
  return userFiles.some((file) => workspace.getRealPath(file) === workspace.getRealPath(fallback)) ? path : fallback;
}

export function resolveLayout(context: LoadContext, loader: Loader = 'lenient'): Layout {
  const { workspace, directory, env, args, userDirectory } = context;
  const root = resolveVariablePath(context, getFlagValue(args, '--dir')) ?? findGitRoot(workspace, directory);
  const customHome = userDirectory ?? resolveVariablePath(context, env.REASONIX_HOME);
  const windowsHome = join(resolveVariablePath(context, env.APPDATA) ?? '~/AppData/Roaming', 'reasonix');
  const home = customHome ?? (workspace.getKind(windowsHome) === 'directory' ? windowsHome : DEFAULT_HOME);
  const legacyFiles = [
    join(MACOS_LEGACY_HOME, 'config.toml'),
    join(resolveVariablePath(context, env.XDG_CONFIG_HOME) ?? '~/.config', 'reasonix/config.toml'),
    join(DEFAULT_HOME, PROJECT_FILE),
  ];
  const userFiles = [join(home, 'config.toml'), ...(customHome ? [] : legacyFiles)];
  const projectFile = findProjectFile(workspace, root, loader, userFiles);
  return { root, projectFile, loader, home, isIsolated: customHome !== undefined, userFiles };
}

export function readConfig(workspace: Workspace, path: string): ConfigFile | undefined {
  const parsed = workspace.parseFile(path, parseToml);
  if (!parsed) return undefined;
  const rejectFile = (sourceRef: SourceRef | undefined, cause: Message): ConfigFile => {
    const rejection = createNotLoadedDiagnostic({ sourceRef, cause }, createMessage('droppedFile', { path }));
    return { path, content: Field.fromFile(path, {}), rejection };
  };
  const { data, error } = parsed;
  if (error) return rejectFile({ path, line: error.line }, createMessage('invalidToml', { cause: error.message }));
  const content = Field.fromFile(path, data, DIALECT);
  const { field, expected } = findTypeMismatch(content) ?? {};
  return expected ? rejectFile(field?.sourceRef, createMessage('typeMismatch', { expected })) : { path, content };
}

export function readConfigFiles(workspace: Workspace, { projectFile, userFiles }: Layout): ConfigFiles {
  const project = readConfig(workspace, projectFile);
  const userPath = userFiles.find((path) => workspace.getKind(path) === 'file');
  const user = userPath === undefined ? undefined : readConfig(workspace, userPath);
  return { project, user, layers: [project, user].flatMap((file) => file?.content ?? []) };
}

/** `field` as a setting, unless it is blank. A blank string overrides a lower layer and leaves the key unset. */
export function getSetting(field: Field | undefined): Setting | undefined {
  return field?.string ? field.setting : undefined;
}

/** The non-blank strings in the list `field`. */
export function getStrings(field: Field | undefined): string[] {
  return field?.items.flatMap(({ string }) => string || []) ?? [];
}
