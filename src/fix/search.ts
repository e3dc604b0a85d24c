import { getOrCompute, groupBy } from '../core/collections.ts';
import type { Edit } from '../engine/host.ts';
import type { Setup } from '../engine/setup.ts';
import {
  getEditKey,
  type Candidate,
  type CandidateSet,
  type FixPermission,
  type SharedCandidate,
} from './candidates.ts';
import { compareCosts, computeCost, isSolved } from './cost.ts';
import { areEditsOutranked } from './outranked.ts';
import type { FixSimulation, Simulator } from './simulation.ts';
import type { FixTarget } from './targets.ts';

export interface Plan {
  shared: readonly SharedCandidate[];
  perTarget: ReadonlyMap<FixTarget, Candidate>;
  simulation: FixSimulation;
}

type Assignment = readonly [FixTarget, Candidate];
type CandidateFilter = (candidate: Candidate) => boolean;

/** Agents precede skills, because a skill often inherits from its agent and then needs no edit. */
const KIND_ORDER = ['main', 'agent', 'skill'] as const;

/** Drops the assignments that set a key to another value than an earlier target does, as when setups share a file. */
function filterCompatibleAssignments(proposed: readonly Assignment[], accepted: Plan['perTarget']): Assignment[] {
  const reservations = new Map<string, { target: FixTarget; value: Edit['value'] }>();
  const reserveKeys = ([target, { edits }]: Assignment): boolean => {
    const hasConflict = edits.some((edit) => {
      const other = reservations.get(getEditKey(edit));
      return other !== undefined && other.target !== target && other.value !== edit.value;
    });
    if (!hasConflict) for (const edit of edits) reservations.set(getEditKey(edit), { target, value: edit.value });
    return !hasConflict;
  };
  for (const assignment of accepted) reserveKeys(assignment);
  return proposed.filter(reserveKeys);
}

/** Splits `candidates` into a batch in which no two share a setup, with earlier ones preferred, and the rest. */
function takeIndependentBatch(candidates: readonly SharedCandidate[]): {
  batch: SharedCandidate[];
  rest: SharedCandidate[];
} {
  const usedSetups = new Set<Setup>();
  const { batch = [], rest = [] } = Object.groupBy(candidates, ({ setups }) => {
    if (!setups.isDisjointFrom(usedSetups)) return 'rest';
    for (const setup of setups) usedSetups.add(setup);
    return 'batch';
  });
  return { batch, rest };
}

/** Searches greedily for the cheapest set of edits. Every plan is verified by resolving the edited repo again. */
export class Planner {
  private readonly simulateEdits: Simulator;
  private readonly candidates: CandidateSet;
  private readonly candidateCache = new Map<FixTarget, Candidate[]>();
  /** Targets with a flip come first, so that they win conflicts over a key. */
  private readonly targets: readonly FixTarget[];
  private readonly targetsBySetup: ReadonlyMap<Setup, readonly FixTarget[]>;

  constructor(simulateEdits: Simulator, targets: readonly FixTarget[], candidates: CandidateSet) {
    this.simulateEdits = simulateEdits;
    this.candidates = candidates;
    this.targetsBySetup = groupBy(targets, ({ setup }) => setup);
    this.targets = targets.toSorted((a, b) => Number(b.hasFlip) - Number(a.hasFlip));
  }

  async findBestPlan(allowed: readonly FixPermission[]): Promise<Plan> {
    const isAllowed: CandidateFilter = ({ permission }) => !permission || allowed.includes(permission);
    return this.improvePlan(await this.createPlan([]), isAllowed, isAllowed);
  }

  /** Improves `plan` with the candidates that require the permission `added`. */
  extendPlan(plan: Plan, added: FixPermission): Promise<Plan> {
    const isNew: CandidateFilter = ({ permission }) => permission === added;
    return this.improvePlan(plan, isNew, (candidate) => isNew(candidate) || !candidate.permission);
  }

  /** Adds `isNew` candidates while they lower the cost. After a shared edit, targets may use any `isAllowed` one. */
  private async improvePlan(initial: Plan, isNew: CandidateFilter, isAllowed: CandidateFilter): Promise<Plan> {
    let best = this.selectCheaperPlan(initial, await this.completePlan(initial, isNew));
    for (let base: Plan | undefined; base !== best;) {
      base = best;
      const { batch } = takeIndependentBatch(await this.rankSharedCandidates(base, isNew, isAllowed));
      // The candidates of a batch can still interfere, through a definition file that their setups share.
      for (const added of batch.length > 1 ? [batch, batch.slice(0, 1)] : batch.map((only) => [only])) {
        best = this.selectCheaperPlan(
          base,
          await this.completePlan(await this.createPlan([...base.shared, ...added]), isAllowed),
        );
        if (best !== base) break;
      }
    }
    return best;
  }

