import { getValueAtPath } from '../../../core/collections.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import { getAncestors, basename, dirname, join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { createMessage } from './messages.ts';
import { MANIFEST_DIRECTORY, readManifest, readPlugin, type Manifest, type Plugin } from './plugins.ts';

export interface PluginCatalogue {
  plugins: Plugin[];
  /** The number of entries whose source is outside the repo. */
  remoteCount: number;
  diagnostics: Diagnostic[];
}

export function getMarketplaceEntries({ path, data }: Manifest): Manifest[] {
  const plugins = getValueAtPath(data, ['plugins']);
  return Array.isArray(plugins) ? plugins.map((entry, index) => ({ path, key: ['plugins', index], data: entry })) : [];
}

/** The directory of `entry`, or `undefined` if its source is remote. */
export function resolvePluginRoot(marketplace: Manifest, entry: Manifest): string | undefined {
  const source = getValueAtPath(entry.data, ['source']);
  if (typeof source !== 'string') return undefined;
  const base = getValueAtPath(marketplace.data, ['metadata', 'pluginRoot']);
  const isBare = typeof base === 'string' && !source.startsWith('.');
  return join(dirname(dirname(marketplace.path)), isBare ? base : '', source);
}

/** `getKind` also returns `undefined` for an ignored or inaccessible directory, so this checks the parent's entries. */
function isMissing(workspace: Workspace, root: string): boolean {
  const parent = dirname(root);
  if (workspace.getKind(root) || !workspace.getKind(parent)) return false;
  return !workspace.listDirectory(parent).some(({ name }) => name === basename(root));
}

function createMissingSourceDiagnostic({ path, key }: Manifest): Diagnostic {
  const sourceRef = { path, key: [...key, 'source'] };
  return { rule: 'not-loaded', sourceRef, message: createMessage('missingPluginSource') };
}

/** Loads the plugins whose nearest project is `directory`, including those that a marketplace lists. */
export function loadRepoPlugins(workspace: Workspace, directory: string, projects: readonly string[]): PluginCatalogue {
  const isInProject = (root: string): boolean =>
    getAncestors(root).find((ancestor) => projects.includes(ancestor)) === directory;
  const roots = workspace.findPaths((name) => name === MANIFEST_DIRECTORY).map(dirname);
  const catalogue: PluginCatalogue = { plugins: [], remoteCount: 0, diagnostics: [] };
  const { plugins, diagnostics } = catalogue;
  const listed = new Set<string>();
  for (const root of roots.filter(isInProject)) {
    const marketplace = readManifest(workspace, join(root, MANIFEST_DIRECTORY, 'marketplace.json'), diagnostics);
    if (!marketplace) continue;
    for (const entry of getMarketplaceEntries(marketplace)) {
      const source = resolvePluginRoot(marketplace, entry);
      if (source === undefined) catalogue.remoteCount++;
      else if (isInProject(source)) {
        // A non-strict entry can define the whole plugin, so its directory need not exist.
        const isStrict = getValueAtPath(entry.data, ['strict']) !== false;
        if (isStrict && isMissing(workspace, source)) diagnostics.push(createMissingSourceDiagnostic(entry));
        listed.add(source);
        plugins.push(readPlugin(workspace, source, entry));
      }
    }
  }
  for (const root of roots.filter(isInProject)) {
    const isUnlisted = !listed.has(root) && workspace.getKind(join(root, MANIFEST_DIRECTORY, 'plugin.json'));
    if (isUnlisted) plugins.push(readPlugin(workspace, root));
  }
  return catalogue;
}
