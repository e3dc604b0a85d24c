import * as fc from 'fast-check';
import type { Arbitrary } from 'fast-check';
import * as variables from '../../src/hosts/claude-code/load/variables.ts';
import { OPT_OUT_SWITCHES, OPT_OUT_VARIABLES } from '../../src/hosts/claude-code/load/web-fetch.ts';
import { generateInputs, type InputValues } from './inventory.ts';
import {
  alias,
  effort,
  thirdPartyId,
  model,
  modelId,
  renamedId,
  generateOptional,
  subagentModel,
  chooseWeighted,
} from './values.ts';

const toggle = fc.constantFrom('1', '1', 'true', '0');
const capabilities = fc.constantFrom(
  'thinking',
  'effort',
  'effort,max_effort',
  'effort,xhigh_effort,max_effort,thinking',
);

function repeatValues(names: readonly string[], values: InputValues[string]): InputValues {
  return Object.fromEntries(names.map((name) => [name, values]));
}

const VARIABLE_VALUES: InputValues = {
  [variables.SUBAGENT_MODEL]: [9, subagentModel],
  [variables.FORCE]: [4, toggle],
  [variables.MAIN_MODEL]: [2, model],
  [variables.DEFAULT_MODEL]: [1, model],
  [variables.SMALL_MODEL]: [1, modelId],
  [variables.EFFORT_LEVEL]: [2, effort],
  [variables.SUBAGENT_EFFORT]: [4, effort],
  [variables.THINKING_BUDGET]: [3, fc.constantFrom('0', '0', '8000')],
  ...repeatValues(Object.values(variables.REDIRECTS), [2, fc.oneof(modelId, thirdPartyId)]),
  ...repeatValues(Object.values(variables.CAPABILITIES), [5, capabilities]),
  ...repeatValues(
    [
      variables.ALWAYS_EFFORT,
      variables.OMIT_THINKING,
      variables.DISABLE_LONG_CONTEXT,
      variables.DISABLE_REMAP,
      variables.DISABLE_EXPLORE_PLAN,
      variables.DISABLE_AGENT_VIEW,
      variables.DISABLE_MANAGED_SKILLS,
      variables.SCRUB,
    ],
    [1, toggle],
  ),
  [variables.DEFAULT_REGION]: [1, fc.constant('eu-west-1')],
  // These only decide whether web-fetch exists and has a subscription's model. No case spawns it.
  ...repeatValues(
    [variables.WEB_FETCH_AGENT, variables.DISABLE_WEB_FETCH, ...OPT_OUT_VARIABLES, ...OPT_OUT_SWITCHES].filter(
      (name) => name !== 'ANTHROPIC_BASE_URL',
    ),
    [1, fc.constant('1')],
  ),
  // With either, few of a case's spawns would run.
  ...repeatValues([variables.DISABLE_BUILT_INS, variables.BARE], null),
  // The case sets these.
  ...repeatValues([variables.FORK, variables.TEAMS, variables.REGION, variables.REGION_PREFIX], null),
  ...repeatValues(
    variables.PROVIDER_SWITCHES.map(([, name]) => name),
    null,
  ),
};

/** Generates environment variables. `weight` scales the probability that each is set; user settings have weight 1. */
export function generateVariables(weight: number): Arbitrary<Record<string, unknown>> {
  return generateInputs('variable', VARIABLE_VALUES, weight);
}

const allowlist = fc.uniqueArray(
  chooseWeighted([6, alias], [1, fc.constant('fable')], [4, modelId], [2, thirdPartyId]),
  { minLength: 1, maxLength: 4 },
);

const modelSettings = fc.dictionary(
  chooseWeighted([4, modelId], [1, alias]),
  fc.record({ effortLevel: generateOptional(70, effort), maxEffortLevel: generateOptional(50, effort) }),
  { minKeys: 2, maxKeys: 5 },
);

const SETTING_VALUES: InputValues = {
  model: [17, chooseWeighted([9, model], [1, fc.constantFrom('opusplan', 'default')])],
  agent: [1, fc.constant('a0')],
  effortLevel: [6, effort],
  maxEffortLevel: [1, effort],
  alwaysThinkingEnabled: [4, fc.constantFrom(false, false, true)],
  ultracode: [1, fc.boolean()],
  fastMode: [1, fc.boolean()],
  disableAgentView: [1, fc.boolean()],
  disableAutoMode: [1, fc.constant('disable')],
  // Every case passes `--permission-mode` with a mode that these do not disable.
  ...repeatValues(['permissions.disableAutoMode', 'permissions.disableBypassPermissionsMode'], null),
  availableModels: [7, allowlist],
  enforceAvailableModels: [2, fc.constant(true)],
  deniedModels: [4, fc.array(fc.oneof(alias, modelId), { minLength: 1, maxLength: 1 })],
  // `generateSettings` generates these tables whole.
  ...repeatValues(['modelSettings.*.effortLevel', 'modelSettings.*.maxEffortLevel', 'modelOverrides.*'], null),
};

const jsonVariant = chooseWeighted<(json: string) => string>(
  [47, fc.constant((json) => json)],
  [1, fc.constant((json) => `\uFEFF${json}`)],
  [1, fc.constant((json) => `// Shared settings\n${json}`)],
  [1, fc.constant((json) => json.replace(/\}$/, ',}'))],
);

/** Generates the text of a settings file. */
export function generateSettings(weight: number): Arbitrary<string> {
  const tables = fc.record({
    env: generateVariables(weight),
    modelSettings: generateOptional(3 * weight, modelSettings),
    modelOverrides: generateOptional(5 * weight, fc.dictionary(modelId, renamedId, { minKeys: 1, maxKeys: 5 })),
    // Plan mode would otherwise ask a classifier about each spawn.
    useAutoModeDuringPlan: fc.constant(false),
  });
  return fc
    .tuple(generateInputs('setting', SETTING_VALUES, weight), tables, jsonVariant)
    .map(([keys, data, applyVariant]) => applyVariant(JSON.stringify({ ...keys, ...data })));
}
