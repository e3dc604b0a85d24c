import type { SourceRef } from '../../core/setting.ts';
import type { Host } from '../../engine/host.ts';
import { basename } from '../../workspace/paths.ts';
import type { SetupCollector } from '../collector.ts';
import { getToolNames } from '../names.ts';
import type { Install, Variables } from '../types.ts';
import { parseManagerCommand } from './package-managers.ts';
import { getInlineScript } from './script-files.ts';
import { Shell } from './shell.ts';
import type { Command, Script } from './types.ts';

/** First arguments with which a host starts no conversation. */
const NON_SESSION_ARGUMENT =
  /^(?:--version|-[vVh]|--help|version|help|install|update|upgrade|doctor|login|logout|auth|setup-token|config|mcp|plugins?|extensions?|completion|features|models)$/;

/** What one command does with the host. */
export interface HostCommand {
  /** The version that it installs, which is empty if it names none. */
  spec?: string;
  /** The install serves this command alone, as with `npx`. */
  isTemporary?: boolean;
  /** The host's arguments, if the command runs the host. */
  args?: string[];
  /** Relative to the shell's directory. */
  directory?: string;
}

/** The version in `word` if it is the host's `package@version`; an empty string if it is the bare package name. */
function parsePackageSpec(word: string, host: Host): string | undefined {
  const name = [host.data.package, ...getToolNames(host)].find((prefix) => `${word}@`.startsWith(`${prefix}@`));
  return name === undefined ? undefined : word.slice(name.length + 1);
}

export function parseHostCommand({ words, assignments = [], pipedFrom }: Command, host: Host): HostCommand {
  const isHost = (word = ''): boolean => basename(word).replace(/\.(?:exe|cmd)$/, '') === host.command;
  const manager = parseManagerCommand(words);
  if (manager) {
    const { packages, command: [program = '', ...args] = [], isTemporary, directory } = manager;
    const spec = packages.map((word) => parsePackageSpec(word, host)).find((version) => version !== undefined);
    const runsHost = isHost(program) || parsePackageSpec(program, host) !== undefined;
    // With no version, `npx` uses the project's installed copy.
    const usesProjectCopy = spec === '' && manager.prefersProjectCopy;
    return { spec: usesProjectCopy ? undefined : spec, isTemporary, args: runsHost ? args : undefined, directory };
  }
  const [program = '', ...args] = words;
  const isDownload = pipedFrom && pipedFrom[0] !== 'echo' && /^(?:(?:ba|z)?sh|iex)$/.test(basename(program));
  const text = (isDownload ? [...pipedFrom, '|', ...assignments, ...words] : words).join(' ');
  const mayInstall = isDownload || ['curl', 'wget'].includes(program) || (isHost(program) && !startsSession(args));
  const script = mayInstall ? host.installs?.script?.exec(text) : undefined;
  return { spec: script ? (script[1] ?? '') : undefined, args: isHost(program) ? args : undefined };
}

export function startsSession(args: readonly string[]): boolean {
  return !NON_SESSION_ARGUMENT.test(args[0] ?? '') && !args.includes('--help');
}

/** If the version `spec` comes from a variable, its assignment is the line to edit. */
export function locateSpec(spec: string, command: Command, shell: Shell): SourceRef {
  const variables = shell.state.select(({ setting }) => spec !== '' && setting.value === spec && !setting.isDynamic);
  return variables.values().find(({ sourceRef }) => sourceRef)?.sourceRef ?? command.sourceRef;
}

/** Records the last install of the host in a container's script, and returns it. */
export function applyInstallScript(collector: SetupCollector, script: Script, env: Variables): Install | undefined {
  let last: [spec: string, sourceRef: SourceRef] | undefined;
  const onCommand = (command: Command, shell: Shell): boolean => {
    const { spec } = parseHostCommand(command, collector.host);
    if (spec !== undefined) last = [spec, locateSpec(spec, command, shell)];
    const inline = getInlineScript(command);
    if (inline) shell.runChild(inline.script, inline.args, command);
    return inline !== undefined;
  };
  new Shell(env, { onCommand }).run(script);
  return last && collector.addInstall(...last);
}
