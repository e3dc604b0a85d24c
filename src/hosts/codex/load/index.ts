import { deduplicate } from '../../../core/collections.ts';
import type { Assumptions, LoadedProject, Subagent } from '../../../engine/host.ts';
import { dirname, join } from '../../../workspace/paths.ts';
import { parseToml } from '../../../workspace/toml.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Field } from '../../shared/field.ts';
import { readJsonRoot } from '../../shared/json-file.ts';
import {
  findMarkedDirectories,
  getUserAssumptions,
  resolveWorkingDirectory,
  type LoadContext,
} from '../../shared/projects.ts';
import { hasSpawnHook } from '../../shared/spawn-hooks.ts';
import {
  describeUnmodelledInput,
  findUnmodelledInputs,
  findUnreadSystemFiles,
  type UnmodelledInput,
} from '../../shared/unmodelled-inputs.ts';
import { DEFAULT_ROLE, getBehaviourSuffixes, inventory } from '../behaviours.ts';
import type { Config, Input, Role } from '../types.ts';
import { parseCommandLine } from './command-line.ts';
import { parseDefinitions } from './definitions.ts';
import { parseLayer } from './layer.ts';
import { findMarkdownRoles } from './markdown-roles.ts';
import { readRoleDirectory, readRoleSources, type RoleSource } from './role-files.ts';
import { CONFIG_DIRECTORY, findUserDirectory, getConfigSources, getDirectoryFlag } from './sources.ts';
import { findDistrust } from './trust.ts';

const MANAGED_FILES = ['managed_config.toml', 'requirements.toml'];
const SYSTEM_FILES = ['/etc/codex', 'C:/ProgramData/OpenAI/Codex'].flatMap((path) =>
  ['config.toml', ...MANAGED_FILES].map((name) => `${path}/${name}`),
);
const MODEL_LINE = /^\s*(?:model|model_reasoning_effort|model_catalog_json|default_subagent_\w+)\s*=/m;

const BUILT_INS = getBehaviourSuffixes('builtIn.');

export function findProjects(workspace: Workspace): string[] {
  return findMarkedDirectories(workspace, [CONFIG_DIRECTORY]);
}

function createRole(name: string, sources: readonly RoleSource[] = [], subagentPath?: string): Role {
  return { builtIn: BUILT_INS.includes(name) ? name : undefined, definitions: parseDefinitions(sources, subagentPath) };
}

function createSubagent(name: string, sources: readonly RoleSource[] = []): Subagent<Input> {
  const file = sources.find((source) => source.file)?.file?.path ?? sources[0]?.table?.sourceRef?.path;
  return { kind: 'agent', name, file: file ?? null, input: createRole(name, sources, file) };
}

/** The managed files that have model settings, and a `--cd` whose value is only known at run time. */
function findUnmodelledLocations(context: LoadContext): UnmodelledInput[] {
  const { workspace, managedSettings } = context;
  const directories = [managedSettings && dirname(managedSettings), findUserDirectory(context)];
  const names = MANAGED_FILES.filter((name) =>
    directories.some((path) => path !== undefined && MODEL_LINE.test(workspace.readFile(join(path, name)) ?? '')),
  );
  return [...names, ...(getDirectoryFlag(context)?.isDynamic ? ['A run-time --cd'] : [])].map((name) => ({ name }));
}

/** The hooks that set a model, in one of the config `files` or in `hooks.json` beside one of `sources`. */
function findSpawnHooks(
  { workspace, directory }: LoadContext,
  sources: readonly { path: string }[],
  files: readonly { path: string; document: Field }[],
): UnmodelledInput[] {
  const paths = deduplicate(sources.map(({ path }) => join(dirname(path), 'hooks.json')));
  return [...files, ...paths.map((path) => ({ path, document: readJsonRoot(workspace, path) }))]
    .filter(({ document }) => hasSpawnHook(workspace, document, directory))
    .map(({ path }) => ({ name: `A hook for spawn_agent in ${path}` }));
}

