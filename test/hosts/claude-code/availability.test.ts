import { afterEach, describe, expect, test, vi } from 'vitest';
import models from '../../../data/models.json' with { type: 'json' };
import type { CheckJson } from '../../../src/reporters/json/types.ts';
import { createRepo, formatAgent, formatJson, RANGE, REVIEWER, runCheck, runCli, SETTINGS } from '../../support/cli.ts';
import { createAgentFile, loadProject } from './support.ts';

afterEach(() => void vi.useRealTimers());

async function checkModel(model: string, date: string, files = {}, args = RANGE) {
  vi.useFakeTimers({ now: new Date(`${date}T12:00Z`), toFake: ['Date'] });
  const { findings }: CheckJson = await runCheck(
    { [REVIEWER]: formatAgent('reviewer', `model: ${model}`), ...files },
    ...args,
  );
  return findings
    .filter(({ rule }) => rule === 'invalid-model')
    .map(({ severity, message }) => `${severity}: ${message}`);
}

const createPin = (release: string) => ({
  'package.json': formatJson({ devDependencies: { '@anthropic-ai/claude-code': release } }),
});

describe('a retirement on 2026-11-30', () => {
  test.each([
    ['2026-09-30', []],
    ['2026-10-01', [expect.stringMatching(/^warning: .* retires it on 2026-11-30/)]],
    ['2026-11-29', [expect.stringMatching(/^warning: .* retires it on 2026-11-30/)]],
    ['2026-11-30', [expect.stringMatching(/^error: .* retired it on 2026-11-30/)]],
  ])('on %s is reported as %j', async (date, expected) => {
    expect(await checkModel('claude-sonnet-4-5-20250929', date)).toEqual(expected);
  });

  test('is an error for an alias that means the model on the pinned release', async () => {
    expect(await checkModel('sonnet', '2026-12-01', createPin('2.1.30'), [])).toEqual([
      expect.stringMatching(/^error: .* up to 2\.1\.44 sends "claude-sonnet-4-5-20250929"/),
    ]);
  });

  test('does not hide a flip to the model before that date', async () => {
    vi.useFakeTimers({ now: new Date('2026-11-01'), toFake: ['Date'] });
    const files = {
      [SETTINGS]: formatJson({ env: { CLAUDE_CODE_SUBAGENT_MODEL: 'haiku' } }),
      [REVIEWER]: formatAgent('reviewer', 'model: claude-sonnet-4-5'),
    };
    const { findings }: CheckJson = await runCheck(files, ...RANGE);
    expect(findings.find(({ rule }) => rule === 'model-flip')?.subagents).toContain('reviewer');
  });
});

describe('a model that needs 2.1.280', () => {
  test.each([
    ['2.1.278', 'error'],
    [undefined, 'note'],
  ])('with the pin %s is reported with severity %s', async (pin, severity) => {
    expect(await checkModel('claude-opus-5-5', '2027-01-08', pin ? createPin(pin) : {}, [])).toEqual([
      expect.stringMatching(`^${severity}: .* up to 2.1.278 .* only from 2.1.280 on`),
    ]);
  });

  test('is not reported from that release on, nor behind a gateway', async () => {
    const gateway = { [SETTINGS]: formatJson({ env: { ANTHROPIC_BASE_URL: 'https://gateway.example' } }) };
    expect(await checkModel('claude-opus-5-5', '2027-01-08', createPin('2.1.280'), [])).toEqual([]);
    expect(await checkModel('claude-opus-5-5', '2027-01-08', { ...createPin('2.1.278'), ...gateway }, [])).toEqual([]);
  });

  test('sets the minimum release', async () => {
    const { root } = createRepo({ [REVIEWER]: formatAgent('reviewer', 'model: claude-opus-5-5') });
    expect((await runCli('list', root, ...RANGE)).out).toContain('from Claude Code 2.1.280 on');
  });
});

test.each(Object.entries(models.minimumReleases.models))('%s is accepted on its minimum release, %s', (id, release) => {
  const diagnostics = loadProject(createAgentFile('a', `model: ${id}`)).diagnostics(release);
  expect(diagnostics.filter(({ text }) => text.includes('only from'))).toEqual([]);
});
