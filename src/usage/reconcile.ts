/** Compares the model of logged requests with the prediction for the release that made them. */
import type { Predictor } from '../audit/predictor.ts';
import type { Message } from '../core/message.ts';
import { isVersion } from '../core/release-data.ts';
import { findDecidingEntry, type Resolution } from '../core/resolution.ts';
import { toCanonicalModelId } from '../engine/catalogue.ts';
import type { Launch, Subagent } from '../engine/host.ts';
import { formatOutcome } from '../engine/model-change.ts';
import { getRangeBetween, isBeforeData, isPastData } from '../engine/range.ts';
import type { Attribution } from '../logs/reader.ts';
import { createMessage } from './messages.ts';
import type { Project } from './projects.ts';
import type { Verdict } from './types.ts';

export interface Reconciliation {
  verdict: Verdict;
  reason?: Message;
  predictedModel?: string | null;
  /** What the log adds to the assumed launch. Other releases are resolved with it too. */
  launch: Launch;
  /** The definition that decided, if it is not the logged subagent's own. */
  activeSkill?: Subagent;
  /** Replaces this result for sessions that started before `time`. */
  beforeChange?: { time: number; reconciliation: Reconciliation };
}

export type LoggedUse = Omit<Attribution, 'directory' | 'spawnKey'>;

/** The logged requests of one subagent, and the configuration that they are compared with. */
type UseContext = NonNullable<Project['config']> & { subagent: Subagent; use: LoggedUse };

const LOG_ORIGIN = 'the session log';

/** A log and a request can differ in the provider's prefix and suffix. */
export function isSameModel(a: string | null, b: string | null): boolean {
  const normalizeId = (id: string): string => toCanonicalModelId(id.slice(id.lastIndexOf('/') + 1)).toLowerCase();
  return a !== null && b !== null && normalizeId(a) === normalizeId(b);
}

function matchesModel({ model, candidates = [] }: Resolution, loggedModel: string): boolean {
  return [model, ...candidates].some((candidate) => isSameModel(candidate, loggedModel));
}

/**
 * The launch that explains the conversation's model. Logs do not name the login, which decides the default model, so
 * each is tried unless the user gave one. The model itself is the last resort, because it does not follow an alias.
 */
function inferConversationLaunch(predictor: Predictor, use: LoggedUse, release: string): Launch {
  const main = predictor.findSubagent({ kind: 'main', name: 'main' });
  const model = use.kind === 'main' ? use.model : use.mainModel;
  if (!main || model === undefined) return {};
  const logins = predictor.assumptions.launch.login ? [] : (predictor.host.logins ?? []);
  const launches: Launch[] = [{}, ...logins.map((value) => ({ login: { value, origin: LOG_ORIGIN } }))];
  const match = launches.find((launch) => isSameModel(predictor.resolve(main, release, launch).model, model));
  return match ?? (use.kind === 'main' ? {} : { mainModel: { value: model, origin: LOG_ORIGIN } });
}

function getLoggedLaunch(predictor: Predictor, use: LoggedUse, release: string): Launch {
  const launch = inferConversationLaunch(predictor, use, release);
  const { spawnModel: value } = use;
  return value === undefined ? launch : { ...launch, spawnModel: { value, origin: LOG_ORIGIN } };
}

function isCallersModel({ spawnModel, model }: LoggedUse): boolean {
  return spawnModel !== undefined && model.includes(spawnModel);
}

