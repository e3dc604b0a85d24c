import { getChildPath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { findExtensionError, hasExtension, isReadme } from '../../shared/definition-files.ts';
import { Field } from '../../shared/field.ts';
import { createMessage } from '../messages.ts';
import type { StartupError } from '../types.ts';
import { readDefinition, validateAgent, type ReadResult } from './definition.ts';
import { parseFrontMatter } from './front-matter.ts';
import type { Source } from './sources.ts';

/** A `mode` is a primary agent in the older layout. */
const KINDS = ['agent', 'command', 'mode'] as const;

type Kind = (typeof KINDS)[number];

function readFile(workspace: Workspace, { path, position }: Source, defaultName: string, kind: Kind): ReadResult {
  const frontMatter = workspace.parseFile(path, parseFrontMatter);
  if (!frontMatter || (frontMatter.isAbsent && isReadme(path))) return { entries: [], startupErrors: [] };
  const { data, error, firstError, isRepaired = false } = frontMatter;
  const root = Field.fromFile(path, data);
  const definition = readDefinition(root, position);
  if (kind === 'mode') definition.mode = 'primary';
  if (error) {
    const cause = createMessage('invalidFrontMatter', { error: error.message });
    definition.loadError = { sourceRef: { path, line: error.line }, cause, isSkipped: isRepaired };
  }

  const startupErrors = kind === 'agent' ? validateAgent(root, position) : [];
  if (firstError) {
    const sourceRef = { path, line: firstError.line };
    const cause = createMessage('invalidFrontMatterAtStartup', { error: firstError.message });
    startupErrors.push({ position, sourceRef, cause, toleratedBy: 'repairsFrontMatter' });
  }
  const extensionError = findExtensionError(path, '.md', { path, line: 1 });
  if (extensionError) definition.loadError = { ...extensionError, isSkipped: true };
  const name = root.get('name').string ?? defaultName;
  return {
    entries: [{ kind: kind === 'command' ? kind : 'agent', name, file: path, definition }],
    startupErrors: extensionError ? [] : startupErrors,
  };
}

/** Reads the Markdown files below `directory`. The default name of each is its relative path without the extension. */
export function readMarkdown(workspace: Workspace, { path: directory, position }: Source, kind: Kind): ReadResult[] {
  const prefixLength = getChildPath(directory, '').length;
  return workspace
    .listFiles(directory, { accept: (name) => hasExtension(name, '.md'), depth: kind === 'mode' ? 1 : Infinity })
    .map((path) => readFile(workspace, { path, position }, path.slice(prefixLength, -'.md'.length), kind));
}

/** Reads the agents, commands and modes of a configuration directory. */
export function readDirectory(workspace: Workspace, { path, position }: Source): ReadResult[] {
  return KINDS.flatMap((kind) => {
    const readSubdirectory = (name: string): ReadResult[] =>
      readMarkdown(workspace, { path: getChildPath(path, name), position }, kind);
    const plural = readSubdirectory(`${kind}s`);
    const results = [...readSubdirectory(kind), ...plural];
    const file = plural.flatMap(({ entries }) => entries)[0]?.file;
    if (!file || kind === 'mode') return results;
    const sourceRef = { path: file, line: 1 };
    const cause = createMessage('pluralDirectory', { kind });
    const error: StartupError = { position, sourceRef, cause, toleratedBy: 'readsPluralDirectories' };
    return [...results, { entries: [], startupErrors: [error] }];
  });
}
