import { formatDate } from '../core/dates.ts';
import { UsageError } from '../core/errors.ts';
import { formatList } from '../core/format.ts';
import type { Assume } from '../core/options.ts';
import type { KeyPath, Setting } from '../core/setting.ts';
import type { Assumptions, Host } from '../engine/host.ts';
import { splitHostPrefix } from './hosts.ts';
import { getConfigDirectory } from './load-config.ts';
import { getConfig, type Request } from './request.ts';

const OPTION_NAMES = {
  env: '--env',
  provider: '--provider',
  login: '--login',
  mainModel: '--main-model',
  spawnModel: '--spawn-model',
};

/** Returns the `sourceRef` or `origin` of the value at `key` in an {@link Assume}. */
type ProvenanceLookup = (key: [keyof typeof OPTION_NAMES, ...string[]]) => Omit<Setting, 'value'>;

const omitUndefined = <Fields extends object>(fields: Fields): Partial<Fields> =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>;

/** The defined values of `overrides` take precedence over those of `base`. */
export function mergeAssumptions(base: Assumptions, overrides: Partial<Assumptions>): Assumptions {
  const launch = { ...base.launch, ...omitUndefined(overrides.launch ?? {}) };
  return { ...base, ...omitUndefined(overrides), launch, env: { ...base.env, ...overrides.env } };
}

function toAssumptions(host: Host, assume: Assume, getProvenance: ProvenanceLookup): Partial<Assumptions> {
  const getSetting = (key: 'provider' | 'login' | 'mainModel' | 'spawnModel'): Setting | undefined => {
    const { host: hostId = host.id, value } = splitHostPrefix(assume[key] ?? '');
    return value && hostId === host.id ? { value, ...getProvenance([key]) } : undefined;
  };
  const getChoice = (key: 'provider' | 'login', choices: readonly string[] | undefined): Setting | undefined => {
    const setting = choices && getSetting(key);
    if (!setting || choices.includes(setting.value)) return setting;
    const source = setting.origin ?? `${setting.sourceRef?.path}: ${setting.sourceRef?.key?.join('.')}`;
    throw new UsageError(`${source} must be ${formatList(choices, Infinity, 'or')}`);
  };
  const [provider, login] = [getChoice('provider', host.providers), getChoice('login', host.logins)];
  const { resumed, planMode, managedSettings, env = {} } = assume;
  const [mainModel, spawnModel] = [getSetting('mainModel'), getSetting('spawnModel')];
  const variables = Object.entries(env).map(([name, value]) => [name, { value, ...getProvenance(['env', name]) }]);
  const launch = { provider, login, mainModel, spawnModel, resumed, planMode };
  return { launch, env: Object.fromEntries(variables), managedSettings };
}

/** Converts `assume`, which is the value at `keyPath` in the config file. */
export function getConfiguredAssumptions(
  request: Request,
  host: Host,
  assume: Assume,
  keyPath: KeyPath,
): Partial<Assumptions> {
  const { workspace, config } = request;
  const managedSettings =
    assume.managedSettings && workspace.resolvePath(getConfigDirectory(request), assume.managedSettings);
  if (managedSettings && workspace.getKind(managedSettings) !== 'file') {
    throw new UsageError(`${config?.path}: ${keyPath.join('.')}.managedSettings is not a file in the repo`);
  }
  const getProvenance: ProvenanceLookup = (key) => ({ sourceRef: { path: config?.path, key: [...keyPath, ...key] } });
  return toAssumptions(host, { ...assume, managedSettings }, getProvenance);
}

/** The assumptions of all setups of `host`. Options override the config file, which overrides the environment. */
export function getCommonAssumptions(request: Request, host: Host, extraDirectories: readonly string[]): Assumptions {
  const inherited = Object.entries(request.environment ?? {});
  const env = Object.fromEntries(inherited.map(([name, value = '']) => [name, { value, origin: 'the environment' }]));
  return [
    getConfiguredAssumptions(request, host, getConfig(request).assume ?? {}, ['assume']),
    toAssumptions(host, request.options, ([key]) => ({ origin: OPTION_NAMES[key] })),
  ].reduce<Assumptions>(mergeAssumptions, { launch: { date: formatDate(new Date()) }, env, extraDirectories });
}

/** One phrase per assumption. Only variables in `host.variables` are shown, because others may contain secrets. */
export function formatUserAssumptions(host: Host, { launch, env, managedSettings }: Assumptions): string[] {
  return [
    ...host.variables.flatMap((name) => (Object.hasOwn(env, name) ? `${name}=${env[name]?.value}` : [])),
    launch.provider && `provider ${launch.provider.value}`,
    launch.login && `login ${launch.login.value}`,
    launch.mainModel && `main model ${launch.mainModel.value}`,
    launch.spawnModel && `each spawn asks for ${launch.spawnModel.value}`,
    launch.resumed && 'subagents are resumed',
    launch.planMode && 'plan mode',
    managedSettings && `managed settings in ${managedSettings}`,
  ].filter((phrase) => typeof phrase === 'string');
}
