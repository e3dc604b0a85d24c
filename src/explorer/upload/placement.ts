/** Arranges the files of an upload as one repo and one home directory. */
import { classifyGroup, type Classification } from '../../discovery/classify.ts';
import { basename, join } from '../../workspace/paths.ts';
import { findDirectoryHost, getInnerPath, inferDirectoryMode, type DirectoryMode } from './directories.ts';
import { listOmittedLinks } from './links.ts';
import {
  classifyUpload,
  expandTemplate,
  findGuessedReading,
  findReading,
  getProjectDirectory,
  isHostInputPath,
  normalizeTypedPath,
  type Reading,
} from './paths.ts';
import { createTextFile, type Source, type Upload, type UploadedFile } from './sources.ts';

export interface Placement {
  source: Source;
  file: UploadedFile;
  /** The workspace path under which the audit sees the file, unless it has an `omission`. */
  path: string;
  /** Whether the path was chosen for this file alone, so that the user can correct it. */
  isSeparate: boolean;
  reading?: Reading;
  /** The definition's own `name`. */
  name?: string;
  /** Why the file is withheld from the audit, as a clause. */
  omission?: string;
}

export interface Layout {
  name: string;
  modes: ReadonlyMap<Source, DirectoryMode>;
  placements: Placement[];
}

const DEFAULT_REPO_NAME = 'Your setup';
const CLASSIFIED_FORMAT = /\.(?:md|toml|jsonc?)$/i;
/** Never opened for classification. */
const CREDENTIALS_FILE = /credentials|^auth\.json$|oauth_creds/;
const WORKFLOW_FILE = /^(?!\.).*\.ya?ml$/;

/** The first repo is the root. Another one is a nested project. */
function getMountPath(source: Source, mode: DirectoryMode, isRoot: boolean): string {
  const host = findDirectoryHost(source);
  if (host && mode === 'user') return host.home;
  if (host && mode === 'project') return getProjectDirectory(host);
  return mode === 'home' ? '~' : isRoot ? '.' : source.name;
}

function placeSeparateFile(placement: Placement, guess: Classification | undefined, choice?: string): Placement {
  const { source, path } = placement;
  const name = guess?.hasNameKey ? guess.name : undefined;
  const isExplicit = source.kind === 'text' && isHostInputPath(path);
  if (!choice && isExplicit) return { ...placement, name };
  if (!choice && guess?.tool.isHost === false)
    return { ...placement, omission: `${guess.tool.title} is not supported` };
  const reading = findReading(choice) ?? (guess && findGuessedReading(guess, path));
  // A file that is no host's own can still be a version pin, a workflow or the audit's config.
  const isWorkflow = source.kind === 'file' && WORKFLOW_FILE.test(path);
  if (!reading) return isWorkflow ? { ...placement, path: join('.github/workflows', path) } : placement;
  return { ...placement, reading, name, path: expandTemplate(reading.template, path, name) };
}

/** Chooses the path of each of `initial` that is separate. */
async function placeSeparateFiles(initial: Placement[], { choices }: Upload, hostIds: string[]): Promise<Placement[]> {
  const isClassified = ({ path }: Placement): boolean =>
    CLASSIFIED_FORMAT.test(path) && !CREDENTIALS_FILE.test(basename(path));
  const separate = initial.filter(({ isSeparate }) => isSeparate);
  await Promise.all(separate.filter(isClassified).map(({ file }) => file.load()));
  // Two files can have the same path, so the keys are indexes.
  const keys = new Map(separate.map((placement, index) => [placement, String(index)]));
  const candidates = new Map(Array.from(keys, ([{ path, file }, key]) => [key, classifyUpload(path, file.text)]));
  const guesses = classifyGroup(candidates, { preferredHosts: hostIds });
  return initial.map((placement) => {
    const key = keys.get(placement);
    return key ? placeSeparateFile(placement, guesses.get(key), choices.get(placement.file)) : placement;
  });
}

/** The last file with a path replaces the earlier ones, unless both are definitions that may differ in name. */
function resolveConflicts(placements: readonly Placement[]): Placement[] {
  const byPath = new Map<string, Placement>();
  const resolveConflict = (placement: Placement, index: number): Placement => {
    if (placement.omission) return placement;
    const { file, path, reading, name } = placement;
    const other = byPath.get(path);
    if (!other) {
      byPath.set(path, placement);
      return placement;
    }
    const isDistinct = name === undefined ? file.text !== other.file.text : name !== other.name;
    if (!reading?.template.includes('*') || !isDistinct) {
      return { ...placement, omission: `a later file replaces it as ${path}` };
    }
    const numberedPath = expandTemplate(reading.template, normalizeTypedPath(file.path), name, `-${index + 1}`);
    return { ...placement, path: numberedPath };
  };
  return placements.toReversed().map(resolveConflict).reverse();
}

function placeOmittedLinks(source: Source): Placement[] {
  const omission = 'it is a symbolic link, which the browser omits: add its target';
  const paths = listOmittedLinks(source);
  return paths.map((path) => ({ source, file: createTextFile(path, ''), path, isSeparate: false, omission }));
}

export async function arrangeUpload(upload: Upload): Promise<Layout> {
  const { sources, choices } = upload;
  const directories = sources.filter(({ kind }) => kind === 'directory');
  const getMode = (source: Source): DirectoryMode =>
    (choices.get(source) as DirectoryMode | undefined) ?? inferDirectoryMode(source, sources.length === 1);
  const modes = new Map(directories.map((source) => [source, getMode(source)]));
  const root = directories.find((source) => modes.get(source) === 'repo');
  const initial = sources.flatMap((source) => {
    const mode = modes.get(source) ?? 'files';
    const mountPath = getMountPath(source, mode, source === root);
    return source.files.map((file): Placement => {
      const isSeparate = mode === 'files' || choices.has(file);
      const path = isSeparate ? normalizeTypedPath(file.path) : join(mountPath, getInnerPath(source, file));
      return { source, file, path, isSeparate };
    });
  });
  const hostIds = directories.flatMap((source) => findDirectoryHost(source)?.id ?? []);
  const placements = resolveConflicts(await placeSeparateFiles(initial, upload, hostIds));
  placements.push(...directories.flatMap(placeOmittedLinks));
  return { name: root?.name ?? DEFAULT_REPO_NAME, modes, placements };
}
