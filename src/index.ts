import type { Options } from './core/options.ts';
import { analyzeRepositories } from './audit/run.ts';
import { auditRepositories } from './check/run.ts';
import { toCheckJson } from './reporters/json/check.ts';
import { toListJson } from './reporters/json/list.ts';
import type { CheckJson, ListJson } from './reporters/json/types.ts';

export { UsageError } from './core/errors.ts';
export type * from './reporters/json/types.ts';
export type { Options };

/** The findings, as `subagent-audit check --format json` prints them. Rejects with a `UsageError` on a bad option. */
export async function check(options: Options = {}): Promise<CheckJson> {
  return toCheckJson(await auditRepositories(options));
}

/** Every subagent's model and effort across the range, as `subagent-audit list --format json` prints them. */
export async function list(options: Options = {}): Promise<ListJson> {
  return toListJson(await analyzeRepositories(options));
}
