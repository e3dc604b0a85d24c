/** What the user has dropped, selected or pasted. */
import { groupBy } from '../../core/collections.ts';
import { LIMITS } from '../../workspace/limits.ts';
import { listIndexLinks } from './links.ts';

/** A file that is opened on first use and read at most once, so that a later audit does not depend on the disk. */
export class UploadedFile {
  /** Starts with the name of the dropped or selected item. For pasted text, it is the path that the user typed. */
  readonly path: string;
  private readonly open: () => Blob | Promise<Blob>;
  /** Unset until {@link load} resolves. */
  content?: { byteCount: number; text?: string } | { errorName: string };

  constructor(path: string, open: () => Blob | Promise<Blob>) {
    this.path = path;
    this.open = open;
  }

  /** The text, or an empty string if it is not loaded. */
  get text(): string {
    return (this.content && 'text' in this.content && this.content.text) || '';
  }

  /** Whether {@link load} has determined the result for `limitBytes`. */
  isLoaded(limitBytes: number): boolean {
    const { content } = this;
    if (!content || 'errorName' in content) return content !== undefined;
    return content.text !== undefined || content.byteCount > limitBytes;
  }

  /** Reads the text, unless the file is larger than `limitBytes`. */
  async load(limitBytes: number = LIMITS.fileBytes): Promise<void> {
    if (this.isLoaded(limitBytes)) return;
    try {
      const blob = await this.open();
      // `Blob.text` strips the byte order mark, which prevents some releases from loading a file.
      const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
      const text = blob.size > limitBytes ? undefined : decoder.decode(await blob.arrayBuffer());
      this.content = { byteCount: blob.size, text };
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
      this.content = { errorName: error.name };
    }
  }
}

/** One top-level item. Only a directory has more than one file. */
export interface Source {
  kind: 'directory' | 'file' | 'text';
  name: string;
  files: readonly UploadedFile[];
  /** The symlinks in git's index, if the directory is a clone. */
  linkPaths?: readonly string[];
}

export interface Upload {
  sources: readonly Source[];
  /** The user's corrections: a `DirectoryMode` for a directory, and a path template for a file. */
  choices: ReadonlyMap<Source | UploadedFile, string>;
}

export const EMPTY_UPLOAD: Upload = { sources: [], choices: new Map() };

/** These directories are too large to list. Other vendored directories can contain a marketplace's plugins. */
export function isUnlistedDirectory(name: string): boolean {
  return name === '.git' || name === 'node_modules';
}

export function createTextFile(path: string, text: string): UploadedFile {
  return new UploadedFile(path, () => new Blob([text]));
}

export function createTextSource(path: string, text: string): Source {
  return { kind: 'text', name: path, files: [createTextFile(path, text)] };
}

/** Converts the files of a file input: single files, or the contents of a directory. */
export function listSelectedSources(files: Iterable<File>): Promise<Source[]> {
  const groups = groupBy(files, (file) => file.webkitRelativePath.split('/')[0] || file);
  return Array.fromAsync(groups, async ([key, members]): Promise<Source> => {
    if (typeof key !== 'string')
      return { kind: 'file', name: key.name, files: [new UploadedFile(key.name, () => key)] };
    const listed = members.filter((file) => !file.webkitRelativePath.split('/').slice(1, -1).some(isUnlistedDirectory));
    const uploadedFiles = listed.map((file) => new UploadedFile(file.webkitRelativePath, () => file));
    const index = members.find((file) => file.webkitRelativePath === `${key}/.git/index`);
    const linkPaths = index && listIndexLinks(await index.arrayBuffer());
    return { kind: 'directory', name: key, files: uploadedFiles, linkPaths };
  });
}
