import { parseTree, type Node } from 'jsonc-parser';
import { getOrCompute } from '../../core/collections.ts';
import type { KeyPath } from '../../core/setting.ts';
import type { SpanLookupFactory, TextSpan } from './span.ts';

const propertyCache = new WeakMap<Node, Map<unknown, Node>>();

/** Of duplicate keys, the last wins. */
export function findLastProperty(object: Node, name: string): Node | undefined {
  const indexByName = (): Map<unknown, Node> =>
    new Map(object.children?.map((node) => [node.children?.[0]?.value, node]));
  return getOrCompute(propertyCache, object, indexByName).get(name);
}

export const createJsonSpanLookup: SpanLookupFactory = (text) => {
  const root = parseTree(text);
  return (key) => findSpan(root, key);
};

function findSpan(root: Node | undefined, key: KeyPath): TextSpan | undefined {
  let value = root;
  let match: Node | undefined;
  for (const segment of key) {
    const isList = value?.type === 'array';
    const entry = isList ? value?.children?.[Number(segment)] : value && findLastProperty(value, String(segment));
    if (!entry) break;
    match = entry;
    value = isList ? entry : entry.children?.[1];
  }
  return match && { start: match.offset, end: match.offset + match.length };
}
