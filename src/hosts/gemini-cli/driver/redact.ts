import { UsageError } from '../../../core/errors.ts';
import { MANAGED_SETTINGS_PATH } from '../../../verify/case.ts';
import type { OriginalProject, RedactedConfig } from '../../../verify/driver.ts';
import { formatFlags, redactJson, redactToml, type RedactionRule } from '../../../verify/redact/data.ts';
import { redactMarkdown } from '../../../verify/redact/markdown.ts';
import { basename, getChildPath, dirname, join, getRelativePath } from '../../../workspace/paths.ts';
import { hasExtension } from '../../shared/definition-files.ts';
import { readDotenvSettings } from '../../shared/dotenv.ts';
import { getLoadContext, type LoadContext } from '../../shared/projects.ts';
import { EXTENSION_MANIFEST } from '../load/agent-files.ts';
import { MODEL_VARIABLE } from '../load/environment.ts';
import { getHomeDirectory, getSystemFilePaths, SETTINGS_FILE } from '../load/settings.ts';
import type { Config, Input } from '../types.ts';

const DEFAULTS_FILE = 'system-defaults.json';
const EXTENSIONS_DIRECTORY = '~/.gemini/extensions';

const MODEL_CONFIG: RedactionRule = {
  model: 'value',
  generateContentConfig: { thinkingConfig: { thinkingBudget: 'value', thinkingLevel: 'value' } },
};
const OVERRIDE: RedactionRule = {
  match: { model: 'value', overrideScope: 'value', isRetry: 'value' },
  modelConfig: MODEL_CONFIG,
};
const PRESETS: RedactionRule = () => ({ extends: 'value', modelConfig: MODEL_CONFIG });
const LEGACY: RedactionRule = { enabled: 'value', model: 'value', thinkingBudget: 'value' };

const SETTINGS: RedactionRule = {
  model: { name: 'value' },
  general: { previewFeatures: 'value' },
  advanced: { ignoreLocalEnv: 'value' },
  agents: { overrides: () => ({ enabled: 'value', modelConfig: MODEL_CONFIG }) },
  modelConfigs: { overrides: OVERRIDE, customOverrides: OVERRIDE, aliases: PRESETS, customAliases: PRESETS },
  experimental: {
    enableAgents: 'value',
    dynamicModelConfiguration: 'value',
    codebaseInvestigatorSettings: LEGACY,
    cliHelpAgentSettings: LEGACY,
  },
};

const TOML_AGENT: RedactionRule = {
  name: 'value',
  description: 'type',
  prompts: () => 'type',
  model: { model: 'value' },
};

const AGENT_VALUE_KEYS = new Set(['name', 'kind', 'model', 'tools', 'max_turns', 'timeout_mins']);

/** Retains every key, even if not its value, because the host rejects an agent with an unknown key. */
const getAllowedAgentKeys = (key: string): RedactionRule => (AGENT_VALUE_KEYS.has(key) ? 'value' : 'type');

function redactFile({ workspace }: OriginalProject<Config, Input>, path: string, text: string): string {
  if (hasExtension(path, '.md')) return redactMarkdown(text, getAllowedAgentKeys);
  if (hasExtension(path, '.toml')) return redactToml(text, TOML_AGENT);
  if (basename(path) !== '.env') return redactJson(text, SETTINGS);
  const model = readDotenvSettings(workspace, path, [MODEL_VARIABLE])[MODEL_VARIABLE];
  return model ? `${MODEL_VARIABLE}=${model.value}\n` : '';
}

/** Maps `path` to its path in the temporary home directory or project. */
function getCopyPath(context: LoadContext, path: string): string {
  const { directory: start, extraDirectories } = context;
  const { system, defaults } = getSystemFilePaths(context);
  if (path === system) return MANAGED_SETTINGS_PATH;
  if (path === defaults) return `~/${DEFAULTS_FILE}`;
  if (extraDirectories.includes(dirname(path))) return join(start, '.gemini/agents', basename(path));
  if (dirname(path) === getChildPath(start, 'agents'))
    return join(EXTENSIONS_DIRECTORY, 'this-repo/agents', basename(path));
  const relativePath = getRelativePath(getHomeDirectory(context), path);
  return relativePath ? join('~', relativePath) : path;
}

export function redactConfig(original: OriginalProject<Config, Input>): RedactedConfig {
  const { workspace, assumptions, loaded } = original;
  const { authMethod, modelFlag } = loaded.config;
  if (authMethod)
    throw new UsageError(`Cannot verify Gemini CLI with ${authMethod}: only an API key works with a stub`);
  const files: Record<string, string> = {};
  const links: Record<string, string> = {};
  for (const [index, [path, text]] of [...original.files].entries()) {
    const copyPath = getCopyPath(getLoadContext(original), path);
    if ((copyPath === MANAGED_SETTINGS_PATH || copyPath === `~/${DEFAULTS_FILE}`) && process.getuid?.() !== 0) {
      throw new UsageError(`Cannot verify with ${path}: Gemini CLI skips system settings that do not belong to root`);
    }
    const siblings = workspace.listDirectory(dirname(path));
    const isLink = siblings.some(({ name, kind }) => kind === 'link' && name === basename(path));
    if (isLink && hasExtension(path, '.md')) links[copyPath] = `<home>/linked/${index}`;
    files[copyPath in links ? `~/linked/${index}` : copyPath] = redactFile(original, path, text);
    const [name] = getRelativePath(EXTENSIONS_DIRECTORY, copyPath)?.split('/') ?? [];
    if (name) files[join(EXTENSIONS_DIRECTORY, name, EXTENSION_MANIFEST)] = JSON.stringify({ name, version: '1.0.0' });
  }
  // The action overwrites the project's settings with its `settings` input.
  const settingsPath = join(workspace.start, SETTINGS_FILE);
  const settingsInput = assumptions.userSettings?.value;
  if (settingsInput) files[settingsPath] = redactJson(settingsInput, SETTINGS);
  const isRemote = ({ input }: { input: Input }): boolean =>
    input.kind === 'agent' && input.definitions.some((definition) => definition.isRemote);
  return {
    files,
    links,
    inlineSources: settingsInput ? { [settingsPath]: settingsInput } : {},
    env: { GEMINI_CLI_SYSTEM_DEFAULTS_PATH: `<home>/${DEFAULTS_FILE}` },
    hostArgs: formatFlags({ model: (assumptions.launch.mainModel ?? modelFlag)?.value }),
    launch: { remote: loaded.subagents.filter(isRemote).map(({ name }) => name) },
  };
}
