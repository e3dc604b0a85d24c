import { isRecord } from '../../../core/collections.ts';
import { UsageError } from '../../../core/errors.ts';
import { MANAGED_SETTINGS_PATH } from '../../../verify/case.ts';
import type { OriginalProject, RedactedConfig } from '../../../verify/driver.ts';
import { formatFlags, redactData, redactJson, type RedactionRule } from '../../../verify/redact/data.ts';
import { redactMarkdown } from '../../../verify/redact/markdown.ts';
import { parseFrontMatter } from '../../../workspace/front-matter.ts';
import { isAbsolute, join, getRelativePath } from '../../../workspace/paths.ts';
import { hasExtension } from '../../shared/definition-files.ts';
import { findIntendedKey } from '../../shared/near-misses.ts';
import { getLoadContext } from '../../shared/projects.ts';
import { isPlaceholder } from '../load/definition.ts';
import { CONTENT_VARIABLE, parseConfig, ROOT_KEYS } from '../load/json.ts';
import { getWorkingDirectory, resolveVariablePaths, USER_DIRECTORY } from '../load/sources.ts';
import { PLUGIN_FILE } from '../load/plugins.ts';
import type { Config, Input } from '../types.ts';
import { PLACEHOLDER_PROVIDER, STUB_PREFIX, toStubModel, addStubProviders } from './providers.ts';

const BASE_CONFIG_FILE = join(USER_DIRECTORY, 'config.json');

const OPTIONS: RedactionRule = { reasoningEffort: 'value' };

/** The keys of an agent or a command. Keys marked `type` matter only because a wrong type stops the host. */
const DEFINITION: Readonly<Record<string, RedactionRule>> = {
  name: 'value',
  model: 'value',
  variant: 'value',
  mode: 'value',
  disable: 'value',
  disabled: 'value',
  agent: 'value',
  subtask: 'value',
  color: 'value',
  reasoningEffort: 'value',
  options: OPTIONS,
  request: { body: OPTIONS },
  description: 'type',
  template: 'type',
  temperature: 'type',
  tools: 'type',
};

const MODEL: RedactionRule = {
  id: 'value',
  reasoning: 'value',
  options: OPTIONS,
  variants: () => ({ reasoningEffort: 'value', disabled: 'value' }),
};

const CONFIG_KEYS: Readonly<Record<string, RedactionRule>> = {
  model: 'value',
  default_agent: 'value',
  disabled_providers: 'value',
  enabled_providers: 'value',
  provider: () => ({ models: () => MODEL, whitelist: 'value', blacklist: 'value' }),
  ...Object.fromEntries(['agent', 'agents', 'command', 'commands', 'mode'].map((table) => [table, () => DEFINITION])),
};

/** An invented key is retained without its value, because it stops some releases. */
const CONFIG: RedactionRule = (key) => {
  if (Object.hasOwn(CONFIG_KEYS, key)) return CONFIG_KEYS[key];
  return findIntendedKey(key, ROOT_KEYS) ? 'type' : undefined;
};

/** Renames providers, and removes `{env:}` and `{file:}` substitutions. */
function rewriteValue(key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (isPlaceholder(value)) return key === 'model' ? 'known-at-run-time' : undefined;
  if (key === 'template') return '$ARGUMENTS';
  return key === 'model' ? toStubModel(value) : value;
}

function renameProviders(config: unknown): unknown {
  if (!isRecord(config)) return config;
  const { provider, enabled_providers: enabled, disabled_providers: disabled } = config;
  const addPrefix = (names: unknown[]): string[] => names.map((name) => STUB_PREFIX + String(name));
  return {
    ...config,
    provider: isRecord(provider)
      ? Object.fromEntries(Object.entries(provider).map(([name, entry]) => [STUB_PREFIX + name, entry]))
      : undefined,
    enabled_providers: Array.isArray(enabled) ? addPrefix([...enabled, PLACEHOLDER_PROVIDER]) : undefined,
    disabled_providers: Array.isArray(disabled) ? addPrefix(disabled) : undefined,
  };
}

function redactConfigFile(text: string): string {
  const { data, error } = parseConfig(text);
  if (error) return redactJson('{', CONFIG);
  // The host also expands substitutions in keys.
  return JSON.stringify(renameProviders(redactData(data, CONFIG)), rewriteValue).replace(/\{(?=env:|file:)/g, '');
}

function redactDefinition(source: string): string {
  // Redaction reads untagged YAML, of which JSON is a subset.
  const text = source.replace(/^(\uFEFF?---)[ \t]*(?:ya?ml|json)(?=[ \t]*\r?\n)/i, '$1');
  // Invalid YAML is masked word by word, which would turn a valid colour into an invalid one.
  const isInvalidYaml = parseFrontMatter(text)?.error !== undefined;
  const getRule = (key: string): RedactionRule | undefined =>
    Object.hasOwn(DEFINITION, key) && !(isInvalidYaml && key === 'color') ? DEFINITION[key] : undefined;
  return redactMarkdown(text, getRule).replace(/^model[ \t]*:[ \t]*["']?(?=[^\s/]+\/)/m, `$&${STUB_PREFIX}`);
}

export function redactConfig(project: OriginalProject<Config, Input>): RedactedConfig {
  const { workspace, assumptions, loaded, files } = project;
  const { config } = loaded;
  if (config.unknown) throw new UsageError(`Cannot verify: ${config.unknown.reason}`);
  const context = getLoadContext(project);
  const { userDirectory, customFile, customDirectory } = resolveVariablePaths(context);
  const relocations = [
    [assumptions.managedSettings, MANAGED_SETTINGS_PATH],
    [userDirectory, USER_DIRECTORY],
    [customFile, '~/named.json'],
    [customDirectory, '~/named'],
  ] as const;
  const copies: Record<string, string> = {};
  for (const [path, text] of files) {
    if (PLUGIN_FILE.test(path)) continue;
    const copy = hasExtension(path, '.md') ? redactDefinition(text) : redactConfigFile(text);
    const targets = relocations.flatMap(([from, to]) => {
      const relativePath = from && getRelativePath(from, path);
      return relativePath ? [join(to, relativePath)] : [];
    });
    // A variable may point to a project file, which the host then reads twice.
    for (const target of isAbsolute(path) ? targets : [path, ...targets]) copies[target] = copy;
  }

  const mainModel = (assumptions.launch.mainModel ?? config.flags.model)?.value;
  const baseConfig = parseConfig(copies[BASE_CONFIG_FILE] ?? '');
  if (!baseConfig.error)
    copies[BASE_CONFIG_FILE] = JSON.stringify(addStubProviders(baseConfig.data, loaded, mainModel));
  const content = assumptions.env[CONTENT_VARIABLE]?.value;
  const directory = getWorkingDirectory(context);
  if (directory !== workspace.start) copies[join(directory, '.keep')] = '';
  const flags = {
    dir: directory === workspace.start ? undefined : `<repo>/${directory}`,
    model: mainModel && toStubModel(mainModel),
    agent: config.flags.agent?.value,
    variant: config.flags.variant?.value,
  };
  return {
    files: copies,
    env: {
      ...(customFile && { OPENCODE_CONFIG: '<home>/named.json' }),
      ...(customDirectory && { OPENCODE_CONFIG_DIR: '<home>/named' }),
      ...(content && { [CONTENT_VARIABLE]: redactConfigFile(content) }),
    },
    hostArgs: formatFlags(flags),
  };
}
