/** Loads the checkouts that `--plugin-dir` supplies, and names the enabled plugins that no source provides. */
import { getValueAtPath } from '../../../core/collections.ts';
import { formatList } from '../../../core/format.ts';
import { join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { getMarketplaceEntries, resolvePluginRoot } from './marketplaces.ts';
import { getPluginName, MANIFEST_DIRECTORY, readManifest, readPlugin, type Plugin } from './plugins.ts';

const MAX_LISTED_PLUGINS = 20;

/** `directory` is one plugin, or a marketplace of which only the enabled plugins are loaded. */
function loadCheckout(workspace: Workspace, directory: string, enabledIds: readonly string[]): Plugin[] {
  const marketplace = readManifest(workspace, join(directory, MANIFEST_DIRECTORY, 'marketplace.json'), []);
  if (!marketplace) return [readPlugin(workspace, directory)];
  const enabledNames = new Set<unknown>(enabledIds.map(getPluginName));
  return getMarketplaceEntries(marketplace).flatMap((entry) => {
    const root = resolvePluginRoot(marketplace, entry);
    const isSelected = root === directory || enabledNames.has(getValueAtPath(entry.data, ['name']));
    return root !== undefined && isSelected ? readPlugin(workspace, root, entry) : [];
  });
}

/** A directory of `--plugin-dir`, with the plugins that it supplies. */
export interface Checkout {
  directory: string;
  plugins: Plugin[];
}

export function loadCheckouts(workspace: Workspace, enabledIds: readonly string[]): Checkout[] {
  return (workspace.options.pluginDirectories ?? []).map((path) => {
    const directory = workspace.resolvePath('.', path);
    return { directory, plugins: loadCheckout(workspace, directory, enabledIds) };
  });
}

export function getMissingPluginNotes(enabledIds: readonly string[], plugins: readonly Plugin[]): string[] {
  const names = new Set<unknown>(
    plugins.flatMap(({ name, manifests }) => [name, ...manifests.map(({ data }) => getValueAtPath(data, ['name']))]),
  );
  const missing = enabledIds.filter((id) => !names.has(getPluginName(id)));
  if (missing.length === 0) return [];
  const list = `${missing.length > 1 ? 'plugins' : 'plugin'} ${formatList(missing, MAX_LISTED_PLUGINS)}`;
  return [`Not audited: the enabled ${list}. Pass a checkout of a plugin or its marketplace with --plugin-dir.`];
}

/** Names each `--plugin-dir` that supplies no definition, which would otherwise look audited. */
export function getEmptyCheckoutNotes(checkouts: readonly Checkout[]): string[] {
  return checkouts.flatMap(({ directory, plugins }) => {
    if (plugins.length === 0)
      return `Not audited: the marketplace ${directory}, because the settings enable none of its plugins. To audit them all, pass it as DIR.`;
    const isEmpty = plugins.every(({ agents, skills }) => agents.length + skills.length === 0);
    return isEmpty ? `--plugin-dir ${directory} supplies no agent or skill.` : [];
  });
}
