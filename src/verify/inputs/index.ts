/** Completes a driver's redacted copy with every inventoried input that is safe to pass, and lists the others. */

import { deduplicateBy, groupBy } from '../../core/collections.ts';
import type { InventoryEntry } from '../../core/inventory.ts';
import type { Assumptions } from '../../engine/host.ts';
import { basename } from '../../workspace/paths.ts';
import { MANAGED_SETTINGS_PATH, type Case } from '../case.ts';
import type { Driver, OriginalProject } from '../driver.ts';
import { addDocumentInputs, type DocumentInput } from './documents.ts';
import { isSafeValue } from './values.ts';

/** A modelled variable with such a name locates files, which the driver moves into the copy. */
const LOCATION_VARIABLE = /(?:HOME|DIRS?|PATH|FILE|CONFIG|ROOT|DATA)$/;

/** Whether the variable `name` is a path. It could point a host without a sandbox to files that are not redacted. */
export function isLocationVariable(name: string, value: string): boolean {
  return LOCATION_VARIABLE.test(name) && !/^(?:[01]|true|false)$/i.test(value);
}

/** The inventory entries of one host, each with whether the driver and the inventory allow passing it. */
type Inputs = readonly { entry: InventoryEntry; isPassed: boolean }[];

function countCommonSuffix(a: string, b: string): number {
  const [left, right] = [a.split('/').reverse(), b.split('/').reverse()];
  const index = left.findIndex((segment, position) => segment !== right[position]);
  return index < 0 ? left.length : index;
}

/** The original text of each copy. A moved file is identified by the longest common suffix of its path, if unique. */
function findOriginalTexts({ files, assumptions }: OriginalProject, copies: readonly string[]): Map<string, string> {
  const copySet = new Set(copies);
  const uncopiedPaths = files.keys().filter((path) => !copySet.has(path));
  const movedPaths = groupBy(uncopiedPaths, basename);
  const findOriginalPath = (copy: string): string | undefined => {
    if (files.has(copy)) return copy;
    if (copy === MANAGED_SETTINGS_PATH) return assumptions.managedSettings;
    const candidates = groupBy(movedPaths.get(basename(copy)) ?? [], (path) => countCommonSuffix(path, copy));
    const best = candidates.get(Math.max(...candidates.keys()));
    return best?.length === 1 ? best[0] : undefined;
  };
  const texts = copies.map((copy) => [copy, files.get(findOriginalPath(copy) ?? '')] as const);
  return new Map(texts.flatMap(([copy, text]) => (text === undefined ? [] : [[copy, text]])));
}

function listDocumentInputs(inputs: Inputs, { variablesKey }: Driver): DocumentInput[] {
  return inputs.flatMap((input): DocumentInput | [] => {
    const { kind, name } = input.entry;
    if (kind !== 'variable') return { ...input, kind, pattern: name.split('.') };
    const isPassed = input.isPassed && !LOCATION_VARIABLE.test(name);
    return variablesKey ? { ...input, isPassed, kind: 'setting', pattern: [variablesKey, name] } : [];
  });
}

function addVariables(inputs: Inputs, { env }: Assumptions, testCase: Case, dropped: InventoryEntry[]): Case['env'] {
  const variables = { ...testCase.env };
  for (const { entry, isPassed } of inputs) {
    const value = entry.kind === 'variable' && !Object.hasOwn(testCase.env ?? {}, entry.name) && env[entry.name]?.value;
    const isLocation = isLocationVariable(entry.name, value || '');
    if (!value || (isLocation && entry.status === 'modelled')) continue;
    if (isPassed && !isLocation && isSafeValue(value)) variables[entry.name] = value;
    else dropped.push(entry);
  }
  return variables;
}

/** The driver translates each modelled flag that is safe, since only it knows the aliases and the paths in the copy. */
function selectFlags(inputs: Inputs, { args = [] }: Assumptions, dropped: InventoryEntry[]): string[] {
  const flags = new Map(inputs.filter(({ entry }) => entry.kind === 'flag').map((input) => [input.entry.name, input]));
  const words = args.map(({ value }) => value);
  return words.slice(0, words.includes('--') ? words.indexOf('--') : undefined).flatMap((word, index) => {
    const { entry, isPassed } = flags.get(word.split('=', 1).join('')) ?? {};
    if (!entry || (isPassed && entry.status === 'modelled')) return [];
    const next = words[index + 1];
    const argument = word.includes('=') || next === undefined || next.startsWith('-') ? word : `${word}=${next}`;
    if (isPassed && isSafeValue(argument.slice(entry.name.length + 1))) return argument;
    dropped.push(entry);
    return [];
  });
}

/** `inlineSources` has the original text of each file in `testCase` that the driver created from a flag or an input. */
export function addInventoriedInputs(
  testCase: Case,
  entries: readonly InventoryEntry[],
  driver: Driver,
  original: OriginalProject,
  inlineSources: Readonly<Record<string, string>> = {},
): ProjectCopy {
  const { translatedInputs = [], conflictingInputs = [] } = driver;
  const unsafeNames = entries.flatMap(({ name, isUnsafe }) => (isUnsafe ? name : []));
  const inputs = entries
    .filter(({ kind, name }) => kind !== 'location' && !translatedInputs.includes(name))
    .map((entry) => {
      const hasUnsafeChild = unsafeNames.some((name) => name.startsWith(`${entry.name}.`));
      return { entry, isPassed: !entry.isUnsafe && !hasUnsafeChild && !conflictingInputs.includes(entry.name) };
    });

  const dropped: InventoryEntry[] = [];
  const files = { ...testCase.files };
  const documentInputs = listDocumentInputs(inputs, driver);
  const originals = new Map([...findOriginalTexts(original, Object.keys(files)), ...Object.entries(inlineSources)]);
  for (const [path, text] of originals) {
    const syntaxPath = path === MANAGED_SETTINGS_PATH ? (original.assumptions.managedSettings ?? path) : path;
    const result = addDocumentInputs(syntaxPath, text, files[path] ?? '', documentInputs);
    files[path] = result.text;
    dropped.push(...result.dropped);
  }
  const env = addVariables(inputs, original.assumptions, testCase, dropped);
  const hostArgs = [...(testCase.hostArgs ?? []), ...selectFlags(inputs, original.assumptions, dropped)];
  return { testCase: { ...testCase, files, env, hostArgs }, droppedInputs: deduplicateBy(dropped, ({ name }) => name) };
}

export interface ProjectCopy {
  testCase: Case;
  /** The inventoried inputs that the project has and `testCase` lacks. */
  droppedInputs: InventoryEntry[];
}
