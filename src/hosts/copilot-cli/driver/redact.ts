import { UsageError } from '../../../core/errors.ts';
import type { OriginalProject, RedactedConfig } from '../../../verify/driver.ts';
import { formatFlags, redactJson, type RedactionRule } from '../../../verify/redact/data.ts';
import { redactMarkdown } from '../../../verify/redact/markdown.ts';
import { getRelativePath, join } from '../../../workspace/paths.ts';
import { getLoadContext, type LoadContext } from '../../shared/projects.ts';
import { EFFORT_KEY } from '../behaviours.ts';
import { PROJECT_AGENTS } from '../load/agent-files.ts';
import { getUserDirectory, PROVIDER_VARIABLE } from '../load/index.ts';
import type { Config, Input } from '../types.ts';

const MODEL_AND_EFFORT = { model: 'value', effortLevel: 'value' } as const;
const SETTINGS: RedactionRule = {
  ...MODEL_AND_EFFORT,
  subagents: { agents: () => MODEL_AND_EFFORT, disabledSubagents: 'value' },
};

const AGENT_VALUE_KEYS = ['name', 'model', 'model-policy', EFFORT_KEY, 'infer', 'disable-model-invocation'];

function getAgentKeyRule(key: string): RedactionRule | undefined {
  if (AGENT_VALUE_KEYS.includes(key)) return 'value';
  return key === 'description' || key === 'tools' ? 'type' : undefined;
}

/** Maps `path` to its path in the temporary home directory or project. */
function getCopyPath(context: LoadContext, path: string): string {
  const userPath = getRelativePath(getUserDirectory(context), path);
  if (userPath) return join('~/.copilot', userPath);
  const [loosePath] = context.extraDirectories.flatMap((directory) => getRelativePath(directory, path) ?? []);
  return loosePath ? join(context.directory, PROJECT_AGENTS, loosePath) : path;
}

export function redactConfig(original: OriginalProject<Config, Input>): RedactedConfig {
  const { hasCustomProvider, flags } = original.loaded.config;
  const model = original.assumptions.launch.mainModel ?? flags.model;
  if (!hasCustomProvider) {
    throw new UsageError(
      `Copilot CLI runs against a stub only with a custom provider: add --env ${PROVIDER_VARIABLE}=custom --main-model MODEL`,
    );
  }
  const files = Array.from(original.files, ([path, text]) => [
    getCopyPath(getLoadContext(original), path),
    path.endsWith('.md') ? redactMarkdown(text, getAgentKeyRule) : redactJson(text, SETTINGS),
  ]);
  return {
    files: Object.fromEntries(files) as Record<string, string>,
    env: { [PROVIDER_VARIABLE]: '<stub>/v1' },
    hostArgs: formatFlags({ model: model?.value, effort: flags.effort?.value }),
  };
}
