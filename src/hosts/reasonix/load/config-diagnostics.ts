import { findClosestMatch } from '../../../core/closest-match.ts';
import { isRecord } from '../../../core/collections.ts';
import type { Message } from '../../../core/message.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import { dirname, join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import type { Field } from '../../shared/field.ts';
import { createInventedKeyMessage, findMisspelledModel } from '../../shared/near-misses.ts';
import { findGitRoot } from '../../shared/projects.ts';
import { createMessage } from '../messages.ts';
import { PROJECT_FILE, readConfig, type ConfigFiles, type Layout } from './config-files.ts';
import { classifyEndpoint } from './providers.ts';
import { AGENT_SCHEMA } from './schema.ts';
import { getSkillSetting, parseSkill } from './skill-file.ts';
import { getKeySpellings, type SubagentMaps } from './subagents.ts';

const SUBAGENT_KEYS = Object.keys(AGENT_SCHEMA).filter((key) => key.startsWith('subagent'));

/** Keys that other hosts have and `[agent]` does not, each with the key that has the intended effect. */
const INVENTED_AGENT_KEYS = new Map([
  ['model', 'default_model'],
  ['default_subagent_model', 'subagent_model'],
  ['effort', 'subagent_effort'],
  ['reasoning_effort', 'subagent_effort'],
  ['subagent_reasoning_effort', 'subagent_effort'],
]);

function reportIgnoredField({ sourceRef, string }: Field, message: Message | undefined): Diagnostic[] {
  return message ? [createIgnoredSettingDiagnostic({ sourceRef, value: string }, message)] : [];
}

/** Why the host ignores `field`, a member of `[agent]`, if it does. */
function validateAgentField(field: Field): Message | undefined {
  const name = field.name.toLowerCase();
  if (name === 'default_model') return createMessage('misplacedDefault');
  const key = findClosestMatch(name, SUBAGENT_KEYS);
  const expected = INVENTED_AGENT_KEYS.get(name) ?? key;
  if (expected && expected !== name) return createInventedKeyMessage(field.name, expected);
  if (!key?.endsWith('s') || isRecord(field.value)) return undefined;
  return createMessage('invalidMap', { key, scalarKey: key.slice(0, -1) });
}

/** Keys that are misspelled, in the wrong table or of the wrong type. The host ignores them without a warning. */
function findIgnoredKeys(file: Field): Diagnostic[] {
  // A key that is appended to a file belongs to the last table, which may be an item of a list.
  const tables = file.members.flatMap((member) => (Array.isArray(member.value) ? member.items : member));
  const misplacedFields = [file, ...tables.filter(({ name }) => name.toLowerCase() !== 'agent')]
    .flatMap((table) => SUBAGENT_KEYS.map((key) => table.get(key)))
    .filter(({ exists }) => exists);
  return [
    ...misplacedFields.flatMap((field) =>
      reportIgnoredField(field, createMessage('misplacedAgentKey', { key: field.name })),
    ),
    ...file.get('agent').members.flatMap((field) => reportIgnoredField(field, validateAgentField(field))),
  ];
}

function findMisspelledDeepSeekModels(file: Field): Diagnostic[] {
  const providers = file.get('providers').items.filter((provider) => classifyEndpoint(provider) === 'deepseek');
  const models = providers.flatMap((provider) => [provider.get('model'), ...provider.get('models').items]);
  return models.flatMap(({ setting }) => findMisspelledModel(setting));
}

/** Config files that have model settings at a path that the host does not read. */
function findUnreadFiles(workspace: Workspace, layout: Layout, userPath?: string): Diagnostic[] {
  const { root, projectFile: projectPath, userFiles } = layout;
  const diagnostics: Diagnostic[] = [];
  const reportFile = (path: string, effectivePath: string, cause: Message, isMinor = false): void => {
    const file = readConfig(workspace, path)?.content;
    const fields = [...SUBAGENT_KEYS.map((key) => file?.get('agent', key)), file?.get('default_model')];
    const { sourceRef, string: value } = fields.find((field) => field?.exists) ?? {};
    const message = createMessage('unreadFile', { path, cause, effectivePath });
    if (sourceRef) diagnostics.push({ rule: 'not-loaded', sourceRef, value, message, isMinor: isMinor || undefined });
  };

  const userRealPaths = userFiles.map((path) => workspace.getRealPath(path));
  for (const path of [join(root, '.reasonix/config.toml'), join(root, '.reasonix', PROJECT_FILE)]) {
    if (path === projectPath || userRealPaths.includes(workspace.getRealPath(path))) continue;
    reportFile(path, projectPath, createMessage('wrongProjectPath', { path: projectPath }));
  }
  for (const path of workspace.findPaths((name) => name === PROJECT_FILE)) {
    if (path === projectPath || findGitRoot(workspace, dirname(path)) !== root) continue;
    // `--dir` can make any directory the root, so a file outside the start directory may be in use.
    reportFile(path, projectPath, createMessage('nestedProjectFile'), dirname(path) !== workspace.start);
  }
  for (const path of userFiles) {
    if (userPath === undefined || path === userPath) continue;
    // The host does not delete an old `config.toml` when it migrates it.
    reportFile(path, userPath, createMessage('supersededUserFile', { path: userPath }), !path.endsWith(PROJECT_FILE));
  }
  return diagnostics;
}

function findUnsupportedAgentFiles(workspace: Workspace, root: string): Diagnostic[] {
  const directory = join(root, '.reasonix/agents');
  const message = createMessage('unsupportedAgentFile');
  return workspace.listFiles(directory, { accept: (name) => name.endsWith('.md'), depth: 1 }).flatMap((path) => {
    const file = workspace.parseFile(path, parseSkill);
    const model = file && getSkillSetting(file, 'model');
    return model ? { rule: 'not-loaded', sourceRef: { ...model.sourceRef, path }, value: model.value, message } : [];
  });
}

/** Map entries that name an inline skill or misspell a subagent. Any other name may belong to a plugin or a user. */
export function findUnusedMapEntries(maps: SubagentMaps, subagentNames: string[], skillNames: string[]): Diagnostic[] {
  const subagentKeys = new Set(subagentNames.flatMap(getKeySpellings));
  const skillKeys = new Set(skillNames.flatMap(getKeySpellings));
  const findCause = (name: string): Message | undefined => {
    if (skillKeys.has(name)) return createMessage('entryForInlineSkill');
    const expected = findClosestMatch(name, subagentNames, name.length > 5 ? 2 : 1);
    return expected ? createMessage('entryForUnknownName', { expected }) : undefined;
  };
  return [...maps.model.values(), ...maps.effort.values()].flatMap((entry) => {
    const { name, key } = entry;
    const cause = subagentKeys.has(name) || !entry.string ? undefined : findCause(name);
    return reportIgnoredField(entry, cause && createMessage('unusedEntry', { name, map: String(key.at(-2)), cause }));
  });
}

export function findConfigDiagnostics(workspace: Workspace, layout: Layout, files: ConfigFiles): Diagnostic[] {
  const roleEffort = files.project?.content.get('agent', 'role_efforts', 'subagent');
  return [
    ...[files.project, files.user].flatMap((file) => file?.rejection ?? []),
    ...files.layers.flatMap(findIgnoredKeys),
    ...files.layers.flatMap(findMisspelledDeepSeekModels),
    ...(roleEffort?.exists ? reportIgnoredField(roleEffort, createMessage('projectRoleEffort')) : []),
    ...findUnreadFiles(workspace, layout, files.user?.path),
    ...findUnsupportedAgentFiles(workspace, layout.root),
  ];
}
