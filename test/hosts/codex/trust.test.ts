import { expect, test } from 'vitest';
import { buildReleaseIntervals } from '../../../src/engine/release-intervals.ts';
import { buildTimelines } from '../../../src/engine/subagent-timelines.ts';
import { host } from '../../../src/hosts/codex/index.ts';
import { createCaseSetup } from '../../../src/verify/predict.ts';
import { Workspace } from '../../../src/workspace/workspace.ts';

const WORKFLOW = '.github/workflows/a.yml';
const ROLE = 'name = "scout"\ndescription = "d"\ndeveloper_instructions = "x"\nmodel = "gpt-5.4-mini"';

/** The status of a project's role under the action, on the last release with implied trust and on the next. */
function getRoleStatuses(inputs: Record<string, string>, workflow = '') {
  const { workspace, assumptions } = createCaseSetup({
    files: { '.codex/agents/scout.toml': ROLE, [WORKFLOW]: workflow },
  });
  const toSetting = (value: string) => ({ value, sourceRef: { path: WORKFLOW } });
  const settings = Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, toSetting(value)]));
  const step = { action: 'openai/codex-action', ref: toSetting('v1'), inputs: settings, env: {} };
  const start = host.installs?.readAction?.(step, workspace);
  const runner = new Workspace({ ...workspace.options, home: undefined });
  const loaded = host.load(runner, '.', { ...assumptions, ...start?.assumptions, isCiStep: true });
  return ['0.168.0', '0.169.0'].map((release) => {
    const timelines = buildTimelines(host, loaded, {}, buildReleaseIntervals(host.data, [release]));
    return timelines.find(({ subagent }) => subagent.name === 'scout')?.timeline.spans[0]?.resolution.status;
  });
}

test.each([
  [{}, ['runs', 'absent']],
  [{ sandbox: 'read-only' }, ['absent', 'absent']],
  [{ 'permission-profile': ':read-only' }, ['absent', 'absent']],
  [{ 'codex-args': '--trust' }, ['fails', 'runs']],
  [{ 'codex-home': '.codex' }, ['runs', 'runs']],
  [{ 'codex-home': '/elsewhere' }, ['runs', 'runs']],
])('with the inputs %o the role has the statuses %o', (inputs, expected) => {
  expect(getRoleStatuses(inputs)).toEqual(expected);
});

test('a workflow that writes a trust_level is assumed to trust the project', () => {
  expect(getRoleStatuses({ model: 'gpt-5.5' }, 'run: echo trust_level >> ~/.codex/config.toml')).toEqual([
    'runs',
    'runs',
  ]);
});
