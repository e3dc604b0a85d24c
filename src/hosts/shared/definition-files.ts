import { isRecord } from '../../core/collections.ts';
import { defineMessages } from '../../core/message.ts';
import type { SourceRef } from '../../core/setting.ts';
import { basename } from '../../workspace/paths.ts';
import type { LoadError } from './diagnostics.ts';

const createMessage = defineMessages('definition-file', {
  upperCaseExtension: {
    text: 'the file extension has upper-case letters',
    suggestion: 'Change the extension to {{extension}}.',
    fingerprint: "the file's ending has capitals",
  },
});

/** For hosts that also accept an indented `---` as a front matter fence. */
export function unindentFences(text: string): string {
  return text.replace(/^[ \t]+(?=---[ \t]*\r?$)/gm, '');
}

/** A README is expected to have no front matter, so it is not reported as a broken definition. */
export function isReadme(path: string): boolean {
  return /^readme\b/i.test(basename(path));
}

/** Case-insensitive, so that a file that the host skips for an upper-case extension can be reported. */
export function hasExtension(name: string, extension: string): boolean {
  return name.slice(-extension.length).toLowerCase() === extension;
}

/** The error for a `path` that matches `extension` only if letter case is ignored. */
export function findExtensionError(path: string, extension: string, sourceRef?: SourceRef): LoadError | undefined {
  if (path.endsWith(extension)) return undefined;
  return { sourceRef, cause: createMessage('upperCaseExtension', { extension }) };
}

/**
 * Sets the path in the source reference of `definition` and in those of its members. `undefined` stands for the
 * subagent's own file.
 */
export function setSourcePaths<Definition extends object>(definition: Definition, path?: string): Definition {
  const members = Object.entries(definition).map(([key, value]: [string, unknown]) => {
    if (!isRecord(value)) return [key, value];
    return [key, key === 'sourceRef' ? { ...value, path } : setSourcePaths(value, path)];
  });
  return Object.fromEntries(members);
}
