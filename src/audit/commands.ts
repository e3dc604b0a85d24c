/** Builds the command lines that findings suggest. Each repeats the directory and the options of the current run. */

import type { Options } from '../core/options.ts';
import type { Setting } from '../core/setting.ts';
import type { Host } from '../engine/host.ts';
import type { CommandSuggestion } from '../rules/rule.ts';
import { isInRepo } from '../workspace/paths.ts';
import { splitHostPrefix } from './hosts.ts';
import type { Request } from './request.ts';

/** The part of an `Analysis` that a command line depends on. Options for a host outside `hosts` are omitted. */
interface CommandContext {
  request: Request;
  hosts: readonly { host: Host }[];
}

/** The flag of each option that affects which findings a run has. */
const FLAGS_BY_OPTION = {
  range: '--range',
  config: '--config',
  user: '--user',
  provider: '--provider',
  login: '--login',
  mainModel: '--main-model',
  managedSettings: '--managed-settings',
  pluginDirs: '--plugin-dir',
  spawnModel: '--spawn-model',
  resumed: '--resumed',
  planMode: '--plan-mode',
} satisfies { [Option in keyof Options]?: string };

/** Quotes `argument` for a POSIX shell. Subagent names and paths come from the audited repo, so none is trusted. */
function quoteArgument(argument: string): string {
  return /^[\w@%+=:,./-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", String.raw`'\''`)}'`;
}

/** A value that is not a model setting may be a secret, so the command takes it from the shell and fails without it. */
function formatVariable(name: string, value: string, { hosts }: CommandContext): string {
  const isPrintable = hosts.some(({ host }) => host.variables.includes(name));
  if (isPrintable) return `--env ${quoteArgument(`${name}=${value}`)}`;
  return /^[A-Za-z_]\w*$/.test(name) ? `--env ${name}="\${${name}:?}"` : '';
}

/** The range and the assumptions that were given on the command line. Empty for a default run. */
export function formatRunOptions(context: CommandContext): string {
  const { options = context.request.options } = context.request.commandLine ?? {};
  const isOtherHost = (value: string): boolean =>
    !context.hosts.some(({ host }) => host.id === (splitHostPrefix(value).host ?? host.id));
  const flags = Object.entries(FLAGS_BY_OPTION).flatMap(([option, flag]) =>
    [options[option as keyof typeof FLAGS_BY_OPTION] || []]
      .flat()
      .filter((value) => value === true || !isOtherHost(value))
      .map((value) => (value === true ? flag : `${flag} ${quoteArgument(value)}`)),
  );
  const variables = Object.entries(options.env ?? {}).map(([name, value]) => formatVariable(name, value, context));
  return [...flags, ...variables].filter(Boolean).join(' ');
}

/** Whether `setting` is in the user's home directory or shell, and so applies to all their projects. */
export function isUserScope({ sourceRef, origin }: Setting, { options }: Request): boolean {
  const { path } = sourceRef ?? {};
  if (!options.user || path === undefined) return Boolean(options.user && origin);
  return !isInRepo(path) && path !== options.managedSettings && path !== options.config;
}

/** `extraArgs` are appended to the arguments of `suggestion`. */
export function formatCommand(
  suggestion: CommandSuggestion,
  context: CommandContext,
  extraArgs: string[] = [],
): string {
  const { commandLine, options } = context.request;
  const { directory = '.' } = commandLine ?? {};
  const args = [
    ...suggestion.args,
    ...(directory === '.' ? [] : [directory.replace(/^-/, './-')]),
    ...extraArgs,
    // The results of --bin are in the cache, but those of a CI run are not on the reader's machine.
    ...(options.measure && !options.bin && suggestion.args[0] !== 'fix' ? ['--measure'] : []),
    ...(options.hosts ?? []).flatMap((id) => ['--host', id]),
  ];
  return ['subagent-audit', ...args.map(quoteArgument), formatRunOptions(context)].filter(Boolean).join(' ');
}
