/** Decides whether a session has the built-in `web-fetch`. A server-side flag enables it, and a variable overrides that. */

import type { Launch } from '../../../engine/host.ts';
import type { Config } from '../types.ts';
import type { VariableLookup } from './settings-files.ts';
import { DISABLE_WEB_FETCH, isTruthy, PROVIDER_SWITCHES, WEB_FETCH_AGENT } from './variables.ts';

export const WEB_FETCH = 'web-fetch';

/** Any value of these keeps the session from fetching feature flags. */
export const OPT_OUT_VARIABLES = [
  'ANTHROPIC_BASE_URL',
  'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
  'DISABLE_TELEMETRY',
];

/** A true value of these does. */
export const OPT_OUT_SWITCHES = ['CLAUDE_CODE_DISABLE_FEATURE_FLAGS', 'DISABLE_GROWTHBOOK', 'DO_NOT_TRACK'];

const LOGINS_WITHOUT_PLAN = [undefined, 'api-key', 'token'];

/** `getStartupVariable` omits the settings in the project, which the host applies after it has listed its agents. */
export function readWebFetch(getVariable: VariableLookup, getStartupVariable: VariableLookup): Config['webFetch'] {
  const isEnabled = (name: string): boolean => isTruthy(getVariable(name)?.value ?? '');
  const override = getStartupVariable(WEB_FETCH_AGENT);
  const hasOptOut = OPT_OUT_VARIABLES.some(getVariable) || OPT_OUT_SWITCHES.some(isEnabled);
  const isCloud = PROVIDER_SWITCHES.some(([, name]) => isEnabled(name));
  return {
    isEnabled: isEnabled(DISABLE_WEB_FETCH) ? false : override && isTruthy(override.value),
    flagBlocker: hasOptOut ? 'variable' : isCloud ? 'provider' : undefined,
  };
}

/** Whether the session receives the flags of a subscription on the Anthropic API. */
export function hasSubscriptionFlags({ login, webFetch }: Config, launch: Launch): boolean {
  const isCloud = launch.provider ? launch.provider.value !== 'anthropic' : webFetch?.flagBlocker === 'provider';
  const hasPlan = !LOGINS_WITHOUT_PLAN.includes((launch.login ?? login)?.value);
  return hasPlan && !isCloud && webFetch?.flagBlocker !== 'variable';
}

export function hasWebFetch(config: Config, launch: Launch): boolean {
  return config.webFetch?.isEnabled ?? hasSubscriptionFlags(config, launch);
}
