/** The `layered` scheme: the TOML settings and the skill's front matter, in precedence order. */

import { formatMessage, getMessageKey } from '../../../core/message.ts';
import { applyPrecedence, createEmptyResolution } from '../../../core/resolution.ts';
import type { Resolution, SourceCandidate } from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import { createInvalidModelDiagnostic, createStartupFailure } from '../../shared/diagnostics.ts';
import { findEffectiveSetting, MAIN_MODEL } from '../../shared/precedence.ts';
import { createUnknownResolution } from '../../shared/unknown.ts';
import { createMessage } from '../messages.ts';
import type { Context, SkillInput } from '../types.ts';
import { selectEfforts, selectModels, type Selection } from './candidates.ts';
import { resolveEffort, type ResolvedEffort } from './effort.ts';
import { resolveNormalizedEffort } from './normalized-effort.ts';
import { resolveReference, type SettingError, type Target } from './references.ts';
import { resolveSession } from './session.ts';

/** A resolution and, if it fails, the setting that causes the failure. */
type Outcome = Resolution & { error?: SettingError };

/** Lists the sources of an effort, for `target` once the model is known. */
type EffortSelector = (target?: Target) => Selection;

function resolveTargetEffort({ config, getBehaviour }: Context, target: Target, effort?: Setting): ResolvedEffort {
  if (getBehaviour('effortScheme') === 'validated') return resolveEffort(target, effort);
  const requested = effort === config.flags.effort ? undefined : effort;
  return resolveNormalizedEffort(target, getBehaviour, requested, config.flags.effort && effort);
}

function resolveCandidates(context: Context, models: SourceCandidate[], getEfforts: EffortSelector): Outcome {
  const details = { precedence: applyPrecedence(models), effortPrecedence: applyPrecedence(getEfforts().candidates) };
  const createFailure = (error: SettingError): Outcome => ({
    ...createEmptyResolution('fails', formatMessage(error.cause), details),
    error,
  });
  const setting = findEffectiveSetting(models);
  if (!setting) {
    const reason = "the user's config decides, and only --user reads it";
    return createUnknownResolution({ reason }, { ...details, symbolicModel: MAIN_MODEL });
  }
  const target = resolveReference(context, setting);
  if (target.status === 'fails') return createFailure(target);
  if (target.status === 'unknown') {
    return createUnknownResolution(target, { ...details, symbolicModel: `whatever ${setting.value} names` });
  }

  const { candidates: efforts, diagnostics } = getEfforts(target);
  const { level, candidates, error } = resolveTargetEffort(context, target, findEffectiveSetting(efforts));
  details.effortPrecedence = applyPrecedence([...efforts, ...candidates]);
  if (error) return createFailure(error);
  const { model, provider } = target;
  const note = `${setting.value} means ${model} from the provider ${provider.name}`;
  const transformations = setting.value === model ? [] : [{ note }];
  return { status: 'runs', model, effort: level, ...details, transformations, diagnostics };
}

export function resolveMain(context: Context): Resolution {
  const { config } = context;
  const session = resolveSession(context);
  const efforts = [{ source: '--effort', setting: config.flags.effort }];
  const resolution = resolveCandidates(context, session.candidates, () => ({ candidates: efforts }));
  const diagnostics = [...config.diagnostics, ...session.diagnostics];
  if (!session.startupError) return { ...resolution, diagnostics };
  const { setting, cause, suggestion } = session.startupError;
  diagnostics.push(createInvalidModelDiagnostic(setting, createMessage('startupFailure', { cause, suggestion })));
  return createEmptyResolution('fails', formatMessage(cause), { precedence: resolution.precedence, diagnostics });
}

function isSameError(error: SettingError, other: SettingError): boolean {
  return error.setting.value === other.setting.value || getMessageKey(error.cause) === getMessageKey(other.cause);
}

export function resolveSkill(context: Context, input: SkillInput): Resolution {
  const { config } = context;
  const diagnostics = [...input.diagnostics];
  if (input.absenceReason) return createEmptyResolution('absent', input.absenceReason, { diagnostics });
  if (input.isBuiltInOnly && !context.getBehaviour('builtIns').includes(input.builtIn ?? '')) {
    return createEmptyResolution('absent', 'this release does not have it built in');
  }
  const { model: mainModel, startupError } = resolveSession(context);
  const mainTarget = mainModel && resolveReference(context, mainModel);
  const parent = mainTarget?.status === 'runs' ? mainTarget : undefined;
  const models = selectModels(context, input);
  const { error, ...resolution } = resolveCandidates(
    { ...context, preferredProvider: parent?.provider.name },
    [...models.candidates, { source: MAIN_MODEL, setting: mainModel }],
    (target) => selectEfforts(context, input, { model: findEffectiveSetting(models.candidates), target, parent }),
  );
  diagnostics.push(...(models.diagnostics ?? []), ...(resolution.diagnostics ?? []));
  // Only the main conversation reports the startup error.
  if (error && !(startupError && isSameError(error, startupError))) {
    const { setting, cause } = error;
    const shadowsDefault = config.shared.model && setting === input.frontMatter.model;
    const suggestion = shadowsDefault
      ? createMessage('withPrecedenceNote', { suggestion: error.suggestion })
      : error.suggestion;
    diagnostics.push(createInvalidModelDiagnostic(setting, createMessage('spawnFailure', { cause, suggestion })));
  }
  if (!startupError) return { ...resolution, diagnostics };
  return createStartupFailure(startupError.cause, { precedence: resolution.precedence, diagnostics });
}
