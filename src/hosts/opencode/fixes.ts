import type { Edit, FixCandidate, FixRequest } from '../../engine/host.ts';
import { findDecidingEntry } from '../../core/resolution.ts';
import type { KeyPath } from '../../core/setting.ts';
import type { Config, Input } from './types.ts';

/** An agent with a model of its own inherits no variant, so pinning the model also pins the effort. */
export function getFixCandidates(request: FixRequest<Config, Input>): FixCandidate[] {
  const { config, subagent, expected, personalCause } = request;
  const { input, file, name } = subagent;
  const model = findDecidingEntry(expected.precedence)?.setting?.value;
  if (input.kind === 'main' || model === undefined) return [];

  const isMarkdown = file?.endsWith('.md') === true;
  const path = file ?? personalCause?.settingsFile ?? config.projectFile;
  const table: KeyPath = isMarkdown ? [] : [input.kind, name];
  const createEdit = (key: string, value: string | null): Edit => ({ path, key: [...table, key], value });
  const variant = findDecidingEntry(expected.effortPrecedence)?.setting?.value ?? null;
  const permissionReason = file === null ? `adds ${input.kind}.${name} to ${path}` : undefined;
  const modelOnly = { edits: [createEdit('model', model)], permissionReason };
  if (input.kind !== 'agent') return [modelOnly];
  return [modelOnly, { edits: [...modelOnly.edits, createEdit('variant', variant)], permissionReason }];
}
