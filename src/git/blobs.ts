import { hash } from 'node:crypto';
import { extname } from 'node:path';
import { getOrCompute, deduplicate } from '../core/collections.ts';
import { LIMITS, MIB } from '../workspace/limits.ts';
import { isSearchedEntry } from '../workspace/searched-names.ts';
import { fetchObjects, readGitOutput, runGit, type GitRepository } from './git.ts';
import { getEntryPath, type GitEntry, type Listing } from './listing.ts';

export function matchesBlobId({ id }: GitEntry, text: string): boolean {
  return hash(id.length === 40 ? 'sha1' : 'sha256', `blob ${Buffer.byteLength(text)}\0${text}`) === id;
}

const READ_AHEAD = { initialCount: 32, growth: 8, maxCount: 4096, maxBytes: 16 * MIB };

/** Without negotiation, the server does not assume that a clone has the blobs of its commits. */
const NO_NEGOTIATION_ENV = { GIT_CONFIG_PARAMETERS: "'fetch.negotiationAlgorithm=noop'" };

/** Files that an audit reads together: definitions by their extension, and manifests such as package.json by name. */
function getSimilarSuffix({ name }: GitEntry): string {
  const extension = extname(name);
  return extension === '' || extension === '.json' ? name : extension;
}

function getGroupKey(file: GitEntry): string {
  return `${isSearchedEntry(file)} ${getSimilarSuffix(file)}`;
}

export interface BlobSource {
  repository: GitRepository;
  listing: Listing;
  /** The commit in which to look for the blobs that a partial clone lacks. */
  commit: string;
  /** Returns text that may be the file's content, which avoids spawning git for the files that are unchanged. */
  readWorkTree: (path: string, limitBytes: number) => string;
  /** The error for a file that a partial clone lacks. */
  createMissingError: (file: GitEntry) => Error;
}

/**
 * Reads the files of a listing. Spawning git costs as much as reading a hundred files, and an audit reads similar files
 * in order, so each read prefetches the next similar files in a growing batch.
 */
export class BlobReader {
  private readonly source: BlobSource;
  private readonly sizes = new Map<string, number>();
  private readonly contents = new Map<string, Buffer>();
  private readonly batchSizes = new Map<string, number>();
  private readonly filesByGroup = new Map<string, GitEntry[]>();
  /** The ids that a partial clone lacks. They are listed when the first one is requested. */
  private missingIds?: Set<string>;

  constructor(source: BlobSource) {
    this.source = source;
  }

  /** A file's text, or `undefined` if it exceeds `limitBytes`. */
  readBlob(file: GitEntry, limitBytes: number): string | undefined {
    const { id } = file;
    const text = this.source.readWorkTree(getEntryPath(file), limitBytes);
    if (text.length <= limitBytes && matchesBlobId(file, text)) return text;
    const isUnavailable = !this.source.repository.canFetch && this.missingIds?.has(id);
    if (!this.sizes.has(id) && !isUnavailable) this.readAhead(file);
    const size = this.sizes.get(id);
    if (size === undefined) throw this.source.createMissingError(file);
    if (size > limitBytes) return undefined;
    if (!this.contents.has(id)) this.loadContents([id]);
    return this.contents.get(id)?.toString();
  }

  /** The files that are read together with `file`, including itself. */
  findSimilarFiles(file: GitEntry): GitEntry[] {
    return getOrCompute(this.filesByGroup, getGroupKey(file), () =>
      this.source.listing.findFiles(file, getSimilarSuffix(file)),
    );
  }

  private readAhead(file: GitEntry): void {
    const suffix = getSimilarSuffix(file);
    const batchSize = this.batchSizes.get(suffix) ?? READ_AHEAD.initialCount;
    this.batchSizes.set(suffix, Math.min(batchSize * READ_AHEAD.growth, READ_AHEAD.maxCount));

    const similar = this.findSimilarFiles(file);
    const index = similar.indexOf(file);
    const next = deduplicate(similar.slice(index, index + batchSize).map(({ id }) => id));
    const unread = next.filter((id) => !this.sizes.has(id));
    this.loadSizes(unread);
    let totalBytes = 0;
    this.loadContents(
      unread.filter((id) => {
        const size = this.sizes.get(id) ?? Infinity;
        return size <= LIMITS.fileBytes && (totalBytes += size) <= READ_AHEAD.maxBytes;
      }),
    );
  }

  /** Git stops at the first object that a partial clone lacks, so those are then fetched or left out. */
  private loadSizes(ids: readonly string[]): void {
    const { repository, commit } = this.source;
    const { missingIds } = this;
    const missing = ids.filter((id) => missingIds?.has(id));
    const fetchRepository = { ...repository, env: { ...repository.env, ...NO_NEGOTIATION_ENV } };
    if (missing.length > 0 && repository.canFetch && fetchObjects(fetchRepository, missing, ['--filter=blob:none']))
      for (const id of missing) missingIds?.delete(id);

    const input = ids.filter((id) => !missingIds?.has(id)).join('\n');
    const { output } = runGit(repository, ['cat-file', '--batch-check'], { input });
    for (const [, id = '', size] of output.toString().matchAll(/^(\w+) blob (\d+)$/gm))
      this.sizes.set(id, Number(size));
    if (missingIds || ids.every((id) => this.sizes.has(id))) return;
    const objects = runGit(repository, ['rev-list', '--objects', '--missing=print', '--quiet', `${commit}^{tree}`]);
    this.missingIds = new Set(objects.output.toString().match(/(?<=^\?)\w+/gm));
    this.loadSizes(ids);
  }

  private loadContents(ids: readonly string[]): void {
    if (ids.length === 0) return;
    const args = ['cat-file', '--batch', '--buffer'];
    const output = readGitOutput(this.source.repository, args, { input: ids.join('\n') });
    let offset = 0;
    for (const id of ids) {
      const start = output.indexOf('\n', offset) + 1;
      const end = start + (this.sizes.get(id) ?? 0);
      this.contents.set(id, output.subarray(start, end));
      offset = end + 1;
    }
  }
}
