export const SUBAGENT_MODEL = 'CLAUDE_CODE_SUBAGENT_MODEL';
export const FORCE = 'CLAUDE_CODE_SUBAGENT_MODEL_FORCE';
export const MAIN_MODEL = 'ANTHROPIC_MODEL';
export const DEFAULT_MODEL = 'ANTHROPIC_DEFAULT_MODEL';
export const SMALL_MODEL = 'ANTHROPIC_SMALL_FAST_MODEL';
export const EFFORT_LEVEL = 'CLAUDE_CODE_EFFORT_LEVEL';
export const SUBAGENT_EFFORT = 'CLAUDE_CODE_SUBAGENT_EFFORT';
export const ALWAYS_EFFORT = 'CLAUDE_CODE_ALWAYS_ENABLE_EFFORT';
export const THINKING_BUDGET = 'MAX_THINKING_TOKENS';
export const OMIT_THINKING = 'CLAUDE_CODE_DISABLE_THINKING';
export const DISABLE_LONG_CONTEXT = 'CLAUDE_CODE_DISABLE_1M_CONTEXT';
export const DISABLE_REMAP = 'CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP';
export const DISABLE_EXPLORE_PLAN = 'CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS';
export const DISABLE_BUILT_INS = 'CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS';
export const DISABLE_AGENT_VIEW = 'CLAUDE_CODE_DISABLE_AGENT_VIEW';
export const DISABLE_MANAGED_SKILLS = 'CLAUDE_CODE_DISABLE_POLICY_SKILLS';
export const DISABLE_WEB_FETCH = 'CLAUDE_CODE_DISABLE_WEB_FETCH';
export const WEB_FETCH_AGENT = 'CLAUDE_CODE_WEB_FETCH_AGENT';
export const SCRUB = 'CLAUDE_CODE_SUBPROCESS_ENV_SCRUB';
export const BARE = 'CLAUDE_CODE_SIMPLE';
export const FORK = 'CLAUDE_CODE_FORK_SUBAGENT';
export const TEAMS = 'CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS';
export const REGION = 'AWS_REGION';
export const DEFAULT_REGION = 'AWS_DEFAULT_REGION';
export const REGION_PREFIX = 'ANTHROPIC_BEDROCK_REGION_PREFIX';

/** For each alias, the variable that overrides its target model. */
export const REDIRECTS = {
  haiku: 'ANTHROPIC_DEFAULT_HAIKU_MODEL',
  sonnet: 'ANTHROPIC_DEFAULT_SONNET_MODEL',
  opus: 'ANTHROPIC_DEFAULT_OPUS_MODEL',
  fable: 'ANTHROPIC_DEFAULT_FABLE_MODEL',
} as const;

/** For each alias, the variable that declares what the target of its redirect supports. */
export const CAPABILITIES = {
  haiku: `${REDIRECTS.haiku}_SUPPORTED_CAPABILITIES`,
  sonnet: `${REDIRECTS.sonnet}_SUPPORTED_CAPABILITIES`,
  opus: `${REDIRECTS.opus}_SUPPORTED_CAPABILITIES`,
  fable: `${REDIRECTS.fable}_SUPPORTED_CAPABILITIES`,
} as const;

/** The variable that selects each provider, highest precedence first. */
export const PROVIDER_SWITCHES = [
  ['bedrock', 'CLAUDE_CODE_USE_BEDROCK'],
  ['foundry', 'CLAUDE_CODE_USE_FOUNDRY'],
  ['anthropic-aws', 'CLAUDE_CODE_USE_ANTHROPIC_AWS'],
  ['anthropic-google-cloud', 'CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD'],
  ['mantle', 'CLAUDE_CODE_USE_MANTLE'],
  ['vertex', 'CLAUDE_CODE_USE_VERTEX'],
] as const;

export const VARIABLES = [
  SUBAGENT_MODEL,
  FORCE,
  MAIN_MODEL,
  DEFAULT_MODEL,
  SMALL_MODEL,
  EFFORT_LEVEL,
  SUBAGENT_EFFORT,
  ALWAYS_EFFORT,
  THINKING_BUDGET,
  OMIT_THINKING,
  DISABLE_LONG_CONTEXT,
  DISABLE_REMAP,
  DISABLE_EXPLORE_PLAN,
  DISABLE_BUILT_INS,
  DISABLE_AGENT_VIEW,
  BARE,
  FORK,
  REGION,
  DEFAULT_REGION,
  REGION_PREFIX,
  ...Object.values(REDIRECTS),
  ...Object.values(CAPABILITIES),
  ...PROVIDER_SWITCHES.map(([, name]) => name),
] as const;

export type Variable = (typeof VARIABLES)[number];

export function isTruthy(value: string): boolean {
  return /^(?:1|true|yes|on)$/i.test(value.trim());
}