export function load(workspace: Workspace, directory: string, assumptions: Assumptions): LoadedProject<Config, Input> {
  const context = { ...assumptions, workspace, directory };
  const { model, profile, overrides } = parseCommandLine(assumptions.args);
  const sources = getConfigSources(context, profile);
  const files = sources.flatMap(({ scope, path, isFileIgnored }) => {
    const parsed = isFileIgnored ? undefined : workspace.parseFile(path, parseToml);
    const document = Field.fromFile(path, parsed?.data);
    return parsed ? { path, document, layer: parseLayer(document, scope, parsed.error) } : [];
  });
  const layers = [...overrides.map((override) => parseLayer(override, 'flag')), ...files.map(({ layer }) => layer)];
  const roleSources = sources.flatMap((source, index) => readRoleSources(workspace, source, index));
  const loadedPaths = new Set(roleSources.map(({ file }) => file && workspace.getRealPath(file.path)));
  const extraSources = assumptions.extraDirectories.flatMap((path) =>
    readRoleDirectory(workspace, path, sources.length, loadedPaths),
  );
  const roles = Map.groupBy([...roleSources, ...extraSources], ({ name }) => name);
  const defaultRole = createRole(DEFAULT_ROLE, roles.get(DEFAULT_ROLE));
  const hasUserConfig = findUserDirectory(context) !== undefined;
  const catalogueSource = layers.map(({ features }) => features.catalogueSource).find(Boolean);
  const isModelKnown = hasUserConfig || model || assumptions.launch.mainModel || layers.some((layer) => layer.model);
  const projectSources = sources.filter(({ scope }) => scope === 'project');
  const outerDocuments = [
    ...overrides,
    ...files.flatMap(({ layer, document }) => (layer.scope === 'project' ? [] : document)),
  ];
  const workingContext = { ...context, directory: resolveWorkingDirectory(context, getDirectoryFlag(context)) };
  const hasProjectFiles = projectSources.some(({ path }) => workspace.getKind(dirname(path)));
  const distrust = hasProjectFiles ? findDistrust(workingContext, outerDocuments) : undefined;
  const documents = [...overrides, ...files.map(({ document }) => document)];
  const hasProfile = profile !== undefined || layers.some((layer) => layer.profile);
  const flagDocuments = overrides.map((document) => ({ path: '--config', document }));
  const spawnHooks = findSpawnHooks(workingContext, sources, [...flagDocuments, ...files]);
  const unmodelledInputs = [
    // `findSpawnHooks` examines each hook, and a `profiles` table counts only if a profile is selected.
    ...findUnmodelledInputs(inventory, assumptions, documents).filter(
      ({ name }) => name !== 'hooks.PreToolUse' && (hasProfile || !name.startsWith('profiles.')),
    ),
    ...findUnmodelledLocations(context),
    ...findUnreadSystemFiles(context, SYSTEM_FILES),
  ];
  return {
    config: {
      layers,
      modelFlag: model,
      profileFlag: profile,
      defaultRole,
      hasUserConfig,
      distrust,
      projectSourceCount: projectSources.length,
      unreadFiles: sources.flatMap((source) => findMarkdownRoles(workspace, source)),
      unmodelledInputs,
      spawnHooks,
    },
    subagents: [
      { kind: 'main', name: 'main', file: null, input: null },
      ...deduplicate([...roles.keys(), ...BUILT_INS]).map((name) => createSubagent(name, roles.get(name))),
    ],
    settingsFile: files.find(({ layer }) => layer.scope === 'project')?.path,
    assumes: [
      distrust ? 'no saved trust in the project' : 'a trusted project',
      ...(catalogueSource === 'forced_login_method' ? [] : ['an API key']),
      catalogueSource ? `nothing about the catalogue of ${catalogueSource}` : 'the bundled catalogue',
      ...(isModelKnown ? getUserAssumptions(hasUserConfig) : ["a main model of the default's generation"]),
    ],
    notes: [
      ...(isModelKnown ? [] : ['Its main model is usually in ~/.codex/config.toml, which only --user reads.']),
      ...[...unmodelledInputs, ...spawnHooks].map(describeUnmodelledInput),
    ],
  };
}