/** Logs do not record whether a subagent was resumed or the conversation was in plan mode, so both are tried. */
function findMatch(
  { predictor, subagent, use }: UseContext,
  release: string,
  launch: Launch,
): Reconciliation | undefined {
  const skill =
    use.activeSkill === undefined ? undefined : predictor.findSubagent({ kind: 'skill', name: use.activeSkill });
  const { mainModel, ...callerLaunch } = launch;
  const login = use.kind === 'main' ? launch.login?.value : undefined;
  const attempts: Omit<Reconciliation, 'verdict'>[] = [
    { launch, reason: login === undefined ? undefined : createMessage('login', { login }) },
    { launch: { ...launch, resumed: true }, reason: createMessage('resumed') },
    { launch: { ...callerLaunch, planMode: true }, reason: createMessage('planMode') },
    ...(mainModel ? [{ launch: callerLaunch }] : []),
    ...(skill ? [{ launch, activeSkill: skill, reason: createMessage('activeSkill', { name: skill.name }) }] : []),
  ];
  for (const attempt of attempts) {
    const resolution = predictor.resolve(attempt.activeSkill ?? subagent, release, attempt.launch);
    if (!matchesModel(resolution, use.model)) continue;
    const { setting } = findDecidingEntry(resolution.precedence) ?? {};
    const isCallersChoice = isCallersModel(use) || (setting?.origin === LOG_ORIGIN && setting.value === use.spawnModel);
    const isInherited = setting?.origin === LOG_ORIGIN && !isCallersChoice;
    return {
      ...attempt,
      ...(isInherited && { reason: createMessage('inheritsMainModel', { model: setting.value }) }),
      verdict: isCallersChoice ? 'caller-chose' : 'as-predicted',
      predictedModel: resolution.model,
    };
  }
  return undefined;
}

function createUnknown(use: LoggedUse, reason: Message, launch: Launch = {}): Reconciliation {
  return isCallersModel(use) ? { verdict: 'caller-chose', launch } : { verdict: 'unknown', reason, launch };
}

function reconcileOnRelease(context: UseContext, release: string): Reconciliation {
  const { predictor, history, subagent, use } = context;
  const { data } = predictor.host;
  const launch = getLoggedLaunch(predictor, use, release);
  if (isBeforeData(data, release)) return createUnknown(use, createMessage('beforeData'), launch);
  const match = findMatch(context, release, launch);
  if (match) return match;

  const resolution = predictor.resolve(subagent, release, launch);
  if (resolution.status === 'unknown') {
    return createUnknown(use, createMessage('unpredictable', { reason: resolution.reason ?? '' }), launch);
  }
  const expected = formatOutcome(resolution);
  const toUnknown = (reason: Message): Reconciliation => ({
    ...createUnknown(use, reason, launch),
    predictedModel: resolution.model,
  });
  if (isPastData(data, release) && !resolution.isMeasured) return toUnknown(createMessage('pastData', { expected }));

  const source = findDecidingEntry(resolution.precedence)?.source;
  let reason = source ? createMessage('differs', { expected, source }) : createMessage('doesNotRun', { expected });
  if (use.kind === 'main') reason = createMessage('mainDiffers', { expected });
  const change = history.findLatestChange(subagent);
  const beforeChange = change && {
    time: change.time,
    reconciliation: toUnknown(createMessage('changedAfter', { path: change.path, expected })),
  };
  return { verdict: 'differs', reason, predictedModel: resolution.model, launch, beforeChange };
}

/** Without a logged release, the model only differs if no release of the default range predicts it. */
function reconcileOnAllReleases(context: UseContext): Reconciliation {
  const { predictor, subagent } = context;
  const { data } = predictor.host;
  const newest = reconcileOnRelease(context, data.verified.through);
  const { spans } = predictor.getTimeline(subagent, getRangeBetween(data, data.floor).releases, newest.launch);
  const results = [newest, ...spans.toReversed().map(({ to }) => reconcileOnRelease(context, to))];
  const findResult = (...verdicts: Verdict[]): Reconciliation | undefined =>
    results.find(({ verdict }) => verdicts.includes(verdict));
  return findResult('as-predicted', 'caller-chose') ?? findResult('unknown') ?? newest;
}

export function reconcileUse({ config, unavailableReason = '' }: Project, use: LoggedUse): Reconciliation {
  if (!config) return createUnknown(use, createMessage('unavailable', { reason: unavailableReason }));
  const subagent = config.predictor.findSubagent(use);
  if (!subagent) return createUnknown(use, createMessage('noDefinition'));
  const { release = '' } = use;
  const context = { ...config, subagent, use };
  return isVersion(release) ? reconcileOnRelease(context, release) : reconcileOnAllReleases(context);
}
