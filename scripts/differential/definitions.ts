import * as fc from 'fast-check';
import type { Arbitrary } from 'fast-check';
import { generateInputs } from './inventory.ts';
import { effort, generateOptional, subagentModel, chooseWeighted } from './values.ts';

type Keys = Record<string, string | undefined>;

const description = chooseWeighted(
  [24, fc.constant('Reviews code.')],
  [2, fc.constant('Use when: the build fails.')],
  [1, fc.constant('"Quoted: with a colon"')],
  [1, fc.constant('|\n  Reviews code.\n  Example: a diff')],
  [1, fc.constant('Reviews code.\n\n<example>\nuser: "Review this"\n</example>')],
  [1, fc.constant('Before --- after.')],
  [1, fc.constant('Reviews code.\ntools: *')],
  [1, fc.constant('Reviews code.\nargument-hint: [branch] [--force]')],
  [1, fc.constant('Reviews code.\ntools:\n\t- Read')],
  [1, fc.constant('Reviews code.\ncolor: red\ncolor: blue')],
);

const fileEncoding = chooseWeighted<(text: string) => string>(
  [34, fc.constant((text) => text)],
  [4, fc.constant((text) => text.replaceAll('\n', '\r\n'))],
  [1, fc.constant((text) => `\uFEFF${text}`)],
  [1, fc.constant((text) => `\n${text}`)],
);

const rawModelValue = chooseWeighted(
  [18, subagentModel],
  [1, subagentModel.map((value) => `"${value}"`)],
  [1, subagentModel.map((value) => `${value} # chosen with care`)],
);

/** Keys as YAML text. `generateDefinition` generates the keys that are `null` here. */
const otherKeys = generateInputs('front-matter', {
  permissionMode: [12, fc.constantFrom('plan', 'plan', 'acceptEdits')],
  name: null,
  description: null,
  model: null,
  effort: null,
  context: null,
  agent: null,
  // A worktree needs a commit, which no case has.
  isolation: null,
}).map((keys): Keys => Object.fromEntries(Object.entries(keys).map(([key, value]) => [key, JSON.stringify(value)])));

function generateDefinition(name: string, extraKeys: Record<string, Arbitrary<string | undefined>>): Arbitrary<string> {
  const keys: Arbitrary<Keys> = fc.record({ description, ...extraKeys, effort: generateOptional(25, effort) });
  return fc.tuple(keys, otherKeys, fileEncoding).map(([values, otherValues, encodeText]) => {
    const lines = Object.entries({ name, ...values, ...otherValues }).flatMap(([key, value]) =>
      value ? `${key}: ${value}\n` : [],
    );
    return encodeText(`---\n${lines.join('')}---\nDo it.\n`);
  });
}

export function generateAgent(name: string): Arbitrary<string> {
  return generateDefinition(name, { model: generateOptional(80, rawModelValue) });
}

export function generateForkedSkill(name: string, agents: readonly string[]): Arbitrary<string> {
  return generateDefinition(name, {
    context: fc.constant('fork'),
    model: generateOptional(55, rawModelValue),
    agent: generateOptional(50, fc.constantFrom(...agents)),
  });
}
