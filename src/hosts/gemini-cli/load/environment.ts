import type { Assumptions } from '../../../engine/host.ts';
import { getAncestors, getChildPath } from '../../../workspace/paths.ts';
import { readDotenvSettings } from '../../shared/dotenv.ts';
import type { Field } from '../../shared/field.ts';
import { getEffectiveField } from '../../shared/layers.ts';
import type { LoadContext } from '../../shared/projects.ts';
import { inventory } from '../behaviours.ts';
import { getHomeDirectory } from './settings.ts';

export const MODEL_VARIABLE = 'GEMINI_MODEL';

/** The authentication methods other than an API key, with the `variable` and the `selectedType` that select each. */
const AUTH_METHODS = [
  { variable: 'GOOGLE_GENAI_USE_GCA', selectedType: 'oauth-personal', label: 'a Google login' },
  { variable: 'GOOGLE_GENAI_USE_VERTEXAI', selectedType: 'vertex-ai', label: 'Vertex AI' },
];

export const VARIABLES = [MODEL_VARIABLE, ...AUTH_METHODS.map(({ variable }) => variable)];

/** The values of those that are not in `VARIABLES` may be secrets, and must not be stored. */
const DOTENV_VARIABLES = [
  ...VARIABLES,
  ...inventory.inputs.flatMap(({ kind, name, status }) =>
    kind === 'variable' && status === 'not-modelled' ? name : [],
  ),
];

/** Merges `context.env` over the first dotenv file that the host finds. */
export function readEnvironment(
  context: LoadContext,
  layers: readonly Field[],
  { ignoresLocalEnv = false } = {},
): Assumptions['env'] {
  const { workspace, directory, env } = context;
  const home = getHomeDirectory(context);
  const paths = [...getAncestors(directory), home].flatMap((parent) => {
    const names = ignoresLocalEnv && parent !== home ? ['.gemini/.env'] : ['.gemini/.env', '.env'];
    return names.map((name) => getChildPath(parent, name));
  });
  const path = paths.find((candidate) => workspace.getKind(candidate));
  // The lists of all layers are merged, and do not apply to a file in `.gemini`.
  const excluded = path?.includes('.gemini/')
    ? []
    : layers.flatMap((layer) => layer.get('advanced', 'excludedEnvVars').items);
  const names = DOTENV_VARIABLES.filter((name) => !excluded.some(({ string }) => string === name));
  return { ...(path ? readDotenvSettings(workspace, path, names) : {}), ...env };
}

/** The display name of the authentication method, or `undefined` for an API key. */
export function findAuthMethod(layers: readonly Field[], env: Assumptions['env']): string | undefined {
  const type = getEffectiveField(layers, 'security', 'auth', 'selectedType')?.value;
  if (type === 'gemini-api-key') return undefined;
  if (type)
    return AUTH_METHODS.find((method) => method.selectedType === type)?.label ?? 'a sign-in other than an API key';
  const method = AUTH_METHODS.find(({ variable }) => env[variable]?.value === 'true' || env[variable]?.isDynamic);
  return method && env[method.variable]?.isDynamic ? 'a sign-in that is chosen at run time' : method?.label;
}
