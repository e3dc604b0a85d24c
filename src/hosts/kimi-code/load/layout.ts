import { deduplicateBy } from '../../../core/collections.ts';
import { dirname, getChildPath, join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { findGitRoot, type LoadContext } from '../../shared/projects.ts';
import { findAgentFiles, type AgentDirectory, type AgentFile } from './agent-files.ts';
import { readToml } from './config.ts';
import { pickVariables } from './variables.ts';

export const HOME = '~/.kimi-code';

/** An agent file with this name replaces the main conversation's prompt and defines no subagent. */
const MAIN_PROFILE = 'agent';

/** The paths that the host reads. */
export interface Layout {
  /** The directory of the user's config. */
  home: string;
  root: string;
  localFile: string;
  /** Highest precedence first, as is `agentFiles`. */
  agentDirectories: AgentDirectory[];
  agentFiles: AgentFile[];
}

/** A `.kimi-code` directory with neither `agents` nor `local.toml` belongs to a home directory, not a project. */
function findProjectDirectories(workspace: Workspace): string[] {
  return workspace
    .findPaths((name) => name === '.kimi-code')
    .filter((path) => ['agents', 'local.toml'].some((name) => workspace.getKind(getChildPath(path, name))))
    .map(dirname);
}

/** The host reads project files at the git root, regardless of its working directory. */
export function findProjects(workspace: Workspace): string[] {
  return deduplicateBy([workspace.start, ...findProjectDirectories(workspace)], (path) => findGitRoot(workspace, path));
}

export function getAgentDirectories(root: string, extraPaths: readonly string[], home: string): AgentDirectory[] {
  return [
    { scope: 'project', path: join(root, '.kimi-code/agents') },
    { scope: 'project', path: join(root, '.agents/agents') },
    ...extraPaths.map((path) => ({ scope: 'extra' as const, path })),
    { scope: 'user', path: getChildPath(home, 'agents') },
    { scope: 'user', path: '~/.agents/agents' },
  ];
}

export function resolveLayout({ workspace, directory, env, extraDirectories, userDirectory }: LoadContext): Layout {
  const root = findGitRoot(workspace, directory);
  const home = userDirectory ?? workspace.resolvePath(directory, pickVariables(env).KIMI_CODE_HOME?.value ?? HOME);
  const configuredPaths = readToml(workspace, getChildPath(home, 'config.toml')).get('extra_agent_dirs').strings ?? [];
  const extraPaths = [...extraDirectories, ...configuredPaths.map((path) => workspace.resolvePath(root, path))];
  const agentDirectories = getAgentDirectories(root, extraPaths, home);
  const nestedDirectories = findProjectDirectories(workspace)
    .filter((path) => findGitRoot(workspace, path) === root)
    .map((path): AgentDirectory => ({ scope: 'nested', path: join(path, '.kimi-code/agents') }));
  const files = deduplicateBy([...agentDirectories, ...nestedDirectories], ({ path }) => workspace.getRealPath(path))
    .flatMap((agentDirectory) => findAgentFiles(workspace, agentDirectory))
    .filter(({ name }) => name !== MAIN_PROFILE);
  const agentFiles = deduplicateBy(files, ({ path }) => workspace.getRealPath(path));
  return { home, root, localFile: join(root, '.kimi-code/local.toml'), agentDirectories, agentFiles };
}
