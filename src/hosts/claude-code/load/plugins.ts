import { isRecord, getValueAtPath } from '../../../core/collections.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import type { KeyPath } from '../../../core/setting.ts';
import { parseJson } from '../../../workspace/json.ts';
import { basename, getChildPath, dirname, join, getRelativePath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { Field } from '../../shared/field.ts';
import { mergeTables } from '../../shared/layers.ts';
import type { DefinitionLoadError } from '../types.ts';
import { listMarkdownFiles, loadCommand, loadPluginAgent, loadSkill, loadSkills } from './discovery.ts';
import type { DiscoveredAgent, DiscoveredDefinitions, DiscoveredSkill } from './discovery.ts';
import { createMessage } from './messages.ts';

export const MANIFEST_DIRECTORY = '.claude-plugin';

export const SYMLINK_LOAD_ERROR: DefinitionLoadError = { cause: createMessage('symlinkedAgent') };

/** A `plugin.json`, a `marketplace.json`, or one plugin entry of the latter. */
export interface Manifest {
  path: string;
  key: KeyPath;
  data: unknown;
}

export interface Plugin extends DiscoveredDefinitions {
  root: string;
  name: string;
  manifests: Manifest[];
  /** A manifest has an `agents` list, which replaces the default directory. */
  listsAgents?: boolean;
  diagnostics: Diagnostic[];
}

type Component = 'agents' | 'skills' | 'commands';

/** Parses the manifest at `path`, and appends to `diagnostics` if it has a syntax error. */
export function readManifest(workspace: Workspace, path: string, diagnostics: Diagnostic[]): Manifest | undefined {
  const parsed = workspace.parseFile(path, parseJson);
  if (!parsed?.error) return parsed && { path, key: [], data: parsed.data };
  const cause = createMessage('invalidJson', { error: parsed.error.message });
  const message = createMessage('manifestNotLoaded', { file: basename(path), cause });
  diagnostics.push({ rule: 'not-loaded', sourceRef: { path, line: parsed.error.line }, message });
  return undefined;
}

function getComponentPaths({ data }: Manifest, component: Component): string[] | undefined {
  const value = getValueAtPath(data, [component]);
  return value === undefined || isRecord(value) ? undefined : [value].flat().filter((path) => typeof path === 'string');
}

/** Reports the component paths for which the host rejects the whole plugin. */
function checkManifestPaths(manifest: Manifest, plugin: string): Diagnostic[] {
  return (['agents', 'skills', 'commands'] as const).flatMap((key): Diagnostic | [] => {
    const paths = getComponentPaths(manifest, key) ?? [];
    const isRelative = paths.every((path) => path.startsWith('./'));
    if (isRelative && (key !== 'agents' || paths.every((path) => path.endsWith('.md')))) return [];
    const cause = isRelative ? createMessage('agentsDirectory') : createMessage('nonRelativePath', { key });
    const sourceRef = { path: manifest.path, key: [...manifest.key, key] };
    return { rule: 'not-loaded', sourceRef, message: createMessage('pluginRejected', { plugin, cause }) };
  });
}

function checkMissingAgents(workspace: Workspace, root: string, manifest: Manifest, plugin: string): Diagnostic[] {
  return (getComponentPaths(manifest, 'agents') ?? []).flatMap((path, index): Diagnostic[] => {
    if (workspace.getKind(join(root, path))) return [];
    const sourceRef = { path: manifest.path, key: [...manifest.key, 'agents', index] };
    return [{ rule: 'not-loaded', sourceRef, message: createMessage('missingAgent', { path, plugin }) }];
  });
}

/** The host skips symlinks in a plugin's agents directory, unless installation replaced them with copies. */
function rejectSymlinkedAgent(
  workspace: Workspace,
  root: string,
  agent: DiscoveredAgent,
  isInstalled: boolean,
): DiscoveredAgent {
  const directory = getChildPath(root, 'agents');
  const [realFile = '', realDirectory = '', realRoot = ''] = [agent.file ?? '', directory, root].map((path) =>
    workspace.getRealPath(path),
  );
  const isCopied = isInstalled && getRelativePath(realRoot, realFile) === undefined;
  if (getRelativePath(directory, agent.file ?? '') === getRelativePath(realDirectory, realFile) || isCopied)
    return agent;
  return { ...agent, definition: { loadErrors: [SYMLINK_LOAD_ERROR] } };
}

function loadPluginSkills(workspace: Workspace, directory: string): DiscoveredSkill[] {
  const file = getChildPath(directory, 'SKILL.md');
  return workspace.getKind(file) ? [loadSkill(workspace, file, basename(directory))] : loadSkills(workspace, directory);
}

/** Loads the plugin in `root`. A marketplace `entry` extends its manifest, or replaces a missing one. */
export function readPlugin(workspace: Workspace, root: string, entry?: Manifest): Plugin {
  const diagnostics: Diagnostic[] = [];
  const ownManifest = readManifest(workspace, join(root, MANIFEST_DIRECTORY, 'plugin.json'), diagnostics);
  const manifests = [ownManifest, entry].filter((manifest) => manifest !== undefined);
  const names = manifests.map(({ data }) => getValueAtPath(data, ['name']));
  const name = names.find((value) => typeof value === 'string') ?? basename(workspace.toAbsolutePath(root));
  diagnostics.push(...manifests.flatMap((manifest) => checkManifestPaths(manifest, name)));
  if (diagnostics.length > 0) return { root, name, manifests, agents: [], skills: [], diagnostics };

  const getListedPaths = (component: Component): string[] | undefined => {
    const lists = manifests.map((manifest) => getComponentPaths(manifest, component));
    return lists.some(Boolean) ? lists.flatMap((list) => list ?? []).map((path) => join(root, path)) : undefined;
  };
  const listFiles = (component: Component): [directory: string, file: string][] =>
    (getListedPaths(component) ?? [getChildPath(root, component)]).flatMap((path): [string, string][] =>
      workspace.getKind(path) === 'file'
        ? [[dirname(path), path]]
        : listMarkdownFiles(workspace, path).map((file) => [path, file]),
    );
  const agents = listFiles('agents').flatMap(([directory, file]) => loadPluginAgent(workspace, name, directory, file));
  const unlisted = ownManifest && getComponentPaths(ownManifest, 'skills') ? true : undefined;
  const listedSkills = (getListedPaths('skills') ?? []).flatMap((directory) => loadPluginSkills(workspace, directory));
  const listedFiles = new Set(listedSkills.map(({ file }) => file));
  const skills: DiscoveredSkill[] = [
    ...loadPluginSkills(workspace, getChildPath(root, 'skills')).map((skill): DiscoveredSkill =>
      listedFiles.has(skill.file) ? skill : { ...skill, unlisted },
    ),
    ...listedSkills,
    ...listFiles('commands').map(([directory, file]) => loadCommand(workspace, directory, file)),
  ];
  return {
    root,
    name,
    manifests,
    listsAgents: getListedPaths('agents') !== undefined,
    agents: getListedPaths('agents')
      ? agents
      : agents.map((agent) => rejectSymlinkedAgent(workspace, root, agent, entry !== undefined)),
    skills: skills.map((skill) => ({ ...skill, name: `${name}:${skill.name}`, plugin: true })),
    diagnostics: manifests.flatMap((manifest) => checkMissingAgents(workspace, root, manifest, name)),
  };
}

/** Each id is `NAME@MARKETPLACE`. */
export function listEnabledPluginIds(settings: readonly Field[]): string[] {
  return [...mergeTables(settings, 'enabledPlugins').values()].flatMap(({ name, boolean }) => (boolean ? name : []));
}

export function getPluginName(id: string): string {
  return id.split('@')[0] ?? id;
}
