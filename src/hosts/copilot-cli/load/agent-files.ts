import { basename, getAncestors, getRelativePath, join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { isReadme } from '../../shared/definition-files.ts';
import { findGitRoot, type LoadContext } from '../../shared/projects.ts';
import type { LocationFeature } from '../behaviours.ts';
import type { Definition } from '../types.ts';
import { parseAgent } from './definitions.ts';

export const PROJECT_AGENTS = '.github/agents';
const CLAUDE_AGENTS = '.claude/agents';
const EXTENSION = /(?:\.agent)?\.md$/;

/** The source references in `definition` omit `path`. */
export interface AgentFile {
  directory: string;
  /** The path below `directory`, without the extension. */
  id: string;
  name: string;
  path: string;
  definition: Definition;
}

function readAgentDirectory(workspace: Workspace, directory: string, features: LocationFeature[] = []): AgentFile[] {
  const isSharedWithClaudeCode = directory.endsWith(CLAUDE_AGENTS) || undefined;
  return workspace.listFiles(directory, { accept: (name) => EXTENSION.test(name) }).flatMap((path) => {
    const parsed = workspace.parseFile(path, parseAgent);
    if (!parsed || (parsed.loadError?.isMinor && isReadme(path))) return [];
    const id = (getRelativePath(directory, path) ?? path).replace(EXTENSION, '');
    const { name = basename(id), ...fields } = parsed;
    const requiredFeatures = id.includes('/') ? [...features, 'subdirectories' as const] : features;
    return { directory, id, name, path, definition: { ...fields, isSharedWithClaudeCode, requiredFeatures } };
  });
}

/** Highest precedence first. A file is omitted if an earlier one has the same id and another name. */
export function readAgentFiles(
  { workspace, directory, extraDirectories }: LoadContext,
  userDirectory: string,
): AgentFile[] {
  const root = findGitRoot(workspace, directory);
  const ancestors = getAncestors(directory).filter((ancestor) => getRelativePath(root, ancestor) !== undefined);
  const files = [
    ...readAgentDirectory(workspace, join(userDirectory, 'agents')),
    ...ancestors.flatMap((ancestor) =>
      [PROJECT_AGENTS, CLAUDE_AGENTS].flatMap((path) =>
        readAgentDirectory(workspace, join(ancestor, path), ancestor === root ? [] : ['nestedProjects']),
      ),
    ),
    ...extraDirectories.flatMap((path) => readAgentDirectory(workspace, path)),
    ...readAgentDirectory(workspace, join('~', CLAUDE_AGENTS), ['claudeUserAgents']),
  ];
  const validFiles = files.filter(({ definition }) => !definition.loadError);
  const filesById = Map.groupBy(validFiles, ({ id }) => id);
  return files.filter(({ id, name, definition }) => definition.loadError ?? filesById.get(id)?.[0]?.name === name);
}
