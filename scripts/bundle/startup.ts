import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ChunkingContext, CodeSplittingOptions, Plugin } from 'rolldown';
import { DEFAULT_HOST } from '../../src/hosts/index.ts';

/** `JSON.parse` reads the release data several times faster than the engine compiles it as code. */
export function createJsonDataPlugin(): Plugin {
  return {
    name: 'data-as-json',
    load: {
      filter: { id: new RegExp(`^${resolve('data').replace(/\W/g, '\\$&')}.*\\.json$`) },
      handler(id) {
        const compact = JSON.stringify(JSON.parse(readFileSync(id, 'utf8')));
        return { code: `export default /* @__PURE__ */ JSON.parse(${JSON.stringify(compact)});`, moduleType: 'js' };
      },
    },
  };
}

/** The ids of the module at `path` and of its transitive static imports. */
function collectStaticImports(path: string, context: ChunkingContext): Set<string> {
  const ids = new Set([resolve(path)]);
  for (const id of ids) for (const imported of context.getModuleInfo(id)?.importedIds ?? []) ids.add(imported);
  return ids;
}

/** Each file costs time to load, and each call between files goes through a getter, so a typical run gets one chunk. */
export function groupStartupChunks(): CodeSplittingOptions {
  const entries = ['src/cli/process.ts', 'src/cli/commands/check.ts', `src/hosts/${DEFAULT_HOST.id}/index.ts`];
  let startupIds: Set<string> | undefined;
  const getChunkName = (id: string, context: ChunkingContext): string | undefined => {
    startupIds ??= new Set(entries.flatMap((path) => [...collectStaticImports(path, context)]));
    return startupIds.has(id) ? 'core' : undefined;
  };
  return { groups: [{ name: getChunkName, debugName: 'startup' }], includeDependenciesRecursively: false };
}
