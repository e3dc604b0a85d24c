import type { Diagnostic } from '../../../core/resolution.ts';
import {
  createDuplicateNameDiagnostic,
  createIgnoredSettingDiagnostic,
  createNotLoadedDiagnostic,
} from '../../shared/diagnostics.ts';
import type { BehaviourLookup } from '../behaviours.ts';
import { createMessage } from '../messages.ts';
import type { Definition } from '../types.ts';
import { isRead } from './order.ts';

export function diagnoseDefinition(definition: Definition, getBehaviour: BehaviourLookup): Diagnostic | undefined {
  const { loadError, misspeltModelKey: sourceRef, model, position } = definition;
  if (model && position.requiredFlags.includes('readsPluralKeys') && !getBehaviour('readsPluralKeys')) {
    return createIgnoredSettingDiagnostic(model, createMessage('pluralKeyIgnored'));
  }
  if (!isRead(definition, getBehaviour)) return undefined;
  if (loadError) {
    return createNotLoadedDiagnostic(loadError, loadError.isSkipped ? undefined : createMessage('frontMatterDropped'));
  }
  return sourceRef && createIgnoredSettingDiagnostic({ sourceRef }, createMessage('misspeltKey'));
}

/** Two Markdown definitions of one name in one directory are not merged: the last in directory order wins. */
export function diagnoseDuplicate(ordered: readonly Definition[]): Diagnostic | undefined {
  const files = ordered.filter(({ position }) => position.format === 'markdown');
  for (const [index, { position, model }] of files.entries()) {
    const next = files[index + 1];
    if (next?.position.directoryIndex !== position.directoryIndex || next.model?.value === model?.value) continue;
    const target = next.model ?? { sourceRef: next.sourceRef };
    return createDuplicateNameDiagnostic(target, 'fileOrderPicks', model);
  }
  return undefined;
}
