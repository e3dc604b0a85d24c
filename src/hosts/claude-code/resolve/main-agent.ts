/** Finds the agent that `--agent` or the `agent` setting names, which runs as the main conversation. */

import { findUnknown, type Unknown } from '../../shared/unknown.ts';
import type { Agent } from '../types.ts';
import { loadAgent, type ActiveAgent } from './active-agent.ts';
import type { Session } from './session.ts';

const UNDEFINED_AGENT = { reason: '--agent names an agent that no audited file defines' };

/** In bare mode, only the built-in agents and those of `--agents` exist. */
function loadCandidate(session: Session, agent: Agent): ActiveAgent | undefined {
  const definitions = session.isBare ? agent.definitions.filter(({ isFromFlag }) => isFromFlag) : agent.definitions;
  return loadAgent(session, { ...agent, definitions }).active;
}

/** The agent of the exact name, else the first that has the name after a plugin's prefix. */
export function loadMainAgent(session: Session): ActiveAgent | undefined {
  const { agent } = session.settings;
  if (!agent) return undefined;
  const exact = loadCandidate(session, agent);
  if (exact || !agent.prefixedAgents?.length || !session.supports('unprefixedMainAgent')) return exact;
  return agent.prefixedAgents.map((candidate) => loadCandidate(session, candidate)).find(Boolean);
}

/** Set if `--agent` is dynamic, or names an agent that could be defined on the machine that runs the host. */
export function checkMainAgentFlag({ config, settings: { agent } }: Session): Unknown | undefined {
  if (!config.flags.agent?.value || !agent) return undefined;
  const isDefined = agent.builtIn !== undefined || agent.definitions.length > 0 || agent.prefixedAgents?.length;
  return findUnknown(config.flags.agent, !isDefined && UNDEFINED_AGENT);
}

/** Whether the host exits at start-up because the agent in `--agent` does not load. */
export function isMainAgentRejected(session: Session): boolean {
  if (!session.config.flags.agent?.value || checkMainAgentFlag(session)) return false;
  return !loadMainAgent(session) && !session.getBehaviour('tolerates.missingMainAgent');
}
