import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareVersions } from '../../src/core/release-data.ts';
import { check, list } from '../../src/index.ts';
import type { AnswerJson, ListJson, SubagentRefJson } from '../../src/reporters/json/types.ts';
import { Repo, type Files } from '../git/repo.ts';
import { formatAgent, formatJson, SETTINGS } from '../support/cli.ts';
import { formatWorkflow, WORKFLOW } from './support.ts';

const RELEASES = ['2.1.240', '2.1.252', '2.1.260', '2.1.358'];
const RANGE = '2.1.240 - 2.1.358';

const pickOptional = (...values: string[]) => fc.constantFrom(undefined, ...values);
const model = pickOptional('haiku', 'sonnet', 'opus', 'claude-opus-4-6');
const effort = pickOptional('low', 'high');

const createAgentArbitrary = (name: string) =>
  fc.option(
    fc.record({ model, effort }).map((fields) => {
      const lines = Object.entries(fields).flatMap(([key, value]) => (value ? `${key}: ${value}` : []));
      return formatAgent(name, ...lines);
    }),
    { freq: 3 },
  );

const settings = fc.option(
  fc
    .record({
      model,
      effortLevel: effort,
      env: fc.record({ CLAUDE_CODE_SUBAGENT_MODEL: model, CLAUDE_CODE_SUBAGENT_MODEL_FORCE: pickOptional('1') }),
    })
    .map(formatJson),
  { freq: 3 },
);

/** The text of each file, or `null` if it does not exist. */
const FILE_ARBITRARIES = {
  [SETTINGS]: settings,
  [`pkg/${SETTINGS}`]: settings,
  '.claude/agents/a.md': createAgentArbitrary('a'),
  '.claude/agents/b.md': createAgentArbitrary('b'),
  '.claude/agents/explore.md': createAgentArbitrary('Explore'),
  'pkg/.claude/agents/a.md': createAgentArbitrary('a'),
  [WORKFLOW]: model.map((name) => formatWorkflow(`run: claude ${name ? `--model ${name}` : ''} -p x`)),
};

const pin = fc.constantFrom(...RELEASES);
const repoFiles = fc.record(FILE_ARBITRARIES);
const editedFiles = fc.record(FILE_ARBITRARIES, { requiredKeys: [] });

const formatSubagent = ({ project, kind, name }: SubagentRefJson) => `${project} ${kind} ${name}`;
const formatAnswer = ({ status, model, effort }: AnswerJson) => `${status} ${model} ${effort}`;

/** Starts the host in both directories, whether or not `pkg` has files of its own. */
async function listAnswers(root: string, release: string) {
  const options = { range: RANGE, hosts: ['claude-code'] };
  const getAnswers = ({ subagents }: ListJson, project: string) =>
    subagents
      .filter((subagent) => subagent.project === '.')
      .map(({ timeline, ...subagent }) => {
        const span = timeline.findLast(({ from }) => compareVersions(from, release) <= 0)!;
        return [`${formatSubagent({ ...subagent, project })}\t${subagent.setup}`, formatAnswer(span)] as const;
      });
  const [outer, inner] = [await list({ ...options, dirs: [root] }), await list({ ...options, dirs: [`${root}/pkg`] })];
  const hasProject = outer.subagents.some(({ project }) => project === 'pkg');
  return { answers: new Map([...getAnswers(outer, '.'), ...getAnswers(inner, 'pkg')]), hasProject };
}

test('the reported moves are exactly the difference between two list runs', { timeout: 120_000 }, async () => {
  const repo = Repo.create({ 'pkg/x': '' });
  const writeFiles = (files: Files, release: string) => {
    repo.write({ '.tool-versions': `claude ${release}\n` });
    repo.git('rm', '-rfq', '--ignore-unmatch', '--', ...Object.keys(files), 'none');
    repo.write(Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null)));
    repo.git('add', '--all');
  };
  let moveCount = 0;

  const property = fc.asyncProperty(
    repoFiles,
    editedFiles,
    pin,
    pin,
    fc.boolean(),
    async (files, edits, from, to, staged) => {
      writeFiles(files, from);
      repo.commit();
      const before = await listAnswers(repo.root, from);
      writeFiles(edits, to);
      const after = await listAnswers(repo.root, to);
      const expected = [...after.answers].flatMap(([key, answer]) => {
        const previous = before.answers.get(key) ?? answer;
        const isProject = key.startsWith('.') || before.hasProject || after.hasProject;
        return isProject && previous !== answer ? `${key.split('\t')[0]}: ${previous} -> ${answer}` : [];
      });

      // Without a bump, the range is the pinned release alone, so that no other release adds a move.
      const range = from === to ? to : RANGE;
      const { moved = [], findings } = await check({ dirs: [repo.root], base: 'HEAD', staged, range });
      const reported = moved.map(
        (move) => `${formatSubagent(move)}: ${formatAnswer(move.before)} -> ${formatAnswer(move.after)}`,
      );
      expect(reported.toSorted()).toEqual([...new Set(expected)].sort());
      const namedSubagents = new Set(findings.flatMap(({ subagents }) => subagents));
      expect(moved.filter(({ name }) => !namedSubagents.has(name))).toEqual([]);
      moveCount += moved.length;
    },
  );
  await fc.assert(property, { numRuns: 40 });
  expect(moveCount).toBeGreaterThan(100);
});
