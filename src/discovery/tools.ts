import { HOSTS } from '../hosts/index.ts';
import type { HostSigns } from '../hosts/shared/signs.ts';
import { OTHER_TOOLS } from './other-tools.ts';

/** A host, or another program whose files are recognised. */
export interface Tool extends HostSigns {
  id: string;
  isHost: boolean;
}

/** The hosts in the order of the registry, then the other tools. */
export const TOOLS: readonly Tool[] = [
  ...HOSTS.map(({ id, signs }) => ({ ...signs, id, isHost: true })),
  ...Object.entries(OTHER_TOOLS).map(([id, signs]) => ({ ...signs, id, isHost: false })),
];

const CHEZMOI_ATTRIBUTES = /^(?:(?:create|modify|encrypted|exact|private|readonly|empty|executable|symlink)_)+/;

/** The name under which chezmoi or `stow --dotfiles` installs `name`: `.claude` for `private_dot_claude`. */
export function getInstalledName(name: string): string {
  return name
    .replace(CHEZMOI_ATTRIBUTES, '')
    .replace(/^dot[_-]/, '.')
    .replace(/\.tmpl$/, '');
}

const toolsByDirectoryName = new Map(
  TOOLS.flatMap((tool) => tool.directoryNames.map((name) => [name.replace(/^\./, ''), tool] as const)),
);

/** The tool after which a directory is named, as in `.claude`, `dot_claude` or `claude`. */
export function findDirectoryTool(name: string): Tool | undefined {
  const bareName = getInstalledName(name).replace(/^\./, '').toLowerCase();
  // Without its dot, this is an ordinary word.
  return bareName === 'github' && name === bareName ? undefined : toolsByDirectoryName.get(bareName);
}
