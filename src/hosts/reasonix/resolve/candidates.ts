/** The sources of a subagent's model and effort. The two are resolved independently, in the same order. */

import type { Diagnostic, SourceCandidate } from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import { CALLERS_MODEL, findEffectiveSetting, skipCandidate, skipCandidates } from '../../shared/precedence.ts';
import { TASK } from '../load/subagents.ts';
import { createMessage } from '../messages.ts';
import type { Context, ModelAndEffort, SkillInput } from '../types.ts';
import { isInheritedEffortDropped } from './normalized-effort.ts';
import { needsApproval, type Target } from './references.ts';

export interface Selection {
  /** Highest precedence first. */
  candidates: SourceCandidate[];
  diagnostics?: Diagnostic[];
}

/** The model for which efforts are selected. */
interface ModelSelection {
  /** The deciding setting, unless the subagent inherits the main model. */
  model?: Setting;
  target?: Target;
  /** The main model. */
  parent?: Target;
}

type Key = 'model' | 'effort';

const NO_TASK_TOOL = 'this release has no task tool';

function createCandidates(context: Context, source: string, settings: ModelAndEffort, key: Key): SourceCandidate[] {
  const candidate = { source, setting: settings[key] };
  if (key === 'effort' || !needsApproval(context, settings.model)) return [candidate];
  const userCandidate = { source: `the user's ${source}`, setting: settings.userModel };
  return [skipCandidate(candidate, 'its provider is not approved'), userCandidate];
}

function buildCandidates(
  context: Context,
  input: SkillInput,
  key: Key,
  defaults: SourceCandidate[],
): SourceCandidate[] {
  const { config, launch, getBehaviour } = context;
  const caller = key === 'model' ? [{ source: CALLERS_MODEL, setting: launch.spawnModel }] : [];
  const task = { source: `subagent_${key}s.task`, setting: config.task[key] };
  if (input.builtIn === TASK) {
    const candidates = [...caller, task, ...defaults];
    return getBehaviour('hasTaskTool') ? candidates : skipCandidates(candidates, NO_TASK_TOOL);
  }
  const usesTaskTool = launch.spawnModel && getBehaviour('hasTaskTool');
  return [
    ...createCandidates(context, `subagent_${key}s`, input.mapped, key),
    ...(usesTaskTool ? caller : skipCandidates(caller, NO_TASK_TOOL)),
    { source: `the skill's ${key}`, setting: input.frontMatter[key] },
    usesTaskTool ? task : skipCandidate(task, 'only when the task tool starts the skill'),
    ...defaults,
  ];
}

export function selectModels(context: Context, input: SkillInput): Selection {
  const { config, getBehaviour } = context;
  const defaults = createCandidates(context, 'subagent_model', config.shared, 'model');
  const candidates = buildCandidates(context, input, 'model', defaults);
  if (input.builtIn === TASK) {
    const entry = getBehaviour('hasTaskTool') ? undefined : (config.task.model ?? config.task.effort);
    const diagnostics = entry && [createIgnoredSettingDiagnostic(entry, createMessage('unusedTaskEntry'))];
    return { candidates, diagnostics };
  }
  const setting = input.mapped.model ?? input.frontMatter.model ?? config.shared.model;
  if (!setting || !needsApproval(context, setting)) return { candidates };
  const message = createMessage('unapprovedProvider', { value: setting.value });
  return { candidates, diagnostics: [createIgnoredSettingDiagnostic(setting, message)] };
}

export function selectEfforts(context: Context, input: SkillInput, selection: ModelSelection): Selection {
  const { model, target, parent } = selection;
  const { config, getBehaviour } = context;
  const shared = { source: 'subagent_effort', setting: config.shared.effort };
  const flag = { source: '--effort', setting: config.flags.effort };
  if (getBehaviour('effortScheme') === 'validated') {
    // A subagent with an explicit model, even the main one, does not inherit `--effort`.
    return { candidates: [...buildCandidates(context, input, 'effort', [shared]), { ...flag, isSkipped: !!model }] };
  }

  const defaults: SourceCandidate[] = [
    ...(config.roleEffort ? [{ source: 'role_efforts.subagent', setting: config.roleEffort }] : []),
    shared,
  ];
  const inherited = findEffectiveSetting(defaults);
  const isMainModel = !model || (target?.model === parent?.model && target?.provider.name === parent?.provider.name);
  const candidates = [...buildCandidates(context, input, 'effort', defaults), { ...flag, isSkipped: !isMainModel }];
  // The default effort is validated like an explicit one only for the default model.
  const isDefaultModel = model && model.value === config.shared.model?.value;
  if (!target || !inherited || isDefaultModel || findEffectiveSetting(candidates) !== inherited) return { candidates };
  if (!isInheritedEffortDropped(target, inherited, getBehaviour)) return { candidates };

  const note = `${target.model} does not take it`;
  const message = createMessage('droppedEffort', { level: inherited.value, model: target.model });
  return {
    candidates: candidates.map((entry) => (defaults.includes(entry) ? skipCandidate(entry, note) : entry)),
    diagnostics: inherited.value === 'auto' ? [] : [createIgnoredSettingDiagnostic(inherited, message)],
  };
}
