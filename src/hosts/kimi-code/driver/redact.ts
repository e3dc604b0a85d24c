/** Copies a setup's model settings for `verify`, with every provider pointed at the stub. */

import { stringify } from 'smol-toml';
import { isRecord, getValueAtPath } from '../../../core/collections.ts';
import { UsageError } from '../../../core/errors.ts';
import type { OriginalProject, RedactedConfig } from '../../../verify/driver.ts';
import {
  copyByteOrderMark,
  formatFlags,
  redactData,
  redactToml,
  type RedactionRule,
} from '../../../verify/redact/data.ts';
import { redactMarkdown } from '../../../verify/redact/markdown.ts';
import { join, getRelativePath } from '../../../workspace/paths.ts';
import { parseToml } from '../../../workspace/toml.ts';
import { getLoadContext } from '../../shared/projects.ts';
import { LIST_KEYS } from '../load/agent-files.ts';
import { MIGRATIONS, toCamelCase } from '../load/config.ts';
import { getAgentDirectories, HOME, resolveLayout } from '../load/layout.ts';
import { MODEL_OVERRIDE_KEYS } from '../load/section.ts';
import type { Config, Input } from '../types.ts';

/** The base path for a provider whose API the stub does not implement. Its requests are not answered or recorded. */
export const UNSUPPORTED_API_PATH = '/unsupported';

const BASE_PATHS = new Map(Object.entries({ openai: '/v1', kimi: '/v1', anthropic: '' }));

type TableRule = Record<string, RedactionRule>;

/** A rule that keeps the values of `keys` and applies `nested`, under both the snake case and camel case spellings. */
function allowKeys(keys: readonly string[], nested: TableRule = {}): TableRule {
  const entries = [...keys.map((key) => [key, 'value'] as const), ...Object.entries(nested)];
  return Object.fromEntries(entries.flatMap(([key, rule]) => [key, toCamelCase(key)].map((name) => [name, rule])));
}

const OVERRIDE_KEYS = Object.keys(MODEL_OVERRIDE_KEYS);
const MODEL_KEYS = ['provider', 'provider_id', 'model', 'name', 'protocol', ...OVERRIDE_KEYS];

const CONFIG_RULE = allowKeys(['default_model', 'default_provider'], {
  providers: () => allowKeys(['type']),
  models: () => allowKeys(MODEL_KEYS, { overrides: allowKeys(OVERRIDE_KEYS) }),
  thinking: allowKeys(['enabled', 'effort']),
  experimental: allowKeys(['secondary-model', 'subagent-model-selection']),
  secondary_model: allowKeys(['model', 'default_model', 'force', 'follow_main', 'providers', ...OVERRIDE_KEYS], {
    models: () => ({ description: 'type', effort: 'value' }),
    rule: 'type',
  }),
});

const BINDINGS_RULE: RedactionRule = { subagent: () => allowKeys(['model', 'thinking_effort', 'inherit']) };

function getAgentKeyRule(key: string): RedactionRule | undefined {
  if (['name', 'override', 'model_preference'].includes(key)) return 'value';
  // An empty rule keeps the type of each list item, but not its text.
  return key === 'description' || LIST_KEYS.includes(key) ? {} : undefined;
}

function getSubtables(config: unknown, key: string): Record<string, unknown>[] {
  const tables = getValueAtPath(config, [key]);
  return isRecord(tables) ? Object.values(tables).filter(isRecord) : [];
}

/** Points `entry` at the stub. An unsupported API type becomes `openai`, because its client might load credentials. */
function redirectToStub(entry: Record<string, unknown>, typeKey: string): void {
  const path = BASE_PATHS.get(String(entry[typeKey]));
  if (path === undefined) entry[typeKey] = 'openai';
  Object.assign(entry, { base_url: `<stub>${path ?? UNSUPPORTED_API_PATH}`, api_key: 'dummy' });
}

function redactUserConfig(text: string, extraDirectories: readonly string[]): string {
  const { data, error } = parseToml(text);
  if (error) return redactToml(text, {});
  const config = Object.assign({}, redactData(data, CONFIG_RULE), { extra_agent_dirs: extraDirectories });
  for (const provider of getSubtables(config, 'providers')) redirectToStub(provider, 'type');
  for (const model of getSubtables(config, 'models')) if ('protocol' in model) redirectToStub(model, 'protocol');
  return copyByteOrderMark(text, stringify(config));
}

export function redactConfig(project: OriginalProject<Config, Input>): RedactedConfig {
  const { assumptions, loaded, files: texts } = project;
  const { user, variables, modelFlag } = loaded.config;
  if (!user) throw new UsageError(`Kimi Code takes its models from ${HOME}/config.toml. Add --user to verify them`);
  const layout = resolveLayout(getLoadContext(project));
  const extraDirectories = layout.agentDirectories
    .filter(({ scope }) => scope === 'extra')
    .map((_, index) => `~/extra-agents/${index}`);

  const files: RedactedConfig['files'] = {};
  const targetDirectories = getAgentDirectories('.', extraDirectories, HOME);
  for (const { path, directory, frontMatter } of layout.agentFiles) {
    const target = targetDirectories[layout.agentDirectories.indexOf(directory)];
    const relativePath = getRelativePath(directory.path, path);
    if (!frontMatter || !target || !relativePath) continue;
    files[join(target.path, relativePath)] = redactMarkdown(texts.get(path) ?? '', getAgentKeyRule);
  }
  files[`${HOME}/config.toml`] = redactUserConfig(texts.get(user.path) ?? '', extraDirectories);
  if (user.isEffortMigrated) files[`${HOME}/${MIGRATIONS.file}`] = JSON.stringify({ [MIGRATIONS.key]: 'done' });
  const localText = texts.get(layout.localFile);
  if (localText !== undefined) files['.kimi-code/local.toml'] = redactToml(localText, BINDINGS_RULE);

  return {
    files,
    env: variables.KIMI_CODE_HOME && { KIMI_CODE_HOME: '<home>/.kimi-code' },
    hostArgs: formatFlags({ model: (assumptions.launch.mainModel ?? modelFlag)?.value }),
  };
}
