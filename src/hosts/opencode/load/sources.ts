import { deduplicateBy } from '../../../core/collections.ts';
import { getAncestors, getChildPath, join } from '../../../workspace/paths.ts';
import { getFlagValue } from '../../shared/flags.ts';
import { resolveVariablePath, resolveWorkingDirectory, type LoadContext } from '../../shared/projects.ts';
import type { FeatureFlag } from '../behaviours.ts';
import type { MergePosition, Tier } from '../types.ts';

/** A file or directory that the host tries to read. It need not exist. */
export interface Source {
  path: string;
  position: MergePosition;
}

/** Both lists are ordered from the lowest precedence to the highest, as on the latest release. */
interface Sources {
  jsonFiles: Source[];
  /** The directories that contain `agent/` and `command/`. */
  directories: Source[];
}

export const USER_DIRECTORY = '~/.config/opencode';

const USER_FILES = ['config.json', 'opencode.json', 'opencode.jsonc'];

/** The variables whose value is a path. */
export const PATH_VARIABLES = ['OPENCODE_CONFIG', 'OPENCODE_CONFIG_DIR'] as const;

function createJsonSources(directory: string, position: Omit<MergePosition, 'format'>): Source[] {
  return (['json', 'jsonc'] as const).map((format) => ({
    path: getChildPath(directory, `opencode.${format}`),
    position: { ...position, format },
  }));
}

function createFileSource(path: string | undefined, tier: Tier, overrides?: Partial<MergePosition>): Source[] {
  if (path === undefined) return [];
  return [{ path, position: { tier, directoryIndex: 0, format: 'json', requiredFlags: [], ...overrides } }];
}

/** The configuration paths that depend on environment variables. */
export function resolveVariablePaths(context: LoadContext): {
  userDirectory: string;
  customFile?: string;
  customDirectory?: string;
} {
  const { env, userDirectory } = context;
  const configHome = resolveVariablePath(context, env.XDG_CONFIG_HOME);
  return {
    userDirectory: userDirectory ?? (configHome ? join(configHome, 'opencode') : USER_DIRECTORY),
    customFile: resolveVariablePath(context, env.OPENCODE_CONFIG),
    customDirectory: resolveVariablePath(context, env.OPENCODE_CONFIG_DIR),
  };
}

/** The directory in which the host works. */
export function getWorkingDirectory(context: LoadContext): string {
  return resolveWorkingDirectory(context, getFlagValue(context.args, '--dir'));
}

/** Every source that the host reads. */
export function listSources(context: LoadContext): Sources {
  const { userDirectory, customFile, customDirectory } = resolveVariablePaths(context);
  const isProjectDisabled = /^(?:1|true)$/i.test(context.env.OPENCODE_DISABLE_PROJECT_CONFIG?.value ?? '');
  const projectFlags: FeatureFlag[] = isProjectDisabled ? ['cannotDisableProject'] : [];
  const ancestors = getAncestors(getWorkingDirectory(context));

  const candidates: { path: string; requiredFlags?: FeatureFlag[] }[] = [
    { path: userDirectory },
    ...ancestors.map((ancestor) => ({ path: getChildPath(ancestor, '.opencode'), requiredFlags: projectFlags })),
    { path: '~/.opencode', requiredFlags: ['readsHomeDirectory'] },
    ...(customDirectory ? [{ path: customDirectory }] : []),
  ];
  const directories = deduplicateBy(candidates, ({ path }) => path).map(
    ({ path, requiredFlags = [] }, directoryIndex): Source => ({
      path,
      position: { tier: 'directory', directoryIndex, format: 'markdown', requiredFlags },
    }),
  );

  const jsonFiles = [
    ...USER_FILES.flatMap((name, directoryIndex) =>
      createFileSource(getChildPath(userDirectory, name), 'user', { directoryIndex }),
    ),
    ...createFileSource(customFile, 'OPENCODE_CONFIG'),
    ...ancestors
      .toReversed()
      .flatMap((path, directoryIndex) =>
        createJsonSources(path, { tier: 'project', directoryIndex, requiredFlags: projectFlags }),
      ),
    ...directories
      .filter(({ path }) => path !== userDirectory || path === customDirectory)
      .flatMap(({ path, position }) =>
        createJsonSources(path, { ...position, requiredFlags: [...position.requiredFlags, 'readsDirectoryJson'] }),
      ),
    ...createFileSource(context.managedSettings, 'managed', { requiredFlags: ['readsManagedFiles'] }),
  ];
  return { jsonFiles, directories: directories.filter(({ path }) => context.workspace.getKind(path) === 'directory') };
}
