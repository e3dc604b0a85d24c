import type { Field } from '../hosts/shared/field.ts';
import { parseJsonc } from '../workspace/json.ts';
import { basename, dirname } from '../workspace/paths.ts';
import { readStages } from './dockerfile.ts';
import { getSettings, getShorthandSetting } from './fields.ts';
import { applyInstallScript } from './shell/host-commands.ts';
import { isDevcontainer } from './names.ts';
import type { SetupCollector } from './collector.ts';
import type { Install } from './types.ts';

/** Such as `${localEnv:NAME}`. Any other `${NAME}` is left for the shell. */
const SUBSTITUTIONS = /\$\{(?:local|container|devcontainer|env:)[^${}]*\}/g;

const LIFECYCLE = ['onCreate', 'updateContent', 'postCreate', 'postStart', 'postAttach'];

/** A lifecycle command is a script, a list of arguments, or a table of either. */
function getLifecycleCommands(root: Field): Field[] {
  return LIFECYCLE.map((name) => root.get(`${name}Command`)).flatMap((command) => [command, ...command.members]);
}

/** Reads features such as `ghcr.io/owner/features/claude-code:1`. The tag is the feature's version, not the host's. */
function readFeatureInstalls(collector: SetupCollector, features: Field): (Install | undefined)[] {
  const { id, command } = collector.host;
  return features.members
    .filter(({ name }) => [id, command].includes(basename(name).replace(/[:@].*/, '')))
    .map((options) => {
      const version = getShorthandSetting(options, 'version');
      return collector.addInstall(version?.value ?? '', version?.sourceRef ?? options.sourceRef);
    });
}

/** Reads a devcontainer and the Dockerfile that it builds, and returns the path of that Dockerfile. */
function readDevcontainer(collector: SetupCollector, path: string): string | undefined {
  const root = collector.parseFile(path, parseJsonc, SUBSTITUTIONS);
  const rawPath = root.get('build', 'dockerfile').string ?? root.get('dockerFile').string;
  const dockerfile = rawPath && collector.workspace.resolvePath(dirname(path), rawPath);
  const stages = dockerfile ? readStages(collector, dockerfile, new Map(getSettings(root.get('build', 'args')))) : [];
  const target = root.get('build', 'target').string?.toLowerCase();
  const image = stages.findLast(({ name }) => !target || name === target);

  const env = new Map([...(image?.env ?? []), ...getSettings(root.get('containerEnv'), root.get('remoteEnv'))]);
  let install = [image?.install, ...readFeatureInstalls(collector, root.get('features'))].at(-1);
  for (const { string, items, sourceRef = {} } of getLifecycleCommands(root)) {
    const text = string ?? items.map((item) => JSON.stringify(item.scalarSetting?.value)).join(' ');
    install = applyInstallScript(collector, { text, sourceRef }, env) ?? install;
  }
  collector.addEnvironment(path, env, install);
  return dockerfile;
}

/** Each stage that is not the base of another is a runnable image. */
function readDockerfile(collector: SetupCollector, path: string): void {
  const stages = readStages(collector, path);
  const parents = new Set(stages.map(({ parent }) => parent));
  for (const [index, stage] of stages.entries()) {
    const name = stage === stages.at(-1) ? path : `${path}#${stage.name ?? index}`;
    if (!parents.has(stage)) collector.addEnvironment(path, stage.env, stage.install, name);
  }
}

/** Reads devcontainers, and then the Dockerfiles that none of them builds. */
export function readFiles(collector: SetupCollector, paths: readonly string[]): void {
  const { workspace } = collector;
  const builtPaths = paths
    .filter(isDevcontainer)
    .map((path) => workspace.tryOrSkip(path, () => readDevcontainer(collector, path)));
  for (const path of paths) {
    if (isDevcontainer(path) || builtPaths.includes(path)) continue;
    workspace.tryOrSkip(path, () => readDockerfile(collector, path));
  }
}
