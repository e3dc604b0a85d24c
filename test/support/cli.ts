import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Ajv } from 'ajv';
import { expect } from 'vitest';
import { main } from '../../src/cli/main.ts';
import type { CheckJson } from '../../src/reporters/json/types.ts';
import { Repo, type Files } from '../git/repo.ts';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const BUNDLE = join(PROJECT, 'dist/cli.js');

export const formatAgent = (name: string, ...lines: string[]) =>
  ['---', `name: ${name}`, 'description: Does a job.', ...lines, '---', 'Do it.', ''].join('\n');

export const formatJson = (data: unknown) => `${JSON.stringify(data, null, 2)}\n`;

export const SETTINGS = '.claude/settings.json';
export const REVIEWER = '.claude/agents/reviewer.md';

/** Haiku up to 2.1.250, and Opus from 2.1.251. */
export const FLIP = {
  [SETTINGS]: formatJson({ env: { CLAUDE_CODE_SUBAGENT_MODEL: 'haiku' }, model: 'sonnet' }),
  [REVIEWER]: formatAgent('reviewer', 'model: opus'),
};

/** For tests that depend on the end of the range, whose default changes with the release data. */
export const RANGE = ['--range', '2.1.190 - 2.1.358'];

export function createRepo(files: Files) {
  const repo = new Repo();
  repo.write(files);
  return repo;
}

export const readRepoFile = (repo: Repo, path: string) => readFileSync(join(repo.root, path), 'utf8');

export async function runCliInTerminal(terminal: { colour: boolean; width: number }, ...args: string[]) {
  const result = { code: 0, out: '', err: '' };
  const streams = {
    terminal,
    out: (text: string) => (result.out += text),
    err: (text: string) => (result.err += text),
  };
  result.code = await main(args, streams);
  return result;
}

export const runCli = (...args: string[]) => runCliInTerminal({ colour: false, width: 120 }, ...args);

const ajv = new Ajv({ allowUnionTypes: true });

/** Validates `data` against `schemas/<name>.schema.json`. */
export function getSchemaErrors(name: string, data: unknown) {
  if (!ajv.getSchema(name))
    ajv.addSchema(JSON.parse(readFileSync(join(PROJECT, `schemas/${name}.schema.json`), 'utf8')), name);
  return ajv.validate(name, data) ? [] : ajv.errors;
}

/** Runs `command` with `--format json`, and validates the output against its schema. */
export async function runJson(command: string, ...args: string[]) {
  const { code, out, err } = await runCli(command, ...args, '--format', 'json');
  expect(err).toBe('');
  const data = JSON.parse(out);
  expect(getSchemaErrors(command, data)).toEqual([]);
  return { code, ...data };
}

export const runCheck = (files: Files, ...args: string[]) => runJson('check', createRepo(files).root, ...args);

/** One line per error or warning: severity, rule, release, location and subagents. */
export function summarizeFindings({ findings }: CheckJson) {
  return findings
    .filter(({ severity }) => severity !== 'note')
    .map(({ severity, rule, release, location: { path, line }, subagents }) =>
      [severity, rule, release, `${path}:${line}`, subagents].join(' ').replace('  ', ' ').trim(),
    );
}
