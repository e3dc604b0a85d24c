import * as fc from 'fast-check';
import { parse, stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { getValueAtPath } from '../../src/core/collections.ts';
import { applyEdits } from '../../src/fix/edit/index.ts';
import { parseFrontMatter } from '../../src/workspace/front-matter.ts';
import { parseYaml } from '../../src/workspace/yaml.ts';

/** The text after `edit`, or `undefined` if it is refused. */
const applyEdit = (text, edit) =>
  applyEdits(text, edit.path, [edit]).refusal ? undefined : applyEdits(text, edit.path, [edit]).text;

test.each([
  ['a.json', '{\n  "a": 1, // one\n  "m": "x" // two\n}', 'm', 'y', '{\n  "a": 1, // one\n  "m": "y" // two\n}'],
  ['a.json', '{\n  "a": 1, // one\n  "m": "x"\n}', 'm', null, '{\n  "a": 1 // one\n}'],
  ['a.json', '{\n  "m": "x",\n  // about a\n  "a": 1\n}', 'm', null, '{\n  // about a\n  "a": 1\n}'],
  ['a.json', '{"a":1,"m":"x","b":2}', 'm', null, '{"a":1,"b":2}'],
  ['a.json', '{"m":"x","m":"z"}', 'm', 'y', '{"m":"x","m":"y"}'],
  [
    'a.json',
    '\uFEFF{\r\n\t"a": 1 // one\r\n}\r\n',
    'env.M',
    'y',
    '\uFEFF{\r\n\t"a": 1, // one\r\n\t"env": {\r\n\t\t"M": "y"\r\n\t}\r\n}\r\n',
  ],
  ['a.json', '', 'env.M', 'y', '{\n  "env": {\n    "M": "y"\n  }\n}\n'],
  ['a.json', '{"a": 1', 'm', 'y', undefined],
  ['a.json', '{"env": 1}', 'env.M', 'y', undefined],
  ['a.toml', '[t]\nm = "x" # why\n', 't.m', 'y', '[t]\nm = "y" # why\n'],
  ['a.toml', 'a = 1\r\n\r\n[t]\r\nb = 2\r\n', 'm', 'y', 'a = 1\r\nm = "y"\r\n\r\n[t]\r\nb = 2\r\n'],
  ['a.toml', '[t]\nb = 2 # two\n[u]\n', 't.map.k', 'y', '[t]\nb = 2 # two\nmap.k = "y"\n[u]\n'],
  ['a.toml', 'a = 1\n', 't.m', true, 'a = 1\n\n[t]\nm = true\n'],
  ['a.toml', 't = { a = 1, m = "x" }\n', 't.m', null, 't = { a = 1 }\n'],
  [
    'a.md',
    '---\nmodel: "opus" # why\n---\nmodel: body\n',
    'model',
    'haiku',
    '---\nmodel: "haiku" # why\n---\nmodel: body\n',
  ],
  [
    'a.md',
    '---\r\nd: a: b\r\nx:\r\n  model: y\r\n---\r\n',
    'model',
    'haiku',
    '---\r\nd: a: b\r\nx:\r\n  model: y\r\nmodel: haiku\r\n---\r\n',
  ],
  ['a.md', '---\nmodel:\nname: a\n---\n', 'model', 'haiku', '---\nmodel: haiku\nname: a\n---\n'],
  ['a.md', '---\nmodel: opus\nname: a\n---\n', 'model', null, '---\nname: a\n---\n'],
  ['a.md', '---\nmodel: >\n  opus\n---\n', 'model', 'haiku', undefined],
  ['a.md', '---\nmodel:\n  opus\n---\n', 'model', 'haiku', undefined],
  ['a.yml', 'env:\n  A: 1\n  M: x\nb: 2\n', 'env.M', null, 'env:\n  A: 1\nb: 2\n'],
  ['a.yml', 'a: 1\nenv:\n  M: x\nb: 2\n', 'env.M', null, 'a: 1\nb: 2\n'],
  ['a.yml', 'env: { M: x, A: 1 }\n', 'env.M', null, undefined],
])('applyEdit on %s with the text %j sets %s to %j, or refuses', (path, text, key, value, expected) => {
  expect(applyEdit(text, { path, key: key.split('.'), value })).toBe(expected);
});

const name = fc.constantFrom('a', 'b', 'c d', 'é');
const leaf = fc.string({ unit: fc.constantFrom('x', '"', ',', '#', '/', '}', ' ', '\\') });
const tables = fc.dictionary(name, fc.dictionary(name, leaf, { noNullPrototype: true }), { noNullPrototype: true });

test.each([
  ['a.json', (data: object) => JSON.stringify(data), JSON.parse],
  ['a.json', (data: object) => JSON.stringify(data, null, '\t').replaceAll('\n', '\r\n'), JSON.parse],
  ['a.toml', stringify, parse],
])('any edit of %s sets the key and is idempotent', async (path, serialize, parseText) => {
  await fc.assert(
    fc.property(tables, fc.tuple(name, name), fc.option(leaf), (data, key, value) => {
      const text = applyEdit(serialize(data), { path, key, value }) ?? 'refused';
      expect(getValueAtPath(parseText(text), key)).toBe(value ?? undefined);
      expect(applyEdit(text, { path, key, value })).toBe(text);
    }),
  );
});

const word = fc.oneof(leaf, fc.constantFrom('true', 'Null', '1', 'a: b', "it's", 'a[1m]', 'a ', 'a\nb', '\u007f'));
const pair = fc.tuple(
  fc.constantFrom('m: ', 'm:  ', '"m": '),
  fc.constantFrom('x', '"x"', "'x'", '', 'x y', 'x\n  y', '"x\n  y"', '&a x', '!!str x', '[x]'),
  fc.constantFrom('', ' ', ' # why'),
);

test.each([
  ['a.md', (block: string) => `---\n${block}---\nm: body\n`, (text: string) => parseFrontMatter(text)?.keys],
  ['a.yml', (block: string) => block, (text: string) => parseYaml(text).data],
])('an edit of %s is refused or changes only the requested key', async (path, serialize, parseText) => {
  await fc.assert(
    fc.property(pair, fc.option(word), fc.constantFrom('\n', '\r\n'), (parts, value, lineEnd) => {
      const source = serialize(`a: 1\n${parts.join('')}\nb: 2\n`).replaceAll('\n', lineEnd);
      const text = applyEdit(source, { path, key: ['m'], value });
      // Only a value other than a single-line scalar may be refused.
      fc.pre(text !== undefined || !/[\n&![]/.test(parts[1]));
      expect(parseText(text ?? '')).toEqual({ a: 1, m: value ?? undefined, b: 2 });
    }),
    { numRuns: 1000 },
  );
});

test('a file that is not UTF-8 is not edited', () => {
  const text = Buffer.from('---\nmodel: opus\n---\nPrüfer\n', 'latin1').toString();
  expect(applyEdit(text, { path: 'a.md', key: ['model'], value: 'haiku' })).toBeUndefined();
});

test.each([
  ['a.json', (data) => JSON.stringify(data, null, 2), JSON.parse],
  ['a.json', JSON.stringify, JSON.parse],
  ['a.toml', stringify, parse],
])('many edits to %s at once give the same data as one at a time', async (path, serialize, parseText) => {
  const table = fc.constantFrom('s', 't', 'u');
  const edit = fc.record({
    path: fc.constant(path),
    key: fc.tuple(table, name),
    value: fc.constantFrom('x', 'y', null),
  });
  const data = fc.dictionary(table, fc.dictionary(name, fc.constant('x')));
  await fc.assert(
    fc.property(data, fc.uniqueArray(edit, { minLength: 1, selector: ({ key }) => key.join() }), (initial, edits) => {
      const source = serialize(initial);
      const sequential = edits.reduce((text, item) => applyEdit(text, item), source);
      expect(parseText(applyEdits(source, path, edits).text)).toEqual(parseText(sequential));
    }),
  );
});
