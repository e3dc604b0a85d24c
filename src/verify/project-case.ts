import type { Assumptions, Host } from '../engine/host.ts';
import { loadProject } from '../engine/load-project.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { Case, Spawn } from './case.ts';
import type { Driver } from './driver.ts';
import { addInventoriedInputs, isLocationVariable, type ProjectCopy } from './inputs/index.ts';

class RecordingWorkspace extends Workspace {
  readonly fileContents = new Map<string, string>();

  override readFile(path: string, limitBytes?: number): string | undefined {
    const text = super.readFile(path, limitBytes);
    if (text !== undefined) this.fileContents.set(path, text);
    return text;
  }
}

export function createProjectCase(host: Host, driver: Driver, original: Workspace, assumptions: Assumptions): Case {
  return copyProject(host, driver, original, assumptions).testCase;
}

/** Builds a case from the model settings of the project in `original`, with one spawn per subagent, in order. */
export function copyProject(
  host: Host,
  driver: Driver,
  original: Workspace,
  assumptions: Assumptions,
  start = original.start,
): ProjectCopy {
  const workspace = new RecordingWorkspace({ ...original.options, start });
  const loaded = loadProject(host, workspace, start, assumptions);
  const project = { workspace, assumptions, loaded, files: workspace.fileContents };
  const { inlineSources, ...redacted } = driver.redactConfig(project);
  const { provider, login, planMode, spawnModel, resumed } = assumptions.launch;
  const entries = host.inventory.inputs;
  const isUnsafe = (name: string): boolean => entries.some((entry) => entry.name === name && entry.isUnsafe);
  const variables = Object.entries(assumptions.env).filter(
    ([name, { value }]) => host.variables.includes(name) && !isUnsafe(name) && !isLocationVariable(name, value),
  );
  const testCase: Case = {
    id: 'project',
    cwd: workspace.start,
    gitRoot: workspace.options.hasGit,
    provider: provider?.value,
    ...redacted,
    planMode: planMode ?? redacted.planMode,
    login: login?.value ?? redacted.login,
    env: { ...Object.fromEntries(variables.map(([name, { value }]) => [name, value])), ...redacted.env },
    spawns: loaded.subagents.map(({ kind, name }): Spawn =>
      kind === 'main' ? { kind, name } : { kind, name, model: spawnModel?.value, resumed },
    ),
  };
  return addInventoriedInputs(testCase, entries, driver, project, inlineSources);
}
