import { findClosestMatch } from '../../../core/closest-match.ts';
import { createLatestBehaviourLookup } from '../../../core/release-data.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import type { Setting } from '../../../core/setting.ts';
import { createInvalidModelDiagnostic } from '../../shared/diagnostics.ts';
import { data, getRowNames } from '../behaviours.ts';
import { findFamily, toRequestId } from '../model-ids.ts';
import type { Session } from '../resolve/session.ts';
import { createMessage } from './messages.ts';

interface CatalogueModel {
  /** The id without a date, which the API also accepts. */
  name: string;
  id: string;
  family?: string;
  version: number;
}

const SUFFIX = /[-@](?:\d{6,9}|latest)$/;

/** 4.5 for `claude-sonnet-4-5`, `claude-4-5-sonnet` and `claude-sonnet-45`. */
function parseVersion(name: string): number {
  const [major = '', ...minor] = name.match(/\d/g) ?? [];
  return Number(`${major}.${minor.join('')}`);
}

let catalogue: CatalogueModel[] | undefined;

function getCatalogue(): CatalogueModel[] {
  const getLatestBehaviour = createLatestBehaviourLookup(data);
  return (catalogue ??= getRowNames('model').map((name) => ({
    name,
    id: getLatestBehaviour(`model.${name}`)?.anthropic ?? name,
    family: findFamily(name),
    version: parseVersion(name),
  })));
}

/** The id that `id` misspells. A version above those in the data may be a new model, so it has no correction. */
export function findIntendedId(id: string): string | undefined {
  if (Object.hasOwn(data.baseline, `model.${id}`)) return undefined;
  const models = getCatalogue();
  if (models.some((model) => id === model.id || id === `${model.name}-0`)) return undefined;
  const name = id.replace(SUFFIX, '');
  const [, prefix = '', rest = ''] = /^([a-z]+)[-_]([\w.-]+)$/i.exec(name) ?? [];
  if (!findClosestMatch(prefix.toLowerCase(), ['claude'], 2) || !/\d/.test(rest)) return undefined;
  // Other words name a variant, which the data may lack.
  if (rest.match(/[a-z]+/gi)?.length !== 1) return undefined;
  const version = parseVersion(rest);
  const sameFamily = models.filter(({ family }) => family === findFamily(rest));
  if (sameFamily.every((model) => model.version < version)) return undefined;
  const getDistance = (model: CatalogueModel): number => Math.abs(model.version - version);
  return sameFamily.sort((a, b) => getDistance(a) - getDistance(b))[0]?.id;
}

/** Reports a `setting` that is sent verbatim to the Anthropic API as `id`, and nearly matches a known model. */
export function checkNearMiss(getSession: () => Session, setting: Setting, id: string): Diagnostic[] {
  if (setting.isDynamic || id !== toRequestId(setting.value)) return [];
  const expected = findIntendedId(id);
  if (!expected) return [];
  const session = getSession();
  if (session.config.hasGateway || session.provider !== 'anthropic') return [];
  return [createInvalidModelDiagnostic(setting, createMessage('unknownId', { id, expected }))];
}
