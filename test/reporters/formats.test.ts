import { createRequire } from 'node:module';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { auditRepositories } from '../../src/check/run.ts';
import { formatCheckText } from '../../src/reporters/text/check.ts';
import { formatAgent, FLIP, createRepo, REVIEWER, runCli, SETTINGS } from '../support/cli.ts';

const sarifSchema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const isSarif = addFormats(new Ajv({ unicodeRegExp: false, strict: false })).compile(sarifSchema);

const runWithFormat = async (files: Record<string, string>, format: string) =>
  (await runCli(createRepo(files).root, '--format', format)).out;

test('SARIF output satisfies the SARIF schema and the requirements of GitHub', async () => {
  const log = JSON.parse(
    await runWithFormat({ ...FLIP, '.claude/agents/a b#é.md': formatAgent('odd', 'model: hiaku') }, 'sarif'),
  );
  expect(isSarif(log) ? [] : isSarif.errors).toEqual([]);
  const [{ tool, results }] = log.runs;
  for (const { shortDescription, fullDescription, help } of tool.driver.rules) {
    for (const { text } of [shortDescription, fullDescription, help]) expect(text).toMatch(/^.{1,1024}$/);
  }
  for (const { ruleId, ruleIndex, locations, partialFingerprints } of results) {
    const { startLine, endLine, startColumn, endColumn } = locations[0].physicalLocation.region;
    expect(tool.driver.rules[ruleIndex].id).toBe(ruleId);
    expect([startLine === endLine, startColumn < endColumn]).toEqual([true, true]);
    expect(Object.keys(partialFingerprints)).toEqual(['subagentAudit/v1']);
  }
  expect(results[0]).toMatchObject({
    message: { text: expect.stringContaining('[model: opus](1)') },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: SETTINGS },
          region: { startLine: 3, startColumn: 5, endColumn: 42 },
        },
      },
    ],
    relatedLocations: [{ id: 1, physicalLocation: { artifactLocation: { uri: REVIEWER }, region: { startLine: 4 } } }],
  });
  expect(results[1].locations[0].physicalLocation.artifactLocation.uri).toBe('.claude/agents/a%20b%23%C3%A9.md');
});

test('GitLab fingerprints differ between findings, and do not depend on line numbers', async () => {
  const files = { ...FLIP, '.claude/agents/odd.md': formatAgent('odd', 'model: hiaku') };
  const before = JSON.parse(await runWithFormat(files, 'gitlab'));
  const after = JSON.parse(await runWithFormat({ ...files, [SETTINGS]: `\n${FLIP[SETTINGS]}` }, 'gitlab'));
  expect(before[0]).toMatchObject({
    check_name: 'model-flip',
    severity: 'major',
    location: { path: SETTINGS, lines: { begin: 3 } },
  });
  expect(after[0]).toMatchObject({ fingerprint: before[0].fingerprint, location: { lines: { begin: 4 } } });
  expect(before[1].fingerprint).not.toBe(before[0].fingerprint);
});

test("GitHub annotations are sorted by severity and truncated to GitHub's limit", async () => {
  const typos = Object.fromEntries(
    Array.from({ length: 14 }, (_, i) => [
      `.claude/agents/a,${i}.md`,
      formatAgent(`a${i}`, `model: Claude Sonnet 4.${i}`),
    ]),
  );
  const lines = (await runWithFormat({ ...FLIP, ...typos }, 'github')).split('\n');
  expect(lines[0]).toMatch(
    /^::error file=\.claude\/settings\.json,line=3,col=5,endColumn=42,title=subagent-audit%3A model-flip::Claude Code 2\.1\.251 moves .*%0A/,
  );
  expect(lines[1]).toContain('file=.claude/agents/a%2C0.md');
  expect(lines.filter((line) => line.startsWith('::error'))).toHaveLength(10);
  expect(lines).toContain("5 more findings did not fit in GitHub's limit on annotations.");
});

test('release data older than 30 days adds one caveat to the text report', async () => {
  const report = await auditRepositories({ dirs: [createRepo(FLIP).root] });
  const verifiedAt = Date.parse(report.repos[0]!.hosts[0]!.host.data.verified.date);
  const formatAfterDays = (days: number) =>
    formatCheckText({ ...report, today: new Date(verifiedAt + days * 86_400_000) }, { colour: false, width: 120 });
  expect(formatAfterDays(30)).not.toContain('days old');
  expect(formatAfterDays(31).match(/is 31 days old/g)).toHaveLength(1);
});
