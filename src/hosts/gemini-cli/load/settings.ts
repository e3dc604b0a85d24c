import { isRecord } from '../../../core/collections.ts';
import { formatMessage } from '../../../core/message.ts';
import type { Setting } from '../../../core/setting.ts';
import { parseJson } from '../../../workspace/json.ts';
import { hasByteOrderMark, type ParseResult } from '../../../workspace/parse-result.ts';
import { dirname, join } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { LoadError } from '../../shared/diagnostics.ts';
import { Field, type Dialect } from '../../shared/field.ts';
import { resolveVariablePath, type LoadContext } from '../../shared/projects.ts';
import { createMessage } from '../messages.ts';

export const SETTINGS_FILE = '.gemini/settings.json';

/** The host expands `$NAME` and `${NAME}`. The variable may hold a secret, so the audit treats the value as dynamic. */
const DIALECT: Dialect = { dynamicPattern: /\$[\w{]/ };

/** A settings file, or the `settings` input of the host's action. */
export interface SettingsSource {
  root: Field;
  loadError?: LoadError;
  isDynamic?: boolean;
}

export function parseSettings(text: string): ParseResult {
  if (hasByteOrderMark(text)) return { error: { message: createMessage('byteOrderMark'), line: 1 } };
  const parsed = parseJson(text, { comments: true });
  if (parsed.error || isRecord(parsed.data)) return parsed;
  return { error: { message: createMessage('nonObjectRoot'), line: 1 } };
}

export function getHomeDirectory(context: LoadContext): string {
  return resolveVariablePath(context, context.env.GEMINI_CLI_HOME) ?? '~';
}

export function getUserDirectory(context: LoadContext): string {
  return context.userDirectory ?? join(getHomeDirectory(context), dirname(SETTINGS_FILE));
}

/** The paths of the system settings and the system defaults, if `context` names them. */
export function getSystemFilePaths(context: LoadContext): { system?: string; defaults?: string } {
  const { env, managedSettings } = context;
  const system = resolveVariablePath(context, env.GEMINI_CLI_SYSTEM_SETTINGS_PATH) ?? managedSettings;
  const defaults = resolveVariablePath(context, env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH);
  return { system, defaults: defaults ?? (system && join(dirname(system), 'system-defaults.json')) };
}

function readSettingsFile(workspace: Workspace, path: string | undefined): SettingsSource | undefined {
  const parsed = path ? workspace.parseFile(path, parseSettings) : undefined;
  if (!path || !parsed) return undefined;
  const { data, error } = parsed;
  const cause = error && createMessage('invalidSettings', { file: path, cause: error.message });
  const loadError = cause && { sourceRef: { path, line: error.line }, cause };
  return { root: Field.fromFile(path, data, DIALECT), loadError };
}

function parseActionInput({ value, sourceRef, isDynamic }: Setting): SettingsSource {
  const { data, error } = parseSettings(value);
  const file = createMessage('actionInput');
  const loadError = error && { sourceRef, cause: createMessage('invalidSettings', { file, cause: error.message }) };
  return { root: Field.fromInline({ sourceRef, origin: formatMessage(file) }, data, DIALECT), loadError, isDynamic };
}

/** The settings of the project in `directory`, highest precedence first. */
export function readSettings(context: LoadContext): SettingsSource[] {
  const { workspace, directory, userSettings: input } = context;
  const { system, defaults } = getSystemFilePaths(context);
  return [
    readSettingsFile(workspace, system),
    // The action overwrites the project's file with its `settings` input.
    input?.value ? parseActionInput(input) : readSettingsFile(workspace, join(directory, SETTINGS_FILE)),
    readSettingsFile(workspace, join(getUserDirectory(context), 'settings.json')),
    readSettingsFile(workspace, defaults),
  ].filter((source) => source !== undefined);
}
