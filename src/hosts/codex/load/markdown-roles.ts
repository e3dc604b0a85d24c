import type { Diagnostic } from '../../../core/resolution.ts';
import { parseFrontMatter } from '../../../workspace/front-matter.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { hasExtension } from '../../shared/definition-files.ts';
import { Field } from '../../shared/field.ts';
import { createMessage } from '../messages.ts';
import { ROLE_EXTENSION } from './role-files.ts';
import type { ConfigSource } from './sources.ts';

/** Markdown agents with a model in a directory of roles, unless a role file of the same name accompanies them. */
export function findMarkdownRoles(workspace: Workspace, { agentsDirectory }: ConfigSource): Diagnostic[] {
  if (agentsDirectory === undefined) return [];
  // Beside role files, a Markdown file may be their source or documentation.
  const isMinor =
    workspace.listDirectory(agentsDirectory).some(({ name }) => hasExtension(name, ROLE_EXTENSION)) || undefined;
  return workspace.listFiles(agentsDirectory, { accept: (name) => hasExtension(name, '.md') }).flatMap((path) => {
    if (workspace.getKind(path.replace(/md$/i, 'toml'))) return [];
    const { setting } = Field.fromFile(path, workspace.parseFile(path, parseFrontMatter)?.keys).get('model');
    if (!setting) return [];
    const { sourceRef, value } = setting;
    return { rule: 'not-loaded', sourceRef, value, message: createMessage('markdownRole'), isMinor };
  });
}
