import type { Subagent } from '../../../engine/host.ts';
import type { Field } from '../../shared/field.ts';
import { getEffectiveField } from '../../shared/layers.ts';
import type { LoadContext } from '../../shared/projects.ts';
import { findUnmodelledInputs, findUnreadSystemFiles, type UnmodelledInput } from '../../shared/unmodelled-inputs.ts';
import { inventory } from '../behaviours.ts';
import type { Input } from '../types.ts';

/** The inputs that only enable or disable extensions. */
const EXTENSION_INPUTS = [
  'extensions.disabled.*',
  'admin.extensions.enabled',
  'security.allowedExtensions.*',
  'security.blockGitExtensions',
  '--extensions',
  '-e',
];

export function canAffectSubagent({ name }: UnmodelledInput, subagent: Input): boolean {
  if (!EXTENSION_INPUTS.includes(name)) return true;
  return subagent.kind === 'agent' && subagent.definitions[0]?.scope === 'extension';
}

const SYSTEM_FILES = ['/etc/gemini-cli', '/Library/Application Support/GeminiCli', 'C:/ProgramData/gemini-cli'].flatMap(
  (path) => [`${path}/settings.json`, `${path}/system-defaults.json`],
);

/** Each selects a sign-in other than an API key, unless `security.auth.selectedType` is set. */
const AUTH_VARIABLES = ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_CLI_USE_COMPUTE_ADC', 'CLOUD_SHELL'];

export function listUnmodelledInputs(
  context: LoadContext,
  layers: Field[],
  agents: Subagent<Input>[],
): UnmodelledInput[] {
  const hasAuthType = getEffectiveField(layers, 'security', 'auth', 'selectedType') !== undefined;
  return [...findUnmodelledInputs(inventory, context, layers), ...findUnreadSystemFiles(context, SYSTEM_FILES)]
    .filter(({ name }) => !(hasAuthType && AUTH_VARIABLES.includes(name)))
    .filter((input) => agents.some((agent) => canAffectSubagent(input, agent.input)));
}
