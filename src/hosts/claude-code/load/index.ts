import { deduplicateBy } from '../../../core/collections.ts';
import type { Assumptions, LoadedProject } from '../../../engine/host.ts';
import type { Setting } from '../../../core/setting.ts';
import { getChildPath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { getFlagValue, hasFlag } from '../../shared/flags.ts';
import { checkInventedKeys } from '../checks/invented-keys.ts';
import {
  checkInlineSkills,
  checkMisplacedDefinitions,
  checkPluginSettings,
  checkUnlistedAgents,
} from '../checks/unused-files.ts';
import { describeUnmodelledInput } from '../../shared/unmodelled-inputs.ts';
import type { Config, Input, Layer } from '../types.ts';
import { DISABLE_MANAGED_SKILLS, FORK, isTruthy, SCRUB, TEAMS, VARIABLES } from './variables.ts';
import {
  listAssumptions,
  listPossibleLogins,
  getGatewayNotes,
  getAncestorSettingsNotes,
  getRemotePluginNotes,
  getSyncedPluginNotes,
} from './notes.ts';
import { loadAgentsFlag } from './agents-flag.ts';
import { inferLogin, readAccount } from './login.ts';
import { findSpawnHooks } from './spawn-hooks.ts';
import { hasWebFetch, readWebFetch, WEB_FETCH } from './web-fetch.ts';
import { combineDropIns } from './managed.ts';
import { findPluginMainAgent } from './plugin-locations.ts';
import { listUnmodelledInputs } from './unmodelled.ts';
import { AgentRegistry } from './agent-registry.ts';
import { DISABLE_SKILLS_FLAG, readSessionFlags } from './session-flags.ts';
import { createVariableLookup, loadSettingsFiles, type VariableLookup } from './settings-files.ts';
import { parseLayer, checkMisspeltKeys } from './settings.ts';
import {
  loadDefinitions,
  loadManagedDefinitions,
  getSettingsDirectories,
  loadPlugins,
  PROJECT_DIRECTORY,
} from './sources.ts';
import { getEmptyCheckoutNotes, getMissingPluginNotes } from './supplied-plugins.ts';

const BASE_URL = 'ANTHROPIC_BASE_URL';

function createShellLayer({ env }: Assumptions): Layer {
  return { env: Object.fromEntries(VARIABLES.filter((name) => env[name]).map((name) => [name, env[name]])) };
}

/** The built-in agents that depend on a switch or a login which this setup lacks. */
function listUnavailableBuiltIns(config: Config, { launch, args }: Assumptions, getVariable: VariableLookup): string[] {
  const isEnabled = (name: string): boolean => isTruthy(getVariable(name)?.value ?? '');
  // Only an interactive session has teammates, and a setup with a command line is a script or a CI step.
  const hasTeams = isEnabled(TEAMS) && !args;
  const availability = { fork: isEnabled(FORK), [WEB_FETCH]: hasWebFetch(config, launch), teammate: hasTeams };
  return Object.entries(availability).flatMap(([name, isAvailable]) => (isAvailable ? [] : name));
}

export function load(workspace: Workspace, directory: string, assumptions: Assumptions): LoadedProject<Config, Input> {
  const context = { ...assumptions, workspace, directory };
  const getFlag = (name: string): Setting | undefined => getFlagValue(assumptions.args, name);
  const directories = getSettingsDirectories(context);
  const files = loadSettingsFiles(context, directories);
  const catalogue = loadPlugins(context);
  const { plugins } = catalogue;
  const getVariable = createVariableLookup(files, assumptions);
  // The host reads some variables before it applies the settings in the project.
  const outerFiles = files.filter(({ isInProject }) => !isInProject);
  const getStartupVariable = createVariableLookup(outerFiles, assumptions);
  const isEnabledAtStartup = (name: string): boolean => isTruthy(getStartupVariable(name)?.value ?? '');
  const managed = loadManagedDefinitions(context);
  const sources = [loadDefinitions(context), ...plugins];
  const flagAgents = loadAgentsFlag(workspace, directory, getFlag('--agents'));
  const agents = managed.agents.concat(flagAgents, ...sources.map((source) => source.agents));
  const registry = new AgentRegistry(agents, workspace);

  // The variable leaves the managed commands.
  const managedSkills = managed.skills.filter(
    ({ file }) => !file.endsWith('/SKILL.md') || !isEnabledAtStartup(DISABLE_MANAGED_SKILLS),
  );
  const skills = hasFlag(assumptions.args, DISABLE_SKILLS_FLAG)
    ? []
    : managedSkills.concat(...sources.map((source) => source.skills));
  const inlineSkills = checkInlineSkills(skills);

  const mainAgent = getFlag('--agent');
  const pluginAgent = findPluginMainAgent(workspace, catalogue.enabledPlugins);
  const unmodelledInputs = listUnmodelledInputs(context, files);
  const spawnHooks = findSpawnHooks(context, files, catalogue.enabledPlugins);
  const account = readAccount(context);
  const configDirectories = [directories.project, directories.user].flatMap((path) => path || []);
  const manifestDiagnostics = [catalogue, ...plugins].flatMap(({ diagnostics }) => diagnostics);
  const config: Config = {
    layers: [
      ...(mainAgent ? [{ env: {}, agent: registry.getMainAgent(mainAgent.value) }] : []),
      ...combineDropIns(files.map((file) => parseLayer(file, (name) => registry.getMainAgent(name)))),
      ...(pluginAgent
        ? [{ env: {}, agent: registry.getAgent(pluginAgent), requires: 'pluginMainAgent' as const }]
        : []),
      createShellLayer(assumptions),
    ],
    flags: readSessionFlags(assumptions.args),
    login: inferLogin(context, files, account),
    hasTeammateDefault: account?.hasTeammateDefault,
    scrubsEnvironment: isEnabledAtStartup(SCRUB),
    webFetch: readWebFetch(getVariable, getStartupVariable),
    unmodelledInputs,
    spawnHooks,
    hasGateway: BASE_URL in assumptions.env || files.some(({ lenientRoot }) => lenientRoot.get('env', BASE_URL).value),
    inlineSkillModels: inlineSkills.models,
    diagnostics: [
      ...files.flatMap(checkMisspeltKeys),
      ...files.flatMap(checkInventedKeys),
      ...inlineSkills.diagnostics,
      ...checkPluginSettings(workspace, plugins, files),
      ...checkUnlistedAgents(workspace, plugins, sources),
      ...configDirectories.flatMap((path) => checkMisplacedDefinitions(workspace, path)),
      ...deduplicateBy(manifestDiagnostics, (diagnostic) => JSON.stringify(diagnostic)),
    ],
  };
  const settingsFile = getChildPath(getChildPath(directory, PROJECT_DIRECTORY), 'settings.json');
  return {
    config,
    subagents: [
      { kind: 'main', name: 'main', file: null, input: { kind: 'main' } },
      ...registry.listAgents(listUnavailableBuiltIns(config, assumptions, getVariable)),
      ...registry.listSkills(skills),
    ],
    settingsFile: workspace.getKind(settingsFile) && settingsFile,
    assumes: listAssumptions(config, assumptions.launch, workspace.hasHome || directories.user !== undefined),
    possibleLogins: listPossibleLogins(config, assumptions.launch),
    notes: [
      ...getMissingPluginNotes(catalogue.enabledIds, plugins),
      ...getEmptyCheckoutNotes(catalogue.checkouts),
      ...getRemotePluginNotes(catalogue.remoteCount),
      ...getAncestorSettingsNotes(workspace, directory),
      ...getSyncedPluginNotes(workspace, directories.user),
      ...getGatewayNotes(config),
      ...[...unmodelledInputs, ...spawnHooks].map(describeUnmodelledInput),
    ],
  };
}
