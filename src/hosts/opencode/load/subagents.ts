import { deduplicate } from '../../../core/collections.ts';
import type { Subagent } from '../../../engine/host.ts';
import { isInRepo } from '../../../workspace/paths.ts';
import { setSourcePaths } from '../../shared/definition-files.ts';
import { getEffectiveValue } from '../../shared/layers.ts';
import { BUILT_IN_PRIMARIES, getLatestBehaviour } from '../behaviours.ts';
import { sortByPrecedence } from '../resolve/order.ts';
import type { Definition, Input, NamedDefinitions } from '../types.ts';
import type { DefinitionEntry, ReadResult } from './definition.ts';

type EntriesByName = Map<string, DefinitionEntry[]>;

export function groupEntries(results: readonly ReadResult[], kind: DefinitionEntry['kind']): EntriesByName {
  const entries = results.flatMap((result) => result.entries).filter((entry) => entry.kind === kind);
  return Map.groupBy(entries, ({ name }) => name);
}

export function getNamedDefinitions(entries: EntriesByName, name: string): NamedDefinitions {
  return { name, definitions: (entries.get(name) ?? []).map(({ definition }) => definition) };
}

export function getAgentMode(agents: EntriesByName, name: string): string {
  const { definitions } = getNamedDefinitions(agents, name);
  const mode = getEffectiveValue(sortByPrecedence(definitions, getLatestBehaviour), 'mode');
  if (mode) return mode;
  if (BUILT_IN_PRIMARIES.has(name)) return 'primary';
  return getLatestBehaviour('builtIns').includes(name) ? 'subagent' : 'all';
}

/** All definitions of a subagent, and the file that represents it: one in the repository if possible. */
function collectDefinitions(entries: DefinitionEntry[] = []): { file: string | null; definitions: Definition[] } {
  const fileEntries = entries.filter(({ file }) => file !== null);
  const owner = fileEntries.findLast(({ file }) => file && isInRepo(file)) ?? fileEntries.at(-1);
  // Without the path of the owner, equal files give equal inputs.
  const definitions = entries.map(({ definition }) =>
    definition === owner?.definition ? { ...setSourcePaths(definition), loadError: definition.loadError } : definition,
  );
  return { file: owner?.file ?? null, definitions };
}

export function listAgents(agents: EntriesByName): Subagent<Input>[] {
  const builtIns = getLatestBehaviour('builtIns');
  return deduplicate([...agents.keys(), ...builtIns])
    .filter((name) => getAgentMode(agents, name) !== 'primary')
    .map((name) => {
      const { file, definitions } = collectDefinitions(agents.get(name));
      const builtIn = builtIns.includes(name) ? name : undefined;
      return { kind: 'agent', name, file, input: { kind: 'agent', definitions, builtIn } };
    });
}

/** The commands that run as a subagent. The others run in the main conversation. */
export function listSubagentCommands(commands: EntriesByName, agents: EntriesByName): Subagent<Input>[] {
  return [...commands].flatMap(([name, entries]): Subagent<Input>[] => {
    const { file, definitions } = collectDefinitions(entries);
    const ordered = sortByPrecedence(definitions, getLatestBehaviour);
    const agent = getEffectiveValue(ordered, 'agent');
    const namesSubagent = agent !== undefined && getAgentMode(agents, agent) === 'subagent';
    if (!(getEffectiveValue(ordered, 'subtask') ?? namesSubagent)) return [];
    const agentNames = deduplicate(definitions.flatMap((definition) => definition.agent ?? []));
    const commandAgents = agentNames.map((agentName) => getNamedDefinitions(agents, agentName));
    return [{ kind: 'skill', name, file, input: { kind: 'command', definitions, agents: commandAgents } }];
  });
}
