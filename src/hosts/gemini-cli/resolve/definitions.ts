import { formatMessage } from '../../../core/message.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import {
  createDuplicateNameDiagnostic,
  createIgnoredSettingDiagnostic,
  createNotLoadedDiagnostic,
  type LoadError,
} from '../../shared/diagnostics.ts';
import { createMessage } from '../messages.ts';
import type { AgentInput, Context, Definition } from '../types.ts';

/** On older releases each definition replaces those that were read before it. This is the order of reading. */
const LEGACY_READ_ORDER: readonly Definition['scope'][] = ['user', 'project', 'extension'];

export interface DefinitionSelection {
  /** The definitions that load, highest precedence first. */
  definitions: Definition[];
  /** The built-in agent of this name takes precedence over `definitions`. */
  usesBuiltIn: boolean;
  /** Why the agent is absent, if nothing of this name loads. */
  reason: string;
  diagnostics: Diagnostic[];
}

function findLoadError({ config, getBehaviour }: Context, definition: Definition): LoadError | undefined {
  const { sourceRef, loadError, fenceIrregularity, keys, tools } = definition;
  const supportedFormat = getBehaviour('agentFormat');
  if (supportedFormat === 'none') return { sourceRef, cause: createMessage('unsupportedAgents') };
  const format = supportedFormat === 'toml' ? 'TOML' : 'Markdown';
  if (supportedFormat !== definition.format)
    return { sourceRef, cause: createMessage('unsupportedFormat', { format }) };
  if (!(config.enableAgents || getBehaviour('agentsOnByDefault')))
    return { sourceRef, cause: createMessage('disabledAgents') };
  if (loadError) return loadError;
  if (fenceIrregularity && !getBehaviour('acceptsIrregularFence')) {
    return { sourceRef, cause: createMessage('irregularFence', { cause: fenceIrregularity }) };
  }
  const { path } = sourceRef;
  const name = keys?.find((key) => !getBehaviour('agentKeys').includes(key));
  if (name) {
    const cause = createMessage('unknownKey', { key: createMessage('namedKey', { name }) });
    return { sourceRef: { path, key: [name] }, cause };
  }
  const tool = tools?.find((toolName) => getBehaviour('rejectedTools').includes(toolName));
  return tool ? { sourceRef: { path, key: ['tools'] }, cause: createMessage('rejectedTool', { tool }) } : undefined;
}

function createShadowedDiagnostic({ model, sourceRef }: Definition): Diagnostic {
  return createIgnoredSettingDiagnostic(model ?? { sourceRef }, createMessage('shadowedFile'));
}

/** Reports the `others` in the scope of `selected` that set another model. Overriding across scopes is intended. */
function getDuplicateDiagnostics([selected, ...others]: readonly Definition[]): Diagnostic[] {
  return others
    .filter(({ scope, model }) => scope === selected?.scope && model?.value !== selected.model?.value)
    .map((other) => createDuplicateNameDiagnostic(other.model ?? other, 'keepsOne', selected?.model));
}

/** Determines which definitions of the agent the release loads, and their precedence. */
export function selectDefinition(context: Context<AgentInput>, hasBuiltIn: boolean): DefinitionSelection {
  const { config, input, getBehaviour } = context;
  if (config.enableAgents === false) {
    return { definitions: [], usesBuiltIn: hasBuiltIn, reason: 'experimental.enableAgents is false', diagnostics: [] };
  }
  const results = input.definitions.map((definition) => findLoadError(context, definition));
  const errors = results.filter((error) => error !== undefined);
  const loaded = input.definitions.filter((_, index) => !results[index]);
  const usesLast = loaded.length + Number(hasBuiltIn) > 1 && !getBehaviour('firstDefinitionWins');
  const definitions = usesLast
    ? LEGACY_READ_ORDER.flatMap((scope) => loaded.filter((definition) => definition.scope === scope)).reverse()
    : loaded;
  const usesBuiltIn = hasBuiltIn && !usesLast;
  const reason = errors[0] ? formatMessage(errors[0].cause) : 'this release has no such built-in';
  const conflicts = usesBuiltIn ? loaded.map(createShadowedDiagnostic) : getDuplicateDiagnostics(definitions);
  const diagnostics = [...errors.map((error) => createNotLoadedDiagnostic(error)), ...conflicts];
  return { definitions, usesBuiltIn, reason, diagnostics };
}
