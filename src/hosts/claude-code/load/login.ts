/** Infers how the user is signed in. It keeps the names of credentials and of the plan, and opens no credentials file. */

import { getOrCompute, getValueAtPath, isRecord } from '../../../core/collections.ts';
import type { Setting } from '../../../core/setting.ts';
import { parseJson } from '../../../workspace/json.ts';
import { LIMITS } from '../../../workspace/limits.ts';
import { getChildPath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { LoadContext } from '../../shared/projects.ts';
import type { Login } from '../behaviours.ts';
import { KEY_VARIABLES, OAUTH_TOKEN } from './login-variables.ts';
import { createVariableLookup, type SettingsFile } from './settings-files.ts';

/** By `oauthAccount.organizationType`. Ultra has the defaults of Max. */
const PLANS = new Map<unknown, Login>([
  ['claude_pro', 'pro'],
  ['claude_max', 'max'],
  ['claude_ultra', 'max'],
  ['claude_team', 'team'],
  ['claude_enterprise', 'enterprise'],
]);

/** Each complete set selects a Console profile or federation, which takes precedence over a saved login. */
const PROFILE_VARIABLES = [['ANTHROPIC_PROFILE'], ['ANTHROPIC_FEDERATION_RULE_ID', 'ANTHROPIC_ORGANIZATION_ID']];

/** All that is kept of `~/.claude.json`. */
interface Account {
  plan?: Login;
  hasTeammateDefault?: true;
  /** The absolute paths whose trust dialog the user has accepted. */
  trustedPaths: string[];
}

const accountCache = new WeakMap<Workspace, Map<string, Account>>();

function parseAccount(text = ''): Account {
  const { data } = parseJson(text);
  const plan = PLANS.get(getValueAtPath(data, ['oauthAccount', 'organizationType']));
  // A Team Premium seat has the defaults of Max.
  const isPremium = plan === 'team' && getValueAtPath(data, ['oauthAccount', 'seatTier']) === 'team_premium';
  const hasTeammateDefault = getValueAtPath(data, ['teammateDefaultModel']) !== undefined;
  const projects = getValueAtPath(data, ['projects']);
  const trustedPaths = Object.keys(isRecord(projects) ? projects : {}).filter(
    (path) => getValueAtPath(projects, [path, 'hasTrustDialogAccepted']) === true,
  );
  return { plan: isPremium ? 'max' : plan, hasTeammateDefault: hasTeammateDefault || undefined, trustedPaths };
}

/** Returns `undefined` without `--user`, and for a CI step, which runs on another machine. */
export function readAccount({ workspace, directory, env, isCiStep }: LoadContext): Account | undefined {
  if (!workspace.hasHome || isCiStep) return undefined;
  const path = getChildPath(workspace.resolvePath(directory, env.CLAUDE_CONFIG_DIR?.value || '~'), '.claude.json');
  const accounts = getOrCompute(accountCache, workspace, () => new Map<string, Account>());
  // The file also has the user's project history, so it can exceed the limits of a settings file.
  return getOrCompute(accounts, path, () => parseAccount(workspace.readFile(path, LIMITS.lockfileBytes)));
}

/** The login of the credential with the highest precedence, or `undefined` if none is visible. */
export function inferLogin(
  context: LoadContext,
  files: readonly SettingsFile[],
  account?: Account,
): Setting | undefined {
  const keyName =
    KEY_VARIABLES.find(createVariableLookup(files, context)) ??
    (files.some(({ root }) => root.get('apiKeyHelper').string) ? 'apiKeyHelper' : undefined);
  if (keyName) return { value: 'api-key', origin: keyName };
  // The host ignores a token in project and local settings.
  const trustedFiles = files.filter(({ scope }) => scope);
  const getVariable = createVariableLookup(trustedFiles, context);
  if (getVariable(OAUTH_TOKEN)) return { value: 'token', origin: OAUTH_TOKEN };
  const profileName = PROFILE_VARIABLES.find((names) => names.every(getVariable))?.[0];
  if (profileName) return { value: 'api-key', origin: profileName };
  return account?.plan && { value: account.plan, origin: 'the account data' };
}
