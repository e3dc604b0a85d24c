import { getOrCompute } from '../core/collections.ts';
import { LIMITS } from './limits.ts';
import { createMessage, InputError } from './messages.ts';
import type { WorkspaceOptions } from './options.ts';
import { basename, dirname, getChildPath, getRelativePath, join, resolve } from './paths.ts';
import type { Entry, EntryKind, Tree } from './tree.ts';

const PARENT_SEGMENT = /(?<=^|\/)\.\.(?=\/|$)/;

/** A path with every symlink resolved. */
export interface Target {
  realPath: string;
  kind: Exclude<EntryKind, 'link'>;
}

/** Resolves symlinks one at a time, so that nothing outside the permitted paths is ever accessed. */
export class RealPathResolver {
  private readonly tree: Tree;
  /** The repo, and the directories that the user named. */
  private readonly roots: readonly string[];
  private readonly canLeaveRoot: boolean;
  private readonly targets = new Map<string, Target | undefined>();
  private readonly listings = new Map<string, Entry[]>();
  private readonly kindsByDirectory = new Map<string, Map<string, EntryKind>>();

  constructor(options: WorkspaceOptions) {
    const { tree, root, home, namedFiles = [], pluginDirectories = [], dropInDirectories = [] } = options;
    this.tree = tree;
    this.roots = [root, ...pluginDirectories, ...dropInDirectories];
    this.canLeaveRoot = home !== undefined;
    for (const realPath of this.roots) this.targets.set(realPath, { realPath, kind: 'directory' });
    for (const realPath of namedFiles) this.targets.set(realPath, { realPath, kind: 'file' });
  }

  /** `directory` must be a real path. */
  readEntries(directory: string): Entry[] {
    return getOrCompute(this.listings, directory, () => this.tree.readEntries(directory));
  }

  /** Resolves an absolute path. Throws an `InputError` for a symlink that loops or points outside the repo. */
  resolveTarget(path: string, hopCount = 0): Target | undefined {
    if (this.targets.has(path) || path.length > LIMITS.pathLength) return this.targets.get(path);
    if (!this.isPermitted(path)) {
      if (hopCount > 0) throw new InputError(createMessage('linkOutsideRepo'));
      return undefined;
    }
    // A loop, because recursing per segment overflows the stack on a chain of symlinks with long targets.
    const unresolved: string[] = [];
    let ancestor = path;
    for (; !this.targets.has(ancestor) && dirname(ancestor) !== ancestor; ancestor = dirname(ancestor)) {
      unresolved.push(ancestor);
    }
    let target = getOrCompute(this.targets, ancestor, (): Target => ({ realPath: ancestor, kind: 'directory' }));
    for (const descendant of unresolved.reverse()) {
      if (target?.kind !== 'directory') return undefined;
      target = this.resolveEntry(target.realPath, basename(descendant), hopCount);
      this.targets.set(descendant, target);
    }
    return target;
  }

  /** Resolves the entry `name` of `directory`, which must be a real path. */
  resolveEntry(directory: string, name: string, hopCount = 0): Target | undefined {
    const realPath = getChildPath(directory, name);
    const kind = this.getEntryKind(directory, name);
    if (kind !== 'link') return kind && { realPath, kind };
    if (hopCount >= LIMITS.linkHops) throw new InputError(createMessage('linkLoop'));
    return this.resolveLinkTarget(directory, this.tree.readLink(realPath), hopCount + 1);
  }

  /** In `linkText`, `..` is the parent of a real path, so the segments before it are resolved first. */
  private resolveLinkTarget(directory: string, linkText: string, hopCount: number): Target | undefined {
    const [prefix = '', ...suffixes] = linkText.split(PARENT_SEGMENT);
    let path = resolve(directory, prefix);
    for (const suffix of suffixes) {
      const target: Target | undefined = this.isPermitted(path)
        ? this.resolveTarget(path, hopCount)
        : { realPath: path, kind: 'directory' };
      if (target?.kind !== 'directory') return undefined;
      path = join(dirname(target.realPath), `.${suffix}`);
    }
    return this.resolveTarget(path, hopCount);
  }

  /** A network share other than the repo's is never permitted, because Windows would authenticate to it. */
  private isPermitted(path: string): boolean {
    return (
      (this.canLeaveRoot && !path.startsWith('//')) ||
      this.roots.some((root) => getRelativePath(root, path) !== undefined)
    );
  }

  private getEntryKind(directory: string, name: string): EntryKind | undefined {
    const listing = this.listings.get(directory);
    // No file name contains NUL, and `node:fs` throws a TypeError for a path that does.
    if (!listing) return name.includes('\0') ? undefined : this.tree.getKind(getChildPath(directory, name));
    const indexByName = (): Map<string, EntryKind> => new Map(listing.map((entry) => [entry.name, entry.kind]));
    return getOrCompute(this.kindsByDirectory, directory, indexByName).get(name);
  }
}
