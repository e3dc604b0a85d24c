import { deduplicate } from '../../../core/collections.ts';
import type { Setting } from '../../../core/setting.ts';
import type { Assumptions, LoadedProject } from '../../../engine/host.ts';
import { getChildPath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Field } from '../../shared/field.ts';
import { getFlagValue } from '../../shared/flags.ts';
import { findMarkedDirectories, getUserAssumptions } from '../../shared/projects.ts';
import { createDynamicUnknown } from '../../shared/unknown.ts';
import { describeUnmodelledInput } from '../../shared/unmodelled-inputs.ts';
import { BUILT_IN_PRIMARIES, DEFAULT_PRIMARY } from '../behaviours.ts';
import type { Config, Input, MergePosition } from '../types.ts';
import { SUBSTITUTION } from './definition.ts';
import { CONTENT_VARIABLE, parseConfig, readConfigLayer, readJson, type JsonSource } from './json.ts';
import { readDirectory, readMarkdown } from './markdown.ts';
import { findPlugins } from './plugins.ts';
import { listSources, PATH_VARIABLES, type Source } from './sources.ts';
import { getAgentMode, getNamedDefinitions, groupEntries, listAgents, listSubagentCommands } from './subagents.ts';
import { findUnmodelledSources } from './unmodelled.ts';

const MARKERS = ['.opencode', 'opencode.json', 'opencode.jsonc'];
const JSON_DIALECT = { dynamicPattern: SUBSTITUTION };
const CONTENT: MergePosition = { tier: CONTENT_VARIABLE, directoryIndex: 0, format: 'json', requiredFlags: [] };
const EXTRA_DIRECTORY: MergePosition = { tier: 'directory', directoryIndex: 1, format: 'markdown', requiredFlags: [] };

export function findProjects(workspace: Workspace): string[] {
  return findMarkedDirectories(workspace, MARKERS);
}

function parseJsonSources(workspace: Workspace, files: readonly Source[], content: Setting | undefined): JsonSource[] {
  const sources = files.flatMap(({ path, position }): JsonSource[] => {
    const parsed = workspace.parseFile(path, parseConfig);
    if (!parsed) return [];
    return [{ file: path, root: Field.fromFile(path, parsed.data, JSON_DIALECT), position, error: parsed.error }];
  });
  if (!content?.value) return sources;
  const { data, error } = parseConfig(content.value);
  const root = Field.fromInline({ sourceRef: content.sourceRef, origin: CONTENT_VARIABLE }, data, JSON_DIALECT);
  return [...sources, { file: null, root, position: CONTENT, error }];
}

export function load(workspace: Workspace, directory: string, assumptions: Assumptions): LoadedProject<Config, Input> {
  const context = { ...assumptions, workspace, directory };
  const { env, args, extraDirectories } = context;
  const { jsonFiles, directories } = listSources(context);
  const jsonSources = parseJsonSources(workspace, jsonFiles, env[CONTENT_VARIABLE]);
  const results = [
    ...jsonSources.map(readJson),
    ...directories.flatMap((source) => readDirectory(workspace, source)),
    ...extraDirectories.flatMap((path) => readMarkdown(workspace, { path, position: EXTRA_DIRECTORY }, 'agent')),
  ];
  const agents = groupEntries(results, 'agent');

  const layers = jsonSources.map(readConfigLayer);
  const flags = {
    model: getFlagValue(args, '--model', '-m'),
    variant: getFlagValue(args, '--variant'),
    agent: getFlagValue(args, '--agent'),
  };
  const primaryNames = [DEFAULT_PRIMARY, flags.agent?.value, ...layers.map(({ defaultAgent }) => defaultAgent)];
  const unparsed = jsonSources.some(({ file, error }) => file === null && error) ? [CONTENT_VARIABLE] : [];
  const dynamicVariable = [...PATH_VARIABLES, ...unparsed].find((variable) => env[variable]?.isDynamic);
  const plugins = findPlugins(context, jsonSources, directories);
  const unmodelledSources = findUnmodelledSources(context, jsonSources);
  const settingsFile = jsonSources.findLast(({ position }) => position.tier === 'project')?.file ?? undefined;
  return {
    config: {
      layers,
      startupErrors: results.flatMap(({ startupErrors }) => startupErrors),
      primaries: deduplicate(primaryNames.flatMap((name) => name ?? []))
        .filter((name) => agents.has(name) || BUILT_IN_PRIMARIES.has(name))
        .filter((name) => getAgentMode(agents, name) !== 'subagent')
        .map((name) => getNamedDefinitions(agents, name)),
      flags,
      unknown: dynamicVariable ? createDynamicUnknown(dynamicVariable) : undefined,
      hasHome: workspace.hasHome,
      unmodelledInputs: [...unmodelledSources, ...plugins.unmodelledInputs],
      projectFile: settingsFile ?? getChildPath(directory, 'opencode.json'),
    },
    subagents: [
      { kind: 'main', name: 'main', file: null, input: { kind: 'main' } },
      ...listAgents(agents),
      ...listSubagentCommands(groupEntries(results, 'command'), agents),
    ],
    settingsFile,
    notes: [...unmodelledSources.map(describeUnmodelledInput), ...plugins.notes],
    assumes: [
      'a new session',
      'models that exist as named',
      ...getUserAssumptions(workspace.hasHome || assumptions.userDirectory !== undefined),
    ],
  };
}
