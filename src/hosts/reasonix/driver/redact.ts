import { stringify } from 'smol-toml';
import { isRecord } from '../../../core/collections.ts';
import { UsageError } from '../../../core/errors.ts';
import type { KeyPath } from '../../../core/setting.ts';
import type { LoadedProject } from '../../../engine/host.ts';
import type { OriginalProject, RedactedConfig } from '../../../verify/driver.ts';
import { formatFlags, type RedactionRule } from '../../../verify/redact/data.ts';
import { redactMarkdown, maskMarkdown } from '../../../verify/redact/markdown.ts';
import { isAbsolute, join, getRelativePath } from '../../../workspace/paths.ts';
import { unindentFences } from '../../shared/definition-files.ts';
import type { Field } from '../../shared/field.ts';
import { findGitRoot, getLoadContext, resolveVariablePath } from '../../shared/projects.ts';
import { APPROVALS_FILE } from '../load/approvals.ts';
import { classifyEndpoint } from '../load/providers.ts';
import { CONFIG_SCHEMA, getMemberSchema, type Schema } from '../load/schema.ts';
import { parseSkill } from '../load/skill-file.ts';
import { DIRECTORY_KEYS, resolveDirectories } from '../load/skills.ts';
import { DEFAULT_HOME, MACOS_LEGACY_HOME, resolveLayout, readConfig } from '../load/config-files.ts';
import type { Config, Input } from '../types.ts';
import { DEEPSEEK_PROTOCOL, DEEPSEEK_STUB_URL, PRESETS_MARKER, STUB_CONNECTION } from './stub-providers.ts';

const SKILL_VALUE_KEYS = new Set(['name', 'runas', 'context', 'model', 'effort']);
/** Only the presence of these keys affects the resolution. */
const SKILL_PRESENCE_KEYS = new Set(['description', 'agent', 'allowed-tools']);

const INVALID_TOML = 'invalid\n';

/** Maps a workspace path into the sandbox, which has only a project and a home directory. */
function toSandboxPath(path: string): string {
  return isAbsolute(path) || path.startsWith('..') ? join('~/elsewhere', path.replace(/:|\.\./g, '_')) : path;
}

function toPlaceholderPath(path: string): string {
  const homeRelativePath = getRelativePath('~', toSandboxPath(path));
  return homeRelativePath === undefined ? `<repo>/${path}` : `<home>/${homeRelativePath}`;
}

function getSkillKeyRule(key: string): RedactionRule | undefined {
  if (SKILL_VALUE_KEYS.has(key.toLowerCase())) return 'value';
  return SKILL_PRESENCE_KEYS.has(key.toLowerCase()) ? 'type' : undefined;
}

/** Keeps only the keys at `paths`. A key without a value has no path; it would be serialized as `null`. */
function createPathRule(paths: readonly KeyPath[]): (key: string) => RedactionRule | undefined {
  return (key) => {
    const subpaths = paths.filter(([first]) => first === key).map((path) => path.slice(1));
    if (subpaths.some((path) => path.length > 0)) return createPathRule(subpaths);
    return subpaths.length > 0 ? getSkillKeyRule(key) : undefined;
  };
}

function redactSkill(text: string): string {
  const { keys, error } = parseSkill(text);
  if (error) return maskMarkdown(unindentFences(text), getSkillKeyRule);
  const settings = [...SKILL_VALUE_KEYS, ...SKILL_PRESENCE_KEYS].flatMap((key) => keys.get(key) ?? []);
  return redactMarkdown(unindentFences(text), createPathRule(settings.map(({ sourceRef }) => sourceRef?.key ?? [])));
}

type Rewriter = (field: Field, copy: unknown) => unknown;

/** Copies the parts of a valid `field` that `schema` lists. `rewrite` may replace the copy of any member. */
function copyModelSettings(field: Field, schema: Schema, rewrite: Rewriter): unknown {
  if (typeof schema === 'string') return field.value;
  const members = [...field.items, ...field.members].flatMap((member) => {
    const memberSchema = getMemberSchema(member, schema);
    if (!memberSchema) return [];
    return [[member.name, rewrite(member, copyModelSettings(member, memberSchema, rewrite))] as const];
  });
  if (Array.isArray(field.value)) return members.map(([, copy]) => copy);
  return isRecord(field.value) ? Object.fromEntries(members) : undefined;
}

