import { ASSUMPTION_FLAGS, type FlagName } from './flags.ts';
import type { Invocation } from './invocation.ts';

export interface Command {
  /** The operands as shown in the help. */
  operands: string;
  maxOperandCount: number;
  summary: string;
  flags: readonly FlagName[];
  formats: readonly string[];
  /** `runCommand` returns the exit code. */
  load(): Promise<{ runCommand: (invocation: Invocation) => Promise<number> }>;
}

const COMMANDS = {
  check: {
    operands: '[DIR...]',
    maxOperandCount: Infinity,
    summary: 'Report what changes across releases (the default command)',
    flags: [
      'host',
      'range',
      'format',
      'fail-on',
      'base',
      'staged',
      'max-price-ratio',
      'measure',
      'bin',
      ...ASSUMPTION_FLAGS,
    ],
    formats: ['text', 'json', 'sarif', 'github', 'markdown', 'gitlab', 'html'],
    load: () => import('./commands/check.ts'),
  },
  list: {
    operands: '[DIR...]',
    maxOperandCount: Infinity,
    summary: "Show every subagent's model and effort across the range",
    flags: ['host', 'range', 'format', 'side-by-side', 'measure', 'bin', ...ASSUMPTION_FLAGS],
    formats: ['text', 'json', 'markdown', 'html'],
    load: () => import('./commands/list.ts'),
  },
  preview: {
    operands: '[DIR...]',
    maxOperandCount: Infinity,
    summary: 'Show what a proposed --env, --provider or --managed-settings would move',
    flags: ['host', 'range', 'format', 'fail-on', 'max-price-ratio', ...ASSUMPTION_FLAGS],
    formats: ['text', 'json', 'github', 'markdown'],
    load: () => import('./commands/preview.ts'),
  },
  explain: {
    operands: 'NAME [DIR]',
    maxOperandCount: 2,
    summary: "Show which source decides one subagent's model, and where it flips",
    flags: ['at', 'host', 'range', 'format', 'measure', 'bin', ...ASSUMPTION_FLAGS],
    formats: ['text', 'json'],
    load: () => import('./commands/explain.ts'),
  },
  usage: {
    operands: '[DIR]',
    maxOperandCount: 1,
    summary: 'Show what ran and what it cost, from the session logs',
    flags: ['since', 'at', 'all-projects', 'logs', 'measure', 'bin', 'host', 'format', ...ASSUMPTION_FLAGS],
    formats: ['text', 'json', 'csv', 'markdown', 'html'],
    load: () => import('./commands/usage.ts'),
  },
  releases: {
    operands: '[HOST]',
    maxOperandCount: 1,
    summary: 'Show the known changes of a host, with dates and evidence',
    flags: ['host', 'range', 'format'],
    formats: ['text', 'json', 'markdown'],
    load: () => import('./commands/releases.ts'),
  },
  fix: {
    operands: '--keep old|new [DIR...]',
    maxOperandCount: Infinity,
    summary: 'Edit files so that every release in range agrees',
    flags: [
      'keep',
      'subagent',
      'finding',
      'dry-run',
      'allow',
      'base',
      'staged',
      'host',
      'range',
      'format',
      ...ASSUMPTION_FLAGS,
    ],
    formats: ['text', 'json'],
    load: () => import('./commands/fix.ts'),
  },
  accept: {
    operands: '--reason TEXT [DIR]',
    maxOperandCount: 1,
    summary: 'Record the current errors and warnings in the baseline',
    flags: ['reason', 'rule', 'prune', 'base', 'staged', 'host', 'range', 'measure', 'bin', ...ASSUMPTION_FLAGS],
    formats: ['text'],
    load: () => import('./commands/accept.ts'),
  },
  verify: {
    operands: '[DIR]',
    maxOperandCount: 1,
    summary: 'Run a real host release against a local stub, and compare',
    flags: ['bin', 'release', 'host', 'format', ...ASSUMPTION_FLAGS],
    formats: ['text', 'json'],
    load: () => import('./commands/verify.ts'),
  },
  hook: {
    operands: '',
    maxOperandCount: 0,
    summary: "Run as Claude Code's SessionStart hook: say when an update moved a subagent",
    flags: [],
    formats: ['text'],
    load: () => import('./commands/hook.ts'),
  },
} satisfies Record<string, Command>;

export const commands: ReadonlyMap<string, Command> = new Map(Object.entries(COMMANDS));
export const DEFAULT_COMMAND: readonly [string, Command] = ['check', COMMANDS.check];
