/** Loads the agents of `--agents`, which takes JSON text or the path of a JSON file. */

import type { Setting } from '../../../core/setting.ts';
import { parseJson } from '../../../workspace/json.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Field } from '../../shared/field.ts';
import { isRecord } from '../../../core/collections.ts';
import { readJsonRoot } from '../../shared/json-file.ts';
import type { DiscoveredAgent } from './discovery.ts';

export function isAgentsFile(flag: Setting | undefined): boolean {
  return flag !== undefined && !flag.isDynamic && /^\s*[^\s{]/.test(flag.value);
}

export function loadAgentsFlag(workspace: Workspace, directory: string, flag: Setting | undefined): DiscoveredAgent[] {
  if (!flag) return [];
  const path = isAgentsFile(flag) ? workspace.resolvePath(directory, flag.value) : undefined;
  const table = path ? readJsonRoot(workspace, path) : Field.fromInline(flag, parseJson(flag.value).data);
  return table.members.flatMap((agent) => {
    if (!isRecord(agent.value)) return [];
    const readSetting = (key: string): Setting | undefined =>
      agent.get(key).string?.trim() ? agent.get(key).setting : undefined;
    const mode = agent.get('permissionMode').string;
    const definition = {
      model: readSetting('model'),
      effort: readSetting('effort'),
      planMode: mode === undefined ? undefined : mode === 'plan',
      isFromFlag: true as const,
      requires: path ? ('agentsFile' as const) : undefined,
    };
    return { name: agent.name, file: null, definition, source: { directory: '--agents', inProject: false } };
  });
}
