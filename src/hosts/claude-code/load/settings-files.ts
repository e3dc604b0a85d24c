import type { Setting, SourceRef } from '../../../core/setting.ts';
import type { Assumptions } from '../../../engine/host.ts';
import { parseJson, parseJsonc } from '../../../workspace/json.ts';
import type { ParseError, ParseResult } from '../../../workspace/parse-result.ts';
import { getChildPath } from '../../../workspace/paths.ts';
import { Field } from '../../shared/field.ts';
import { getFlagValue } from '../../shared/flags.ts';
import { getEffectiveField } from '../../shared/layers.ts';
import type { LoadContext } from '../../shared/projects.ts';
import type { Layer } from '../types.ts';
import { findManagedSettings, listDropInFiles } from './managed.ts';

/** A settings file, or inline settings from a flag or a workflow input. */
export interface SettingsFile {
  /** `undefined` for inline settings. */
  path?: string;
  /** The flag or input that contains inline settings. */
  sourceRef?: SourceRef;
  /** Has no value if there is an `error`. */
  root: Field;
  /** The result of allowing comments and trailing commas, which shows the keys that are lost to an `error`. */
  lenientRoot: Field;
  error?: ParseError;
  scope?: Layer['scope'];
  isInProject?: true;
  requires?: Layer['requires'];
}

/** `rootLocal` is that of the git root or of the main checkout, if the host starts elsewhere. */
export type SettingsDirectories = Partial<Record<'project' | 'local' | 'rootLocal' | 'user', string>>;

type ParsedSettings = ParseResult & { lenientData: unknown };

function parseSettings(text: string): ParsedSettings {
  const parsed = /\S/.test(text) ? parseJson(text) : { data: {} };
  return { ...parsed, lenientData: parsed.data ?? parseJsonc(text).data };
}

function createSettingsFile(path: string, { data, lenientData, error }: ParsedSettings): SettingsFile {
  return { path, root: Field.fromFile(path, data), lenientRoot: Field.fromFile(path, lenientData), error };
}

function parseInlineSettings(setting: Setting): SettingsFile {
  const { sourceRef } = setting;
  const parsed = parseSettings(setting.value);
  // A workflow input can name a file, in which case `setting` is that whole file.
  if (sourceRef?.path && !sourceRef.key && !sourceRef.line) return createSettingsFile(sourceRef.path, parsed);
  const lenientRoot = Field.fromInline(setting, parsed.lenientData);
  return { sourceRef, root: Field.fromInline(setting, parsed.data), lenientRoot, error: parsed.error };
}

/** Every source of settings, highest precedence first. */
export function loadSettingsFiles(context: LoadContext, directories: SettingsDirectories): SettingsFile[] {
  const { workspace, directory, userSettings, args } = context;
  const { local, rootLocal, project, user } = directories;
  const managedSettings = findManagedSettings(context);
  const dropIns = managedSettings === undefined ? [] : listDropInFiles(workspace, managedSettings);
  const readFile = (path: string | undefined): SettingsFile | undefined => {
    if (path === undefined) return undefined;
    const parsed = workspace.parseFile(path, parseSettings);
    return parsed && createSettingsFile(path, parsed);
  };
  const readFlag = (flag: Setting): SettingsFile | undefined => {
    if (flag.value.trimStart().startsWith('{')) return parseInlineSettings(flag);
    return flag.isDynamic ? undefined : readFile(workspace.resolvePath(directory, flag.value));
  };
  const addScope = (scope: Layer['scope'], file?: SettingsFile): SettingsFile | undefined => file && { ...file, scope };
  const addRequirement = (requires: Layer['requires'], file?: SettingsFile): SettingsFile | undefined =>
    file && { ...file, requires };
  const readProjectFile = (parent: string | undefined, name: string): SettingsFile | undefined => {
    const file = readFile(parent && getChildPath(parent, name));
    return file && { ...file, isInProject: true };
  };
  const flag = getFlagValue(args, '--settings');
  return [
    ...dropIns.map((path) => addRequirement('managedDropIns', addScope('managed', readFile(path)))),
    addScope('managed', readFile(managedSettings)),
    flag && readFlag(flag),
    addRequirement('rootLocalSettings', readProjectFile(rootLocal, 'settings.local.json')),
    readProjectFile(local, 'settings.local.json'),
    readProjectFile(project, 'settings.json'),
    addScope('user', userSettings && parseInlineSettings(userSettings)),
    addScope('user', readFile(user && getChildPath(user, 'settings.json'))),
  ].filter((file) => file !== undefined);
}

/** Returns a variable's value, which may be a secret. An empty value counts as not set. */
export type VariableLookup = (name: string) => Setting | undefined;

/** For the variables that are read while loading. The `env` of `files` takes precedence over the shell's. */
export function createVariableLookup(files: readonly SettingsFile[], { env }: Assumptions): VariableLookup {
  const roots = files.map(({ root }) => root);
  return (name) => {
    const setting = getEffectiveField(roots, 'env', name)?.scalarSetting ?? env[name];
    return setting?.value ? setting : undefined;
  };
}
