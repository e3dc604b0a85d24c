import table from '../../../../data/claude-code-action.json' with { type: 'json' };
import type { ActionSource, ActionStep } from '../../../engine/host.ts';
import { compareVersions } from '../../../core/release-data.ts';
import { readActionRelease } from './action-source.ts';

export const BASE_ACTION = 'anthropics/claude-code-base-action';
const REPOSITORY = 'anthropics/claude-code-action';
const HASH = /^[\da-f]{40}$/;
export const HASH_DIGITS = 10;
const TAG = /\b(?:v\d+(?:\.\d+){0,2}|beta)\b/;
const EXACT_TAG = /^v\d+\.\d+\.\d+$/;
const BEFORE_V1 = /^(?:v0\b|beta$)/;

/** What is known about a git ref of claude-code-action. */
export interface ActionRef {
  /** The Claude Code release that the ref installs. */
  release?: string;
  /** Why `release` is undefined, as a sentence. */
  unknownReason?: string;
  /** The ref is a commit or a full version, and does not move. */
  isExact: boolean;
  /** The ref has the `model` and `claude_env` inputs. */
  isBeforeV1: boolean;
  /** The ref prefers `ANTHROPIC_MODEL` to `--model` in `claude_args`. */
  prefersModelVariable: boolean;
  /** The ref removes the lines of `claude_args` that are comments. */
  stripsCommentLines: boolean;
}

function findReleaseForRef(name: string): string | undefined {
  return Object.entries<string[]>(table.refsByRelease).find(([, refs]) => refs.includes(name))?.[0];
}

function isExactRef(ref: string): boolean {
  return HASH.test(ref) || EXACT_TAG.test(ref);
}

function formatUnknownReason(repository: string, ref: string, name: string): string {
  if (isExactRef(ref)) {
    return `${repository}@${name} is not in the table of known refs, so its Claude Code release is unknown.`;
  }
  return `${repository}@${name} floats, so it pins no Claude Code release.`;
}

export function resolveActionRef(step: ActionStep): ActionRef {
  const { action, comment = '', release: fetchedRelease } = step;
  const ref = step.ref.value;
  const isHash = HASH.test(ref);
  const name = isHash ? ref.slice(0, HASH_DIGITS) : ref;
  // A comment can be stale, so it is used only for a hash that is not in the table.
  const tag = (isHash && !findReleaseForRef(name) && TAG.exec(comment)?.[0]) || name;
  // The base action's repository has tags of its own, and shares only `beta` with the table.
  const release = fetchedRelease ?? (action === BASE_ACTION && tag !== 'beta' ? undefined : findReleaseForRef(tag));
  return {
    release,
    unknownReason: release ? undefined : formatUnknownReason(action.split('/')[1] ?? '', ref, name),
    isExact: isExactRef(ref),
    isBeforeV1: BEFORE_V1.test(tag) || table.commitsBeforeV1.includes(name),
    stripsCommentLines: !release || compareVersions(release, table.commentLinesStrippedFrom) >= 0,
    prefersModelVariable: !release || compareVersions(release, table.modelVariableWinsFrom) >= 0,
  };
}

/** A commit that the table lacks is unlisted even if its comment names a known tag, because a comment can be stale. */
export function getUnlistedSource({ action, ref: { value: ref } }: ActionStep): ActionSource | undefined {
  if (action === BASE_ACTION && isExactRef(ref)) return { repository: BASE_ACTION, readRelease: readActionRelease };
  const directory = action === `${REPOSITORY}/base-action` ? 'base-action' : undefined;
  if (action !== REPOSITORY && !directory) return undefined;
  if (!isExactRef(ref) || findReleaseForRef(HASH.test(ref) ? ref.slice(0, HASH_DIGITS) : ref)) return undefined;
  return { repository: REPOSITORY, readRelease: (readFile) => readActionRelease(readFile, directory) };
}
