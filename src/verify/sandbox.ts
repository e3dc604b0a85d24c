import { dirname, join } from 'node:path';
import { executeCommand, findOnPath, type Command } from './process.ts';

/** The stub's port on the sandbox's loopback interface. */
export const SANDBOX_PORT = 18_251;

const SANDBOX_SOCKET = '/run/stub';

const NODE_DIRECTORY = dirname(process.execPath);

export const SYSTEM_PATH = `${NODE_DIRECTORY}:/usr/bin:/bin`;

/** Programs and libraries. Most of `/etc` is omitted, because it contains the hosts' managed settings. */
const SYSTEM_MOUNTS = ['/usr', '/bin', '/lib', '/lib64', '/nix/store'];
const ETC_MOUNTS = ['/etc/passwd', '/etc/alternatives', '/etc/ld.so.cache'];
const NODE_MOUNTS = [process.execPath, join(NODE_DIRECTORY, '../lib')];

/**
 * The sandbox's entry point. It relays the loopback port to the stub's Unix socket, the only route out of the
 * sandbox, and then spawns the host. It is passed as source text so that none of our files has to be mounted.
 */
const RELAY_SCRIPT = `
const net = require('node:net');
const [file, ...args] = process.argv.slice(1);
net.createServer((peer) => require('node:stream').pipeline(peer, net.connect('${SANDBOX_SOCKET}'), peer, () => {}))
  .listen(${SANDBOX_PORT}, '127.0.0.1', () => require('node:child_process')
    .spawn(file, args, { stdio: 'inherit' })
    .on('error', (error) => { console.error(error.message); process.exit(1); })
    .on('exit', (code) => process.exit(code ?? 1)));`;

export interface SandboxOptions {
  /** The only directory in which writes persist. */
  writablePath: string;
  /** The stub's Unix socket. */
  socketPath: string;
  /** Maps a path in the sandbox to a path on this machine. */
  readOnlyMounts: Readonly<Record<string, string>>;
}

function buildBubblewrapArgv(): [string, ...string[]] {
  const isolation = ['--unshare-net', '--unshare-pid', '--unshare-ipc', '--die-with-parent', '--cap-drop', 'ALL'];
  const system = [...SYSTEM_MOUNTS, ...ETC_MOUNTS, ...NODE_MOUNTS].flatMap((path) => ['--ro-bind-try', path, path]);
  const virtualMounts = ['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'];
  return [findOnPath('bwrap') ?? 'bwrap', ...isolation, ...virtualMounts, ...system];
}

/** Restricts `command` to the stub for network access, and to system files and the given paths for file access. */
export function wrapInSandbox(command: Command, { writablePath, socketPath, readOnlyMounts }: SandboxOptions): Command {
  const mounts = Object.entries(readOnlyMounts).flatMap(([target, source]) => ['--ro-bind', source, target]);
  const binds = ['--bind', writablePath, writablePath, '--bind', socketPath, SANDBOX_SOCKET, '--chdir', command.cwd];
  const relay = [process.execPath, '--eval', RELAY_SCRIPT];
  return { ...command, argv: [...buildBubblewrapArgv(), ...mounts, ...binds, ...relay, ...command.argv] };
}

/** Whether bubblewrap is installed and permitted to create namespaces. */
export async function canSandbox(): Promise<boolean> {
  const argv: Command['argv'] = [...buildBubblewrapArgv(), process.execPath, '--version'];
  return (await executeCommand({ argv, cwd: '/', env: {} })).succeeded;
}
