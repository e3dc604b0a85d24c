import type { SemVer } from 'semver';
import parseSemver from 'semver/functions/parse.js';
import { countWhile, getOrCompute } from './collections.ts';

/** The shape of `data/<host>.json`, which `schemas/release-data.schema.json` checks. */

export type Behaviours = Record<string, unknown>;

/** Returns the value of a named behaviour on one release. Resolvers use this and never compare versions. */
export type BehaviourLookup<B extends Behaviours = Behaviours> = <Name extends keyof B & string>(name: Name) => B[Name];

export interface Evidence {
  kind: 'measured' | 'source' | 'changelog' | 'docs';
  /** What was run or read: an observed case's id, a tag and file, a page. */
  detail: string;
  /** When it was checked. */
  date: string;
}

/**
 * Which rule reports the answers that a change alters.
 * `order`: the precedence or meaning of settings (`model-flip`, `effort-flip`).
 * `default`: the host's own default (`default-change`). `alias`: an alias's target (`alias-move`).
 * `loading`: whether a file loads (`not-loaded`). `other`: none, though it may move a default effort.
 */
export type ChangeKind = 'order' | 'default' | 'alias' | 'loading' | 'other';

export interface Change {
  /** Baselines store this, so it never changes. */
  id: string;
  /** The first release known to have the new behaviour. */
  release: string;
  /** The last release known to have the old behaviour. Set if the releases in between were not measured. */
  after?: string;
  kind: ChangeKind;
  /** One or two self-contained sentences. Findings print it as their explanation. */
  summary: string;
  evidence: readonly Evidence[];
  sets: Behaviours;
}

/** Behaviour that no release has, which `--range ID` evaluates on top of the release `base`. */
export interface Proposal extends Pick<Change, 'id' | 'summary' | 'evidence' | 'sets'> {
  base: string;
}

export interface ReleaseData<B extends Behaviours = Behaviours> {
  /** The npm package that holds the host. */
  package: string;
  /** Where the default range starts in a repo that pins no version. */
  floor: string;
  /** The newest release that was checked, and when. Later ones are assumed unchanged. */
  verified: { through: string; date: string };
  /** Published releases, oldest first, with their dates. */
  releases: Readonly<Record<string, string>>;
  /** The value of every behaviour on the oldest release. */
  baseline: B;
  /** In release order. */
  changes: readonly Change[];
  proposals?: readonly Proposal[];
}

/** Types a host's JSON file, in which the compiler widens every kind to `string`. */
export function toReleaseData<B extends Behaviours>(json: { baseline: unknown }): ReleaseData<B> {
  return json as ReleaseData<B>;
}

const changesByBehaviourCache = new WeakMap<readonly Change[], Map<string, Change[]>>();

function groupByBehaviour(changes: readonly Change[]): Map<string, Change[]> {
  const groups = new Map<string, Change[]>();
  for (const change of changes) {
    for (const name in change.sets) getOrCompute(groups, name, () => []).push(change);
  }
  return groups;
}

/** The `changes` that set the behaviour `name`, in release order. */
export function getBehaviourChanges(changes: readonly Change[], name: string): readonly Change[] {
  return getOrCompute(changesByBehaviourCache, changes, groupByBehaviour).get(name) ?? [];
}

/** Looks up behaviours of the latest release, for decisions that `load` makes once, such as which subagents to list. */
export function createLatestBehaviourLookup<B extends Behaviours>(data: ReleaseData<B>): BehaviourLookup<B> {
  return (name) => (getBehaviourChanges(data.changes, name).at(-1)?.sets ?? data.baseline)[name] as B[typeof name];
}

const VERSION = /^(\d+)\.(\d+)\.(\d+)$/;

export function isVersion(text: string): boolean {
  return VERSION.test(text);
}

/** Whether `version` lies between `after` and `release`, so that it may or may not have the change. */
export function isInUncertainRange({ after, release }: Change, version: string): boolean {
  return after !== undefined && compareVersions(after, version) < 0 && compareVersions(version, release) < 0;
}

const parsedVersions = new Map<string, SemVer | null>();

function parseVersion(text: string): SemVer | null {
  return getOrCompute(parsedVersions, text, parseSemver);
}

/** Orders versions. Any other text, such as a proposal's id, is equal to every version. */
export function compareVersions(a: string, b: string): number {
  if (a === b) return 0;
  const left = parseVersion(a);
  const right = parseVersion(b);
  return left && right ? left.compare(right) : 0;
}

/** Looks up the behaviours of one release or proposal, without the changes that it may or may not have. */
export function createBehaviourLookup<B extends Behaviours>(data: ReleaseData<B>, release: string): BehaviourLookup<B> {
  const { base = release, sets = {} } = data.proposals?.find(({ id }) => id === release) ?? {};
  return (name) => {
    const change = getBehaviourChanges(data.changes, name).findLast((item) => compareVersions(item.release, base) <= 0);
    return (Object.hasOwn(sets, name) ? sets : (change?.sets ?? data.baseline))[name] as B[typeof name];
  };
}

/** The number of `releases`, oldest first, that precede `version`. A binary search parses only a few of them. */
export function countReleasesBefore(releases: readonly string[], version: string): number {
  return countWhile(releases, (release) => compareVersions(release, version) < 0);
}

/** Like {@link countReleasesBefore}, but includes `version` itself. */
export function countReleasesThrough(releases: readonly string[], version: string): number {
  const count = countReleasesBefore(releases, version);
  return releases[count] === version ? count + 1 : count;
}
