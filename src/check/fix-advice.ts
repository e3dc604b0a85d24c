/** Confirms the `fix` commands of `model-flip` findings, so that each printed command works as printed. */

import type { Analysis } from '../audit/analysis.ts';
import type { Comparison } from '../audit/compare.ts';
import { getConfig } from '../audit/request.ts';
import { getFindingKey, type RuleViolation } from '../audit/violations.ts';
import { getOrCompute, groupBy } from '../core/collections.ts';
import { compareVersions } from '../core/release-data.ts';
import { findDecidingEntry, type PrecedenceEntry, type Resolution } from '../core/resolution.ts';
import type { Setting } from '../core/setting.ts';
import { isModelFlip, listKeeps, selectPrimaryFlips, type Flip, type ModelFlip } from '../rules/model-flip.ts';
import type { NonEmptyArray } from '../rules/rule.ts';
import { isInRepo } from '../workspace/paths.ts';

/** A JSON or TOML file that is not named as a personal one. */
const SHARED_SETTINGS_FILE = /(?<!\.local)\.(?:jsonc?|toml)$/;

/** Whether nothing but precedence decides `resolution`: no source is skipped, and no setting rewrites the model. */
function isPlainResolution({ status, precedence, transformations = [], diagnostics = [] }: Resolution): boolean {
  return (
    status === 'runs' &&
    precedence.every(({ note }) => note === undefined) &&
    transformations.every(({ setting }) => !setting) &&
    diagnostics.every(({ rule }) => rule === 'ignored-setting')
  );
}

/** The shared setting that `flip` outranks, if that swap is the only change of precedence in the whole timeline. */
function findOutrankedSetting({ transition: { before, after }, spans = [] }: Flip): Setting | undefined {
  const [oldEntry, newEntry] = [before, after].map(({ resolution }) => findDecidingEntry(resolution.precedence));
  const flipIndex = spans.indexOf(after);
  const isPlain = spans.every(({ resolution }, index) => {
    const findRank = (entry?: PrecedenceEntry): number =>
      resolution.precedence.findIndex(
        ({ source, setting }) => source === entry?.source && setting?.value === entry.setting?.value,
      );
    const [winner, loser] = index < flipIndex ? [oldEntry, newEntry] : [newEntry, oldEntry];
    const rank = findRank(winner);
    return resolution.precedence[rank]?.state === 'decided' && findRank(loser) > rank && isPlainResolution(resolution);
  });
  const path = oldEntry?.setting?.sourceRef?.path ?? '';
  return isPlain && isInRepo(path) && SHARED_SETTINGS_FILE.test(path) ? oldEntry?.setting : undefined;
}

function isEditableDefinition(file: string | null): file is string {
  return file !== null && file.endsWith('.md') && isInRepo(file) && !file.includes('node_modules/');
}

/** Whether each of `flips` is a plain swap between a definition in the repo and one value of a shared setting. */
function arePlainSwaps(flips: readonly ModelFlip[]): boolean {
  const settings = new Map<Flip, Setting | undefined>();
  const valuesByFile = new Map<string, string>();
  return flips.every(({ violation: { setup, classified, subagent } }) => {
    // Releases before the default range reject values that the shared setting hides until `fix` removes it.
    const value = getOrCompute(settings, classified, (flip) =>
      compareVersions(setup.range.from, setup.host.data.floor) < 0 ? undefined : findOutrankedSetting(flip),
    )?.value;
    const { file } = subagent;
    return value !== undefined && isEditableDefinition(file) && getOrCompute(valuesByFile, file, () => value) === value;
  });
}

/**
 * Planning resolves the repo several times, so it is skipped for plain swaps, which `fix` removes with its default
 * options. A ceiling or a raised severity can turn the result of any edit into an error.
 */
function requiresPlanning({ request }: Analysis, findings: readonly (readonly ModelFlip[])[]): boolean {
  const { ceiling, rules = {} } = getConfig(request);
  return (
    ceiling !== undefined ||
    Object.values(rules).includes('error') ||
    !arePlainSwaps(findings.flatMap(selectPrimaryFlips))
  );
}

function groupFlips(violations: readonly RuleViolation[]): NonEmptyArray<ModelFlip>[] {
  return [...groupBy(violations.filter(isModelFlip), getFindingKey).values()];
}

/** Adds `advice` to the `model-flip` violations among `violations`, unless the default commands are known to work. */
export async function addFixAdvice(
  analysis: Analysis,
  violations: RuleViolation[],
  comparison?: Comparison,
): Promise<RuleViolation[]> {
  const findings = groupFlips(violations);
  const fixable = findings.filter((flips) => listKeeps(flips.map(({ violation }) => violation)).length > 0);
  if (fixable.length === 0) return violations;
  // The command of a preview has no `--base`, so it also selects the flips that the repo already has.
  const unreported = comparison && comparison.ref === undefined ? groupFlips(comparison.preexisting) : [];
  const selected = [...findings, ...unreported].map((flips) =>
    flips.filter(({ violation }) => !violation.setup.isNamed),
  );
  if (!requiresPlanning(analysis, selected)) return violations;

  const findAdvice = await (await import('../fix/feasibility.ts')).createFixAdviser(analysis, comparison);
  const advised = new Map<RuleViolation, ModelFlip>();
  for (const flips of fixable) {
    const advice = await findAdvice(flips);
    for (const flip of flips) advised.set(flip, { ...flip, violation: { ...flip.violation, advice } });
  }
  return violations.map((item) => advised.get(item) ?? item);
}
