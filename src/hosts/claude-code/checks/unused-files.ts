/** Finds the definitions and front matter keys that the host never reads. */
import type { Diagnostic } from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import { dirname, getChildPath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import { readJsonRoot } from '../../shared/json-file.ts';
import { getNonBlankString } from '../load/definitions.ts';
import { listMarkdownFiles, type DiscoveredDefinitions, type DiscoveredSkill } from '../load/discovery.ts';
import { readFrontMatter } from '../load/front-matter.ts';
import type { Plugin } from '../load/plugins.ts';
import type { SettingsFile } from '../load/settings-files.ts';
import { SUBAGENT_MODEL } from '../load/variables.ts';
import { getAliasFamily } from '../model-ids.ts';
import { createMessage } from './messages.ts';

const MISNAMED_AGENTS_DIRECTORY = /^(?:agent|sub-?agents?)$/;

function readSetting(path: string, keys: Record<string, unknown> | undefined, key: string): Setting | undefined {
  const value = keys && getNonBlankString(keys, key);
  return value === undefined ? undefined : { value, sourceRef: { path, key: [key] } };
}

function readModel(workspace: Workspace, path: string): Setting | undefined {
  return readSetting(path, workspace.parseFile(path, readFrontMatter)?.keys, 'model');
}

/** The `model` and `agent` of each skill and command that is not forked. */
export function checkInlineSkills(skills: DiscoveredSkill[]): { models: Setting[]; diagnostics: Diagnostic[] } {
  const inlineSkills = skills.filter(({ inlineKeys }) => inlineKeys);
  const readAll = (key: string): Setting[] =>
    inlineSkills.flatMap(({ file, inlineKeys }) => readSetting(file, inlineKeys, key) ?? []);
  return {
    models: readAll('model').filter(({ value }) => value.toLowerCase() !== 'inherit' && !getAliasFamily(value)),
    diagnostics: readAll('agent').map((setting) =>
      createIgnoredSettingDiagnostic(setting, createMessage('requiresFork')),
    ),
  };
}

/** The Markdown files directly in `directory`, other than a skill. */
function listLooseFiles(workspace: Workspace, directory: string): string[] {
  return workspace.listFiles(directory, { accept: (name) => name.endsWith('.md') && name !== 'SKILL.md', depth: 1 });
}

/** The Markdown files in the default directory, and those next to the listed agents. */
function listAgentCandidates(workspace: Workspace, { root, agents }: Plugin): string[] {
  const directories = new Set(agents.flatMap(({ file }) => (file ? dirname(file) : [])));
  const siblings = [...directories].flatMap((directory) => listLooseFiles(workspace, directory));
  return [...listMarkdownFiles(workspace, getChildPath(root, 'agents')), ...siblings];
}

/** An `agents` list replaces the default directory. Several plugins may share one, each listing a part of it. */
export function checkUnlistedAgents(
  workspace: Workspace,
  plugins: readonly Plugin[],
  sources: readonly DiscoveredDefinitions[],
): Diagnostic[] {
  const candidates = plugins.filter(({ listsAgents }) => listsAgents);
  if (candidates.length === 0) return [];
  const seen = new Set(sources.flatMap(({ agents }) => agents.map(({ file }) => file && workspace.getRealPath(file))));
  return candidates.flatMap((plugin) =>
    listAgentCandidates(workspace, plugin).flatMap((path): Diagnostic | [] => {
      const realPath = workspace.getRealPath(path);
      if (seen.has(realPath) || !workspace.parseFile(path, readFrontMatter)?.keys.description) return [];
      seen.add(realPath);
      const message = createMessage('unlistedAgent', { plugin: plugin.name });
      const isMinor = readModel(workspace, path) ? undefined : true;
      return { rule: 'not-loaded', sourceRef: { path, line: 1 }, message, isMinor };
    }),
  );
}

/** Reports the files that set a model in a part of the config `directory` where the host does not look. */
export function checkMisplacedDefinitions(workspace: Workspace, directory: string): Diagnostic[] {
  const reportFiles = (paths: string[], location: 'outsideAgents' | 'notSkillFile', path: string): Diagnostic[] =>
    paths
      .flatMap((file) => readModel(workspace, file) ?? [])
      .map((setting) => {
        const message = createMessage('misplacedDefinition', { location: createMessage(location), path });
        return createIgnoredSettingDiagnostic(setting, message);
      });
  const agentFiles = workspace
    .listDirectory(directory)
    .filter(({ name, kind }) => kind === 'directory' && MISNAMED_AGENTS_DIRECTORY.test(name))
    .flatMap(({ name }) => listMarkdownFiles(workspace, getChildPath(directory, name)));
  const skillFiles = listLooseFiles(workspace, getChildPath(directory, 'skills'));
  return [
    ...reportFiles(agentFiles, 'outsideAgents', 'agents/'),
    ...reportFiles(skillFiles, 'notSkillFile', 'skills/NAME/SKILL.md'),
  ];
}

/** The key paths that were measured to have no effect in a plugin's `settings.json`. */
const IGNORED_KEYS = [['model'], ['effortLevel'], ['env', SUBAGENT_MODEL]];

/** Reports the model settings in each plugin's `settings.json`, unless that file is also one of the settings `files`. */
export function checkPluginSettings(workspace: Workspace, plugins: Plugin[], files: SettingsFile[]): Diagnostic[] {
  const paths = new Set(plugins.map(({ root }) => getChildPath(root, 'settings.json')));
  for (const { root } of files) paths.delete(root.sourceRef?.path ?? '');
  return [...paths]
    .map((path) => readJsonRoot(workspace, path))
    .flatMap((root) => IGNORED_KEYS.flatMap((key) => root.get(...key).setting ?? []))
    .map((setting) => createIgnoredSettingDiagnostic(setting, createMessage('pluginSetting')));
}
