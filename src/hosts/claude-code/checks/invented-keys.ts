import type { Diagnostic } from '../../../core/resolution.ts';
import { createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import type { Field } from '../../shared/field.ts';
import type { SettingsFile } from '../load/settings-files.ts';
import { checkMisspeltKeys, isKnownName } from '../load/settings.ts';
import { EFFORT_LEVEL, MAIN_MODEL, REDIRECTS, SUBAGENT_MODEL } from '../load/variables.ts';
import { createMessage } from './messages.ts';

const AGENT_MODEL = "model in the agent's front matter";

/** Plausible names that the host does not document, each with what to write instead. */
type InventedNames = readonly (readonly [pattern: RegExp, replacement: string])[];

/** Every invented name matches this, so the patterns of the others need not be compiled for most files. */
const MENTIONS_MODEL = /model|effort/i;

const INVENTED_KEYS: InventedNames = [
  [/^(?:default|main|primary|preferred)[-_]?model$|^models$/i, 'model'],
  [/^(?:small|fast|small[-_]?fast)[-_]?model$/i, `env.${REDIRECTS.haiku}`],
  [/^(?:default)?[-_]?(?:sub[-_]?agents?|agents?|task|worker)[-_]?(?:default)?[-_]?model$/i, `env.${SUBAGENT_MODEL}`],
  [/^(?:(?:sub[-_]?)?agent[-_]?models|(?:explore|plan)[-_]?model)$/i, AGENT_MODEL],
  [/^(?:default|reasoning|thinking|model[-_]?reasoning)?[-_]?effort$/i, 'effortLevel'],
];

const INVENTED_VARIABLES: InventedNames = [
  [/^CLAUDE_CODE_(?:DEFAULT_|MAIN_)?MODEL$/, MAIN_MODEL],
  [/^CLAUDE_CODE_(?:AGENT|TASK)_MODEL$/, SUBAGENT_MODEL],
  [/^CLAUDE_CODE_(?:EXPLORE|PLAN)(?:_AGENT)?_MODEL$/, AGENT_MODEL],
  [/^(?:CLAUDE_CODE|ANTHROPIC)_(?:REASONING_)?EFFORT$/, EFFORT_LEVEL],
  ...Object.entries(REDIRECTS).map(
    ([family, name]) => [new RegExp(`^(?:ANTHROPIC|CLAUDE_CODE(?:_DEFAULT)?)_${family}_MODEL$`, 'i'), name] as const,
  ),
];

function reportKey({ sourceRef, key }: Field, name: string): Diagnostic {
  return createIgnoredSettingDiagnostic({ sourceRef }, createMessage('inventedKey', { key: key.join('.'), name }));
}

function checkNames(table: Field, names: InventedNames): Diagnostic[] {
  return table.members.flatMap((field) => {
    if (isKnownName(field) || !MENTIONS_MODEL.test(field.name)) return [];
    const name = names.find(([pattern]) => pattern.test(field.name))?.[1];
    return name ? reportKey(field, name) : [];
  });
}

/** Other hosts configure subagents in a table of their settings. */
function checkAgentTable(table: Field): Diagnostic[] {
  const hasModel = [table, ...table.members].some((field) => field.members.some(({ name }) => /model/i.test(name)));
  return hasModel ? [reportKey(table, AGENT_MODEL)] : [];
}

/** Reports the keys that look like model settings and are not. Their values are never printed. */
export function checkInventedKeys(file: SettingsFile): Diagnostic[] {
  const { root, scope } = file;
  const denied = root.get('deniedModels');
  const diagnostics = [
    ...checkNames(root, INVENTED_KEYS),
    ...checkNames(root.get('env'), INVENTED_VARIABLES),
    ...['agents', 'subagents', 'subagent'].flatMap((key) => checkAgentTable(root.get(key))),
  ];
  if (denied.exists && scope !== 'managed') {
    const message = createMessage('managedOnly', { key: denied.name });
    diagnostics.push(createIgnoredSettingDiagnostic({ sourceRef: denied.sourceRef }, message));
  }
  if (diagnostics.length === 0) return [];
  const misspelt = new Set(checkMisspeltKeys(file).map(({ sourceRef }) => JSON.stringify(sourceRef)));
  return diagnostics.filter(({ sourceRef }) => !misspelt.has(JSON.stringify(sourceRef)));
}
