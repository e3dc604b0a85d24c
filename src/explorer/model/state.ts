import type { Values } from '../../engine/what-if.ts';

/**
 * The page's state, as stored in the URL fragment. The keys are the ids of the what-if controls and `repo`, `setup`,
 * `subagent`, `at` (the selected release), `from`, `to`, `search`, `changing` and `all`. The values are not validated.
 */
export type State = Values;

export function parseFragment(fragment: string): State {
  return applyStateChanges({}, Object.fromEntries(new URLSearchParams(fragment.replace(/^#/, ''))));
}

export function toFragment(state: State): string {
  return `#${new URLSearchParams(state as Record<string, string>).toString()}`;
}

/** An empty or undefined value removes its key. */
export function applyStateChanges(state: State, changes: State): State {
  return Object.fromEntries(Object.entries({ ...state, ...changes }).filter(([, value]) => value));
}

/** Returns the state changes that remove `keys`. */
export function clearKeys(keys: readonly string[]): State {
  return Object.fromEntries(keys.map((key) => [key, undefined]));
}

/** The keys that have the same meaning for every host. */
const SHARED_KEYS = ['subagent', 'search', 'changing', 'all'];

/** Remembers the last state of each repo and of each host in it, so that switching back restores the view. */
export class ViewHistory {
  private readonly states = new Map<string, State>();

  save(repoKey: string, hostId: string | undefined, state: State): void {
    this.states.set(repoKey, state).set(`${repoKey} ${hostId}`, state);
  }

  /** The saved state of a repo or of one of its hosts. If there is none, the shared keys of `current`. */
  restore(current: State, repoKey: string, hostId?: string): State {
    const saved = this.states.get(hostId ? `${repoKey} ${hostId}` : repoKey);
    return { ...(saved ?? Object.fromEntries(SHARED_KEYS.map((key) => [key, current[key]]))), repo: repoKey };
  }
}
