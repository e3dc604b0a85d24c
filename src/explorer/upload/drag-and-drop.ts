import { getChildPath } from '../../workspace/paths.ts';
import { listIndexLinks } from './links.ts';
import { isUnlistedDirectory, UploadedFile, type Source } from './sources.ts';

/** A dropped file or directory, from either the File System API (handles) or the Entries API. */
type DroppedItem = { name: string } & ({ open: () => Promise<File> } | { list: () => Promise<DroppedItem[]> });

type Handle = FileSystemFileHandle | FileSystemDirectoryHandle;

declare global {
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<Handle | null>;
  }
}

function convertHandle(handle: Handle): DroppedItem {
  const { name } = handle;
  if (handle.kind === 'file') return { name, open: () => handle.getFile() };
  return { name, list: () => Array.fromAsync(handle.values(), convertHandle) };
}

function convertEntry(entry: FileSystemEntry): DroppedItem {
  const { name } = entry;
  if (entry.isFile) {
    return { name, open: () => new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) };
  }
  // A reader returns its entries in batches, and only once.
  const list = async (reader = (entry as FileSystemDirectoryEntry).createReader()): Promise<DroppedItem[]> => {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    return batch.length === 0 ? [] : [...batch.map(convertEntry), ...(await list(reader))];
  };
  return { name, list };
}

/** Prefers a handle: only Chromium provides one, and Chromium cannot read entries on a `file:` page. */
async function convertTransferItem(item: DataTransferItem): Promise<DroppedItem | null> {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  const handle = await item.getAsFileSystemHandle?.();
  if (handle) return convertHandle(handle);
  return entry ? convertEntry(entry) : file && { name: file.name, open: () => Promise.resolve(file) };
}

async function collectFiles(directory: string, item: DroppedItem): Promise<UploadedFile[]> {
  const path = getChildPath(directory, item.name);
  if ('open' in item) return [new UploadedFile(path, item.open)];
  const children = isUnlistedDirectory(item.name) ? [] : await item.list();
  return (await Promise.all(children.map((child) => collectFiles(path, child)))).flat();
}

async function findChild(item: DroppedItem | undefined, name: string): Promise<DroppedItem | undefined> {
  return item && 'list' in item ? (await item.list()).find((child) => child.name === name) : undefined;
}

async function toSource(item: DroppedItem): Promise<Source> {
  const index = await findChild(await findChild(item, '.git'), 'index');
  const linkPaths = index && 'open' in index ? listIndexLinks(await (await index.open()).arrayBuffer()) : undefined;
  const files = await collectFiles('.', item);
  return { kind: 'open' in item ? 'file' : 'directory', name: item.name, files, linkPaths };
}

export async function listDroppedSources(transfer: DataTransfer): Promise<Source[]> {
  const items = await Promise.all([...transfer.items].map(convertTransferItem));
  return Promise.all(items.filter((item) => item !== null).map(toSource));
}
