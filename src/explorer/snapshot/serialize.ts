import { getSetups } from '../../audit/analysis.ts';
import type { Repo, Report } from '../../audit/report.ts';
import { deduplicateBy, getOrCompute } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import type { SourceRef } from '../../core/setting.ts';
import { formatSetupLabel, type Setup } from '../../engine/setup.ts';
import type { Timeline } from '../../engine/timeline.ts';
import { buildLocationTable, formatIntroduction } from '../../reporters/findings.ts';
import { formatFooterLines, formatResultSummary } from '../../reporters/messages.ts';
import { groupModelChanges } from '../../reporters/model-changes.ts';
import { toFileSourceRef } from '../../rules/related-locations.ts';
import { createLocator } from '../../workspace/locate/index.ts';
import { basename, isAbsolute } from '../../workspace/paths.ts';
import { getLineKey, type FindingSnapshot, type RepoSnapshot, type SetupSnapshot, type Snapshot } from './types.ts';

type Pools = Snapshot['pools'];

const poolIndexes = new WeakMap<unknown[], Map<string, number>>();

/** Returns the index of `value` in `pool`, appending it unless the pool has an equal value. */
function internValue<Value>(pool: Value[], value: Value): number {
  const indexes = getOrCompute(poolIndexes, pool, () => new Map<string, number>());
  return getOrCompute(indexes, JSON.stringify(value), () => pool.push(value) - 1);
}

/** Serializes only `launch` from `assumptions`, because the other fields can contain secrets. */
function serializeSetup(setup: Setup, pools: Pools): SetupSnapshot {
  const { host, name, project, assumptions, loaded, range, measurements } = setup;
  const { launch } = assumptions;
  const subagentListIndex = internValue(
    pools.subagentLists,
    loaded.subagents.map(({ kind, name, file, input }) => [kind, name, file, internValue(pools.inputs, input)]),
  );
  const rangeIndex = internValue(pools.ranges, range);
  return { host: host.id, name, project, launch, config: loaded.config, measurements, subagentListIndex, rangeIndex };
}

/** Selects a setup and a subagent that `finding` affects, preferring a subagent whose file the finding lists. */
function findExample(finding: Finding, setups: readonly Setup[]): FindingSnapshot['example'] {
  const isAffected = (setup: Setup): boolean =>
    setup.host.id === finding.host && finding.setups.includes(formatSetupLabel(setup));
  const setupIndex = setups.findIndex(isAffected);
  const subagents = setups[setupIndex]?.loaded.subagents ?? [];
  const names = new Set(finding.subagents);
  const files = new Set(finding.relatedLocations.map(({ sourceRef }) => sourceRef?.path));
  const affected = subagents.filter(({ name }) => names.has(name));
  const subagent = affected.find(({ file }) => file !== null && files.has(file)) ?? affected[0];
  return subagent && { setup: setupIndex, subagent: subagents.indexOf(subagent) };
}

function serializeFinding(repo: Repo, finding: Finding): FindingSnapshot {
  const { severity, rule, message, release, details = [], suggestions = [] } = finding;
  const { rows, overflowNote } = buildLocationTable(repo, finding);
  return {
    severity,
    rule,
    message,
    release,
    introduction: formatIntroduction(finding),
    relatedLocations: rows,
    details: overflowNote ? [overflowNote, ...details] : details,
    suggestions,
    example: findExample(finding, getSetups(repo)),
  };
}

/** Every `sourceRef` in the plain data `value`, except those that already have a line. */
function collectSourceRefs(value: unknown): SourceRef[] {
  const sourceRefs = new Map<string, SourceRef>();
  JSON.stringify(value, (key, member: unknown) => {
    if (key !== 'sourceRef' || !member) return member;
    if ((member as SourceRef).line === undefined) sourceRefs.set(JSON.stringify(member), member);
    return undefined;
  });
  return [...sourceRefs.values()];
}

/** Covers the inputs as well as the resolutions, because another release or a what-if can show any setting. */
async function locateSettingLines(repo: Repo): Promise<RepoSnapshot['lines']> {
  const cache = new Map<Timeline, SourceRef[]>();
  const fileSourceRefs = getSetups(repo).flatMap(({ loaded, assumptions, subagentTimelines }) => [
    ...collectSourceRefs([loaded.config, assumptions.launch]).flatMap((ref) => toFileSourceRef(ref) ?? []),
    ...subagentTimelines.flatMap(({ subagent, timeline }) =>
      getOrCompute(cache, timeline, () => collectSourceRefs([subagent.input, timeline.spans])).flatMap(
        (ref) => toFileSourceRef(ref, subagent) ?? [],
      ),
    ),
  ]);
  const sourceRefs = deduplicateBy(fileSourceRefs, getLineKey);
  const locate = await createLocator(repo.request.workspace, sourceRefs);
  return Object.fromEntries(sourceRefs.map((sourceRef) => [getLineKey(sourceRef), locate(sourceRef).line]));
}

async function serializeRepo(repo: Repo, { isMultiRepo, today }: Report, pools: Pools): Promise<RepoSnapshot> {
  const { workspace } = repo.request;
  const name = isMultiRepo && !isAbsolute(repo.dir) ? repo.dir : basename(workspace.toAbsolutePath(workspace.start));
  const displayRepo: Repo = { ...repo, dir: name, root: '' };
  const { families, models } = repo.catalogue.added;
  return {
    name,
    result: formatResultSummary(repo),
    isFailing: repo.isFailing,
    findings: repo.findings.map((finding) => serializeFinding(displayRepo, finding)),
    modelChanges: groupModelChanges(repo).map(({ summary, scope }) => `${summary}, on ${scope}`),
    footerLines: formatFooterLines(displayRepo, today),
    catalogue: { families, models },
    setups: getSetups(repo).map((setup) => serializeSetup(setup, pools)),
    lines: await locateSettingLines(repo),
  };
}

export async function serializeReport(report: Report): Promise<Snapshot> {
  const pools: Pools = { inputs: [], subagentLists: [], ranges: [] };
  const repos = await Array.fromAsync(report.repos, (repo) => serializeRepo(repo, report, pools));
  const failures = report.failures.map(({ dir, message }) =>
    `${dir} was not audited. ${message}`.replaceAll(dir, () => (isAbsolute(dir) ? basename(dir) : dir)),
  );
  return { repos, failures, pools };
}
