import { truncateText } from '../../core/format.ts';
import type { PrecedenceEntry, Transformation } from '../../core/resolution.ts';
import type { Setting } from '../../core/setting.ts';
import { STATE_LABELS } from '../../reporters/resolution-summary.ts';
import { toFileSourceRef } from '../../rules/related-locations.ts';
import { h, type Child } from '../dom.ts';
import type { View } from '../model/view.ts';
import { getLineKey } from '../snapshot/types.ts';

/** The `path:line` or the origin of a setting of the selected subagent. */
export function renderSourceLocation(setting: Pick<Setting, 'sourceRef' | 'origin'> | undefined, view: View): Child {
  const sourceRef = toFileSourceRef(setting?.sourceRef, view.selectedRow.subagent);
  const line = sourceRef && (sourceRef.line ?? view.repo.lines[getLineKey(sourceRef)]);
  const label = sourceRef ? `${sourceRef.path}${line ? `:${line}` : ''}` : setting?.origin;
  return label && h('span', { class: 'muted' }, label);
}

/** Lists `entries`, highest precedence first, followed by the `transformations` of the deciding value. */
export function renderPrecedenceList(
  view: View,
  entries: readonly PrecedenceEntry[],
  transformations: readonly Transformation[] = [],
): Child {
  const entryItems = entries.map(({ state, source, setting, note }) =>
    h('li', { class: state }, [
      h('span', { class: 'source flex-row' }, source, setting && h('code', {}, truncateText(setting.value))),
      h('span', { class: 'state muted' }, STATE_LABELS[state]),
      renderSourceLocation(setting, view),
      note && h('span', { class: 'muted' }, note),
    ]),
  );
  const transformationItems = transformations.map(({ note, setting }) => {
    const label = h('span', { class: 'source flex-row' }, `then ${note}`);
    return h('li', { class: 'transformation' }, label, renderSourceLocation(setting, view));
  });
  return h('ol', { class: 'precedence' }, entryItems, transformationItems);
}
