import { deduplicate, deduplicateBy, sumBy } from '../../src/core/collections.ts';
import type { Behaviours, Change } from '../../src/core/release-data.ts';
import { buildReleaseIntervals } from '../../src/engine/release-intervals.ts';
import { ALIAS_PREFIX, listAliasUpdates, listModelEntries } from './alias-updates.ts';
import { createMeasuredEvidence, evaluateWithChanges } from './edits.ts';
import type { Mismatch, ReleaseRunner } from './release-runner.ts';
import { listRowUpdates } from './row-updates.ts';
import { createChanges } from './summaries.ts';

const MAX_CITED_CASES = 5;

/** A wrong model outweighs any number of wrong efforts, and a wrong effort any number of `unknown` predictions. */
function getMismatchCost({ observed, predicted, isWrong }: Mismatch): number {
  if (!isWrong) return 1;
  return observed?.[0] === predicted.model ? 1e3 : 1e6;
}

function computeCost(mismatches: readonly Mismatch[]): number {
  return sumBy(mismatches, getMismatchCost);
}

function listObservedValues(mismatches: readonly Mismatch[], field: 0 | 1): string[] {
  return deduplicate(mismatches.flatMap(({ observed }) => (Array.isArray(observed) ? (observed[field] ?? []) : [])));
}

/** A greedy search for the table rows that explain the observations of one release. */
class RowSearch {
  /** The updates selected so far. */
  sets: Behaviours = {};
  readonly behaviours: Behaviours;
  private readonly runner: ReleaseRunner;
  private readonly release: string;

  constructor(runner: ReleaseRunner, release: string) {
    this.runner = runner;
    this.release = release;
    const { data } = runner.host;
    const [interval] = buildReleaseIntervals(data, [release]);
    this.behaviours = Object.fromEntries(
      Object.keys(data.baseline).map((name) => [name, interval?.getBehaviourInterval(name).value]),
    );
  }

  getMismatches(sets = this.sets): Mismatch[] {
    return this.evaluateWith(sets, () => this.runner.getMismatches(this.release));
  }

  getWrongPredictions(sets = this.sets): Mismatch[] {
    return this.getMismatches(sets).filter(({ isWrong }) => isWrong);
  }

  /** Applies each of `updates` that lowers the cost, best first. Returns whether any did. */
  applyBestUpdates(updates: readonly Behaviours[]): boolean {
    const original = this.sets;
    const mismatches = this.getMismatches();
    let lowestCost = computeCost(mismatches);
    // Evaluating every observation is slow, so an update must first improve one mismatch of each distinct kind.
    const sample = deduplicateBy(mismatches, ({ testCase, observed, predicted }) =>
      String([testCase.provider, observed, predicted.model, predicted.effort]),
    );
    const recheckSample = (): Mismatch[] => sample.flatMap((item) => this.runner.checkObservation(item, this.release));
    const computeFullCost = (sets: Behaviours): number =>
      this.computeTrialCost(sets, () => this.runner.getMismatches(this.release));
    const improvements = updates
      .filter((update) => this.computeTrialCost({ ...original, ...update }, recheckSample) < computeCost(sample))
      .map((update) => ({ update, cost: computeFullCost({ ...original, ...update }) }))
      .filter(({ cost }) => cost < lowestCost);
    for (const { update } of improvements.sort((a, b) => a.cost - b.cost)) {
      const cost = computeFullCost({ ...this.sets, ...update });
      if (cost < lowestCost) [this.sets, lowestCost] = [{ ...this.sets, ...update }, cost];
    }
    return this.sets !== original;
  }

  /** Moves aliases to `ids`, and adds the rows of each new model among their targets. */
  applyAliasUpdates(ids: readonly string[]): boolean {
    const original = this.sets;
    this.applyBestUpdates(listAliasUpdates(this.behaviours, ids));
    for (const id of ids.filter((item) => Object.values(this.sets).includes(item)))
      this.applyBestUpdates(listModelEntries(this.behaviours, id));
    return this.sets !== original;
  }

  /** Edits the other rows that a wrong prediction reads. */
  applyRowUpdates(): boolean {
    const wrong = this.getWrongPredictions();
    const readNames = this.evaluateWith(this.sets, () =>
      wrong.flatMap((mismatch) => [...this.runner.listReadBehaviours(mismatch, this.release)]),
    );
    const names = deduplicate(readNames).filter((name) => !name.startsWith(ALIAS_PREFIX));
    const observedWords = [listObservedValues(wrong, 0), listObservedValues(wrong, 1)];
    const current = { ...this.behaviours, ...this.sets };
    return this.applyBestUpdates(listRowUpdates(this.runner.host.data, current, names, observedWords));
  }

  /** Drops each update that a later one made unnecessary. The rows of a new model stay with its alias. */
  removeRedundantUpdates(): void {
    const cost = computeCost(this.getMismatches());
    for (const name of Object.keys(this.sets).filter((key) => this.behaviours[key] !== undefined)) {
      const { [name]: _omitted, ...rest } = this.sets;
      if (computeCost(this.getMismatches(rest)) <= cost) this.sets = rest;
    }
  }

  /** A value from another row can have a type that this row does not allow. The resolver then throws a `TypeError`. */
  private computeTrialCost(sets: Behaviours, getMismatches: () => Mismatch[]): number {
    try {
      return computeCost(this.evaluateWith(sets, getMismatches));
    } catch (error) {
      if (error instanceof TypeError) return Infinity;
      throw error;
    }
  }

  private evaluateWith<Result>(sets: Behaviours, evaluate: () => Result): Result {
    const { data } = this.runner.host;
    const trial: Change = { id: 'trial', release: this.release, kind: 'other', summary: '', evidence: [], sets };
    return evaluateWithChanges(data, [...data.changes, trial], evaluate);
  }
}

/**
 * Selects the changes to tables that best explain the observations of `release`. Each cites the cases that are
 * mispredicted without it. Returns `undefined` if they leave a prediction wrong.
 */
export function inferChanges(runner: ReleaseRunner, release: string): Change[] | undefined {
  const search = new RowSearch(runner, release);
  const misidentified = search
    .getWrongPredictions()
    .filter(({ observed, predicted }) => observed?.[0] !== predicted.model);
  const ids = listObservedValues(misidentified, 0);
  // Either kind of update can unmask the other. An alias move can also mask a row edit, so the search may restart.
  while (search.applyAliasUpdates(ids) || search.applyRowUpdates());
  if (
    search.getWrongPredictions().length > 0 &&
    Object.keys(search.sets).some((name) => name.startsWith(ALIAS_PREFIX))
  ) {
    search.sets = {};
    while (search.applyRowUpdates() || search.applyAliasUpdates(ids));
  }
  if (search.getWrongPredictions().length > 0) return undefined;
  search.removeRedundantUpdates();

  return createChanges(runner.host.data, release, search.behaviours, search.sets).map((change) => {
    const otherSets = Object.fromEntries(Object.entries(search.sets).filter(([name]) => !(name in change.sets)));
    const cases = deduplicate(search.getWrongPredictions(otherSets).map(({ testCase }) => testCase));
    return { ...change, evidence: createMeasuredEvidence(cases.slice(0, MAX_CITED_CASES)) };
  });
}
