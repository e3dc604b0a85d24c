import type { Plugin } from 'rolldown';
import { parseSync } from 'rolldown/utils';

/** Annotates the initializer of each top-level variable of `source` as pure, so that an unused one can be removed. */
function markInitializersPure(source: string): string {
  const initializers = parseSync('module.mjs', source)
    .program.body.flatMap((node) => (node.type === 'VariableDeclaration' ? node.declarations : []))
    .flatMap(({ init }) => (init?.type === 'CallExpression' || init?.type === 'NewExpression' ? init : []));
  return initializers.reduceRight(
    (text, { start, end }) =>
      `${text.slice(0, start)}/* @__PURE__ */ (() => ${text.slice(start, end)})()${text.slice(end)}`,
    source,
  );
}

/**
 * js-yaml builds the schemas and patterns of `dump` when it is loaded. This leaves them out of the start-up chunk.
 * `verify` imports `dump` from the library's other build, `js-yaml/browser`.
 */
export function createJsYamlPlugin(): Plugin {
  return {
    name: 'js-yaml-without-dump',
    transform: { filter: { id: /dist[\\/]js-yaml\.mjs$/ }, handler: (code) => markInitializersPure(code) },
  };
}
