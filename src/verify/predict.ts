import type { Assumptions, Host } from '../engine/host.ts';
import { createEmptyResolution, type Resolution } from '../core/resolution.ts';
import type { Setting } from '../core/setting.ts';
import { buildReleaseIntervals } from '../engine/release-intervals.ts';
import { buildTimelines } from '../engine/subagent-timelines.ts';
import type { Span } from '../engine/timeline.ts';
import { findSpan } from '../engine/transitions.ts';
import { join } from '../workspace/paths.ts';
import { createMemoryTree } from '../workspace/tree.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { Case, CaseConfig, Spawn } from './case.ts';
import { expandPlaceholders, hasManagedFiles, resolveCasePath } from './case.ts';

/** The layout of a case in memory. */
const PATHS = { repo: '/repo', home: '/home', managed: '/managed-settings' };

const expandText = (text: string): string => expandPlaceholders(text, PATHS);
const toSetting = (value: string): Setting => ({ value: expandText(value), origin: 'the case' });

function resolveEntries(entries: Record<string, string> = {}): Map<string, string> {
  return new Map(Object.entries(entries).map(([path, text]) => [resolveCasePath(path, PATHS), expandText(text)]));
}

/** Builds an in-memory workspace and the assumptions from the configuration of a case. */
export function createCaseSetup(config: CaseConfig): { workspace: Workspace; assumptions: Assumptions } {
  const cwd = join(config.cwd ?? '.');
  const hasGit = config.gitRoot !== false;
  const files = resolveEntries(config.files).set(join(PATHS.repo, cwd, '.keep'), '');
  const tree = createMemoryTree(files, { links: resolveEntries(config.links) });
  const location = hasGit ? { root: PATHS.repo, start: cwd } : { root: join(PATHS.repo, cwd), start: '.' };
  const assumptions: Assumptions = {
    launch: {
      provider: config.provider ? toSetting(config.provider) : undefined,
      login: config.login ? toSetting(config.login) : undefined,
      planMode: config.planMode,
    },
    env: Object.fromEntries(Object.entries(config.env ?? {}).map(([name, value]) => [name, toSetting(value)])),
    managedSettings: hasManagedFiles(config) ? PATHS.managed : undefined,
    args: config.hostArgs?.map(toSetting),
    extraDirectories: [],
  };
  return { workspace: new Workspace({ tree, ...location, hasGit, home: PATHS.home }), assumptions };
}

/** Loads `testCase` once, and returns a function that resolves one of its spawns on `releases`, oldest first. */
export function createSpanPredictor(host: Host, testCase: Case): (spawn: Spawn, releases: readonly string[]) => Span[] {
  const { workspace, assumptions } = createCaseSetup(testCase);
  const loaded = host.load(workspace, workspace.start, assumptions);
  return ({ kind, name, model, resumed }, releases) => {
    const subagents = loaded.subagents.filter((subagent) => subagent.kind === kind && subagent.name === name);
    const launch = { ...assumptions.launch, spawnModel: model ? toSetting(model) : undefined, resumed };
    const [match] = buildTimelines(host, { ...loaded, subagents }, launch, buildReleaseIntervals(host.data, releases));
    return match?.timeline.spans ?? [];
  };
}

/** The resolution on `release` in the result of a span predictor. */
export function findPrediction(spans: readonly Span[], release: string): Resolution {
  return findSpan(spans, release)?.resolution ?? createEmptyResolution('absent', 'nothing defines it');
}

/** Loads `testCase` once, and returns a function that resolves one of its spawns on one release. */
export function createPredictor(host: Host, testCase: Case): (spawn: Spawn, release: string) => Resolution {
  const predictSpans = createSpanPredictor(host, testCase);
  return (spawn, release) => findPrediction(predictSpans(spawn, [release]), release);
}
