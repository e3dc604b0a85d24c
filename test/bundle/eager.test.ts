import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { markFunctionsEager } from '../../scripts/bundle/eager.ts';

test('parenthesizes top-level function declarations and arrow functions', () => {
  expect(markFunctionsEager('function f(){return a=>b=>a+b}')).toBe('var f=(function f(){return (a=>(b=>a+b))});');
});

test('rewrites methods as parenthesized function expressions', () => {
  expect(markFunctionsEager('o={async*m(a){}}')).toBe('o={m:(async function*(a){})};');
  expect(markFunctionsEager('class A{m(){}}')).toContain('{m:(function(){})}');
});

test.each([
  ['the names of methods', 'class A{m(){}}new A().m.name', 'm'],
  ['private members', 'class A{#n=1;#m(){return this.#n}m(){return this.#m()}get g(){return this.m()+1}}new A().g', 2],
  ['methods that use super', 'class A{m(){return 1}}class B extends A{m(){return super.m()+1}}new B().m()', 2],
  [
    'the attributes of methods',
    'class A{m(){}}Object.values(Object.getOwnPropertyDescriptor(A.prototype,"m")).slice(1).join()',
    'true,false,true',
  ],
  ['a static field that calls a method', 'class A{static n=new A().m();m(){return 1}}A.n', 1],
  ['a getter with a setter', 'class A{get v(){return this.n}set v(n){this.n=n}}const a=new A;a.v=1;a.v', 1],
  ['a field before a method', 'class A{n=1;m(){return this.n}["k"](){return 2}}new A().m()+new A().k()', 3],
  ['computed and nested methods', 'const k="m",o={[k](){return{n(){return 1}}}};o.m().n()', 1],
  ['a call before the declaration', 'const r=f(2);function f(n){return n?n+f(n-1):0}r', 3],
  ['the strict mode directive', '"use strict";function f(){return this}String(f())', 'undefined'],
  ['inferred function names', 'const f=async()=>{},o={g:()=>{},h(){}};f.name+o.g.name+o.h.name', 'fgh'],
  ['a generator', 'function*f(){yield 1}f().next().value', 1],
  ['positions after non-ASCII text', 'const s="é😀";[s].map(t=>t+"!")[0]', 'é😀!'],
  ['statements without a semicolon', 'let n=1\nfunction f(){}[2].forEach(m=>n+=m)\nn', 3],
])('preserves %s', (_, source, expected) => {
  expect([runInNewContext(source), runInNewContext(markFunctionsEager(source))]).toEqual([expected, expected]);
});
