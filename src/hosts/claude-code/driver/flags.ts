/** Copies the model settings that reach Claude Code through its command line or a workflow's `settings` input. */

import { isRecord } from '../../../core/collections.ts';
import { createBehaviourLookup } from '../../../core/release-data.ts';
import type { Setting } from '../../../core/setting.ts';
import type { OriginalProject, RedactedConfig } from '../../../verify/driver.ts';
import { formatFlags, redactJson } from '../../../verify/redact/data.ts';
import { parseJson } from '../../../workspace/json.ts';
import { getFlagValue, hasFlag } from '../../shared/flags.ts';
import { getLoadContext, type LoadContext } from '../../shared/projects.ts';
import { data } from '../behaviours.ts';
import { getAddDirPaths, getSettingsPaths } from '../load/added-directories.ts';
import { isAgentsFile } from '../load/agents-flag.ts';
import { DISABLE_SKILLS_FLAG } from '../load/session-flags.ts';
import { loadValidSettings } from '../load/sources.ts';
import { overridesAgentMode } from '../resolve/permission-mode.ts';
import { Session } from '../resolve/session.ts';
import type { Config } from '../types.ts';

const FLAG_SETTINGS_FILE = 'flag-settings.json';

const FLAG_AGENTS_FILE = 'flag-agents.json';

const AGENT_KEYS = { description: 'type', prompt: 'type', model: 'value', effort: 'value' } as const;

/** The text of a flag that takes JSON or the path of a JSON file. */
function readJsonFlag({ workspace, assumptions }: OriginalProject, name: string): string | undefined {
  const flag = getFlagValue(assumptions.args, name);
  if (flag?.value.trimStart().startsWith('{')) return flag.value;
  return flag && !flag.isDynamic ? workspace.readFile(workspace.resolvePath(workspace.start, flag.value)) : undefined;
}

/** The action writes its `settings` input over the keys of the user's file. */
export function mergeUserSettings(fileText: string | undefined, input: Setting): string {
  const [file, inline] = [fileText ?? '{}', input.value].map((text) => parseJson(text).data);
  return isRecord(inline) ? JSON.stringify({ ...(isRecord(file) && file), ...inline }) : (fileText ?? '{}');
}

/** The settings of the copy have no permission mode, so it starts in the mode that the newest release selects. */
export function createNewestSession({ loaded, assumptions }: OriginalProject): Session {
  return new Session(loaded.config as Config, createBehaviourLookup(data, data.verified.through), assumptions.launch);
}

/** Each directory of `--add-dir` or `permissions.additionalDirectories`, with its path below the home directory of the copy. */
export function getAddedDirectories(context: LoadContext): [from: string, to: string][] {
  const paths = [...getAddDirPaths(context), ...getSettingsPaths(context, loadValidSettings(context))];
  return paths.map((path, index) => [path, `added/${index}`]);
}

/** `files` and `inlineSources` have the files that `hostArgs` refers to. The latter are not redacted yet. */
export function redactFlags(
  original: OriginalProject,
): Required<Pick<RedactedConfig, 'hostArgs' | 'files' | 'inlineSources'>> {
  const { launch, args } = original.assumptions;
  const getValue = (name: string): string | undefined => getFlagValue(args, name)?.value;
  const [settings, agents] = [readJsonFlag(original, '--settings'), readJsonFlag(original, '--agents')];
  const agentsCopy = agents && redactJson(agents, () => AGENT_KEYS);
  const hasAgentsFile = agentsCopy !== undefined && isAgentsFile(getFlagValue(args, '--agents'));
  const flags = formatFlags({
    model: launch.mainModel?.value ?? getValue('--model'),
    effort: getValue('--effort'),
    agent: getValue('--agent'),
    agents: hasAgentsFile ? `<home>/${FLAG_AGENTS_FILE}` : agentsCopy,
    settings: settings && `<home>/${FLAG_SETTINGS_FILE}`,
  });
  flags.push(...['--bare', DISABLE_SKILLS_FLAG].filter((flag) => hasFlag(args, flag)));
  // Of the modes that override an agent's own, this one needs no classifier and grants the least.
  if (overridesAgentMode(createNewestSession(original))) flags.push('--permission-mode=acceptEdits');
  const addedPaths = getAddedDirectories(getLoadContext(original)).map(([, path]) => path);
  flags.push(...addedPaths.map((path) => `--add-dir=<home>/${path}`));
  // An empty list disables every source, so it is passed too.
  const sources = getValue('--setting-sources');
  const path = `~/${FLAG_SETTINGS_FILE}`;
  return {
    hostArgs: sources === undefined ? flags : [...flags, `--setting-sources=${sources}`],
    files: {
      ...Object.fromEntries(addedPaths.map((path) => [`~/${path}/.keep`, ''])),
      ...(hasAgentsFile && { [`~/${FLAG_AGENTS_FILE}`]: agentsCopy }),
    },
    inlineSources: settings ? { [path]: settings } : {},
  };
}
