/** Accessors for CI and tool files, in which a number or a boolean counts as its text. */

import type { Setting } from '../core/setting.ts';
import type { Field } from '../hosts/shared/field.ts';

/** The scalar members of `tables`, in order, as entries for a map. */
export function getSettings(...tables: Field[]): [name: string, setting: Setting][] {
  const members = tables.flatMap((table) => table.members);
  return members.flatMap(({ name, scalarSetting }) => (scalarSetting ? [[name, scalarSetting]] : []));
}

/** The value of `field` if it is a scalar, or else that of its member `key`. */
export function getShorthandSetting(field: Field, key: string): Setting | undefined {
  return field.scalarSetting ?? field.get(key).scalarSetting;
}
