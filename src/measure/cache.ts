import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { deduplicate, getOrCompute, isRecord } from '../core/collections.ts';
import { compareVersions, isVersion } from '../core/release-data.ts';
import type { Results } from '../engine/measurement.ts';
import { isFileSystemError } from '../workspace/tree.ts';

/** Runs `access`, and returns `undefined` for a file-system error or corrupt JSON: both are cache misses. */
function tryAccess<Value>(access: () => Value): Value | undefined {
  try {
    return access();
  } catch (error) {
    if (error instanceof SyntaxError || isFileSystemError(error)) return undefined;
    throw error;
  }
}

function isResult(value: unknown): boolean {
  if (!Array.isArray(value)) return value === null || value === 'none';
  return value.length === 2 && typeof value[0] === 'string' && (value[1] === null || typeof value[1] === 'string');
}

/**
 * Stores results in `HOST/RELEASE/HASH.json`, where the hash identifies the redacted configuration, and
 * the release of each resolved action ref or SDK version in `refs/`. A value that cannot be written is kept in memory for this run.
 */
export class MeasurementCache {
  private readonly directory: string;
  private readonly values = new Map<string, unknown>();

  constructor(directory: string) {
    this.directory = directory;
  }

  /** The release that each resolved version of an SDK bundles, oldest first. */
  readSdkReleases(packageName: string): Record<string, string> {
    const rows = this.listReleases(join('refs', encodeURIComponent(packageName))).flatMap((version) => {
      const release = this.readRefRelease(packageName, version);
      return release ? [[version, release]] : [];
    });
    return Object.fromEntries(rows);
  }

  readResults(hostId: string, release: string, hash: string): Results | undefined {
    const data = this.readValue(join(hostId, release, hash));
    return isRecord(data) && Object.values(data).every(isResult) ? (data as Results) : undefined;
  }

  writeResults(hostId: string, release: string, hash: string, results: Results): void {
    this.writeValue(join(hostId, release, hash), results);
  }

  /** `name` is an action or an SDK, and `ref` one of its exact refs or versions. */
  readRefRelease(name: string, ref: string): string | undefined {
    const data = this.readValue(join('refs', encodeURIComponent(name), ref));
    return typeof data === 'string' && isVersion(data) ? data : undefined;
  }

  writeRefRelease(name: string, ref: string, release: string): void {
    this.writeValue(join('refs', encodeURIComponent(name), ref), release);
  }

  /** The versions in the directory `key`, on disk or in memory, oldest first. For a host id: the measured releases. */
  listReleases(key: string): string[] {
    const inMemory = [...this.values].flatMap(([path, value]) =>
      value && dirname(path) === key ? basename(path) : [],
    );
    const onDisk = tryAccess(() => readdirSync(join(this.directory, key))) ?? [];
    const names = [...onDisk.map((name) => basename(name, '.json')), ...inMemory];
    return deduplicate(names).filter(isVersion).sort(compareVersions);
  }

  private readValue(key: string): unknown {
    const path = join(this.directory, `${key}.json`);
    return getOrCompute(this.values, key, () => tryAccess((): unknown => JSON.parse(readFileSync(path, 'utf8'))));
  }

  private writeValue(key: string, value: unknown): void {
    this.values.set(key, value);
    const path = join(this.directory, `${key}.json`);
    tryAccess(() => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(`${path}.${process.pid}`, JSON.stringify(value));
      renameSync(`${path}.${process.pid}`, path);
    });
  }
}
