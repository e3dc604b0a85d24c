import { escapeMarkdown } from './escape.ts';

/** A Markdown paragraph, list or table. Empty and `false` blocks are omitted. */
export type Block = string | false;

export function joinBlocks(blocks: readonly Block[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** The caller must escape `headings` and `rows`. */
export function formatMarkdownTable(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Escapes `items`. One that starts with a space is nested under the previous one. */
export function formatBulletList(items: readonly string[]): string {
  return items.map((item) => `${item.startsWith(' ') ? '  ' : ''}- ${escapeMarkdown(item.trim())}`).join('\n');
}
