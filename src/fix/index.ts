import { getSetups, type Analysis } from '../audit/analysis.ts';
import type { Comparison } from '../audit/compare.ts';
import { getLoginNotes } from '../audit/login-note.ts';
import { createFindings } from '../audit/violations.ts';
import { deduplicate, deduplicateBy, groupBy } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import type { Finding } from '../core/finding.ts';
import { formatMessage, type Message } from '../core/message.ts';
import { isUserSetting } from '../core/setting.ts';
import type { Edit } from '../engine/host.ts';
import { DEFAULT_SETUP } from '../engine/setup.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { resolveWritePath } from '../workspace/write-path.ts';
import type { FileChange } from '../workspace/write.ts';
import { attemptFix, createFixContext, type FixOptions } from './attempt.ts';
import { findConflicts, FIX_PERMISSIONS, getEditKey, type FixPermission } from './candidates.ts';
import { applyEdits } from './edit/index.ts';
import { createMessage } from './messages.ts';
import type { Plan, Planner } from './search.ts';
import { findOutsideSideEffects, findSideEffects, type SideEffect } from './side-effects.ts';
import type { FixTarget } from './targets.ts';

export interface Fix {
  edits: Edit[];
  /** Keyed by real path. */
  files: Map<string, FileChange>;
  /** The analysis of each host after the edits. */
  hosts: Analysis['hosts'];
  /** Subagents that now resolve identically on every release in range. */
  fixed: FixTarget[];
  /** Retained resolutions that the edits change as a side effect. */
  moved: SideEffect[];
  /** The flips that remain. */
  remaining: Finding[];
  /** Other errors and warnings that the edits introduce, such as a built-in above the ceiling. */
  introduced: Finding[];
  /** The origins or locations of conflicting settings that cannot be edited. */
  uneditableSources: string[];
  /** The files that could have fixed a remaining flip, each with the reason why it was not edited. */
  refusals: { path: string; reason: string }[];
  /** Whether an error remains or is introduced, or a finding that suggests `fix` is still there. */
  isFailing: boolean;
  /** Per permission that was not granted: what its edits do, and the targets that they improve or fully fix. */
  offers: { allow: FixPermission; effects: string[]; targets: FixTarget[]; isComplete: boolean }[];
}

function findUneditableSources(target: FixTarget): string[] {
  return findConflicts(target).flatMap(({ setting }) => {
    if (!target.hasFlip || !isUserSetting(setting)) return [];
    const { path, key, line = 1 } = setting.sourceRef ?? {};
    return setting.origin ?? (path && !key ? `${path}:${line}` : []);
  });
}

function findFileRefusal(workspace: Workspace, path: string, edits: readonly Edit[]): Message | undefined {
  const text = workspace.getKind(path) ? workspace.readFile(path) : '';
  if (text === undefined || resolveWritePath(workspace, path) === undefined) return createMessage('notWritable');
  return applyEdits(text, path, deduplicateBy(edits, getEditKey)).refusal;
}

async function findOffers(
  planner: Planner,
  plan: Plan,
  unsolved: readonly FixTarget[],
  granted: readonly FixPermission[],
): Promise<Fix['offers']> {
  const offers: Fix['offers'] = [];
  for (const allow of FIX_PERMISSIONS.filter((permission) => unsolved.length > 0 && !granted.includes(permission))) {
    const { shared, perTarget, simulation } = await planner.extendPlan(plan, allow);
    const targets = unsolved.filter((target) => simulation.getPenalty(target) < plan.simulation.getPenalty(target));
    const candidates = [...shared, ...perTarget.values()].filter(({ permission }) => permission === allow);
    const effects = deduplicate(candidates.flatMap(({ permissionReason }) => permissionReason ?? []));
    const isComplete = targets.every((target) => simulation.getPenalty(target) === 0);
    if (targets.length > 0 && effects.length > 0) offers.push({ allow, effects, targets, isComplete });
  }
  return offers;
}

/** Computes the edits that remove the selected flips in `head`. Does not write any file. */
export async function planFix(head: Analysis, options: FixOptions, comparison?: Comparison): Promise<Fix> {
  const names = new Set(getSetups(head).flatMap(({ loaded }) => loaded.subagents.map(({ name }) => name)));
  const unknownName = options.subagents.find((name) => !names.has(name));
  if (unknownName !== undefined) throw new UsageError(`--subagent ${unknownName} names no subagent`);

  const context = await createFixContext(head, comparison);
  const { analysis, scopes } = context;
  const { request } = analysis;
  const { targets, candidates, planner, plan, remaining, introduced, isFailing } = await attemptFix(context, options);
  const { edits, files, analysis: editedAnalysis, getPenalty } = plan.simulation;
  const unsolved = targets.filter((target) => getPenalty(target) > 0);
  const fixed = targets.filter((target) => target.hasFlip && getPenalty(target) === 0);
  const considered = unsolved.flatMap((target) =>
    candidates.getConsideredEdits(target).map((edit) => ({ ...edit, cause: target.cause })),
  );
  const refusals = [...groupBy(considered, ({ path }) => path)].flatMap(([path, fileEdits]) => {
    const reason = scopes.findRefusal(path, fileEdits[0].cause) ?? findFileRefusal(request.workspace, path, fileEdits);
    return reason ? { path, reason: formatMessage(reason) } : [];
  });

  return {
    edits,
    files,
    hosts: editedAnalysis.hosts.map((edited) => {
      const { range, upgradeBase } = analysis.hosts.find(({ host }) => host.id === edited.host.id) ?? edited;
      const loginNotes = getLoginNotes(edited.setups.filter(({ name }) => name === DEFAULT_SETUP));
      return { ...edited, range, upgradeBase, notes: deduplicate([...edited.notes, ...loginNotes]) };
    }),
    fixed: deduplicateBy(fixed, ({ subagent }) => `${subagent.kind} ${subagent.name}`),
    moved: [...findSideEffects(plan.simulation, unsolved), ...(await findOutsideSideEffects(analysis, targets, edits))],
    remaining: createFindings(editedAnalysis, remaining),
    introduced: createFindings(editedAnalysis, introduced),
    uneditableSources: deduplicate(unsolved.flatMap(findUneditableSources)),
    refusals,
    isFailing,
    offers: await findOffers(planner, plan, unsolved, options.permissions),
  };
}
