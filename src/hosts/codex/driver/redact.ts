import { stringify } from 'smol-toml';
import { isRecord, getValueAtPath } from '../../../core/collections.ts';
import { UsageError } from '../../../core/errors.ts';
import { MANAGED_SETTINGS_PATH } from '../../../verify/case.ts';
import type { OriginalProject, RedactedConfig } from '../../../verify/driver.ts';
import { formatFlags, redactData, redactToml } from '../../../verify/redact/data.ts';
import { basename, dirname, isAbsolute, join, getRelativePath } from '../../../workspace/paths.ts';
import { parseToml } from '../../../workspace/toml.ts';
import { Field } from '../../shared/field.ts';
import { getLoadContext, resolveWorkingDirectory, type LoadContext } from '../../shared/projects.ts';
import { parseCommandLine } from '../load/command-line.ts';
import { isEmptyRole } from '../load/definitions.ts';
import { readRoleSources, type RoleFile, type RoleSource } from '../load/role-files.ts';
import { findUserDirectory, getConfigSources, getDirectoryFlag, USER_CONFIG, USER_DIRECTORY } from '../load/sources.ts';
import type { Config, Distrust, Input } from '../types.ts';
import { ALLOWED_CONFIG_KEYS, getAllowedRoleKeys } from './allowed-keys.ts';

type Project = OriginalProject<Config, Input>;

/** Codex skips an empty role file, so this is added to a role file that redaction would leave empty. */
const PLACEHOLDER_SETTING = 'hide_agent_reasoning = false';

/** The spawn tool accepts a role only if at least one is loaded. This one makes a rejected role observable. */
const PLACEHOLDER_ROLE = 'agents.subagent-audit-spare.description="x"';

/** Maps `path` to its path in the redacted copy, whose user directory is always `~/.codex`. */
function getCopyPath(context: LoadContext, path: string): string {
  if (path === context.managedSettings) return MANAGED_SETTINGS_PATH;
  const userDirectory = findUserDirectory(context);
  const relativePath = userDirectory === undefined ? undefined : getRelativePath(userDirectory, path);
  if (relativePath !== undefined) return join(USER_DIRECTORY, relativePath);
  if (!isAbsolute(path) && !getRelativePath('..', path)) return path;
  throw new UsageError(`Cannot copy ${path}: it is outside the project`);
}

/** Rewrites every `config_file`, so that none refers to an unredacted file. */
function redactConfigFile(context: LoadContext, text: string, roles: readonly RoleSource[]): string {
  const redacted = redactToml(text, ALLOWED_CONFIG_KEYS);
  const { data } = parseToml(redacted);
  for (const { table, file } of roles) {
    const declaration = table && getValueAtPath(data, ['agents', table.name]);
    if (!file || !isRecord(declaration)) continue;
    const path = getCopyPath(context, file.path);
    declaration.config_file = path.startsWith('~/') ? `<home>${path.slice(1)}` : `<repo>/${path}`;
  }
  return data ? stringify(data) : redacted;
}

function redactRoleFile({ workspace }: Project, { path, data }: RoleFile): string {
  const text = redactToml(workspace.readFile(path) ?? '', getAllowedRoleKeys(Field.fromFile(path, data)));
  return isEmptyRole(parseToml(text).data) && !isEmptyRole(data) ? `${text}\n${PLACEHOLDER_SETTING}\n` : text;
}

function toAssignments(data: unknown, key: readonly string[] = []): string[] {
  if (!isRecord(data)) return [`${key.join('.')}=${JSON.stringify(data)}`];
  return Object.entries(data).flatMap(([name, value]) => toAssignments(value, [...key, name]));
}

function buildHostArgs({ workspace, assumptions, loaded }: Project, directory: string): string[] {
  const { distrust } = loaded.config;
  const { model, profile, overrides } = parseCommandLine(assumptions.args);
  const assignments = overrides.reverse().flatMap(({ value }) => toAssignments(redactData(value, ALLOWED_CONFIG_KEYS)));
  return [
    ...formatFlags({ model: (assumptions.launch.mainModel ?? model)?.value, profile: profile?.value }),
    ...formatFlags({
      cd: directory === workspace.start ? undefined : `<repo>/${directory}`,
      sandbox: distrust?.isSandboxWritable ? 'workspace-write' : undefined,
    }),
    ...(distrust?.hasTrustFlag ? ['--trust'] : []),
    ...[...assignments, PLACEHOLDER_ROLE].flatMap((assignment) => ['-c', assignment]),
  ];
}

/** An entry for another path keeps the project unlisted. */
function formatProjectsTable({ isExplicit }: Distrust): string {
  return stringify({ projects: { [isExplicit ? '<repo>' : '/elsewhere']: { trust_level: 'untrusted' } } });
}

export function redactConfig(project: Project): RedactedConfig {
  const { workspace, loaded } = project;
  const context = getLoadContext(project);
  if (loaded.config.layers.some(({ features }) => features.catalogueSource === 'model_catalog_json')) {
    throw new UsageError('Cannot verify a Codex project that sets model_catalog_json');
  }
  const files: RedactedConfig['files'] = {};
  const links: RedactedConfig['links'] = {};
  const sources = getConfigSources(context, loaded.config.profileFlag);
  for (const [layerIndex, source] of sources.entries()) {
    const roles = readRoleSources(workspace, source, layerIndex);
    for (const file of roles.flatMap((role) => role.file ?? [])) {
      const copyPath = getCopyPath(context, file.path);
      const target = file.isLink ? `${basename(copyPath)}.target` : basename(copyPath);
      if (file.isLink) links[copyPath] = target;
      files[join(dirname(copyPath), target)] = redactRoleFile(project, file);
    }
    const text = source.isFileIgnored ? undefined : workspace.readFile(source.path);
    if (text !== undefined) files[getCopyPath(context, source.path)] = redactConfigFile(context, text, roles);
  }
  const directory = resolveWorkingDirectory(context, getDirectoryFlag(context));
  if (directory !== workspace.start) files[getCopyPath(context, join(directory, '.keep'))] = '';
  const { distrust } = loaded.config;
  if (distrust) files[USER_CONFIG] = `${files[USER_CONFIG] ?? ''}\n${formatProjectsTable(distrust)}`;
  return { files, links, hostArgs: buildHostArgs(project, directory), launch: distrust && { trusted: false } };
}