  /**
   * The shared candidates that lower the cost of their setups in `base`, best first. Candidates of different setups
   * are simulated together, so the number of simulations does not grow with the number of projects.
   */
  private async rankSharedCandidates(
    base: Plan,
    isNew: CandidateFilter,
    isAllowed: CandidateFilter,
  ): Promise<SharedCandidate[]> {
    const getTargets = ({ setups }: SharedCandidate): FixTarget[] =>
      [...setups].flatMap((setup) => this.targetsBySetup.get(setup) ?? []);
    const editedKeys = new Set(base.shared.flatMap(({ edits }) => edits.map(getEditKey)));
    let pending = this.candidates.shared.filter(
      (candidate) =>
        isNew(candidate) &&
        !candidate.edits.some((edit) => editedKeys.has(getEditKey(edit))) &&
        !isSolved(base.simulation, getTargets(candidate)),
    );
    const ranked: { candidate: SharedCandidate; costChange: number[] }[] = [];
    const solvedSetups = new Set<Setup>();
    while (pending.length > 0) {
      const { batch, rest } = takeIndependentBatch(pending);
      const { simulation } = await this.completePlan(await this.createPlan([...base.shared, ...batch]), isAllowed);
      for (const candidate of batch) {
        const targets = getTargets(candidate);
        const baseCost = computeCost(base.simulation, targets);
        const costChange = computeCost(simulation, targets).map((value, index) => value - (baseCost[index] ?? 0));
        if (compareCosts(costChange, []) >= 0) continue;
        ranked.push({ candidate, costChange });
        if (isSolved(simulation, targets)) for (const setup of candidate.setups) solvedSetups.add(setup);
      }
      pending = rest.filter(({ setups }) => !setups.isSubsetOf(solvedSetups));
    }
    return ranked.sort((a, b) => compareCosts(a.costChange, b.costChange)).map(({ candidate }) => candidate);
  }

  /** In each round, tries the next candidate of every target that has a penalty, and keeps those that lower it. */
  private async completePlan(plan: Plan, isAllowed: CandidateFilter): Promise<Plan> {
    const getCandidates = (target: FixTarget): Candidate[] =>
      getOrCompute(this.candidateCache, target, () => this.candidates.getTargetCandidates(target)).filter(isAllowed);
    for (const kind of KIND_ORDER) {
      for (let round = 0; ; round++) {
        const { shared, perTarget, simulation } = plan;
        const proposed = this.targets.flatMap((target): Assignment[] => {
          if (target.subagent.kind !== kind || simulation.getPenalty(target) === 0) return [];
          const candidate = getCandidates(target)[round];
          return candidate ? [[target, candidate]] : [];
        });
        if (proposed.length === 0) break;
        const promising = proposed.filter(
          ([target, { edits }]) => !areEditsOutranked(target, simulation.getModelFlips(target), edits),
        );
        const compatible = filterCompatibleAssignments(promising, perTarget);
        if (compatible.length === 0) continue;
        const next = await this.createPlan(shared, new Map([...perTarget, ...compatible]));
        const effective = compatible.filter(([item]) => next.simulation.getPenalty(item) < simulation.getPenalty(item));
        if (effective.length === compatible.length) plan = next;
        else if (effective.length > 0) plan = await this.createPlan(shared, new Map([...perTarget, ...effective]));
      }
    }
    return plan;
  }

  private async createPlan(shared: Plan['shared'], perTarget: Plan['perTarget'] = new Map()): Promise<Plan> {
    const edits = [...shared, ...perTarget.values()].flatMap((candidate) => candidate.edits);
    return { shared, perTarget, simulation: await this.simulateEdits(edits) };
  }

  /** With equal costs, the plan with fewer edits is cheaper. A tie returns `current`. */
  private selectCheaperPlan(current: Plan, other: Plan): Plan {
    const getCost = ({ simulation }: Plan): number[] => [
      ...computeCost(simulation, this.targets),
      simulation.edits.length,
    ];
    return compareCosts(getCost(other), getCost(current)) < 0 ? other : current;
  }
}
