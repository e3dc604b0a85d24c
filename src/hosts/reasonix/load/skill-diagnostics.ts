import { findClosestMatch } from '../../../core/closest-match.ts';
import type { Diagnostic } from '../../../core/resolution.ts';
import { createDuplicateNameDiagnostic, createIgnoredSettingDiagnostic } from '../../shared/diagnostics.ts';
import { createMessage } from '../messages.ts';
import { getSkillSetting, isSubagent, type SkillFile } from './skill-file.ts';
import { isNativeDirectory, type Skill } from './skills.ts';

const FOREIGN_EFFORT_KEY = /^(?:reasoning|thinking)[-_]?effort$/;

/** Reports an inline skill that appears to be intended as a subagent. */
function findInlineSkillDiagnostics({ file, directory }: Skill): Diagnostic[] {
  if (file.isIntendedAsSubagent) {
    const { error } = file;
    const runAs = ['runas', 'run_as', 'run-as'].map((key) => getSkillSetting(file, key)).find(Boolean);
    const sourceRef = error ? { line: error.line } : (runAs?.sourceRef ?? {});
    const cause = error ? createMessage('invalidYaml', { cause: error.message }) : createMessage('invalidRunAs');
    return [{ rule: 'not-loaded', sourceRef, message: createMessage('runsInline', { cause }) }];
  }
  // Other hosts read the shared directories too, and may apply an inline skill's model.
  const model = isNativeDirectory(directory) ? getSkillSetting(file, 'model') : undefined;
  const message = createMessage('runsInline', { cause: createMessage('inlineModel') });
  return model ? [createIgnoredSettingDiagnostic(model, message)] : [];
}

/** Reports values of `key` that a nested key overrides or, if `key` is not set, its misspellings. */
function findIgnoredKeys(file: SkillFile, key: 'model' | 'effort'): Diagnostic[] {
  const [effective, ...earlier] = file.keys.get(key)?.toReversed() ?? [];
  if (effective) {
    if (effective.sourceRef?.key?.length === 1) return [];
    return earlier
      .filter(({ value }) => value !== effective.value)
      .map((setting) => createIgnoredSettingDiagnostic(setting, createMessage('nestedKey', { key }), effective));
  }
  const isTypo = (name: string): boolean =>
    name !== 'mode' &&
    (findClosestMatch(name, [key], 1) === key || (key === 'effort' && FOREIGN_EFFORT_KEY.test(name)));
  return [...file.keys.keys()].filter(isTypo).map((name) => {
    const message = createMessage('misspelledSkillKey', { name, key });
    return createIgnoredSettingDiagnostic({ sourceRef: getSkillSetting(file, name)?.sourceRef }, message);
  });
}

/** Shadowing across directories is intended. Within one directory, the result depends on file order. */
function findDuplicateSkills(skill: Skill, shadowed: readonly Skill[]): Diagnostic[] {
  const model = getSkillSetting(skill.file, 'model');
  return shadowed.flatMap(({ path, directory, file }) => {
    const other = getSkillSetting(file, 'model');
    if (directory !== skill.directory || other?.value === model?.value) return [];
    const conflict = { value: other?.value ?? 'no model', sourceRef: { ...other?.sourceRef, path } };
    return createDuplicateNameDiagnostic(model ?? { sourceRef: {} }, 'keepsFirst', conflict);
  });
}

export function findSkillDiagnostics(skill: Skill, shadowed: readonly Skill[]): Diagnostic[] {
  if (!isSubagent(skill.file)) return findInlineSkillDiagnostics(skill);
  const ignoredKeys = [...findIgnoredKeys(skill.file, 'model'), ...findIgnoredKeys(skill.file, 'effort')];
  return [...ignoredKeys, ...findDuplicateSkills(skill, shadowed)];
}
