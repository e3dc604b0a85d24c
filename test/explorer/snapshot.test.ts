import { createHash } from 'node:crypto';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterEach, expect, test, vi } from 'vitest';
import { getHostEntry } from '../../src/audit/hosts.ts';
import { auditRepositories } from '../../src/check/run.ts';
import { resolveSetup, getSetups } from '../../src/audit/analysis.ts';
import type { Options } from '../../src/core/options.ts';
import { formatDocument } from '../../src/explorer/document.ts';
import { getFullRange } from '../../src/explorer/model/versions.ts';
import { getLineKey } from '../../src/explorer/snapshot/types.ts';
import { deserializeSnapshot } from '../../src/explorer/snapshot/deserialize.ts';
import { HOSTS } from '../../src/hosts/index.ts';
import { formatSnapshotJson } from '../../src/explorer/report.ts';
import { toFileSourceRef } from '../../src/rules/related-locations.ts';
import { Repo } from '../git/repo.ts';

const FIXTURES = path.resolve(import.meta.dirname, '../../fixtures');
const createAgentFile = (name: string) => `---\nname: ${name}\ndescription: SECRET\nmodel: opus\n---\nSECRET\n`;
const buildSnapshotJson = async (options: Options) => formatSnapshotJson(await auditRepositories(options));

afterEach(() => vi.unstubAllEnvs());

test.each(HOSTS.map(({ id }) => id))(
  'the deserialized snapshot of the %s fixture resolves like the audit',
  async (id) => {
    vi.stubEnv('HOME', `${FIXTURES}/${id}/home`);
    const report = await auditRepositories({ dirs: [`${FIXTURES}/${id}`], user: id === 'kimi-code' });
    const [repo] = await deserializeSnapshot(JSON.parse(await formatSnapshotJson(report)));
    const getTimelines = ({ subagentTimelines }: ReturnType<typeof resolveSetup>) =>
      subagentTimelines.map(({ subagent, timeline }) => [subagent.name, timeline.spans]);

    expect(repo!.setups.length).toBeGreaterThan(0);
    expect(repo!.setups.map((setup) => getTimelines(resolveSetup(setup, setup.range)))).toEqual(
      getSetups(report.repos[0]!).map(getTimelines),
    );
    expect(repo!.findings.map(({ message }) => message)).toEqual(
      report.repos[0]!.findings.map(({ message }) => message),
    );
  },
);

test.each(HOSTS.map(({ id }) => id))(
  'the snapshot of one %s release has the lines that any release shows',
  async (id) => {
    const { data } = (await getHostEntry(id).load()).host;
    const json = await buildSnapshotJson({ dirs: [`${FIXTURES}/${id}`], hosts: [id], range: data.floor });
    const { setups, lines } = (await deserializeSnapshot(JSON.parse(json)))[0]!;
    const sourceRefs = setups
      .flatMap((setup) => resolveSetup(setup, getFullRange(setup, setup.range)).subagentTimelines)
      .flatMap(({ subagent, timeline }) =>
        timeline.spans
          .flatMap(({ resolution: { precedence, effortPrecedence, diagnostics = [] } }) => [
            ...[...precedence, ...effortPrecedence].map(({ setting }) => setting),
            ...diagnostics,
          ])
          .flatMap((setting) => toFileSourceRef(setting?.sourceRef, subagent) ?? []),
      );
    expect(sourceRefs.length).toBeGreaterThan(0);
    expect(sourceRefs.filter((sourceRef) => !(sourceRef.line ?? lines[getLineKey(sourceRef)]))).toEqual([]);
  },
);

