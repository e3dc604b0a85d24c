import { findClosestMatch } from '../../../core/closest-match.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import { createBuiltInSetting } from '../../../core/setting.ts';
import {
  createDuplicateNameDiagnostic,
  createIgnoredSettingDiagnostic,
  createNotLoadedDiagnostic,
  type LoadError,
} from '../../shared/diagnostics.ts';
import type { BehaviourLookup } from '../behaviours.ts';
import { EFFORT } from '../load/layer.ts';
import { createMessage } from '../messages.ts';
import type { Definition, Role } from '../types.ts';
import { findEffortParseError } from './startup-errors.ts';

/** The part of a role that affects a spawn. */
export type RoleSettings = Pick<Definition, 'model' | 'effort' | 'file' | 'link'>;

interface RoleSelection {
  /** `undefined` if the release does not load the role. */
  settings?: RoleSettings;
  /** Why the definition with the highest precedence is not loaded. */
  loadError?: LoadError;
  diagnostics: Diagnostic[];
}

function findUnknownKeyError(definition: Definition, getBehaviour: BehaviourLookup): LoadError | undefined {
  const unknownKey = definition.releaseDependentKeys.find(({ name }) => !getBehaviour('extraRoleKeys').includes(name));
  if (!unknownKey) return undefined;
  const { name: key, sourceRef } = unknownKey;
  const match = /effort$/i.test(key) ? EFFORT : findClosestMatch(key, getBehaviour('roleKeys'));
  const cause = match ? createMessage('misspelledKey', { key, match }) : createMessage('unknownKey', { key });
  return { sourceRef, cause };
}

function findLoadError(definition: Definition, getBehaviour: BehaviourLookup): LoadError | undefined {
  const validationError = getBehaviour('discoveredRoles')
    ? (findUnknownKeyError(definition, getBehaviour) ?? definition.missingKeyError)
    : undefined;
  return definition.loadError ?? validationError ?? findEffortParseError(getBehaviour, definition.effort);
}

function getBuiltInRole({ builtIn }: Role, getBehaviour: BehaviourLookup): RoleSettings | undefined {
  const role = builtIn && getBehaviour(`builtIn.${builtIn}`);
  if (!role) return undefined;
  const [model, effort] = [role.model, role.effort].map((value) => (value ? createBuiltInSetting(value) : undefined));
  return { model, effort, file: role.file };
}

/** Reports the settings of `selected` that have no effect, and the `others` in its layer that set another model. */
function getDiagnostics([selected, ...others]: readonly Definition[], getBehaviour: BehaviourLookup): Diagnostic[] {
  if (!selected) return [];
  const { layerIndex, model, misplacedModel, provider } = selected;
  const diagnostics = others
    .filter((other) => other.layerIndex === layerIndex && other.model?.value !== model?.value)
    .map((other) => createDuplicateNameDiagnostic(other.model ?? model ?? {}, 'keepsFirst', other.model && model));
  if (misplacedModel) diagnostics.push(createIgnoredSettingDiagnostic(misplacedModel, createMessage('misplacedModel')));
  if (provider && !getBehaviour('roleProvider')) {
    diagnostics.push(createIgnoredSettingDiagnostic({ sourceRef: provider }, createMessage('ignoredProvider')));
  }
  return diagnostics;
}

/** Selects the first valid definition; definitions are not merged. One without a file inherits a lower layer's file. */
export function selectRole(role: Role, getBehaviour: BehaviourLookup): RoleSelection {
  const definitions = role.definitions.filter(({ isDeclared }) =>
    getBehaviour(isDeclared ? 'declaredRoles' : 'discoveredRoles'),
  );
  const errors = definitions.map((definition) => findLoadError(definition, getBehaviour));
  const valid = definitions.filter((_, index) => !errors[index]);
  const [first] = valid;
  const withFile = valid.find((other) => other.file && (other === first || other.layerIndex !== first?.layerIndex));
  const notLoaded = errors.flatMap((error) => (error ? createNotLoadedDiagnostic(error) : []));
  return {
    settings: withFile ?? first ?? getBuiltInRole(role, getBehaviour),
    loadError: errors[0],
    diagnostics: [...notLoaded, ...getDiagnostics(valid, getBehaviour)],
  };
}
