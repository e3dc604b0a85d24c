import type { Assumptions, LoadedProject, Subagent } from '../../../engine/host.ts';
import { getChildPath } from '../../../workspace/paths.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { getFlagValue } from '../../shared/flags.ts';
import { describeUnmodelledInput, findUnmodelledInputs, type UnmodelledInput } from '../../shared/unmodelled-inputs.ts';
import { inventory } from '../behaviours.ts';
import type { Binding, Config, Definition, Input } from '../types.ts';
import { parseDefinition, selectDefinition, type AgentFile } from './agent-files.ts';
import { loadUserConfig, parseBindings, readToml } from './config.ts';
import { findLayoutDiagnostics } from './diagnostics.ts';
import { resolveLayout } from './layout.ts';
import { pickVariables } from './variables.ts';

const BUILT_INS = ['coder', 'explore', 'plan'];

const MANAGED_DIRECTORIES = ['/etc/kimi/code', '/Library/Application Support/Kimi/Code', 'C:/Program Files/Kimi/Code'];
const MANAGED_ENTRIES = ['config.toml', 'config.d', 'policy.toml'];
const MODEL_KEYS = ['default_model', 'secondary_model', 'thinking', 'models'];

/** An organization's settings and policy, which are not modelled: the file that the user names, or this machine's. */
function findManagedSettings(workspace: Workspace, { managedSettings }: Assumptions): UnmodelledInput[] {
  if (managedSettings?.endsWith('.toml')) {
    const file = readToml(workspace, managedSettings);
    return MODEL_KEYS.some((key) => file.get(key).exists) ? [{ name: managedSettings }] : [];
  }
  const paths = MANAGED_DIRECTORIES.flatMap((path) => MANAGED_ENTRIES.map((name) => getChildPath(path, name)));
  return paths.flatMap((name) => (workspace.hasHome && workspace.getKind(name) ? { name } : []));
}

function buildSubagent(name: string, files: readonly AgentFile[], binding?: Binding): Subagent<Input> {
  const isBuiltIn = BUILT_INS.includes(name);
  const parseDefinitions = (primaryFile?: AgentFile): Definition[] =>
    files.flatMap((file) =>
      file.frontMatter ? parseDefinition(file, file.frontMatter, file === primaryFile ? undefined : file.path) : [],
    );
  const definitions = parseDefinitions();
  const validDefinitions = definitions.filter(({ loadError }) => !loadError);
  const { selected } = selectDefinition(validDefinitions, isBuiltIn);
  const primaryFile = selected ? files[definitions.indexOf(selected)] : isBuiltIn ? undefined : files[0];
  const input = { isBuiltIn, definitions: parseDefinitions(primaryFile), binding };
  return { kind: 'agent', name, file: primaryFile?.path ?? null, input };
}

export function load(workspace: Workspace, directory: string, assumptions: Assumptions): LoadedProject<Config, Input> {
  const layout = resolveLayout({ ...assumptions, workspace, directory });
  const variables = pickVariables(assumptions.env);
  const canReadHome = workspace.hasHome || workspace.getKind(getChildPath(layout.home, 'config.toml')) === 'file';
  const user = canReadHome && !variables.KIMI_CODE_HOME?.isDynamic ? loadUserConfig(workspace, layout.home) : undefined;

  const agentFiles = layout.agentFiles.filter(({ frontMatter }) => frontMatter);
  const filesByName = Map.groupBy(agentFiles, ({ name }) => name);
  const names = new Set([...filesByName.keys(), ...BUILT_INS]);
  const bindings = parseBindings(readToml(workspace, layout.localFile));
  const diagnostics = findLayoutDiagnostics(workspace, layout, names);
  const unmodelledInputs = [
    ...findUnmodelledInputs(inventory, assumptions, user ? [readToml(workspace, user.path)] : []),
    ...findManagedSettings(workspace, assumptions),
  ];
  const modelFlag = getFlagValue(assumptions.args, '--model', '-m');
  return {
    config: { variables, modelFlag, user, unmodelledInputs, diagnostics },
    subagents: [
      { kind: 'main', name: 'main', file: null, input: 'main' },
      ...[...names].map((name) => buildSubagent(name, filesByName.get(name) ?? [], bindings.get(name))),
    ],
    assumes: user ? [] : ['user settings that work and leave [secondary_model] on'],
    notes: [
      ...(user ? [] : ['Its models are in ~/.kimi-code/config.toml, which only --user reads.']),
      ...unmodelledInputs.map(describeUnmodelledInput),
    ],
  };
}
