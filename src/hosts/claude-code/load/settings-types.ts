import { getValueAtPath, isRecord } from '../../../core/collections.ts';
import { isBoolean, isString, isStringArray, type ValuePredicate } from '../../shared/values.ts';
import type { ParserFeature } from '../behaviours.ts';
import { isMalformedRule } from './permission-rules.ts';

const SCHEMA = 'https://json.schemastore.org/claude-code-settings.json';
const MODES = ['default', 'manual', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'delegate', 'bypassPermissions'];

/** The hook events of the last release that rejected unknown ones. */
const EVENTS = `ConfigChange CwdChanged Elicitation ElicitationResult FileChanged InstructionsLoaded Notification
  PermissionDenied PermissionRequest PostCompact PostToolUse PostToolUseFailure PreCompact PreToolUse SessionEnd
  SessionStart Setup Stop StopFailure SubagentStart SubagentStop TaskCompleted TaskCreated TeammateIdle
  UserPromptSubmit WorktreeCreate WorktreeRemove`.split(/\s+/);

export function isPermissionMode(value: unknown): boolean {
  return typeof value === 'string' && MODES.includes(value);
}

/** Each name is also the id of the message that describes the constraint. */
const CONSTRAINTS = {
  string: isString,
  boolean: isBoolean,
  object: isRecord,
  list: Array.isArray,
  stringList: isStringArray,
  integer: Number.isInteger,
  positive: (value) => value !== 0,
  schemaUrl: (value) => value === SCHEMA,
  permissionMode: isPermissionMode,
  wellFormedRules: (rules) => !Array.isArray(rules) || !rules.some(isMalformedRule),
  plainBashRule: (rules) => !Array.isArray(rules) || !rules.includes('Bash(*)'),
  hookLists(hooks) {
    const entries = isRecord(hooks) ? Object.values(hooks).flat() : [];
    return entries.every((entry) => Array.isArray(getValueAtPath(entry, ['hooks'])));
  },
  knownEvents: (hooks) => !isRecord(hooks) || Object.keys(hooks).every((event) => EVENTS.includes(event)),
} satisfies Record<string, ValuePredicate>;

/** A value that makes the host discard the whole settings file. */
export interface TypeMismatch {
  /** A dot-separated key path. */
  key: string;
  expected: keyof typeof CONSTRAINTS;
  /** Releases with this parser feature load the file anyway. */
  toleratedBy?: ParserFeature;
}

const RULE_LISTS = ['permissions.allow', 'permissions.deny', 'permissions.ask'];

const CHECKS: (Omit<TypeMismatch, 'key'> & { keys: string[] })[] = [
  { keys: ['model', 'agent', 'language', 'outputStyle'], expected: 'string' },
  { keys: ['includeCoAuthoredBy', 'alwaysThinkingEnabled', 'enableAllProjectMcpServers'], expected: 'boolean' },
  { keys: ['env', 'permissions', 'statusLine', 'enabledPlugins', 'sandbox'], expected: 'object' },
  { keys: ['modelOverrides'], expected: 'object', toleratedBy: 'nonObjectModelOverrides' },
  { keys: ['availableModels'], expected: 'stringList', toleratedBy: 'invalidAvailableModels' },
  { keys: RULE_LISTS, expected: 'list' },
  { keys: RULE_LISTS, expected: 'wellFormedRules', toleratedBy: 'malformedPermissionRule' },
  { keys: RULE_LISTS, expected: 'plainBashRule', toleratedBy: 'wildcardBashRule' },
  { keys: ['permissions.defaultMode'], expected: 'permissionMode' },
  { keys: ['cleanupPeriodDays'], expected: 'integer' },
  { keys: ['cleanupPeriodDays'], expected: 'positive', toleratedBy: 'zeroCleanupPeriod' },
  { keys: ['$schema'], expected: 'schemaUrl', toleratedBy: 'unknownSchema' },
  { keys: ['hooks'], expected: 'object', toleratedBy: 'nonObjectHooks' },
  { keys: ['hooks'], expected: 'hookLists', toleratedBy: 'hookWithoutList' },
  { keys: ['hooks'], expected: 'knownEvents', toleratedBy: 'unknownHookEvent' },
  { keys: ['attribution'], expected: 'object', toleratedBy: 'nonObjectAttribution' },
  { keys: ['enabledMcpjsonServers'], expected: 'stringList', toleratedBy: 'invalidServerList' },
];

export function findTypeMismatches(data: unknown): TypeMismatch[] {
  return CHECKS.flatMap(({ keys, ...check }) =>
    keys.flatMap((key) => {
      const value = getValueAtPath(data, key.split('.'));
      return value === undefined || CONSTRAINTS[check.expected](value) ? [] : { key, ...check };
    }),
  );
}
