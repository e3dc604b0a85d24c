import * as fc from 'fast-check';
import { DERIVED_PROVIDERS, LOGINS } from '../../src/hosts/claude-code/behaviours.ts';
import { FORK, REGION, REGION_PREFIX, TEAMS } from '../../src/hosts/claude-code/load/variables.ts';
import { MANAGED_DIRECTORY_PREFIX, type Case, type Spawn } from '../../src/verify/case.ts';
import { generateAgent, generateForkedSkill } from './definitions.ts';
import { generateInputs } from './inventory.ts';
import { generateSettings, generateVariables } from './settings.ts';
import { alias, effort, model, subagentModel, generateOptional, chooseWeighted } from './values.ts';

const AGENTS = ['a0', 'a1', 'a2', 'a3'];
const BUILT_INS = ['Explore', 'Plan', 'general-purpose', 'statusline-setup'];
const SKILL_AGENTS = ['a0', 'a1', 'Explore', 'Plan', 'missing'];

const files = fc.record({
  '<managed>': generateOptional(15, generateSettings(2)),
  [`${MANAGED_DIRECTORY_PREFIX}managed-settings.d/10-team.json`]: generateOptional(8, generateSettings(1)),
  [`${MANAGED_DIRECTORY_PREFIX}.claude/agents/a3.md`]: generateOptional(5, generateAgent('a3')),
  'app/.claude/settings.json': generateSettings(2),
  'app/.claude/settings.local.json': generateOptional(30, generateSettings(1)),
  'shared/.claude/agents/d0.md': generateAgent('d0'),
  'agents.json': subagentModel.map((value) =>
    JSON.stringify({ a2: { description: 'Reviews code.', prompt: 'Do it.', model: value } }),
  ),
  '~/.claude/skills/tools/.claude-plugin/plugin.json': fc.constant('{"name":"tools"}'),
  '~/.claude/skills/tools/agents/t0.md': generateAgent('t0'),
  '.claude/settings.local.json': generateOptional(25, generateSettings(1)),
  '.claude/settings.json': generateOptional(95, generateSettings(4)),
  '~/.claude/settings.json': generateSettings(1),
  ...Object.fromEntries(AGENTS.map((name) => [`.claude/agents/${name}.md`, generateAgent(name)])),
  '.claude/agents/explore.md': generateOptional(8, generateAgent('Explore')),
  '~/.claude/agents/a1.md': generateOptional(20, generateAgent('a1')),
  '.claude/skills/s0/SKILL.md': generateForkedSkill('s0', SKILL_AGENTS),
  '~/.claude/skills/s0/SKILL.md': generateOptional(10, generateForkedSkill('s0', SKILL_AGENTS)),
  '.claude/commands/c0.md': generateForkedSkill('c0', SKILL_AGENTS),
  'kit/.claude-plugin/plugin.json': fc.constant('{"name":"kit"}'),
  'kit/agents/p0.md': generateAgent('p0'),
  'kit/skills/p1/SKILL.md': generateForkedSkill('p1', ['kit:p0', 'a0']),
});

const spawnWithModel = fc.record({
  kind: fc.constant('agent' as const),
  name: fc.constantFrom(...AGENTS, ...BUILT_INS),
  model: alias,
  resumed: generateOptional(8, fc.constant(true)),
});

const flags = generateInputs('flag', {
  '--model': [5, model],
  '--effort': [10, chooseWeighted([5, effort], [1, fc.constant('ultracode')])],
  '--agent': [2, fc.constant('a1')],
  '--agents': [4, fc.constant('<repo>/agents.json')],
  '--add-dir': [50, fc.constant('<repo>/shared')],
  '--setting-sources': [3, fc.constantFrom('user,project', 'project,local')],
  '--plugin-dir': [100, fc.constant('<repo>/kit')],
  // No spawn would run.
  '--bare': null,
  '--disable-slash-commands': null,
});

const choices = fc.record({
  files,
  env: generateVariables(1),
  provider: chooseWeighted(
    [6, fc.constant('anthropic')],
    [4, fc.constantFrom('bedrock', 'bedrock', 'vertex', 'foundry')],
    [1, fc.constantFrom(...Object.keys(DERIVED_PROVIDERS))],
  ),
  region: fc.constantFrom('us-east-1', 'us-west-2', 'eu-west-1', 'ap-northeast-1'),
  planMode: generateOptional(15, fc.constant(true)),
  login: generateOptional(45, fc.constantFrom(...LOGINS)),
  cwd: generateOptional(12, fc.constant('app')),
  regionPrefix: generateOptional(3, fc.constant('global')),
  flagValues: flags,
  forks: generateOptional(8, fc.constant('1')),
  withModels: fc.array(spawnWithModel, { minLength: 2, maxLength: 2 }),
});

function createSpawns(kind: Spawn['kind'], ...names: string[]): Spawn[] {
  return names.map((name) => ({ kind, name }));
}

/** Generates the case for `seed`, deterministically. */
export async function generateCase(seed: number): Promise<Case> {
  const cases = choices.map(({ env, region, regionPrefix, flagValues, forks, withModels, ...rest }) => {
    const hasResume = withModels.some(({ resumed }) => resumed);
    // Some releases can only resume a subagent with agent teams on.
    const teams = hasResume ? { [TEAMS]: '1' } : {};
    return {
      id: `random-${seed}`,
      ...rest,
      env: { ...env, [REGION]: region, [REGION_PREFIX]: regionPrefix, [FORK]: forks, ...teams },
      hostArgs: Object.entries(flagValues).flatMap((pair) => (pair[1] === undefined ? [] : pair)),
      spawns: [
        ...createSpawns('main', 'main'),
        ...createSpawns('agent', ...AGENTS, 'd0', 'kit:p0', 'tools:t0', ...BUILT_INS, ...(forks ? ['fork'] : [])),
        ...withModels,
        // Early releases run a plugin's skill in the main conversation, which changes the model of later spawns.
        ...createSpawns('skill', 's0', 'c0', ...(hasResume ? [] : ['kit:p1'])),
      ],
    };
  });
  // The JSON round trip removes the keys whose value is `undefined`.
  return JSON.parse(JSON.stringify((await fc.sample(cases, { seed, numRuns: 1 }))[0])) as Case;
}
