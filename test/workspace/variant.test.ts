import { expect, test, vi } from 'vitest';
import { createMemoryTree } from '../../src/workspace/tree.ts';
import { ACCEPT_DIRECTIVE, Workspace } from '../../src/workspace/workspace.ts';

const toMap = (entries: Record<string, string>) =>
  new Map(Object.entries(entries).map(([path, text]) => [`/repo/${path}`, text]));
const createTree = (files: Record<string, string>, links = {}) =>
  createMemoryTree(toMap(files), { links: toMap(links) });
const createWorkspace = (files: Record<string, string>, links = {}) =>
  new Workspace({ tree: createTree(files, links), root: '/repo', start: '.', hasGit: false });
const parseText = (text: string) => ({ text });

test('a variant parses only the files that differ from the original, and records every file as read', () => {
  const parser = vi.fn<typeof parseText>(parseText);
  const original = createWorkspace({ same: ACCEPT_DIRECTIVE, changed: 'old' });
  for (const path of ['same', 'changed']) original.parseFile(path, parser);
  const variant = original.createOverlay(toMap({ changed: 'new' }));
  expect(['same', 'changed'].map((path) => variant.parseFile(path, parser)?.text)).toEqual([ACCEPT_DIRECTIVE, 'new']);
  expect(parser).toHaveBeenCalledTimes(3);
  expect([...variant.filesRead]).toEqual(['/repo/same', '/repo/changed']);
  expect([...variant.filesWithAcceptDirective]).toEqual(['/repo/same']);
});

test('a variant follows its own target of a symlink', () => {
  const files = { a: 'a', b: 'b' };
  const original = createWorkspace(files, { link: 'a' });
  for (const path of ['link', 'b']) original.parseFile(path, parseText);
  const variant = original.createVariant(createTree(files, { link: 'b' }), () => true);
  expect(variant.parseFile('link', parseText)).toEqual({ text: 'b' });
});

test('a variant skips what the original skipped, and adds nothing to the files that the original read', () => {
  const files = { unread: 'text', unsupported: '---\rname: a' };
  const original = createWorkspace(files);
  original.parseFile('unsupported', parseText);
  const variant = original.createVariant(createTree(files), () => true);
  expect(Object.keys(files).map((path) => variant.parseFile(path, parseText))).toEqual([{ text: 'text' }, undefined]);
  expect([...variant.skippedPaths.keys()]).toEqual(['unsupported']);
  expect(original.filesRead.size).toBe(0);
});
