/** Finds the forked skills whose `agent` matches no agent. The host runs them on `general-purpose` without a warning. */
import type { Diagnostic } from '../../../core/resolution.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import { createMessage } from './messages.ts';

/** Maps each name in lower case, with and without its plugin's prefix, to the exact name. */
export function indexAgentNames(names: readonly string[]): Map<string, string> {
  const shortNames = names.map((name) => [name.slice(name.lastIndexOf(':') + 1).toLowerCase(), name] as const);
  return new Map([...shortNames, ...names.map((name) => [name.toLowerCase(), name] as const)]);
}

/** Reports `value`, which is the name of no agent. `nameIndex` is the result of {@link indexAgentNames}. */
export function reportUnknownAgent(value: string, nameIndex: ReadonlyMap<string, string>): Diagnostic[] {
  const setting = { value, sourceRef: { key: ['agent'] } };
  const name = nameIndex.get(value.toLowerCase());
  if (name !== undefined) {
    const messageId = name.toLowerCase() === value.toLowerCase() ? 'agentNameCase' : 'agentNamePrefix';
    return [createIgnoredSettingDiagnostic(setting, createMessage(messageId, { name }))];
  }
  // The agent may belong to a plugin or a user directory that was not read.
  if (value.includes(':')) return [];
  return [{ ...createIgnoredSettingDiagnostic(setting, createMessage('unknownAgent')), isMinor: true }];
}
