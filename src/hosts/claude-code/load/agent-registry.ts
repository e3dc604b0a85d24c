import { groupBy, deduplicateBy } from '../../../core/collections.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import type { Subagent } from '../../../engine/host.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { BUILT_INS } from '../behaviours.ts';
import { indexAgentNames, reportUnknownAgent } from '../checks/skill-agents.ts';
import type { Agent, Input } from '../types.ts';
import { addSourcePath } from './definitions.ts';
import type { DiscoveredAgent, DiscoveredSkill } from './discovery.ts';

/** The agents of one setup, indexed by name. */
export class AgentRegistry {
  private readonly byName: Map<string, DiscoveredAgent[]>;
  private nameIndex?: Map<string, string>;

  /** `agents` is ordered from the highest precedence to the lowest. A file that is found twice counts once. */
  constructor(agents: readonly DiscoveredAgent[], workspace: Workspace) {
    this.byName = groupBy(agents, ({ name }) => name);
    const getRealPath = ({ file }: DiscoveredAgent): unknown => file && workspace.getRealPath(file);
    this.byName.forEach((group, name) => {
      if (group.length > 1) this.byName.set(name, deduplicateBy(group, getRealPath));
    });
  }

  /** The agent that a skill or a setting refers to as `name`. */
  getAgent(name: string): Agent {
    return { ...this.buildAgent(name, undefined), name };
  }

  /** The agent that `--agent` or the `agent` setting names. Unlike a skill, those may omit a plugin's prefix. */
  getMainAgent(name: string): Agent {
    const prefixedNames = [...this.byName.keys()].filter((candidate) => candidate.endsWith(`:${name}`));
    const prefixedAgents = prefixedNames.sort((a, b) => a.localeCompare(b)).map((prefixed) => this.getAgent(prefixed));
    return { ...this.getAgent(name), prefixedAgents };
  }

  /** The user-defined agents, followed by the built-in ones that they do not override. */
  listAgents(unavailableBuiltIns: readonly string[]): Subagent<Input>[] {
    const builtIns = BUILT_INS.filter((name) => !this.byName.has(name) && !unavailableBuiltIns.includes(name));
    return [...this.byName.keys(), ...builtIns].map((name) => {
      const file = this.byName.get(name)?.[0]?.file ?? null;
      return { kind: 'agent', name, file, input: this.buildAgent(name, file) };
    });
  }

  /** The forked skills among `skills`, which is ordered from the highest precedence to the lowest. */
  listSkills(skills: readonly DiscoveredSkill[]): Subagent<Input>[] {
    return deduplicateBy(skills, ({ name }) => name).flatMap(({ name, file, forked, plugin, unlisted }) => {
      if (!forked) return [];
      const agents = [forked.agent ?? [], 'general-purpose'].flat().map((agent) => this.getAgent(agent));
      const diagnostics = [...(forked.definition.diagnostics ?? []), ...this.checkAgentName(forked.agent)];
      const definition = { ...forked.definition, plugin, unlisted, ...(diagnostics.length > 0 && { diagnostics }) };
      return { kind: 'skill', name, file, input: { kind: 'skill', definition, agents } };
    });
  }

  private checkAgentName(name: string | undefined): Diagnostic[] {
    if (name === undefined || this.byName.has(name) || BUILT_INS.includes(name)) return [];
    this.nameIndex ??= indexAgentNames([...BUILT_INS, ...this.byName.keys()]);
    return reportUnknownAgent(name, this.nameIndex);
  }

  private buildAgent(name: string, ownFile: string | null | undefined): Agent {
    const duplicates = this.byName.get(name) ?? [];
    const definitions = duplicates.map(({ file, definition, source }) => ({
      ...(file === null || file === ownFile ? definition : addSourcePath(definition, file)),
      source: duplicates.length > 1 ? source : undefined,
    }));
    return { kind: 'agent', definitions, builtIn: BUILT_INS.includes(name) ? name : undefined };
  }
}
