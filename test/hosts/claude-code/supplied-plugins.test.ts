import { describe, expect, test } from 'vitest';
import { createRepo, FLIP, formatAgent, formatJson, runCheck, runCli, runJson, SETTINGS } from '../../support/cli.ts';

describe('an enabled plugin that is not in the repo', () => {
  const ENABLED = { [SETTINGS]: formatJson({ enabledPlugins: { 'kit@elsewhere': true, 'off@elsewhere': false } }) };

  test('is named', async () => {
    const { repos } = await runCheck(ENABLED);
    expect(repos[0].hosts[0].notes).toContainEqual(expect.stringContaining('the enabled plugin kit@elsewhere.'));
  });

  test.each(['', '/kit'])('is audited with --plugin-dir CHECKOUT%s', async (suffix) => {
    const checkout = createRepo({
      'kit/.claude-plugin/plugin.json': formatJson({ name: 'kit' }),
      'kit/agents/one.md': formatAgent('one'),
      'off/agents/three.md': formatAgent('three'),
      '.claude-plugin/marketplace.json': formatJson({
        plugins: ['kit', 'off'].map((name) => ({ name, source: `./${name}` })),
      }),
    });
    const { repos, subagents } = await runJson(
      'list',
      createRepo(ENABLED).root,
      '--plugin-dir',
      checkout.root + suffix,
    );
    expect(subagents.flatMap(({ file, name }) => (file ? name : []))).toEqual(['kit:one']);
    expect(repos[0].hosts[0].notes.join()).not.toContain('kit@elsewhere');
  });
});

describe('--plugin-dir', () => {
  test.each([
    [{ 'README.md': '' }, 'supplies no agent or skill'],
    [
      {
        'kit/agents/one.md': formatAgent('one'),
        '.claude-plugin/marketplace.json': formatJson({ plugins: [{ name: 'kit', source: './kit' }] }),
      },
      'the settings enable none of its plugins',
    ],
  ])('says when it supplies no definition: %#', async (files, expected) => {
    const { repos } = await runCheck(FLIP, '--plugin-dir', createRepo(files).root);
    expect(repos[0].hosts[0].notes).toContainEqual(expect.stringContaining(expected));
  });

  test('suggests a setting, because fix does not edit the checkout', async () => {
    const { root } = createRepo({ 'agents/one.md': formatAgent('one', 'model: opus') });
    const { out } = await runCli(createRepo({ [SETTINGS]: FLIP[SETTINGS] }).root, '--plugin-dir', root);
    expect(out).toContain('Keep Haiku: subagent-audit fix --keep old --allow settings');
    expect(out).toContain('Accept Opus: subagent-audit fix --keep new');
  });
});
