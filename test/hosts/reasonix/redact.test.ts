import { expect, test } from 'vitest';
import { createLatestBehaviourLookup } from '../../../src/core/release-data.ts';
import { data } from '../../../src/hosts/reasonix/behaviours.ts';
import { driver } from '../../../src/hosts/reasonix/driver/index.ts';
import { connectToStub, ORIGIN } from '../../../src/hosts/reasonix/driver/stub-providers.ts';
import { host } from '../../../src/hosts/reasonix/index.ts';
import { createProjectCase } from '../../../src/verify/project-case.ts';
import { createCaseSetup } from '../../../src/verify/predict.ts';
import { readObservedCases } from '../../support/observed.ts';
import { resolveFiles, createProviderTable, createSkillFile, USER_FILE } from './support.ts';

function redactFiles(files: Record<string, string>, env?: Record<string, string>) {
  const { workspace, assumptions } = createCaseSetup({ files, env });
  return createProjectCase(host, driver, workspace, assumptions);
}

/** The redacted files as the driver writes them for the latest release. */
function completeCopy(files: Record<string, string>) {
  const copy = redactFiles(files);
  const completeFile = (text: string) =>
    connectToStub(text, createLatestBehaviourLookup(data), copy.launch?.renamesModels === true).replaceAll(
      '<stub>',
      ORIGIN,
    );
  return Object.fromEntries(Object.entries(copy.files).map(([path, text]) => [path, completeFile(text)]));
}

function summarizeResolutions(files: Record<string, string>, env?: Record<string, string>) {
  return Object.entries(resolveFiles(files, { env, release: data.verified.through }).answers).map(
    ([name, { status, model, effort }]) => [name, status, model, effort],
  );
}

test('neither the loaded project nor the redacted copy contains a secret', () => {
  const files = {
    [USER_FILE]: createProviderTable(
      'far',
      ['m'],
      'api_key_env = "SECRET"\nheaders = { a = "SECRET" }',
      'https://SECRET.example',
    ),
    'reasonix.toml': '[agent]\nsystem_prompt = "SECRET"\n[[plugins]]\ncommand = "SECRET"',
    '.reasonix/skills/a.md': `${createSkillFile('runAs: subagent', 'agent: SECRET', 'hooks: {SECRET: x}', 'model: m')}SECRET`,
    '.reasonix/skills/b.md': createSkillFile('hint: SECRET: x', 'runAs: subagent'),
  };
  const copy = redactFiles(files);
  expect(JSON.stringify([copy, resolveFiles(files).loaded])).not.toMatch(/secret/i);
  expect(copy.files[USER_FILE]).toContain(ORIGIN);
});

test('the presets are replaced by providers at the stub', () => {
  const files = { 'reasonix.toml': '[agent]\nsubagent_model = "deepseek-pro"' };
  const copy = completeCopy(files);
  expect(copy[USER_FILE]?.split(ORIGIN)).toHaveLength(3);
  expect(summarizeResolutions(copy)).toEqual(summarizeResolutions(files));
});

test("a provider on DeepSeek's API keeps its renamed models and the effort max in the copy", () => {
  const provider = createProviderTable('ds', ['deepseek-v4-flash'], '', 'https://api.deepseek.com');
  const files = {
    'reasonix.toml': '[agent]\nsubagent_effort = "max"',
    [USER_FILE]: `default_model = "ds"\n${provider}`,
  };
  expect(summarizeResolutions(files)).toContainEqual(['explore', 'runs', 'deepseek-flash', 'max']);
  expect(summarizeResolutions(completeCopy(files))).toEqual(summarizeResolutions(files));
});

test("Windows' user config is copied to the Linux location", () => {
  const text = `default_model = "p"\n${createProviderTable('p', ['m'])}`;
  expect(redactFiles({ '~/AppData/Roaming/reasonix/config.toml': text }).files[USER_FILE]).toContain('"m"');
});

test('redaction rejects an invalid user config', () => {
  expect(() => redactFiles({ [USER_FILE]: 'oops' })).toThrow('Fix your Reasonix config');
});

test.each(readObservedCases('reasonix').filter(({ id }) => id !== 'user-broken'))(
  '$id resolves identically after redaction',
  ({ files, env }) => {
    const copy = redactFiles(files, env);
    const omitAbsent = (rows: ReturnType<typeof summarizeResolutions>) =>
      rows.filter(([, status]) => status !== 'absent');
    expect(omitAbsent(summarizeResolutions(copy.files, copy.env))).toEqual(
      omitAbsent(summarizeResolutions(files, env)),
    );
  },
);