test('the snapshot contains no secrets and no absolute paths', async () => {
  const repo = Repo.create({
    '.claude/agents/a.md': createAgentFile('a'),
    '.claude/settings.json': '{"env":{"TOKEN":"SECRET","CLAUDE_CODE_SUBAGENT_MODEL":"haiku"},"apiKeyHelper":"SECRET"}',
    '.subagent-audit.json': '{"version":1,"assume":{"env":{"KEY":"SECRET"}}}',
    '.codex/config.toml': 'model = "gpt-5.4"\n[mcp_servers.a.env]\nKEY = "SECRET"\n',
    '.gemini/settings.json': '{"mcpServers":{"a":{"env":{"KEY":"SECRET"}}}}',
    '.github/agents/c.agent.md': createAgentFile('c'),
    'opencode.json': '{"provider":{"a":{"options":{"apiKey":"SECRET"}}}}',
    'reasonix.toml': '[[providers]]\nname = "a"\nkind = "openai"\nmodel = "b"\nbase_url = "https://SECRET.invalid"\n',
    '.github/workflows/a.yml': `on: push
jobs:
  a:
    steps:
      - uses: anthropics/claude-code-action@v1
        with:
          anthropic_api_key: SECRET
          claude_args: --model opus --append-system-prompt SECRET
          settings: '{"env":{"KEY":"SECRET"}}'
`,
  });
  const [home, external] = [Repo.create(), Repo.create()];
  home.write({ '.kimi-code/config.toml': '[providers.a]\ntype = "kimi"\napi_key = "SECRET"\n' });
  external.write({ 'managed.json': '{"model":"sonnet"}', 'claude/agents/b.md': createAgentFile('b') });
  vi.stubEnv('HOME', home.root);
  vi.stubEnv('CLAUDE_CONFIG_DIR', `${external.root}/claude`);
  vi.stubEnv('SOME_TOKEN', 'SECRET');

  const json = await buildSnapshotJson({
    dirs: [repo.root, `${external.root}/missing`],
    user: true,
    env: { OTHER: 'SECRET' },
    managedSettings: `${external.root}/managed.json`,
  });
  const { repos, failures } = JSON.parse(json);
  expect(new Set(repos[0].setups.map(({ host }: { host: string }) => host)).size).toBe(HOSTS.length);
  expect(json).toMatch(/\[directory \d\]\/managed\.json/);
  expect(json).toMatch(/\[directory \d\]\/b\.md/);
  expect(failures).toEqual(['missing was not audited. No such directory: missing']);
  for (const text of ['SECRET', repo.root, home.root, external.root]) expect(json).not.toContain(text);
});

test('the snapshot stores equal inputs and subagent lists once, and the line of each setting', async () => {
  const repo = Repo.create();
  const agents = Array.from({ length: 50 }, (_, index) => [
    `.claude/agents/a${index}.md`,
    createAgentFile(`a${index}`),
  ]);
  repo.write({
    ...Object.fromEntries(agents),
    '.subagent-audit.json': '{"version":1,"setups":{"cloud":{"provider":"bedrock"}}}',
  });
  const { repos, pools } = JSON.parse(await buildSnapshotJson({ dirs: [repo.root] }));
  expect(repos[0].setups).toHaveLength(2);
  expect(pools.subagentLists).toHaveLength(1);
  expect(pools.inputs.length).toBeLessThan(10);
  expect(repos[0].lines['.claude/agents/a49.md#model']).toBe(4);
});

test('the HTML document escapes the snapshot and allows only its own scripts', () => {
  const assets = { program: 'program()', unpacker: 'unpack()', style: 'p {}' };
  const name = '</script><!--<script>';
  const page = formatDocument(JSON.stringify({ name }), assets);
  const getScriptText = (id: string) => new RegExp(`id="${id}">([^<]*)</script>`).exec(page)![1]!;
  const computeHash = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

  expect(JSON.parse(getScriptText('snapshot'))).toEqual({ name });
  expect(gunzipSync(Buffer.from(getScriptText('program'), 'base64')).toString()).toBe(assets.program);
  expect(page).toContain(
    `default-src 'none'; script-src ${computeHash('unpack()')} ${computeHash('program()')}; style-src`,
  );
});
