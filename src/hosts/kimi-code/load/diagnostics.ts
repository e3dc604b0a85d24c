/** Diagnostics for settings and files that no release reads. */

import { findClosestMatch } from '../../../core/closest-match.ts';
import { deduplicateBy } from '../../../core/collections.ts';
import type { Message } from '../../../core/message.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import { join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { isReadme } from '../../shared/definition-files.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import type { Field } from '../../shared/field.ts';
import {
  createInventedKeyMessage,
  findInventedKeys,
  findMisspelledModel,
  type KeySynonyms,
} from '../../shared/near-misses.ts';
import { createMessage } from '../messages.ts';
import { parseBindings, readToml } from './config.ts';
import type { Layout } from './layout.ts';
import { parseModels } from './models.ts';
import { SECTION_KEYS } from './section.ts';

/** The host also reads the camel case spelling of each key, so those are listed as valid. */
const ROOT_KEYS: KeySynonyms = {
  default_model: ['model'],
  defaultModel: [],
  '[secondary_model]': ['subagent_model', 'subagent_models', 'small_model'],
  '[thinking] effort': ['effort', 'reasoning_effort'],
};

const MODEL_KEYS: KeySynonyms = {
  default_effort: ['effort', 'reasoning_effort', 'thinking_effort'],
  defaultEffort: [],
  support_efforts: ['supported_efforts', 'efforts'],
  supportEfforts: [],
};

/** Reports each binding in `file` for whose subagent name `getMessage` returns a message. */
function findIgnoredBindings(file: Field, getMessage: (name: string) => Message | undefined): Diagnostic[] {
  return [...parseBindings(file)].flatMap(([name, { model, effort, inherit }]) => {
    const [setting, message] = [model ?? effort, getMessage(name)];
    return setting && message && !inherit ? createIgnoredSettingDiagnostic(setting, message) : [];
  });
}

/** The host reads model settings only from the user's config, so those in a project's `file` are ignored. */
function findProjectModelSettings(file: Field): Diagnostic[] {
  const message = createMessage('projectModelSetting');
  return [file.get('default_model'), file.get('thinking', 'effort'), file.get('secondary_model')]
    .filter(({ exists }) => exists)
    .map((field) => {
      const setting = field.setting ?? field.get('default_model').setting ?? field.get('model').setting;
      return createIgnoredSettingDiagnostic(setting ?? { sourceRef: field.sourceRef }, message);
    });
}

/** Reports `field` as a misspelling of `expected`, unless `table` also has that key. */
function findTypo(table: Field, field: Field, expected: string | undefined, key = field.name): Diagnostic[] {
  if (!field.exists || expected === undefined || table.get(expected).exists) return [];
  return [createIgnoredSettingDiagnostic({ sourceRef: field.sourceRef }, createInventedKeyMessage(key, expected))];
}

function findMisspelledKeys(config: Field): Diagnostic[] {
  const [section, experimental] = [config.get('secondary_model'), config.get('experimental')];
  const sectionKeys = Object.values(SECTION_KEYS).flatMap(Object.keys);
  return [
    ...section.members.flatMap((field) => findTypo(section, field, findClosestMatch(field.name, sectionKeys))),
    ...findTypo(experimental, experimental.get('secondary_model'), 'secondary-model', 'secondary_model'),
    ...findInventedKeys(config, ROOT_KEYS),
    ...findInventedKeys(config.get('thinking'), { effort: ['level', 'reasoning_effort'] }),
    ...findInventedKeys(config.get('subagent'), { '[secondary_model]': ['model', 'default_model', 'effort'] }),
    ...config.get('models').members.flatMap((model) => findInventedKeys(model, MODEL_KEYS)),
    ...parseModels(config).flatMap(({ id, providerType }) => (providerType === 'kimi' ? findMisspelledModel(id) : [])),
  ];
}

function findMissingFrontMatter({ agentFiles }: Layout): Diagnostic[] {
  const message = createMessage('missingFrontMatter');
  return agentFiles
    .filter(({ path, frontMatter }) => !frontMatter && !isReadme(path))
    .map(({ path }) => ({ rule: 'not-loaded', sourceRef: { path, line: 1 }, message, isMinor: true }));
}

/** `names` are the names of all subagents. */
export function findLayoutDiagnostics(workspace: Workspace, layout: Layout, names: ReadonlySet<string>): Diagnostic[] {
  const userPath = join(layout.home, 'config.toml');
  const projectPath = join(layout.root, '.kimi-code/config.toml');
  const configPaths = deduplicateBy([userPath, projectPath], (path) => workspace.getRealPath(path));
  const localFile = readToml(workspace, layout.localFile);
  return [
    ...configPaths.flatMap((path) => {
      const file = readToml(workspace, path);
      const bindings = findIgnoredBindings(file, () => createMessage('misplacedBinding'));
      return [...bindings, ...(path === userPath ? findMisspelledKeys(file) : findProjectModelSettings(file))];
    }),
    ...findProjectModelSettings(localFile),
    ...findMissingFrontMatter(layout),
    ...findIgnoredBindings(localFile, (name) =>
      names.has(name) ? undefined : createMessage('unusedBinding', { name }),
    ),
  ];
}
