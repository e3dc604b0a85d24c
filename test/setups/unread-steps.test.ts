import { expect, test } from 'vitest';
import { createWorkflow, discoverFixture, VARIABLE, WORKFLOW } from './support.ts';

const env = { [VARIABLE]: 'haiku' };

test('a step that sets a model variable for a launcher that is not followed is named', async () => {
  const { notes } = await discoverFixture(createWorkflow([{ run: 'sandbox-runner --config agent.json', env }]));
  expect(notes).toEqual([
    `Not read, and may start or configure a host: a step that sets ${VARIABLE} (in ${WORKFLOW}).`,
  ]);
});

test('a subject that several files share is named once', async () => {
  const text = createWorkflow([{ run: 'sandbox-runner', env }])[WORKFLOW];
  const files = Object.fromEntries(['a', 'b', 'c'].map((name) => [`.github/workflows/${name}.yml`, text]));
  expect((await discoverFixture(files)).notes).toEqual([
    expect.stringContaining(`: a step that sets ${VARIABLE} (in .github/workflows/a.yml and 2 other files).`),
  ]);
});

test.each<[string, object]>([
  ['starts the host', { run: 'claude -p hi', env }],
  ['sets no model variable', { run: 'sandbox-runner', env: { CLAUDE_CODE_OAUTH_TOKEN: 'x' } }],
  ['runs a program that only asks for the version', { run: 'python ci/version.py' }],
])('a step that %s is not named', async (_name, step) => {
  const files = { ...createWorkflow([step]), 'ci/version.py': 'run(["claude", "--version"])' };
  expect((await discoverFixture(files)).notes).toEqual([]);
});
