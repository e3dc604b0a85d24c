import { UsageError } from '../core/errors.ts';
import { formatList } from '../core/format.ts';
import { HOSTS } from '../hosts/index.ts';

export interface Flag {
  /** The placeholder of the value in the help. Unset for a boolean flag. */
  value?: string;
  multiple?: true;
  short?: string;
  help: string;
}

const HOST_IDS = HOSTS.map(({ id }) => id);

export const FLAGS = {
  host: { value: 'ID', multiple: true, help: `${formatList(HOST_IDS, Infinity, 'or')} (default: those present)` },
  range: {
    value: 'RANGE',
    multiple: true,
    help: 'A semver range or one version; HOST@RANGE when there are several hosts',
  },
  format: {
    value: 'F[:FILE]',
    multiple: true,
    help: 'The output format; with :FILE it goes to that file. Repeat it for several',
  },
  'fail-on': { value: 'LEVEL', help: 'error (default), warning, note or never' },
  base: { value: 'REF', help: 'Compare with this commit, also across a bump of the pinned version' },
  staged: { help: "Compare git's index with HEAD, ignoring unstaged and untracked files" },
  'max-price-ratio': { value: 'N', help: "Fail a change that multiplies a subagent's list price by more than N" },
  at: { value: 'VERSION', help: 'The release to explain (default: the newest in range), or to forecast' },
  since: { value: 'DATE', help: 'The first day, as YYYY-MM-DD (default: the last 30 days)' },
  'all-projects': { help: 'Read the sessions of every project' },
  logs: { value: 'DIR', multiple: true, help: "Read the logs in this directory instead of the hosts' own" },
  keep: { value: 'old|new', help: 'Keep the models of the oldest or the newest release in range' },
  allow: {
    value: 'WHAT',
    multiple: true,
    help: 'agents: define an agent instead of a built-in; settings: force every subagent',
  },
  subagent: { value: 'NAME', multiple: true, help: "Fix only this subagent's flips" },
  finding: {
    value: 'RULE@RELEASE',
    multiple: true,
    help: 'Fix only this finding; the rule or the release alone works too',
  },
  'side-by-side': { help: 'Show a row per subagent name and a column per host, as text or Markdown' },
  'dry-run': { help: 'Print the edits and write nothing' },
  reason: { value: 'TEXT', help: 'Why the findings are accepted' },
  rule: { value: 'ID', multiple: true, help: "Accept only this rule's findings" },
  prune: { help: 'Remove the entries that match no finding' },
  measure: { help: 'Fetch and run the real host for releases that the data lacks' },
  bin: { value: 'PATH', help: 'The host program to run, instead of an installed or fetched one' },
  release: { value: 'VERSION', help: 'Fetch this release from npm, and run it' },
  config: { value: 'FILE', help: "A config file to use instead of the repo's .subagent-audit.json" },
  user: { help: 'Also read the home directory and the process environment' },
  env: { value: 'K=V', multiple: true, help: 'Assume this variable in the shell' },
  provider: {
    value: 'P',
    help: 'anthropic (default), bedrock, vertex, foundry, mantle, anthropic-aws or anthropic-google-cloud',
  },
  login: { value: 'L', help: 'api-key (default), token, pro, max, team or enterprise' },
  'main-model': { value: 'M', help: 'Assume that the host is started on this model' },
  'managed-settings': { value: 'FILE', help: "Assume an organisation's managed settings" },
  'plugin-dir': {
    value: 'DIR',
    multiple: true,
    help: 'Also audit this checkout of a Claude Code plugin or marketplace',
  },
  'spawn-model': { value: 'M', help: 'Assume that the caller asks for this model at each spawn' },
  resumed: { help: 'Assume that subagents are resumed' },
  'plan-mode': { help: 'Assume that the conversation is in plan mode' },
  verbose: { help: 'List every affected file, and include the routine notes' },
  debug: { help: 'Print the stack of an internal error' },
  help: { short: 'h', help: 'Show this help' },
  version: { short: 'v', help: 'Show the version' },
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

type ValueOf<F> = F extends { multiple: true } ? string[] : F extends { value: string } ? string : boolean;
export type Flags = { [Name in FlagName]?: ValueOf<(typeof FLAGS)[Name]> };

/** The flags that every command accepts. */
export const GLOBAL_FLAGS: readonly FlagName[] = ['verbose', 'debug', 'help', 'version'];

/** The flags that set assumptions about how a host is started. */
export const ASSUMPTION_FLAGS: readonly FlagName[] = [
  'config',
  'user',
  'env',
  'provider',
  'login',
  'main-model',
  'managed-settings',
  'plugin-dir',
  'spawn-model',
  'resumed',
  'plan-mode',
];

/** Returns `input` if it is one of `choices`, else throws a `UsageError` that names `flag`. */
export function parseChoice<Value extends string>(flag: string, input: string, choices: readonly Value[]): Value {
  const value = choices.find((choice) => choice === input);
  if (value !== undefined) return value;
  throw new UsageError(`${flag} must be ${formatList(choices, Infinity, 'or')}, not "${input}"`);
}
