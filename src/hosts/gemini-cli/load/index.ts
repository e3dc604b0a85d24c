import { deduplicate } from '../../../core/collections.ts';
import type { Assumptions, LoadedProject, Subagent } from '../../../engine/host.ts';
import { getChildPath, join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { setSourcePaths } from '../../shared/definition-files.ts';
import type { Field } from '../../shared/field.ts';
import { getFlagValue, hasFlag } from '../../shared/flags.ts';
import { getEffectiveField, mergeTables } from '../../shared/layers.ts';
import { findMarkedDirectories, getUserAssumptions } from '../../shared/projects.ts';
import type { Unknown } from '../../shared/unknown.ts';
import { describeUnmodelledInput } from '../../shared/unmodelled-inputs.ts';
import { getLatestBehaviour } from '../behaviours.ts';
import type { Config, Input } from '../types.ts';
import { EXTENSION_MANIFEST, readAgentFiles, type AgentFile } from './agent-files.ts';
import { findAuthMethod, MODEL_VARIABLE, readEnvironment } from './environment.ts';
import { findIgnoredKeys } from './ignored-keys.ts';
import { parseAgentOverrides, parseModelOverrides } from './overrides.ts';
import { readSettings, SETTINGS_FILE, type SettingsSource } from './settings.ts';
import { listUnmodelledInputs } from './unmodelled.ts';

const CONFIG_DIRECTORY = '.gemini';
const PRESET_TABLES = ['aliases', 'customAliases'];

/** The `overrideScope` of the main conversation. */
const MAIN_SCOPE = 'core';

/** An extension is a separate project only if it has agents. */
export function findProjects(workspace: Workspace): string[] {
  const hasAgents = (root: string): boolean => workspace.listDirectory(getChildPath(root, 'agents')).length > 0;
  const extensions = findMarkedDirectories(workspace, [EXTENSION_MANIFEST]).filter(hasAgents);
  return deduplicate([...findMarkedDirectories(workspace, [CONFIG_DIRECTORY]), ...extensions]);
}

function createSubagents(files: readonly AgentFile[], layers: readonly Field[]): Subagent<Input>[] {
  const filesByName = Map.groupBy(files, ({ name }) => name);
  const builtIns = getLatestBehaviour('builtIns');
  const enabledBuiltIns = Object.keys(builtIns).filter(
    (name) => builtIns[name] || getEffectiveField(layers, 'agents', 'overrides', name, 'enabled')?.boolean,
  );
  return deduplicate([...filesByName.keys(), ...enabledBuiltIns]).map((name) => {
    const namesakes = filesByName.get(name) ?? [];
    const input: Input = {
      kind: 'agent',
      builtIn: Object.hasOwn(builtIns, name) ? name : undefined,
      definitions: namesakes.map(({ definition, path }, index) =>
        index ? setSourcePaths(definition, path) : definition,
      ),
      agentOverrides: parseAgentOverrides(layers, name),
      modelOverrides: parseModelOverrides(layers, name),
    };
    return { kind: 'agent', name, file: namesakes[0]?.path ?? null, input };
  });
}

function getModelSettings(layer: Field): Config['modelSettings'] {
  const flat = layer.get('model').setting;
  return flat ? [{ ...flat, isFlat: true }] : [layer.get('model', 'name').setting ?? []].flat();
}

function findUnknownCause(sources: readonly SettingsSource[], layers: readonly Field[]): Unknown | undefined {
  const hasDynamicSyntax = sources.some(({ isDynamic, loadError }) => isDynamic && loadError);
  if (hasDynamicSyntax) return { reason: "the action's settings are only known at run time" };
  if (!getEffectiveField(layers, 'experimental', 'dynamicModelConfiguration')?.boolean) return undefined;
  return { reason: 'dynamicModelConfiguration enables a resolver that has not been measured' };
}

export function load(workspace: Workspace, directory: string, assumptions: Assumptions): LoadedProject<Config, Input> {
  const context = { ...assumptions, workspace, directory };
  const { args = [] } = context;
  const sources = readSettings(context);
  const layers = sources.map(({ root }) => root);
  const getFlag = (...key: string[]): boolean | undefined => getEffectiveField(layers, ...key)?.boolean;
  const env = readEnvironment(context, layers);
  const ignoresLocalEnv = getFlag('advanced', 'ignoreLocalEnv') || hasFlag(args, '--ignore-env');
  const nonLocalEnv = ignoresLocalEnv && readEnvironment(context, layers, { ignoresLocalEnv });
  const authMethod = findAuthMethod(layers, env);
  const projectFile = join(directory, SETTINGS_FILE);
  const mainInput: Input = { kind: 'main', modelOverrides: parseModelOverrides(layers, MAIN_SCOPE) };
  const agents = createSubagents(readAgentFiles(context), layers);
  const agentNames = agents.map(({ name }) => name);
  const unmodelledInputs = listUnmodelledInputs({ ...context, env }, layers, agents);
  // A directory that is only an extension omits the built-ins, which would duplicate those of the start directory.
  const hasBuiltIns =
    directory === workspace.start ||
    assumptions.userDirectory ||
    workspace.getKind(getChildPath(directory, CONFIG_DIRECTORY));
  return {
    config: {
      startupErrors: sources.flatMap(({ loadError }) => loadError ?? []),
      modelFlag: getFlagValue(args, '--model', '-m'),
      modelVariable: env[MODEL_VARIABLE],
      withoutLocalEnv: nonLocalEnv ? { modelVariable: nonLocalEnv[MODEL_VARIABLE] } : undefined,
      modelSettings: layers.flatMap(getModelSettings),
      enableAgents: getFlag('experimental', 'enableAgents'),
      previewFeatures: getFlag('general', 'previewFeatures') ?? false,
      customPresets: PRESET_TABLES.flatMap((key) => [...mergeTables(layers, 'modelConfigs', key).keys()]),
      authMethod,
      unknown: findUnknownCause(sources, layers),
      unmodelledInputs,
      inventedKeys: layers.flatMap((layer) => findIgnoredKeys(layer, agentNames)),
      projectFile,
    },
    subagents: [
      { kind: 'main', name: 'main', file: null, input: mainInput },
      ...agents.filter(({ file }) => hasBuiltIns || file),
    ],
    settingsFile: workspace.getKind(projectFile) ? projectFile : undefined,
    notes: unmodelledInputs.map(describeUnmodelledInput),
    assumes: [
      'a trusted project',
      'acknowledged agents',
      authMethod ?? 'an API key',
      ...getUserAssumptions(workspace.hasHome || assumptions.userDirectory !== undefined),
    ],
  };
}
