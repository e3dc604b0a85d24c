import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { updateActionTable, type ActionTable } from '../../scripts/refresh/action-table.ts';
import { parseMinimumReleases, parsePrices, parseRetirementDates } from '../../scripts/refresh/anthropic-docs.ts';
import { updatePrices, updateSection, type ModelData } from '../../scripts/refresh/models.ts';
import { readDataSetPrices } from '../../scripts/refresh/prices.ts';
import { openRepository, parseMirrors } from '../../scripts/refresh/repositories.ts';
import { updateSdkTable } from '../../scripts/refresh/sdk-table.ts';
import { readGitOutput } from '../../src/git/git.ts';
import { createTempDirectory } from '../../src/verify/cleanup.ts';

const DATE = '2027-01-08';
const evidence = { kind: 'source', detail: '', date: '2027-01-01' } as const;

describe('the action table', () => {
  function createActionRepository() {
    const directory = createTempDirectory();
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
    const runGit = (...args: string[]) =>
      readGitOutput(directory.path, [...identity, ...args])
        .toString()
        .slice(0, 10);
    runGit('init');
    const commitRelease = (release: string): string => {
      writeFileSync(join(directory.path, 'action.yml'), `CLAUDE_CODE_VERSION="${release}"\n`);
      runGit('add', '.');
      runGit('commit', '--message', release);
      return runGit('rev-parse', 'HEAD');
    };
    return { ...directory, runGit, commitRelease };
  }

  test('gains new tags, tag objects and commits, keeps its rows, and is then up to date', () => {
    using repository = createActionRepository();
    const { runGit, commitRelease } = repository;
    commitRelease('2.1.1');
    runGit('tag', 'v1.0.9');
    const [untagged, tagged] = [commitRelease('2.1.9'), commitRelease('2.1.10')];
    runGit('tag', '--annotate', '--message', 'release', 'v1.0.10');
    runGit('tag', 'v1');
    const table: ActionTable = { evidence, refsByRelease: { '2.1.2': ['v1.0.9'] } };

    const { data, failures } = updateActionTable(table, repository.path, DATE);
    expect(Object.entries(data.refsByRelease)).toEqual([
      ['2.1.2', ['v1.0.9']],
      ['2.1.9', [untagged]],
      ['2.1.10', ['v1.0.10', tagged, runGit('rev-parse', 'v1.0.10')]],
    ]);
    expect(failures).toEqual([]);
    expect(updateActionTable(data, repository.path, DATE).changes).toEqual([]);
  });

  test('reports a commit whose release is not recognized', () => {
    using repository = createActionRepository();
    const commit = repository.commitRelease('latest');
    const { changes, failures } = updateActionTable({ evidence, refsByRelease: {} }, repository.path, DATE);
    expect([changes, failures]).toEqual([[], [expect.stringContaining(commit)]]);
  });

  test.each([false, true])('is cloned without a mirror, and then deleted (needsHistory: %s)', (needsHistory) => {
    using repository = createActionRepository();
    repository.commitRelease('2.1.1');
    repository.runGit('config', 'uploadpack.allowFilter', 'true');
    vi.stubEnv('GIT_CONFIG_COUNT', '1');
    vi.stubEnv('GIT_CONFIG_KEY_0', `url.file://${repository.path}.insteadOf`);
    vi.stubEnv('GIT_CONFIG_VALUE_0', 'https://github.com/acme/action');
    onTestFinished(() => void vi.unstubAllEnvs());
    const clone = openRepository('acme/action', new Map(), { needsHistory });
    expect(clone.readFile('action.yml')).toContain('2.1.1');
    clone[Symbol.dispose]();
    expect(existsSync(clone.path)).toBe(false);
  });

  test('--mirror reads a local clone and leaves it in place', () => {
    using repository = createActionRepository();
    repository.commitRelease('2.1.1');
    const mirrors = parseMirrors([`acme/action=${repository.path}`]);
    openRepository('acme/action', mirrors)[Symbol.dispose]();
    expect(openRepository('acme/action', mirrors).listFiles()).toEqual(['action.yml']);
    expect(() => parseMirrors(['action'])).toThrow('OWNER/NAME=PATH');
  });
});

test('the SDK table gains the versions that name a release, in version order', () => {
  const table = { package: 'sdk', evidence, releaseByVersion: { '0.3.9': '2.1.9' } };
  const manifests = [
    { version: '0.3.10', claudeCodeVersion: '2.1.10' },
    { version: '0.3.2', claudeCodeVersion: '2.1.3' },
    { version: '0.1.0' },
  ];
  const { data } = updateSdkTable(table, manifests, DATE);
  expect(Object.entries(data.releaseByVersion).join(' ')).toBe('0.3.2,2.1.3 0.3.9,2.1.9 0.3.10,2.1.10');
  expect(updateSdkTable(data, manifests, DATE).changes).toEqual([]);
});

