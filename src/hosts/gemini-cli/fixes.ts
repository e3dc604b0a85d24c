import type { FixCandidate, FixRequest } from '../../engine/host.ts';
import type { Config, Input } from './types.ts';

export function getFixCandidates(request: FixRequest<Config, Input>): FixCandidate[] {
  const { config, subagent, expected, personalCause } = request;
  const { kind, name, file } = subagent;
  const { model: value } = expected;
  const path = personalCause?.settingsFile ?? config.projectFile;
  if (value === null) return [];
  if (kind === 'main') {
    return [{ edits: [{ path, key: ['model', 'name'], value }], permissionReason: `sets the main model in ${path}` }];
  }
  const overrideFix = { edits: [{ path, key: ['agents', 'overrides', name, 'modelConfig', 'model'], value }] };
  if (file === null) return [{ ...overrideFix, permissionReason: `adds agents.overrides.${name} to ${path}` }];
  return file.endsWith('.md') ? [{ edits: [{ path: file, key: ['model'], value }] }, overrideFix] : [overrideFix];
}
