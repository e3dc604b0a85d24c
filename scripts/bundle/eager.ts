/**
 * Node's compile cache holds only the functions that V8 compiles at load time, and V8 does that for a function
 * expression in parentheses. This rewrites the functions of a chunk to that form.
 */
import type { Plugin } from 'rolldown';
import { parseSync, Visitor, type ESTree } from 'rolldown/utils';

type Method = (ESTree.MethodDefinition | ESTree.ObjectProperty) & { value: ESTree.Function };

/** A text whose slices can be rewritten without moving the offsets of the others. */
class EditableText {
  private readonly characters: string[];

  constructor(source: string) {
    this.characters = source.split('');
  }

  getSlice({ start, end }: ESTree.Span): string {
    return this.characters.slice(start, end).join('');
  }

  replaceSlice({ start, end }: ESTree.Span, text: string): void {
    this.characters.fill('', start, end)[start] = text;
  }
}

/** Whether `member` is a method that means the same as a function expression, which excludes one with `super`. */
function isPlainMethod(member: ESTree.ClassElement | ESTree.ObjectProperty, text: EditableText): member is Method {
  const isMethod =
    member.type === 'Property'
      ? member.method
      : member.type === 'MethodDefinition' && member.kind === 'method' && !member.static;
  if (!isMethod || !('key' in member) || member.computed || member.key.type !== 'Identifier') return false;
  return !/\bsuper\b/.test(text.getSlice(member));
}

/** `name(){}` as `name:(function(){})`. */
function toFunctionProperty({ key, value }: Method, text: EditableText): string {
  return `${text.getSlice(key)}:(${value.async ? 'async ' : ''}function${value.generator ? '*' : ''}${text.getSlice(value)})`;
}

/** Moves the methods of a class to a static block, which defines them before any static field is evaluated. */
function rewriteClassBody({ start, body }: ESTree.ClassBody, text: EditableText): void {
  const methods = body.filter((member) => isPlainMethod(member, text));
  if (methods.length === 0) return;
  const properties = methods.map((method) => toFunctionProperty(method, text));
  for (const method of methods) text.replaceSlice(method, ';');
  const define = 'Object.defineProperty(this.prototype,entry[0],{value:entry[1],writable:!0,configurable:!0})';
  text.replaceSlice(
    { start, end: start + 1 },
    `{static{Object.entries({${properties.join()}}).forEach((entry=>${define}))}`,
  );
}

export function markFunctionsEager(source: string): string {
  const { program } = parseSync('chunk.cjs', source);
  const text = new EditableText(source);
  const parenthesize = (node: ESTree.Span): void => text.replaceSlice(node, `(${text.getSlice(node)})`);
  new Visitor({
    'ArrowFunctionExpression:exit': parenthesize,
    'FunctionExpression:exit'(node) {
      // A method's function starts at its parameters. The getters of exports are many, and few are called.
      if (source[node.start] !== '(' && !source.endsWith('get:', node.start)) parenthesize(node);
    },
    'Property:exit'(node) {
      const property = node as ESTree.ObjectProperty;
      if (isPlainMethod(property, text)) text.replaceSlice(property, toFunctionProperty(property, text));
    },
    'ClassBody:exit': (node) => rewriteClassBody(node, text),
  }).visit(program);

  // Declarations stay hoisted.
  const directives: string[] = [];
  const declarations: string[] = [];
  const statements: string[] = [];
  for (const node of program.body) {
    const code = text.getSlice(node);
    if (node.type === 'FunctionDeclaration') declarations.push(`var ${node.id?.name}=(${code});`);
    else ('directive' in node ? directives : statements).push(code.endsWith(';') ? code : `${code};`);
  }
  return [...directives, ...declarations, ...statements].join('');
}

/** Runs after the minifier, which removes redundant parentheses. */
export function createEagerCompilationPlugin(chunkName: string): Plugin {
  return {
    name: 'eager-compilation',
    generateBundle(_options, bundle) {
      for (const chunk of Object.values(bundle)) {
        if (chunk.type === 'chunk' && chunk.name === chunkName) chunk.code = markFunctionsEager(chunk.code);
      }
    },
  };
}
