import { expect, test } from 'vitest';
import { formatJson, runCheck, summarizeFindings } from '../../support/cli.ts';

async function listProblems(config: object) {
  return summarizeFindings(await runCheck({ 'opencode.json': formatJson(config) }, '--range', '1.19.5'));
}

test.each(['claude-sonnet-4-20250514', 'claude-sonnet-4-0', 'claude-3-5-haiku-latest'])(
  "warns of the retired model %s on Anthropic's provider",
  async (id) => {
    expect(await listProblems({ model: `anthropic/${id}` })).toEqual([
      expect.stringContaining('warning invalid-model opencode.json:2'),
    ]);
  },
);

test.each<[string, object]>([
  ['another provider', { model: 'opencode/claude-sonnet-4' }],
  ['a newer model with the same prefix', { model: 'anthropic/claude-sonnet-4-9' }],
  [
    'another endpoint',
    { model: 'anthropic/claude-sonnet-4-0', provider: { anthropic: { options: { baseURL: 'https://example.test' } } } },
  ],
])('does not warn of %s', async (_name, config) => {
  expect(await listProblems(config)).toEqual([]);
});
