import { deduplicate, getOrCompute, groupBy } from '../../core/collections.ts';
import type { FileSourceRef } from '../../core/finding.ts';
import { LIMITS } from '../limits.ts';
import { findLine, getLineStarts, stripByteOrderMark } from '../parse-result.ts';
import { getRelativePath } from '../paths.ts';
import type { Workspace } from '../workspace.ts';
import { createFrontMatterSpanLookup } from './front-matter.ts';
import { createJsonSpanLookup } from './json.ts';
import type { SpanLookup, SpanLookupFactory } from './span.ts';
import { createYamlSpanLookup } from './yaml.ts';

/** A range within one line. Lines and columns are 1-based, and `endColumn` is exclusive. */
export interface Location {
  /** For a file in the repo, its real path, because GitHub and GitLab show no annotations on a symlink. */
  path: string;
  line: number;
  column: number;
  endColumn: number;
}

export type Locate = (sourceRef: FileSourceRef) => Location;

export type Syntax = 'markdown' | 'json' | 'toml' | 'yaml';

/** Any other extension is JSON, as a managed settings file can have any name. */
export function detectSyntax(path: string): Syntax {
  if (/\.md$/i.test(path)) return 'markdown';
  if (/\.toml$/i.test(path)) return 'toml';
  return /\.ya?ml$/i.test(path) ? 'yaml' : 'json';
}

const LOOKUP_FACTORIES: Record<Syntax, () => SpanLookupFactory | Promise<SpanLookupFactory>> = {
  markdown: () => createFrontMatterSpanLookup,
  json: () => createJsonSpanLookup,
  toml: async () => (await import('./toml.ts')).createTomlSpanLookup,
  yaml: () => createYamlSpanLookup,
};

/** Locates source references in `file`, which is read and parsed once. */
function createFileLocator(workspace: Workspace, file: string, factory: SpanLookupFactory | undefined): Locate {
  // Only a lockfile can be longer, and a reference into one already has a `line`.
  const text = stripByteOrderMark(workspace.rereadFile(file)).slice(0, LIMITS.fileBytes);
  const starts = getLineStarts(text);
  const path = getRelativePath(workspace.options.root, workspace.getRealPath(file) ?? '') ?? file;
  // Position-tracking parsers are slow, and no other limit bounds the number of comment lines.
  const createLookup = starts.length > LIMITS.values ? undefined : factory;
  let findSpan: SpanLookup | undefined;
  return (sourceRef) => {
    const span =
      sourceRef.key && sourceRef.line === undefined ? (findSpan ??= createLookup?.(text))?.(sourceRef.key) : undefined;
    const line = span ? findLine(starts, span.start) : (sourceRef.line ?? 1);
    const lineStart = starts[line - 1] ?? text.length;
    const width = text.slice(lineStart, starts[line]).trimEnd().length;
    const column = span ? span.start - lineStart + 1 : 1;
    const end = span ? Math.min(span.end - lineStart, width) : width;
    return { path, line, column, endColumn: Math.max(end, column) + 1 };
  };
}

/** Creates a function that locates `sourceRefs`, loading only the parsers that they need. */
export async function createLocator(workspace: Workspace, sourceRefs: readonly FileSourceRef[]): Promise<Locate> {
  const factories = new Map<Syntax, SpanLookupFactory>();
  const keyed = sourceRefs.filter(({ key, line }) => key && line === undefined);
  for (const syntax of deduplicate(keyed.map(({ path }) => detectSyntax(path))))
    factories.set(syntax, await LOOKUP_FACTORIES[syntax]());

  const byFile = groupBy(sourceRefs, ({ path }) => path);
  const cache = new Map<string, Location>();
  const getId = ({ path, key, line }: FileSourceRef): string => JSON.stringify([path, key, line]);
  return (sourceRef) =>
    getOrCompute(cache, getId(sourceRef), () => {
      const locate = createFileLocator(workspace, sourceRef.path, factories.get(detectSyntax(sourceRef.path)));
      for (const other of byFile.get(sourceRef.path) ?? []) getOrCompute(cache, getId(other), () => locate(other));
      return locate(sourceRef);
    });
}
