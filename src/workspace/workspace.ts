import { getOrCompute } from '../core/collections.ts';
import { getErrorCode, UsageError } from '../core/errors.ts';
import type { Message } from '../core/message.ts';
import { createIgnoreMatcher, type IgnoreMatcher } from './ignore-patterns.ts';
import { LIMITS, MIB } from './limits.ts';
import { createMessage, InputError } from './messages.ts';
import type { WorkspaceOptions } from './options.ts';
import { ParseCache, type Parser } from './parse-cache.ts';
import { getAncestors, getChildPath, getRelativePath, isAbsolute, join, resolve } from './paths.ts';
import { RealPathResolver, type Target } from './real-paths.ts';
import { isSearchedEntry } from './searched-names.ts';
import { createMemoryTree, isFileSystemError, type Entry, type Tree } from './tree.ts';
import { compareByName, listFilesRecursively, listNestedFiles, listSearchDirectories } from './walk.ts';
import type { ChildEntry, DirectoryListing, SearchOptions, WalkContext } from './walk.ts';

/** The start of a UTF-16 file (group 1), or of front matter with CR line endings. No host was tested with either. */
const UNSUPPORTED_ENCODING = /^(?:(\uFFFD{2}.?\0)|\uFEFF?---\r(?![\r\n]))/;

const DOT_OR_EMPTY_SEGMENT = /^\.{0,2}$/;

/** Starts a comment that accepts a finding. */
export const ACCEPT_DIRECTIVE = 'subagent-audit-accept';

/**
 * The files that an audit may read. A workspace path is relative to the repo root (`.claude/agents/a.md`, `.`), in the
 * home directory (`~/.claude`) or absolute. A path that is not permitted is treated as missing. So is one that exists
 * but cannot be read, and it is also recorded in `skippedPaths`.
 */
export class Workspace {
  readonly options: WorkspaceOptions;
  /** Paths that could not be audited, each with the reason. */
  readonly skippedPaths = new Map<string, Message>();
  /** The real paths of the files that were read. */
  readonly filesRead = new Set<string>();
  /** The subset of `filesRead` that contains {@link ACCEPT_DIRECTIVE}. Only these are scanned for accept comments. */
  readonly filesWithAcceptDirective = new Set<string>();
  private readonly resolver: RealPathResolver;
  private readonly targetCache = new Map<string, Target | undefined>();
  private readonly parseCache = new ParseCache();
  private omittedEntries?: ReadonlySet<string>;
  private recordsSkippedPaths = true;
  private isIgnored?: IgnoreMatcher;
  /** The workspace that this one is a variant of, whose parse results it reuses for the files that are the same. */
  private original?: { workspace: Workspace; hasSameContent: (realPath: string) => boolean };
  private searchListings?: DirectoryListing[];
  private readonly walkContext: WalkContext = {
    readEntries: (directory) => this.readEntries(directory),
    readSearchEntries: (directory) => this.readSearchEntries(directory),
    resolveTarget: (path) => this.resolveTarget(path),
    resolveChild: (path, parent, entry) => this.omitIgnored(path, this.resolveChild(path, parent, entry)),
    readUntracked: (path) => this.peekFile(path),
    skipPath: (path, reason) => this.recordsSkippedPaths && this.skippedPaths.set(path, reason),
  };

  constructor(options: WorkspaceOptions) {
    this.options = options;
    this.resolver = new RealPathResolver(options);
  }

  get start(): string {
    return this.options.start;
  }

  get hasHome(): boolean {
    return this.options.home !== undefined;
  }

  /** Treats the paths below `directory` that match `patterns`, in `.gitignore` syntax, as missing from now on. */
  addIgnorePatterns(directory: string, patterns: readonly string[]): void {
    if (patterns.length > 0) this.isIgnored = createIgnoreMatcher(directory, patterns);
  }

  /** A view of this workspace in which `files`, keyed by real path, replace the contents of `base`, its tree. */
  createOverlay(files: ReadonlyMap<string, string>, base: Tree = this.options.tree): Workspace {
    const workspace = this.createVariant(createMemoryTree(files, { base }), (path) => !files.has(path));
    workspace.isIgnored = this.isIgnored;
    // An accept comment applies even if its file is not read again.
    for (const realPath of this.filesWithAcceptDirective) {
      workspace.filesRead.add(realPath);
      workspace.filesWithAcceptDirective.add(realPath);
    }
    for (const [path, reason] of this.skippedPaths) {
      if (files.has(this.getRealPath(path) ?? '')) continue;
      // Rejecting a file that exceeds a limit is slow, and `fix` creates many overlays.
      workspace.skippedPaths.set(path, reason);
      workspace.parseCache.copySkippedResults(this.parseCache, path);
    }
    return workspace;
  }

