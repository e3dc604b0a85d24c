import type { ErrorObject, ValidateFunction } from 'ajv';
import { findClosestMatch } from '../core/closest-match.ts';
import { getValueAtPath } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import { formatList } from '../core/format.ts';
import { formatMessage } from '../core/message.ts';
import type { KeyPath } from '../core/setting.ts';
import { Catalogue } from '../engine/catalogue.ts';
import { parseJsonc } from '../workspace/json.ts';
import { createJsonSpanLookup } from '../workspace/locate/json.ts';
import { getLineAtOffset } from '../workspace/parse-result.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Baseline, Config } from './config.ts';
import { isBaseline, isConfig } from './validators.ts';

/** `problem` never contains a value from the file, which may be a secret. */
type ValidationError = [key: KeyPath, problem: string];

export function readConfig(workspace: Workspace, path: string): Config {
  return readValidatedFile(workspace, path, isConfig);
}

/** Checks what only holds after merging: `config` is the file at `path` with those that it extends. */
export function assertValidPolicy(workspace: Workspace, path: string, config: Config): void {
  const error = findCeilingError(config);
  if (error) throw createValidationError(path, workspace.rereadFile(path), error);
}

function createValidationError(path: string, text: string, [key, problem]: ValidationError): UsageError {
  const line = getLineAtOffset(text, createJsonSpanLookup(text)(key)?.start ?? 0);
  return new UsageError(`${path}:${line}: ${key.join('.') || 'the file'} ${problem}`);
}

export function readBaseline(workspace: Workspace, path: string): Baseline {
  return readValidatedFile(workspace, path, isBaseline);
}

function readValidatedFile<Data>(workspace: Workspace, path: string, isValid: ValidateFunction<Data>): Data {
  const file = workspace.parseFile(path, (text) => ({ text, ...parseJsonc(text) }));
  const skipReason = workspace.skippedPaths.get(path);
  if (!file) throw new UsageError(`${path}: ${skipReason ? formatMessage(skipReason) : 'it is not a file'}`);
  const { text, data, error } = file;
  if (error) throw new UsageError(`${path}:${error.line}: ${formatMessage(error.message)}`);

  const invalid = findVersionError(data) ?? (isValid(data) ? undefined : toValidationError(isValid.errors?.[0]));
  if (invalid) throw createValidationError(path, text, invalid);
  return data as Data;
}

function findVersionError(data: unknown): ValidationError | undefined {
  const version = getValueAtPath(data, ['version']);
  if (typeof version !== 'number' || version <= 1) return undefined;
  return [['version'], 'is newer than this release of subagent-audit can read: upgrade it'];
}

function toValidationError(error: ErrorObject | undefined): ValidationError {
  if (!error) return [[], 'is not valid'];
  const key = error.instancePath
    .split('/')
    .slice(1)
    .map((part) => (/^\d+$/.test(part) ? Number(part) : part.replaceAll('~1', '/').replaceAll('~0', '~')));
  const params = error.params as { additionalProperty?: string; missingProperty?: string; allowedValues?: string[] };
  const unknownKey = params.additionalProperty ?? error.propertyName;
  if (unknownKey !== undefined) {
    const allowedKeys = params.allowedValues ?? Object.keys(getValueAtPath(error.parentSchema, ['properties']) ?? {});
    const closest = findClosestMatch(unknownKey, allowedKeys);
    const hint = closest ? `did you mean ${closest}?` : `use ${formatList(allowedKeys, Infinity, 'or')}`;
    return [[...key, unknownKey], `is not a known key: ${hint}`];
  }
  if (params.missingProperty === 'version' || error.keyword === 'const')
    return [['version'], 'must be 1: write "version": 1'];
  if (params.missingProperty) return [[...key, params.missingProperty], 'is missing'];
  if (params.allowedValues) return [key, `must be ${formatList(params.allowedValues, Infinity, 'or')}`];
  return [key, error.keyword === 'pattern' ? 'must not be empty' : (error.message ?? 'is not valid')];
}

/** `ceiling` requires a limit, and a rank for every family in the config file. */
function findCeilingError(config: Config): ValidationError | undefined {
  if (!config.ceiling) return undefined;
  if (!config.ceiling.family && !config.ceiling.effort) return [['ceiling', 'family'], 'is missing'];
  const { families } = new Catalogue(config);
  const keys = [
    ['ceiling', 'family'],
    ...(config.ceiling.exceptions ?? []).map((_, index) => ['ceiling', 'exceptions', index, 'family']),
    ...Object.keys(config.models ?? {}).map((id) => ['models', id, 'family']),
  ];
  const key = keys.find((candidate) => {
    const family = getValueAtPath(config, candidate);
    return typeof family === 'string' && !families.includes(family);
  });
  return key && [key, `must be ${formatList(families, 10, 'or')}, or be ranked in "families"`];
}
