import type { Host } from '../engine/host.ts';
import { basename } from '../workspace/paths.ts';

/** The host's names in mise and asdf. */
export function getToolNames({ data, installs }: Host): string[] {
  return [`npm:${data.package}`, ...(installs?.tools ?? [])];
}

/** The host's variables, except those such as `AWS_REGION` that a file may set for another program. */
export function getHostSpecificVariables({ command, variables }: Host): string[] {
  return variables.filter((name) => name.includes(command.toUpperCase()) || /MODEL|EFFORT/.test(name));
}

/** The host's variables that set a model or an effort. */
export function getModelVariables(host: Host): string[] {
  return getHostSpecificVariables(host).filter((name) => /MODEL$|EFFORT/.test(name));
}

/** A file that does not match neither pins nor starts `host` by itself, and is not parsed. */
export function createHostMatcher(host: Host): (text: string) => boolean {
  const keywords = [host.command, host.data.package, ...getToolNames(host), ...getHostSpecificVariables(host)];
  return (text) => keywords.some((keyword) => text.includes(keyword));
}

export function isDevcontainer(path: string): boolean {
  return /^\.?devcontainer\.json$/.test(basename(path));
}
