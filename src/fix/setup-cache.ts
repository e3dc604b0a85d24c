import { getSetups, resolveSetup, type Analysis, type SetupResolver } from '../audit/analysis.ts';
import type { SimulationCache } from '../audit/request.ts';
import { groupBy, isRecord } from '../core/collections.ts';
import type { Edit } from '../engine/host.ts';
import { getSubagentGroups, type Setup } from '../engine/setup.ts';
import { getInputKey } from '../engine/subagent-timelines.ts';
import type { Timeline } from '../engine/timeline.ts';
import { isEqualData } from './equality.ts';
import { getSetupId } from './targets.ts';

/** The timelines of one setup under one configuration. */
interface Variant {
  setup: Setup;
  timelines: Map<string, Timeline>;
}

function createVariant(setup: Setup): Variant {
  const entries = getSubagentGroups(setup).map(
    ({ subagents, timeline }) => [getInputKey(subagents[0]), timeline] as const,
  );
  return { setup, timelines: new Map(entries) };
}

/**
 * Returns a resolver for edited copies of `original`. A setup keeps its range in `original`, and a subagent is resolved
 * only once for each input and configuration: most edits change one definition and no setting.
 */
export function createCachedResolver(original: Analysis): SetupResolver {
  const variantsBySetup = groupBy(getSetups(original).map(createVariant), ({ setup }) => getSetupId(setup));
  return (setup, defaultRange) => {
    const { loaded, assumptions, pin } = setup;
    const variants = variantsBySetup.get(getSetupId(setup));
    const matches = variants?.filter((variant) => variant.setup.pin === pin) ?? [];
    const range = matches[0]?.setup.range ?? defaultRange;
    const cached = matches.find(
      (variant) =>
        isEqualData(variant.setup.loaded.config, loaded.config) &&
        isEqualData(variant.setup.assumptions.launch, assumptions.launch),
    );
    // The cached timelines refer to the settings of the cached configuration.
    if (cached)
      return resolveSetup(
        { ...setup, loaded: { ...loaded, config: cached.setup.loaded.config } },
        range,
        cached.timelines,
      );
    const timelines = new Map<string, Timeline>();
    const resolved = resolveSetup(setup, range, timelines);
    variants?.push({ setup: resolved, timelines });
    return resolved;
  };
}

/** The path of every source reference in `data`, which is plain JSON. */
function collectPaths(data: unknown, paths: Set<unknown> = new Set()): Set<unknown> {
  if (isRecord(data)) paths.add(data.path);
  if (typeof data === 'object' && data !== null) for (const value of Object.values(data)) collectPaths(value, paths);
  return paths;
}

/**
 * The discovered setups of each host of `original` that `edits` cannot change. An edit of a workflow or a container
 * file always targets a setting of a setup, whose source reference names that file.
 */
export function findUnaffectedDiscoveries(original: Analysis, edits: readonly Edit[]): SimulationCache['discovered'] {
  const editedPaths = new Set(edits.map(({ path }) => path));
  const unaffected = original.hosts.filter(({ discovered }) =>
    editedPaths.isDisjointFrom(collectPaths(discovered.setups)),
  );
  return new Map(unaffected.map(({ host, discovered }) => [host.id, discovered]));
}