function usesMaxEffort({ config, subagents }: LoadedProject<Config, Input>): boolean {
  const skillSettings = subagents.flatMap(({ input }) => (input === 'main' ? [] : [input.frontMatter, input.mapped]));
  const owners = [...skillSettings, config.shared, config.flags, ...config.providers, { effort: config.roleEffort }];
  return owners.some(({ effort }) => effort?.value.toLowerCase() === 'max');
}

/** Whether only providers on DeepSeek's API list models with its prefix, so that a rename may apply to the whole copy. */
function isDeepSeekOnly({ providers }: Config): boolean {
  return providers.every(
    ({ endpoint, models }) => endpoint === 'deepseek' || !models.some((id) => id.startsWith('deepseek')),
  );
}

export function redactConfig(project: OriginalProject<Config, Input>): RedactedConfig {
  const { workspace, assumptions, files } = project;
  const { config } = project.loaded;
  const context = getLoadContext(project);
  const { root, home, isIsolated, userFiles } = resolveLayout(context);
  if (config.isUserFileRejected) throw new UsageError('Fix your Reasonix config first: `check --user` shows the line');

  const userPath = userFiles.find((path) => files.has(path));
  const needsMaxEffort = usesMaxEffort(project.loaded);
  const rewrite: Rewriter = (field, copy) => {
    const [table, key] = field.key.map((part) => String(part).toLowerCase());
    if (field.key.length !== 2) return copy;
    if (table === 'skills' && DIRECTORY_KEYS.includes(key ?? '')) {
      return resolveDirectories(workspace, root, assumptions, field).map(toPlaceholderPath);
    }
    if (table !== 'providers' || !isRecord(copy)) return copy;
    if (classifyEndpoint(field) !== 'deepseek' || field.get('reasoning_protocol').exists)
      return { ...copy, ...STUB_CONNECTION };
    const hasLevels = field.get('supported_efforts').exists || field.get('default_effort').exists;
    return {
      ...copy,
      ...DEEPSEEK_PROTOCOL,
      ...STUB_CONNECTION,
      ...(needsMaxEffort && !hasLevels && { base_url: DEEPSEEK_STUB_URL }),
    };
  };
  const redactConfigFile = (path: string): string => {
    const file = readConfig(workspace, path);
    return file && !file.rejection ? stringify(copyModelSettings(file.content, CONFIG_SCHEMA, rewrite)) : INVALID_TOML;
  };

  // The sandbox runs the Linux build, which does not read the directories of Windows and macOS.
  const toCopyPath = (path: string): string => {
    const relativePath =
      getRelativePath(MACOS_LEGACY_HOME, path) ?? (isIsolated ? undefined : getRelativePath(home, path));
    const isShadowed = path !== userPath && userFiles.includes(path);
    return toSandboxPath(relativePath === undefined || isShadowed ? path : join(DEFAULT_HOME, relativePath));
  };

  const copies: RedactedConfig['files'] = {};
  for (const [path, text] of files) {
    if (path.endsWith('.json')) continue;
    copies[toCopyPath(path)] = path.endsWith('.toml') ? redactConfigFile(path) : redactSkill(text);
  }
  const approvals = config.providers.flatMap(({ name, approval }) =>
    approval && approval !== 'missing' ? { kind: 'provider', name } : [],
  );
  if (approvals.length > 0) copies[toCopyPath(join(home, APPROVALS_FILE))] = JSON.stringify({ version: 1, approvals });
  if (config.providers.length === 0) {
    const userFile = toCopyPath(userPath ?? join(home, 'config.toml'));
    copies[userFile] = `${copies[userFile]?.replace(/^providers = \[\]$/im, '') ?? ''}\n${PRESETS_MARKER}\n`;
  }

  const model = assumptions.launch.mainModel ?? config.flags.model;
  const dir = root === findGitRoot(workspace, workspace.start) ? undefined : toPlaceholderPath(root);
  const xdgHome = resolveVariablePath(context, assumptions.env.XDG_CONFIG_HOME);
  return {
    files: copies,
    env: {
      ...(isIsolated && { REASONIX_HOME: toPlaceholderPath(home) }),
      ...(xdgHome && { XDG_CONFIG_HOME: toPlaceholderPath(xdgHome) }),
    },
    launch: { renamesModels: isDeepSeekOnly(config) },
    hostArgs: formatFlags({ dir, model: model?.value, effort: config.flags.effort?.value }),
  };
}
