import type { LoadContext } from '../../shared/projects.ts';
import { findUnmodelledInputs, findUnreadSystemFiles, type UnmodelledInput } from '../../shared/unmodelled-inputs.ts';
import { inventory } from '../behaviours.ts';
import type { JsonSource } from './json.ts';

const SYSTEM_FILES = [
  ...['/etc/opencode', '/Library/Application Support/opencode', 'C:/ProgramData/opencode'].flatMap((path) => [
    `${path}/opencode.json`,
    `${path}/opencode.jsonc`,
  ]),
  '/Library/Managed Preferences/ai.opencode.managed.plist',
];

/** The inventory's name for the list of plugins, whose entries `findPlugins` examines. */
const PLUGIN_KEY = 'plugin.*';

export function findUnmodelledSources(context: LoadContext, jsonSources: readonly JsonSource[]): UnmodelledInput[] {
  const documents = jsonSources.map(({ root }) => root);
  const inputs = findUnmodelledInputs(inventory, context, documents).filter(({ name }) => name !== PLUGIN_KEY);
  return [...inputs, ...findUnreadSystemFiles(context, SYSTEM_FILES)];
}
