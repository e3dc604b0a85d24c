/** The assumptions and notes that a report's footer lists for a setup. */

import type { Setting } from '../../../core/setting.ts';
import type { Launch } from '../../../engine/host.ts';
import { getAncestors, join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { getUserAssumptions } from '../../shared/projects.ts';
import { LOGINS } from '../behaviours.ts';
import type { Config } from '../types.ts';
import { MAIN_MODEL, PROVIDER_SWITCHES, REDIRECTS, type Variable } from './variables.ts';
import { PROJECT_DIRECTORY } from './sources.ts';

function isVariableSet({ layers }: Config, name: Variable): boolean {
  return layers.some(({ env }) => env[name]);
}

function formatLogin(login: Setting | undefined): string {
  if (!login || login.value === 'api-key') return 'the Anthropic API with a key';
  return `login ${login.value} (from ${login.origin})`;
}

function hasProvider(config: Config, launch: Launch): boolean {
  if (launch.provider || config.hasGateway) return true;
  return PROVIDER_SWITCHES.some(([, name]) => isVariableSet(config, name));
}

function hasMainModel(config: Config, launch: Launch): boolean {
  if (launch.mainModel || config.flags.model) return true;
  return isVariableSet(config, MAIN_MODEL) || config.layers.some(({ model }) => model);
}

/** The plans, unless the login is known or cannot change the main model. A token would be visible as a variable. */
export function listPossibleLogins(config: Config, launch: Launch): string[] | undefined {
  if (launch.login || config.login || hasProvider(config, launch) || hasMainModel(config, launch)) return undefined;
  return LOGINS.filter((login) => login !== 'api-key' && login !== 'token');
}

export function listAssumptions(config: Config, launch: Launch, hasHome: boolean): string[] {
  return [
    'a trusted project',
    ...(hasProvider(config, launch) || launch.login ? [] : [formatLogin(config.login)]),
    ...(hasMainModel(config, launch) ? [] : ['the default main model']),
    ...getUserAssumptions(hasHome),
  ];
}

export function getRemotePluginNotes(count: number): string[] {
  if (count === 0) return [];
  return [count === 1 ? '1 remote plugin was not read.' : `${count} remote plugins were not read.`];
}

/** The layout of the directory is not documented, so its plugins are named as a whole. */
export function getSyncedPluginNotes(workspace: Workspace, userDirectory: string | undefined): string[] {
  const directory = userDirectory && join(userDirectory, 'plugins/synced');
  if (!directory || workspace.listDirectory(directory).length === 0) return [];
  return [`Not audited: the plugins in ${directory}. Pass one with --plugin-dir.`];
}

/** Subdirectories inherit agents but not settings, which users do not expect. */
export function getAncestorSettingsNotes(workspace: Workspace, directory: string): string[] {
  const paths = getAncestors(directory).map((ancestor) => join(ancestor, PROJECT_DIRECTORY, 'settings.json'));
  const nearest = paths.find((path) => workspace.getKind(path));
  if (directory !== workspace.start || nearest === undefined || nearest === paths[0]) return [];
  return [`${nearest} does not apply: Claude Code reads settings only in the directory where it starts.`];
}

/** An endpoint that serves another vendor's models rejects the Claude ids to which aliases resolve by default. */
export function getGatewayNotes(config: Config): string[] {
  const [main] = config.layers.flatMap(({ env, model }) => env[MAIN_MODEL] ?? model ?? []);
  if (!config.hasGateway || !main || /claude|haiku|sonnet|opus|fable/i.test(main.value)) return [];
  const unset = [REDIRECTS.haiku, REDIRECTS.sonnet, REDIRECTS.opus].filter((name) => !isVariableSet(config, name));
  if (unset.length === 0) return [];
  return [`Without ${unset.join(', ')}, subagents that name those aliases send Claude ids to your endpoint.`];
}
