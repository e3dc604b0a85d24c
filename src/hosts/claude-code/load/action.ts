import type { ActionStart, ActionStep } from '../../../engine/host.ts';
import { formatList } from '../../../core/format.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import { getFlagValue } from '../../shared/flags.ts';
import { parseArgsInput, parseEnvInput, readSettingsInput } from './action-args.ts';
import { BASE_ACTION, resolveActionRef } from './action-refs.ts';
import { API_KEY, OAUTH_TOKEN } from './login-variables.ts';
import { createMessage } from './messages.ts';
import { isTruthy, MAIN_MODEL, PROVIDER_SWITCHES, SCRUB } from './variables.ts';

const BASE_ACTIONS = [BASE_ACTION, 'anthropics/claude-code-action/base-action'];
const ACTIONS = ['anthropics/claude-code-action', ...BASE_ACTIONS];

/** The flags whose loss to a comment is reported. */
const MODEL_FLAGS = ['--model', '--effort'];

/** The inputs that v1 removed, other than `claude_env`, each with the flag that replaces it. */
const REMOVED_INPUTS = { model: '--model', anthropic_model: '--model', fallback_model: '--fallback-model' };

type Variables = Record<string, Setting>;

function checkRemovedInputs({ inputs }: ActionStep): Diagnostic[] {
  const diagnostics = Object.entries(REMOVED_INPUTS).flatMap(([input, flag]) => {
    const setting = inputs[input];
    if (!setting?.value) return [];
    return createIgnoredSettingDiagnostic(setting, createMessage('removedFlagInput', { input, flag }));
  });
  if (!inputs.claude_env?.value) return diagnostics;
  // Its value may contain secrets, so only its location is reported.
  const { sourceRef } = inputs.claude_env;
  return [...diagnostics, createIgnoredSettingDiagnostic({ sourceRef }, createMessage('removedEnvInput'))];
}

/** The action sets each provider variable from an input, overwriting the workflow's value. */
function applyProviderInputs({ inputs, env: stepEnv }: ActionStep): { env: Variables; diagnostics: Diagnostic[] } {
  const env = { ...stepEnv };
  const diagnostics: Diagnostic[] = [];
  for (const [provider, name] of PROVIDER_SWITCHES) {
    const [input, variable] = [inputs[`use_${provider}`], env[name]];
    delete env[name];
    if (input?.isDynamic || input?.value.toLowerCase() === 'true') env[name] = input;
    else if (variable && isTruthy(variable.value)) {
      const message = createMessage('overwrittenVariable', { variable: name, input: `use_${provider}` });
      diagnostics.push(createIgnoredSettingDiagnostic(variable, message));
    }
  }
  return { env, diagnostics };
}

/** The action converts `model` to a `--model` flag. The last such flag wins, so `isPreferred` appends it. */
function applyModelFlag(args: Setting[], model: Setting | undefined, isPreferred: boolean): [Setting[], Diagnostic[]] {
  if (!model?.value) return [args, []];
  const flag = [{ value: '--model', sourceRef: model.sourceRef }, model];
  if (!isPreferred) return [[...flag, ...args], []];
  const userFlag = getFlagValue(args, '--model');
  const isOverridden = userFlag && userFlag.value !== model.value && !userFlag.isDynamic && !model.isDynamic;
  const message = createMessage('overriddenModelFlag');
  return [[...args, ...flag], isOverridden ? [createIgnoredSettingDiagnostic(userFlag, message, model)] : []];
}

/** Each credential is the input of the same name. Only the main action falls back on the step's variable. */
function applyCredentialInputs({ action, inputs }: ActionStep, stepEnv: Variables): Variables {
  const env = { ...stepEnv };
  for (const name of [API_KEY, OAUTH_TOKEN]) {
    const input = inputs[name.toLowerCase()];
    if (input?.value) env[name] = input;
    else if (BASE_ACTIONS.includes(action)) delete env[name];
  }
  return env;
}

function checkDroppedFlags(droppedArgs: readonly Setting[]): Diagnostic[] {
  return MODEL_FLAGS.flatMap((flag) => {
    const setting = getFlagValue(droppedArgs, flag);
    return setting ? createIgnoredSettingDiagnostic(setting, createMessage('commentedFlag', { flag })) : [];
  });
}

/** Describes how a claude-code-action step starts Claude Code. Returns `undefined` for any other action. */
export function readAction(step: ActionStep, workspace: Workspace): ActionStart | undefined {
  if (!ACTIONS.includes(step.action)) return undefined;
  const { inputs } = step;
  const { release, unknownReason, isExact, isBeforeV1, prefersModelVariable, stripsCommentLines } =
    resolveActionRef(step);
  const provider = applyProviderInputs(step);
  const { args: userArgs, droppedArgs } = parseArgsInput(inputs.claude_args, stripsCommentLines);
  const [args, diagnostics] = isBeforeV1
    ? applyModelFlag([], inputs.model?.value ? inputs.model : inputs.anthropic_model, true)
    : applyModelFlag(userArgs, step.env[MAIN_MODEL], prefersModelVariable);
  const env = applyCredentialInputs(step, { ...provider.env, ...(isBeforeV1 && parseEnvInput(inputs.claude_env)) });
  if (inputs.allowed_non_write_users?.value && !env[SCRUB]?.value)
    env[SCRUB] = { ...inputs.allowed_non_write_users, value: '1' };
  const installedPlugins = inputs.plugins?.value.match(/\S+/g) ?? [];

  const installsHost = !inputs.path_to_claude_code_executable?.value;
  const userSettings = readSettingsInput(inputs.settings, workspace);
  return {
    assumptions: { launch: {}, env, args, userSettings, installedPlugins },
    directory: BASE_ACTIONS.includes(step.action) ? step.env.CLAUDE_WORKING_DIR : undefined,
    version: installsHost && release ? { value: release, sourceRef: step.ref.sourceRef } : undefined,
    floatingSpec: step.ref.value,
    unknownRef: isExact && !release ? { action: step.action, ref: step.ref.value } : undefined,
    usesInstalledHost: !installsHost,
    notes: [
      ...(installsHost && unknownReason ? [unknownReason] : []),
      ...(installedPlugins.length > 0
        ? [`claude-code-action installs ${formatList(installedPlugins, 5)}. Only plugins in this repo were read.`]
        : []),
    ],
    diagnostics: [
      ...provider.diagnostics,
      ...diagnostics,
      ...(isBeforeV1 ? [] : [...checkRemovedInputs(step), ...checkDroppedFlags(droppedArgs)]),
    ],
  };
}