  /** A workspace on `tree`. `hasSameContent` says whether a file that this one has read is the same there. */
  createVariant(tree: Tree, hasSameContent: (realPath: string) => boolean): Workspace {
    const workspace = new Workspace({ ...this.options, tree });
    workspace.original = { workspace: this, hasSameContent };
    return workspace;
  }

  toAbsolutePath(path: string): string {
    const homePath = getRelativePath('~', path);
    return homePath === undefined ? resolve(this.options.root, path) : join(this.options.home ?? '/~', homePath);
  }

  /** Converts `rawPath`, from a setting or a variable and relative to `directory`, to a workspace path. */
  resolvePath(directory: string, rawPath: string): string {
    const posixPath = rawPath.replaceAll('\\', '/');
    if (getRelativePath('~', posixPath) !== undefined) return join(posixPath);
    const path = resolve(directory, posixPath);
    if (!isAbsolute(path)) return path;
    const homePath = this.options.home === undefined ? undefined : getRelativePath(this.options.home, path);
    return getRelativePath(this.options.root, path) ?? (homePath === undefined ? path : join('~', homePath));
  }

  /** The absolute path with every symlink resolved. */
  getRealPath(path: string): string | undefined {
    return this.resolveTarget(path)?.realPath;
  }

  getKind(path: string): Target['kind'] | undefined {
    return this.resolveTarget(path)?.kind;
  }

  /** A file's text, including any byte order mark. */
  readFile(path: string, limitBytes: number = LIMITS.fileBytes): string | undefined {
    const target = this.resolveTarget(path);
    if (!target || target.kind === 'directory') return undefined;
    return this.tryOrSkip(path, () => {
      if (target.kind !== 'file') throw new InputError(createMessage('notRegularFile'));
      const text = this.options.tree.readFile(target.realPath, limitBytes);
      if (text === undefined) throw new InputError(createMessage('fileTooLarge', { mebibytes: limitBytes / MIB }));
      const unsupported = UNSUPPORTED_ENCODING.exec(text);
      if (unsupported) throw new InputError(createMessage(unsupported[1] ? 'utf16' : 'carriageReturns'));
      this.filesRead.add(target.realPath);
      if (text.includes(ACCEPT_DIRECTIVE)) this.filesWithAcceptDirective.add(target.realPath);
      return text;
    });
  }

  /** The text of a file in `filesRead`, and an empty string for any other path. */
  rereadFile(path: string): string {
    const realPath = this.getRealPath(path);
    return (realPath && this.filesRead.has(realPath) && this.readFile(path, LIMITS.lockfileBytes)) || '';
  }

  /** Reads and parses a file, once per `parser`. The file is skipped if `parser` throws an `InputError`. */
  parseFile<Result>(path: string, parser: Parser<Result>): Result | undefined {
    return getOrCompute(this.parseCache.getResults(parser), path, () => {
      if (this.adoptOriginalFile(path, parser)) return this.original?.workspace.parseFile(path, parser);
      const text = this.readFile(path);
      return text === undefined
        ? text
        : this.tryOrSkip(path, () => this.parseCache.parseWithinLimit(path, text, parser));
    });
  }

  /** A directory's entries, sorted by name. Symlinks are not resolved: use {@link getKind} for their targets. */
  listDirectory(directory: string): Entry[] {
    return this.readEntries(directory).sort(compareByName);
  }

  /** The files below `directory`, depth first and sorted by name. Follows symlinks, visiting each real path once. */
  listFiles(directory: string, options: SearchOptions): string[] {
    return listFilesRecursively(this.walkContext, directory, options);
  }

  /** Each existing `directory/NAME/fileName`, such as a skill's file, sorted by `NAME`. */
  listNestedFiles(directory: string, fileName: string): { name: string; path: string }[] {
    return listNestedFiles(this.walkContext, directory, fileName);
  }

  /**
   * The paths below `start` whose base name passes `accept`, breadth first. Does not follow symlinks, or enter hidden,
   * git-ignored, vendored and fixture directories. It only sees the files that pass `isSearchedFileName`.
   */
  findPaths(accept: (name: string) => boolean): string[] {
    const paths: string[] = [];
    for (const [directory, entries] of this.listSearchDirectories()) {
      const matches = entries.filter((entry) => accept(entry.name));
      for (const { name } of matches.sort(compareByName)) paths.push(getChildPath(directory, name));
    }
    return this.isIgnored ? paths.filter((path) => this.resolveTarget(path)) : paths;
  }

  /** The directories that {@link findPaths} searches, with the entries that it sees. */
  listSearchDirectories(): readonly DirectoryListing[] {
    return (this.searchListings ??= listSearchDirectories(this.walkContext, this.start));
  }

  /** Runs `action` with `paths` omitted from directory listings. */
  runWithoutEntries<Result>(paths: readonly string[], action: () => Result): Result {
    if (paths.length === 0) return action();
    // The search is cached, so it must not run while entries are omitted.
    this.listSearchDirectories();
    this.omittedEntries = new Set(paths);
    try {
      return action();
    } finally {
      this.omittedEntries = undefined;
    }
  }

