/** Builds arbitraries from the inventory, so that an input which is added to it cannot go untested. */

import * as fc from 'fast-check';
import type { Arbitrary } from 'fast-check';
import { getValueAtPath } from '../../src/core/collections.ts';
import type { InputKind } from '../../src/core/inventory.ts';
import { host } from '../../src/hosts/claude-code/index.ts';
import { readFrontMatter } from '../../src/hosts/claude-code/load/front-matter.ts';
import { inventory } from '../../src/hosts/claude-code/load/unmodelled.ts';
import type { Case } from '../../src/verify/case.ts';
import { readCases } from '../refresh/files.ts';
import { generateOptional } from './values.ts';

/** The probability in percent that an input is set, at weight 1, and its values. `null` if another arbitrary sets it. */
export type InputValues = Record<string, [percent: number, values: Arbitrary<unknown>] | null>;

const NO_EFFECT_PERCENT = 1;

const casesById = new Map([...readCases(host).keys()].map((testCase) => [testCase.id, testCase]));

/** The value that the input `name` has in `testCase`. */
function findValue(kind: InputKind, name: string, { env, files, hostArgs = [] }: Case): unknown {
  if (kind === 'variable') return env?.[name];
  if (kind === 'flag') return hostArgs[hostArgs.indexOf(name) + 1];
  return Object.entries(files)
    .map(([path, text]) => (path.endsWith('.json') ? JSON.parse(text) : readFrontMatter(text)?.keys))
    .map((data) => getValueAtPath(data, [name]))
    .find((value) => value !== undefined);
}

/**
 * Generates the inputs of `kind` by name. A modelled input takes its values from `modelled`, and an input without
 * effect takes the value from the case that measured it. Throws if a modelled input that is safe to pass is missing.
 */
export function generateInputs(kind: InputKind, modelled: InputValues, weight = 1): Arbitrary<Record<string, unknown>> {
  const entries = inventory.inputs.flatMap((input) => {
    const { name, status, evidence, isUnsafe } = input;
    if (input.kind !== kind || status === 'not-modelled' || modelled[name] === null) return [];
    const testCase = status === 'no-effect' && casesById.get(evidence);
    if (testCase)
      return [[name, generateOptional(NO_EFFECT_PERCENT * weight, fc.constant(findValue(kind, name, testCase)))]];
    const values = modelled[name];
    if (values === undefined && !isUnsafe) throw new Error(`The generator has no values for the ${kind} ${name}`);
    return values ? [[name, generateOptional(values[0] * weight, values[1])]] : [];
  });
  return fc.record<Record<string, unknown>>(Object.fromEntries(entries));
}
