/** Keys and model ids that are close to valid ones, and that a host accepts without an error. */

import priceList from '../../../data/models.json' with { type: 'json' };
import { findClosestMatch } from '../../core/closest-match.ts';
import { defineMessages, type Message } from '../../core/message.ts';
import type { Diagnostic } from '../../core/resolution.ts';
import type { Setting } from '../../core/setting.ts';
import { createIgnoredSettingDiagnostic, createInvalidModelDiagnostic } from './diagnostics.ts';
import type { Field } from './field.ts';

const createMessage = defineMessages('near-miss', {
  inventedKey: { text: 'does not read the key {{key}}', suggestion: 'Did you mean {{expected}}?' },
  misspelledModel: {
    text: 'sends the model id {{id}}, which looks like a misspelling',
    suggestion: 'Did you mean {{match}}?',
  },
});

/** Maps each valid key, as a suggestion should name it, to other names that users write for it. */
export type KeySynonyms = Readonly<Record<string, readonly string[]>>;

const MIN_LENGTH_FOR_TYPO = 8;

function normalizeKey(key: string): string {
  return key.toLowerCase().replaceAll(/[-_]/g, '');
}

/** The key of `synonyms` from which `key` differs by case, separators or a typo, or of which it is a synonym. */
export function findIntendedKey(key: string, synonyms: KeySynonyms): string | undefined {
  if (Object.hasOwn(synonyms, key)) return undefined;
  const name = normalizeKey(key);
  const maxDistance = name.length < MIN_LENGTH_FOR_TYPO ? 0 : 1;
  return Object.entries(synonyms).find(([valid, names]) =>
    findClosestMatch(name, [valid, ...names].map(normalizeKey), maxDistance),
  )?.[0];
}

export function createInventedKeyMessage(key: string, expected: string): Message {
  return createMessage('inventedKey', { key, expected });
}

/** Reports each member of `table` that has an intended key in `synonyms`. */
export function findInventedKeys(table: Field, synonyms: KeySynonyms): Diagnostic[] {
  return table.members.flatMap(({ name, sourceRef }) => {
    const expected = findIntendedKey(name, synonyms);
    return expected ? createIgnoredSettingDiagnostic({ sourceRef }, createInventedKeyMessage(name, expected)) : [];
  });
}

/** The entry of `catalogue` that `id` misspells. An id with other digits may be a newer model, so it has no match. */
export function findMisspelledId(id: string, catalogue: readonly string[]): string | undefined {
  // An id such as `gpt-4` is a model of its own, although a longer one starts with it.
  if (catalogue.includes(id) || (/\d$/.test(id) && catalogue.some((entry) => entry.startsWith(id)))) return undefined;
  const getDigits = (text: string): string => text.replaceAll(/\D/g, '');
  const candidates = catalogue.filter((entry) => getDigits(entry) === getDigits(id));
  return findClosestMatch(id, candidates);
}

/** Reports `setting`, which makes a host send `id` to a vendor's own API, if `id` misspells a model in the price list. */
export function findMisspelledModel(setting: Setting | undefined, id = setting?.value): Diagnostic[] {
  const match = id === undefined ? undefined : findMisspelledId(id, Object.keys(priceList.models));
  if (!setting || id === undefined || !match) return [];
  return [createInvalidModelDiagnostic(setting, createMessage('misspelledModel', { id, match }))];
}
