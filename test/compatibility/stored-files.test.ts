/** The files in `stored/` were written by version 0.1.0 (commit 86e7df7). Never regenerate them. */
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { formatAgent, summarizeFindings, runCheck, FLIP, formatJson, RANGE, REVIEWER } from '../support/cli.ts';
import { getFingerprints, writeObservedCase } from './support.ts';

// The day of that version's retirement dates. A later retirement replaces a flip to its model with `invalid-model`.
beforeAll(() => vi.useFakeTimers({ now: new Date('2026-08-22'), toFake: ['Date'] }));
afterAll(() => vi.useRealTimers());

const readStoredFile = (name: string) => readFileSync(new URL(`stored/${name}`, import.meta.url), 'utf8');

const STORED_FINDINGS = readStoredFile('findings.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

describe.each(STORED_FINDINGS)('findings of version 0.1.0 for $host case $id', (stored) => {
  test('keep their SARIF and GitLab fingerprints', async () => {
    const { args } = writeObservedCase(stored);
    const { gitLab, sarif } = await getFingerprints(args);
    expect(gitLab).toEqual(expect.arrayContaining(stored.fingerprints));
    expect(sarif).toEqual(gitLab);
  });

  test.runIf(stored.baseline)('are still accepted by the baseline of that version', async () => {
    const { repo, args } = writeObservedCase(stored);
    repo.write({ '.subagent-audit-baseline.json': formatJson(stored.baseline) });
    const { gitLab } = await getFingerprints(args);
    expect(gitLab.filter((fingerprint) => stored.acceptedFingerprints.includes(fingerprint))).toEqual([]);
  });
});

test('every key of a format 1 config still applies', async () => {
  const result = await runCheck({
    '.subagent-audit.json': readStoredFile('config.jsonc'),
    'managed.json': '{}',
    [REVIEWER]: FLIP[REVIEWER],
    'team/gateway.md': formatAgent('gateway', 'model: acme-pro'),
    'archive/.claude/agents/old.md': formatAgent('old', 'model: fable'),
  });
  expect(result.code).toBe(0);
  expect(summarizeFindings(result)).toMatchInlineSnapshot(`
    [
      "error model-ceiling team/gateway.md:4 gateway",
      "warning model-flip 2.1.251 .subagent-audit.json:8 reviewer,gateway,Explore,Plan,statusline-setup",
    ]
  `);
});

test.each([
  ['a YAML comment', formatAgent('reviewer', '# subagent-audit-accept model-flip: intended', 'model: opus')],
  [
    'a comment for several rules',
    formatAgent('reviewer', '# subagent-audit-accept effort-flip, model-flip: intended', 'model: opus'),
  ],
  ['an HTML comment', `${FLIP[REVIEWER]}<!-- subagent-audit-accept model-flip: intended -->\n`],
])('%s in the syntax of version 0.1.0 still accepts a finding', async (_name, text) => {
  expect(summarizeFindings(await runCheck(FLIP, ...RANGE)).join()).toContain('reviewer');
  expect(summarizeFindings(await runCheck({ ...FLIP, [REVIEWER]: text }, ...RANGE)).join()).not.toContain('reviewer');
});
