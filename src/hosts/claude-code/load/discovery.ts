import { isRecord } from '../../../core/collections.ts';
import { isFixtureDirectory } from '../../../workspace/excluded-directories.ts';
import { basename, getChildPath, dirname, getRelativePath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { OptionalSetting } from '../behaviours.ts';
import type { Definition, DefinitionLoadError } from '../types.ts';
import { findAgentLoadErrors, parseDefinition, checkRequiredKey, getNonBlankString } from './definitions.ts';
import { readFrontMatter, readSkillFrontMatter, type FrontMatter } from './front-matter.ts';
import { createMessage } from './messages.ts';

export interface DiscoveredAgent {
  name: string;
  /** `null` for an agent that `--agents` defines. */
  file: string | null;
  definition: Definition;
  source: NonNullable<Definition['source']>;
}

export interface DiscoveredSkill {
  name: string;
  file: string;
  plugin?: true;
  unlisted?: true;
  /** `undefined` for a skill that is not forked, which still shadows other skills of the same name. */
  forked?: { definition: Definition; agent?: string };
  /** The front matter of a skill that is not forked, if it may set a model or an agent. */
  inlineKeys?: Record<string, unknown>;
}

export interface DiscoveredDefinitions {
  agents: DiscoveredAgent[];
  skills: DiscoveredSkill[];
}

/** Marks every definition of `source` as one that only the releases that support `requires` load. */
export function requireSupport<Found extends DiscoveredDefinitions>(source: Found, requires: OptionalSetting): Found {
  const addRequirement = <Item extends { definition: Definition }>(item: Item): Item => ({
    ...item,
    definition: { ...item.definition, requires },
  });
  const skills = source.skills.map((skill) => ({ ...skill, forked: skill.forked && addRequirement(skill.forked) }));
  return { ...source, agents: source.agents.map(addRequirement), skills };
}

type Scope = 'project' | 'user';

const NOT_A_DEFINITION = /^(?:readme|changelog|contributing|licen[cs]e|claude|agents)(?:[._-][\w-]+)?\.md$/i;

const NO_FRONT_MATTER: DefinitionLoadError = { cause: createMessage('noFrontMatter'), isMinor: true };

/** YAML parses `{{name}}` as a mapping. */
function hasPlaceholderName({ keys: { name } }: FrontMatter): boolean {
  return isRecord(name) || (typeof name === 'string' && name.includes('{{'));
}

export function listMarkdownFiles(workspace: Workspace, directory: string): string[] {
  return workspace.listFiles(directory, { accept: (name) => name.endsWith('.md') });
}

function getFileStem(file: string): string {
  return basename(file).replace(/\.md$/, '');
}

/** The subdirectories between `directory` and `file`, which are part of some names. */
function getSubdirectoryNames(directory: string, file: string): string[] {
  return (getRelativePath(directory, file) ?? '').split('/').slice(0, -1);
}

/** In an `extra` directory, a file without a name and a description is not an agent and is not reported. */
export function loadAgents(workspace: Workspace, directory: string, scope: Scope | 'extra'): DiscoveredAgent[] {
  const source = { directory, inProject: scope === 'project' };
  return listMarkdownFiles(workspace, directory).flatMap((file): DiscoveredAgent[] => {
    const frontMatter = workspace.parseFile(file, readFrontMatter);
    const name = frontMatter && getNonBlankString(frontMatter.keys, 'name');
    if (scope === 'extra' && (!name || !frontMatter.keys.description || basename(file) === 'SKILL.md')) return [];
    if (!name && (NOT_A_DEFINITION.test(basename(file)) || workspace.skippedPaths.has(file))) return [];
    if (!frontMatter) return [{ name: getFileStem(file), file, source, definition: { loadErrors: [NO_FRONT_MATTER] } }];
    const definition = parseDefinition(frontMatter, findAgentLoadErrors(frontMatter));
    const isTemplate = (): boolean =>
      getSubdirectoryNames(directory, file).some(isFixtureDirectory) || hasPlaceholderName(frontMatter);
    if (definition.loadErrors && isTemplate()) {
      definition.loadErrors = definition.loadErrors.map((error) => ({ ...error, isMinor: true }));
    }
    return [{ name: name ?? getFileStem(file), file, source, definition }];
  });
}

/** A plugin's agent loads even with invalid front matter, in which case it is named after its file. */
export function loadPluginAgent(
  workspace: Workspace,
  plugin: string,
  directory: string,
  file: string,
): DiscoveredAgent[] {
  const frontMatter = workspace.parseFile(file, readFrontMatter);
  if (!frontMatter && (NOT_A_DEFINITION.test(basename(file)) || workspace.skippedPaths.has(file))) return [];
  const isReadable = frontMatter?.loadErrors.every(({ toleratedBy }) => toleratedBy);
  const name = (frontMatter && isReadable && getNonBlankString(frontMatter.keys, 'name')) || getFileStem(file);
  const definition: Definition = { ...(frontMatter && parseDefinition(frontMatter)), plugin: true };
  if (definition.loadErrors && name === getFileStem(file)) definition.loadsWithoutFrontMatter = true;
  const source = { directory: plugin, inProject: false };
  return [{ name: [plugin, ...getSubdirectoryNames(directory, file), name].join(':'), file, definition, source }];
}

export function loadSkill(workspace: Workspace, file: string, name: string): DiscoveredSkill {
  const frontMatter = workspace.parseFile(file, readSkillFrontMatter);
  if (!frontMatter) return { name, file };
  const { keys, truncation, loadErrors } = frontMatter;
  if ((keys.context ?? truncation?.lostKeys.context) === 'fork') {
    const definition = parseDefinition(frontMatter, checkRequiredKey(frontMatter, 'context'));
    return { name, file, forked: { definition, agent: getNonBlankString(keys, 'agent') } };
  }
  return { name, file, inlineKeys: loadErrors.every(({ toleratedBy }) => toleratedBy) ? keys : undefined };
}

export function loadSkills(workspace: Workspace, directory: string): DiscoveredSkill[] {
  return workspace.listNestedFiles(directory, 'SKILL.md').map(({ name, path }) => loadSkill(workspace, path, name));
}

export function loadCommand(workspace: Workspace, directory: string, file: string): DiscoveredSkill {
  const namePath = basename(file) === 'SKILL.md' ? dirname(file) : file;
  return loadSkill(workspace, file, [...getSubdirectoryNames(directory, namePath), getFileStem(namePath)].join(':'));
}

/** Loads a directory that has the layout of `.claude`. */
export function loadConfigDirectory(workspace: Workspace, directory: string, scope: Scope): DiscoveredDefinitions {
  const commands = getChildPath(directory, 'commands');
  return {
    agents: loadAgents(workspace, getChildPath(directory, 'agents'), scope),
    skills: [
      ...loadSkills(workspace, getChildPath(directory, 'skills')),
      ...listMarkdownFiles(workspace, commands).map((file) => loadCommand(workspace, commands, file)),
    ],
  };
}