  /** Runs `action`, which looks at paths that no host reads, without adding to `skippedPaths`. */
  runUntracked<Result>(action: () => Result): Result {
    this.recordsSkippedPaths = false;
    try {
      return action();
    } finally {
      this.recordsSkippedPaths = true;
    }
  }

  /** The directories that `pattern`, a path or a glob relative to `directory`, refers to. A literal match wins. */
  async findDirectories(directory: string, pattern: string): Promise<string[]> {
    const path = this.resolvePath(directory, pattern);
    if (this.getKind(path) === 'directory') return [path];
    if (!/[*?[{]/.test(pattern)) return [];
    if (!this.options.glob) throw new UsageError(`Only the command line can expand the glob ${pattern} in paths.extra`);
    return this.options.glob(this, directory, pattern);
  }

  /** Runs `action`, and skips `path` on an `InputError` or a file-system error. Any other exception propagates. */
  tryOrSkip<Result>(path: string, action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof InputError) && !isFileSystemError(error)) throw error;
      if (!this.recordsSkippedPaths) return undefined;
      const reason =
        error instanceof InputError ? error.reason : createMessage('unreadable', { code: getErrorCode(error) });
      if (!getAncestors(path).some((ancestor) => this.skippedPaths.has(ancestor))) this.skippedPaths.set(path, reason);
      return undefined;
    }
  }

  /** Marks `path` as read if the original workspace has parsed the same file with `parser`, and returns whether it has. */
  private adoptOriginalFile(path: string, parser: Parser<unknown>): boolean {
    if (!this.original) return false;
    const { workspace, hasSameContent } = this.original;
    if (!workspace.parseCache.getResults(parser).has(path) || workspace.skippedPaths.has(path)) return false;
    const realPath = this.getRealPath(path);
    const isRead =
      realPath !== undefined && realPath === workspace.getRealPath(path) && workspace.filesRead.has(realPath);
    if (!isRead || !hasSameContent(realPath)) return false;
    this.filesRead.add(realPath);
    if (workspace.filesWithAcceptDirective.has(realPath)) this.filesWithAcceptDirective.add(realPath);
    return true;
  }

  /** Reads a file without adding it to `filesRead`. */
  peekFile(path: string): string | undefined {
    const target = this.resolveTarget(path);
    if (target?.kind !== 'file') return undefined;
    return this.tryOrSkip(path, () => this.options.tree.readFile(target.realPath, LIMITS.fileBytes));
  }

  private readEntries(directory: string): Entry[] {
    const target = this.resolveTarget(directory);
    if (target?.kind !== 'directory') return [];
    const entries = this.tryOrSkip(directory, () => this.resolver.readEntries(target.realPath)) ?? [];
    const omitted = this.omittedEntries;
    return omitted ? entries.filter(({ name }) => !omitted.has(getChildPath(directory, name))) : entries;
  }

  private readSearchEntries(directory: string): Entry[] {
    const target = this.resolveTarget(directory);
    const entries = target?.kind === 'directory' ? this.options.tree.readSearchEntries?.(target.realPath) : undefined;
    return entries ?? this.readEntries(directory).filter(isSearchedEntry);
  }

  private resolveTarget(path: string): Target | undefined {
    return this.omitIgnored(path, this.targetCache.get(path) ?? this.followPath(path));
  }

  private omitIgnored(path: string, target: Target | undefined): Target | undefined {
    if (!target || !this.isIgnored || path === '.') return target;
    return this.isIgnored(target.kind === 'directory' ? `${path}/` : path) ? undefined : target;
  }

  /** Resolves `path`, which is `entry` of the directory `parent`. A listed kind other than `link` needs no system call. */
  private resolveChild(path: string, parent: Target, { name, kind }: ChildEntry): Target | undefined {
    const target =
      kind && kind !== 'link'
        ? { realPath: getChildPath(parent.realPath, name), kind }
        : this.tryOrSkip(path, () => this.resolver.resolveEntry(parent.realPath, name));
    this.targetCache.set(path, target);
    return target;
  }

  private followPath(path: string): Target | undefined {
    // Fast path: the parent directory is usually cached, which avoids resolving every segment from the root.
    const slashIndex = path.lastIndexOf('/');
    const name = path.slice(slashIndex + 1);
    const parent = DOT_OR_EMPTY_SEGMENT.test(name)
      ? undefined
      : this.targetCache.get(path.slice(0, Math.max(slashIndex, 0)));
    if (parent?.kind === 'directory') return this.resolveChild(path, parent, { name });
    const target = this.tryOrSkip(path, () => this.resolver.resolveTarget(this.toAbsolutePath(path)));
    this.targetCache.set(path, target);
    return target;
  }
}