describe('the model table', () => {
  const price = { input: 1, output: 5 };
  const data: ModelData = {
    source: '',
    date: '2027-01-01',
    families: ['haiku'],
    models: { 'claude-haiku-1': { price }, manual: { price } },
    retired: { source: '', date: '2027-01-01', models: { 'claude-haiku-0': '2020-01-01' } },
    minimumReleases: { source: '', date: '2027-01-01', models: {} },
  };

  test('keeps rows that no source has, and gives only a new row a family', () => {
    const doubled = { input: 2, output: 10 };
    const prices = { 'claude-haiku-1': doubled, 'claude-haiku-2': price, 'gpt-9': price };
    expect(updatePrices(data, prices, DATE).data.models).toEqual({
      'claude-haiku-1': { price: doubled },
      'claude-haiku-2': { family: 'haiku', price },
      'gpt-9': { price },
      manual: { price },
    });
    expect(updatePrices(data, { manual: price }, DATE)).toEqual({ data, changes: [] });
  });

  test('reads prices from the data set, and does not price a later version as an earlier one', () => {
    const prices = readDataSetPrices(['claude-sonnet-4-9', 'gpt-9-acme'], '2026-10-01');
    expect(prices['gemini-2.5-pro']).toMatchObject({ input: 1.25, longContext: { above: 200_000, input: 2.5 } });
    expect(prices['claude-haiku-4-5']).toEqual({ ...price, cacheRead: 0.1, cacheWrite: 1.25, cacheWrite1h: 2 });
    expect(Object.keys(prices).filter((id) => /[-.:]$|sonnet-4-9|acme|tts|embedding/.test(id))).toEqual([]);
  });

  test('reads prices from the documentation', () => {
    const formatRow = (title: string, ...amounts: number[]) =>
      `| ${title} | ${amounts.map((amount) => `$${amount} / MTok<sup>1</sup>`).join(' | ')} |`;
    const page = [
      '| Model | Base input tokens | 5m cache writes | 1h cache writes | Cache hits | Output tokens |',
      '| - | - | - | - | - | - |',
      formatRow('Claude Haiku 9.5 (for prompts up to 1,000 tokens)', 1, 2, 3, 0.5, 5),
      formatRow('Claude Haiku 9.5 (for prompts over 1,000 tokens)', 10, 20, 30, 5, 50),
    ].join('\n');
    const longContext = { above: 1000, input: 10, cacheWrite: 20, cacheWrite1h: 30, cacheRead: 5, output: 50 };
    expect(parsePrices(page)).toEqual({
      'claude-haiku-9-5': { ...price, cacheWrite: 2, cacheWrite1h: 3, cacheRead: 0.5, longContext },
    });
    expect(() => parsePrices('| Model | Price |\n| - | - |\n| Claude Haiku 9 | $1 |')).toThrow('no table');
  });

  test('reads announced retirement dates, and keeps those that are no longer listed', () => {
    const page = [
      '| Retirement date | Deprecated model | Replacement |',
      '| - | - | - |',
      '| January 22, 2027 | `claude-haiku-1-5-20251101` | `claude-haiku-3` |',
      '| March 1, 2027 | `claude-haiku-2` | `claude-haiku-3` |',
      '| To be announced | `claude-haiku-2-5` | `claude-haiku-3` |',
    ].join('\n');
    expect(updateSection(data, 'retired', parseRetirementDates(page), DATE).data.retired.models).toEqual({
      'claude-haiku-0': '2020-01-01',
      'claude-haiku-1-5': '2027-01-22',
      'claude-haiku-2': '2027-03-01',
    });
  });

  test('reads the minimum release of a model, and not that of a feature or of the SDK', () => {
    const page = [
      '> Fable 5.2 requires Claude Code v2.1.321 or later, and Fable 5.1 requires v2.1.257 or later.',
      '* Update. Opus 5 needs v2.1.219 or later. Opus 4.8 needs TypeScript SDK v0.3.154 or later.',
      'Auto mode with Sonnet 4.6 requires Claude Code v2.1.328 or later.',
    ].join('\n');
    expect(parseMinimumReleases(page)).toEqual({
      'claude-fable-5-2': '2.1.321',
      'claude-fable-5-1': '2.1.257',
      'claude-opus-5': '2.1.219',
    });
  });
});
