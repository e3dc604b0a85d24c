import { deduplicate, deduplicateBy } from '../../../core/collections.ts';
import { formatList } from '../../../core/format.ts';
import { createBuiltInSetting, type Setting } from '../../../core/setting.ts';
import type { Assumptions, LoadedProject, Subagent } from '../../../engine/host.ts';
import { join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { Field } from '../../shared/field.ts';
import { getFlagValue } from '../../shared/flags.ts';
import { getEffectiveField, mergeTables } from '../../shared/layers.ts';
import { findGitRoot, findMarkedDirectories, getUserAssumptions } from '../../shared/projects.ts';
import { describeUnmodelledInput, findUnmodelledInputs } from '../../shared/unmodelled-inputs.ts';
import { inventory } from '../behaviours.ts';
import { CLAUDE_ALIAS } from '../resolve/references.ts';
import type { Config, Input, ModelAndEffort, Provider, SkillInput } from '../types.ts';
import { readApprovedProviders } from './approvals.ts';
import { findConfigDiagnostics, findUnusedMapEntries } from './config-diagnostics.ts';
import { getSetting, getStrings, PROJECT_FILE, readConfigFiles, resolveLayout } from './config-files.ts';
import type { ConfigFiles, Layout, Loader } from './config-files.ts';
import { parseProviders } from './providers.ts';
import { loadSkills, needsLenientLoader } from './skills.ts';
import { buildSubagents, getMappedSettings, TASK, type SubagentMaps } from './subagents.ts';

const MAX_NAMES_PER_NOTE = 3;

const PLUGINS_FILE = 'plugin-packages.json';
const PLUGINS_NOTE = `The plugins in ${PLUGINS_FILE} are not read, so their subagents are not listed.`;

const UNDEFINED_SKILL: SkillInput = {
  absenceReason: 'this release does not load it as a subagent',
  frontMatter: {},
  mapped: {},
  diagnostics: [],
};

export function findProjects(workspace: Workspace): string[] {
  const directories = findMarkedDirectories(workspace, [PROJECT_FILE, '.reasonix']);
  return deduplicateBy(directories, (directory) => findGitRoot(workspace, directory));
}

/** At startup the host pairs the entries of the two maps by their exact keys. The user's keys are listed first. */
function getMappedPairs(layers: Field[], { model: models, effort: efforts }: SubagentMaps): ModelAndEffort[] {
  const getKeys = (name: string): string[] => layers.toReversed().flatMap((layer) => layer.get('agent', name).keys);
  const keys = deduplicate([...getKeys('subagent_models'), ...getKeys('subagent_efforts')]);
  const pairs = keys.map((key) => ({ model: getSetting(models.get(key)), effort: getSetting(efforts.get(key)) }));
  return deduplicateBy(pairs, ({ model, effort }) => JSON.stringify([model?.value, effort?.value]));
}

/** A skill's `model` outranks `subagent_model`, contrary to a popular guide. That may be intended, so it is a note. */
function getPrecedenceNotes(sharedModel: Setting | undefined, subagents: readonly Subagent<SkillInput>[]): string[] {
  if (!sharedModel) return [];
  const overrides = subagents.flatMap(({ name, input }) => {
    const model = input.absenceReason || input.mapped.model ? undefined : input.frontMatter.model?.value;
    return model && model !== sharedModel.value && !CLAUDE_ALIAS.test(model) ? `${name} keeps ${model}` : [];
  });
  const list = formatList(overrides, MAX_NAMES_PER_NOTE);
  return list ? [`subagent_model is only a default: ${list}. To override, use subagent_models.`] : [];
}

/** The user's providers, then the project's with their approval. */
function loadProviders(workspace: Workspace, { home }: Layout, { user, project }: ConfigFiles): Provider[] {
  const projectProviders = project ? parseProviders(project.content) : [];
  const approvedNames = projectProviders.length > 0 ? readApprovedProviders(workspace, home) : [];
  const getApproval = (name: string): Provider['approval'] => {
    if (!workspace.hasHome) return 'assumed';
    return approvedNames.includes(name) ? 'approved' : 'missing';
  };
  const providers = [
    ...(user ? parseProviders(user.content) : []),
    ...projectProviders.map((provider) => ({ ...provider, approval: getApproval(provider.name) })),
  ];
  return deduplicateBy(providers, ({ name }) => name);
}

type Project = LoadedProject<Config, Input> & { needsLenientLoader: boolean };

function loadLayout(workspace: Workspace, layout: Layout, assumptions: Assumptions): Project {
  const files = readConfigFiles(workspace, layout);
  const { project, user, layers } = files;
  const maps = {
    model: mergeTables(layers, 'agent', 'subagent_models'),
    effort: mergeTables(layers, 'agent', 'subagent_efforts'),
    userModel: mergeTables(user ? [user.content] : [], 'agent', 'subagent_models'),
  };
  const skills = loadSkills(workspace, layout, layers, assumptions);
  const subagents = buildSubagents(skills, maps, getStrings(getEffectiveField(layers, 'skills', 'disabled_skills')));
  const [subagentNames, skillNames] = [subagents.map(({ name }) => name), skills.map(({ name }) => name)];
  const providers = loadProviders(workspace, layout, files);
  // A blank `default_model` selects the first provider.
  const firstProvider = getEffectiveField(layers, 'default_model')?.string === '' ? providers[0]?.name : undefined;
  const fallbackModel = firstProvider ? createBuiltInSetting(firstProvider) : undefined;
  const hasProviderAccess = getStrings(getEffectiveField(layers, 'desktop', 'provider_access')).length > 0;
  const getAgentSetting = (key: string): Setting | undefined => getSetting(getEffectiveField(layers, 'agent', key));

  const config: Config = {
    projectFile: layout.projectFile,
    hasHome: workspace.hasHome || assumptions.userDirectory !== undefined,
    isUserFileRejected: user?.rejection !== undefined,
    providers,
    mayRemapDeepSeek: hasProviderAccess || providers.some(({ endpoint }) => endpoint === 'deepseek'),
    flags: { model: getFlagValue(assumptions.args, '--model'), effort: getFlagValue(assumptions.args, '--effort') },
    projectModel: getSetting(project?.content.get('default_model')),
    userModel: getSetting(user?.content.get('default_model')) ?? fallbackModel,
    shared: {
      model: getAgentSetting('subagent_model'),
      effort: getAgentSetting('subagent_effort'),
      userModel: getSetting(user?.content.get('agent', 'subagent_model')),
    },
    roleEffort: getSetting(user?.content.get('agent', 'role_efforts', 'subagent')),
    task: getMappedSettings(maps, TASK),
    mapped: getMappedPairs(layers, maps),
    required: ['planner_model', 'guardian_model'].flatMap((key) => getAgentSetting(key) ?? []),
    unmodelledInputs: findUnmodelledInputs(inventory, assumptions, layers),
    diagnostics: [
      ...findConfigDiagnostics(workspace, layout, files),
      ...findUnusedMapEntries(maps, subagentNames, skillNames),
    ],
  };
  return {
    config,
    subagents: [{ kind: 'main', name: 'main', file: null, input: 'main' }, ...subagents],
    settingsFile: project?.path,
    assumes: [
      'an API key for each provider',
      ...(providers.some(({ approval }) => approval === 'assumed') ? ["the project's providers approved"] : []),
      ...getUserAssumptions(config.hasHome),
    ],
    notes: [
      ...getPrecedenceNotes(config.shared.model, subagents),
      ...config.unmodelledInputs.map(describeUnmodelledInput),
      ...(workspace.getKind(join(layout.home, PLUGINS_FILE)) ? [PLUGINS_NOTE] : []),
    ],
    needsLenientLoader: layout.projectFile !== join(layout.root, PROJECT_FILE) || skills.some(needsLenientLoader),
  };
}

/** Attaches to each subagent of `lenient` the input of its namesake in `strict`, and appends those that it lacks. */
function mergeSubagents(lenient: readonly Subagent<Input>[], strict: readonly Subagent<Input>[]): Subagent<Input>[] {
  const [lenientInputs, strictInputs] = [lenient, strict].map(
    (subagents) => new Map(subagents.flatMap(({ name, input }) => (input === 'main' ? [] : [[name, input]]))),
  );
  return deduplicateBy([...lenient, ...strict], ({ kind, name }) => `${kind} ${name}`).map((subagent) => {
    if (subagent.input === 'main') return subagent;
    const input = lenientInputs?.get(subagent.name) ?? UNDEFINED_SKILL;
    return { ...subagent, input: { ...input, strict: strictInputs?.get(subagent.name) ?? UNDEFINED_SKILL } };
  });
}

export function load(workspace: Workspace, directory: string, assumptions: Assumptions): LoadedProject<Config, Input> {
  const loadWith = (loader: Loader): Project =>
    loadLayout(workspace, resolveLayout({ ...assumptions, workspace, directory }, loader), assumptions);
  const { needsLenientLoader: mayDiffer, ...lenient } = loadWith('lenient');
  if (!mayDiffer) return lenient;
  const strict = loadWith('strict');
  const config = { ...lenient.config, strict: strict.config };
  return { ...lenient, config, subagents: mergeSubagents(lenient.subagents, strict.subagents) };
}
