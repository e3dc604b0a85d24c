import { getChildPath, join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { findExtensionError, hasExtension, isReadme } from '../../shared/definition-files.ts';
import type { LoadContext } from '../../shared/projects.ts';
import { createMessage } from '../messages.ts';
import type { Definition } from '../types.ts';
import { parseMarkdownAgent, parseTomlAgent } from './definitions.ts';
import { getUserDirectory } from './settings.ts';

export const EXTENSION_MANIFEST = 'gemini-extension.json';

const FILE_TYPES = [
  { extension: '.md', format: 'markdown', parse: parseMarkdownAgent },
  { extension: '.toml', format: 'toml', parse: parseTomlAgent },
] as const;

/** The source references in `definition` omit `path`. */
export interface AgentFile {
  name: string;
  path: string;
  definition: Definition;
}

/** The agents in `directory`, ordered by file name. Subdirectories are not read. */
function readAgentDirectory(workspace: Workspace, directory: string, scope: Definition['scope']): AgentFile[] {
  return workspace.listDirectory(directory).flatMap(({ name: fileName, kind }) => {
    const type = FILE_TYPES.find(({ extension }) => hasExtension(fileName, extension));
    if (!type || fileName.startsWith('_') || kind === 'directory') return [];
    const path = getChildPath(directory, fileName);
    const parsed = workspace.parseFile(path, type.parse);
    if (!parsed || (parsed.loadError?.isMinor && isReadme(path))) return [];
    const { name = fileName.slice(0, -type.extension.length), ...fields } = parsed;
    const sourceRef = { line: 1 };
    const linkError = kind === 'link' ? { sourceRef, cause: createMessage('symbolicLink') } : undefined;
    const loadError = findExtensionError(path, type.extension, sourceRef) ?? linkError ?? parsed.loadError;
    return { name, path, definition: { ...fields, scope, format: type.format, sourceRef, loadError } };
  });
}

/** The agents of the project, the user and the extensions. If `directory` is an extension, it counts as installed. */
export function readAgentFiles(context: LoadContext): AgentFile[] {
  const { workspace, directory, extraDirectories } = context;
  const userDirectory = getUserDirectory(context);
  const extensionsPath = join(userDirectory, 'extensions');
  const installed = workspace.listDirectory(extensionsPath).map(({ name }) => getChildPath(extensionsPath, name));
  const roots = [directory, ...installed].filter((root) => workspace.getKind(getChildPath(root, EXTENSION_MANIFEST)));
  const projectDirectories = [getChildPath(directory, '.gemini/agents'), ...extraDirectories];
  return [
    ...projectDirectories
      .filter((path) => path !== join(userDirectory, 'agents'))
      .flatMap((path) => readAgentDirectory(workspace, path, 'project')),
    ...readAgentDirectory(workspace, join(userDirectory, 'agents'), 'user'),
    ...roots.flatMap((root) => readAgentDirectory(workspace, getChildPath(root, 'agents'), 'extension')),
  ];
}
