import type { Assumptions, LoadedProject } from '../../../engine/host.ts';
import { parseJsonc } from '../../../workspace/json.ts';
import { join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import { Field } from '../../shared/field.ts';
import { getFlagValue } from '../../shared/flags.ts';
import { findGitRoot, findMarkedDirectories, getUserAssumptions, type LoadContext } from '../../shared/projects.ts';
import {
  describeUnmodelledInput,
  findUnmodelledVariables,
  type UnmodelledInput,
} from '../../shared/unmodelled-inputs.ts';
import { inventory } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { Config, Input } from '../types.ts';
import { PROJECT_AGENTS, readAgentFiles } from './agent-files.ts';
import { findConditionalInputs } from './conditional-inputs.ts';
import { createSubagents, readModelAndEffort } from './subagents.ts';

export const MODEL_VARIABLE = 'COPILOT_MODEL';
export const PROVIDER_VARIABLE = 'COPILOT_PROVIDER_BASE_URL';
const PROVIDER_TYPE_VARIABLE = 'COPILOT_PROVIDER_TYPE';
const DEFAULT_PROVIDER_TYPE = 'openai';

/** Highest precedence first. */
const REPO_SETTINGS = ['.github/copilot/settings.local.json', '.github/copilot/settings.json'];
const ALLOWED_MODELS = '.github/allowed_models.txt';

export function findProjects(workspace: Workspace): string[] {
  return findMarkedDirectories(workspace, [PROJECT_AGENTS]);
}

export function getUserDirectory({ workspace, directory, userDirectory, env }: LoadContext): string {
  const home = env.COPILOT_HOME?.value;
  return userDirectory ?? (home ? workspace.resolvePath(directory, home) : '~/.copilot');
}

export function load(workspace: Workspace, directory: string, assumptions: Assumptions): LoadedProject<Config, Input> {
  const { env, args = [], managedSettings } = assumptions;
  const context = { ...assumptions, workspace, directory };
  const root = findGitRoot(workspace, directory);
  const userDirectory = getUserDirectory(context);
  const hasCustomProvider = Boolean(env[PROVIDER_VARIABLE]?.value);
  const repoPaths = REPO_SETTINGS.map((path) => join(root, path));
  const userPath = join(userDirectory, 'settings.json');
  const unmodelledPaths = [
    join(userDirectory, 'providers.json'),
    ...(hasCustomProvider ? [] : [join(root, ALLOWED_MODELS)]),
  ];
  const readSettings = (path: string): Field => Field.fromFile(path, workspace.parseFile(path, parseJsonc)?.data);
  const [repoLayers, userLayer] = [repoPaths.map(readSettings), readSettings(userPath)];
  const unmodelledInputs: UnmodelledInput[] = [
    ...findUnmodelledVariables(inventory, env).filter(
      ({ name }) => name !== PROVIDER_TYPE_VARIABLE || env[name]?.value !== DEFAULT_PROVIDER_TYPE,
    ),
    ...findConditionalInputs(context, [...repoLayers, userLayer]),
    ...(context.unreadSettings ?? []).map((name) => ({ name })),
    ...unmodelledPaths.flatMap((name) => (workspace.getKind(name) ? { name } : [])),
    ...[...repoPaths, userPath].flatMap((path) =>
      workspace.parseFile(path, parseJsonc)?.error ? { name: `invalid JSON in ${path}` } : [],
    ),
  ];
  const files = readAgentFiles(context, userDirectory);
  const hasPlugins =
    workspace.listDirectory(join(userDirectory, 'installed-plugins')).length > 0 || getFlagValue(args, '--plugin-dir');
  return {
    config: {
      hasCustomProvider,
      isNonInteractive: args.some(({ value }) => /^(?:-p|--prompt)(?:=|$)/.test(value)),
      flags: { model: getFlagValue(args, '--model'), effort: getFlagValue(args, '--effort', '--reasoning-effort') },
      modelVariable: env[MODEL_VARIABLE]?.value ? env[MODEL_VARIABLE] : undefined,
      repoSettings: readModelAndEffort(repoLayers),
      userSettings: readModelAndEffort([userLayer]),
      unmodelledInputs,
      diagnostics: repoLayers
        .map((layer) => layer.get('subagents', 'agents'))
        .filter(({ exists }) => exists)
        .map(({ sourceRef }) => createIgnoredSettingDiagnostic({ sourceRef }, createMessage('repoSubagentSettings'))),
    },
    subagents: [
      { kind: 'main', name: 'main', file: null, input: { kind: 'main' } },
      ...createSubagents(files, userLayer.get('subagents')),
    ],
    settingsFile: repoPaths.findLast((path) => workspace.getKind(path)),
    assumes: [
      'a trusted project',
      hasCustomProvider ? 'a custom provider' : "GitHub's routing, with every named model available",
      ...getUserAssumptions(workspace.hasHome || assumptions.userDirectory !== undefined),
    ],
    notes: [
      ...unmodelledInputs.map(describeUnmodelledInput),
      ...(hasPlugins ? ['The agents of installed Copilot plugins are not read.'] : []),
      ...(managedSettings ? ['Managed settings are not read for Copilot CLI.'] : []),
      'VS Code and the cloud agent read the same agent files, and are not covered.',
    ],
  };
}
