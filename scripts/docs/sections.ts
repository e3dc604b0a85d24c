import { readFileSync } from 'node:fs';
import { formatMarkdownTable } from '../../src/reporters/markdown-blocks.ts';
import { resolveProjectPath, writeFormatted } from '../refresh/files.ts';

/** Replaces the text between `<!-- NAME:start -->` and `<!-- NAME:end -->` in `page`, for each name in `sections`. */
export async function writeSections(page: string, sections: Record<string, string>): Promise<void> {
  let text = readFileSync(resolveProjectPath(page), 'utf8');
  for (const [name, content] of Object.entries(sections)) {
    const [start, end] = [`<!-- ${name}:start -->`, `<!-- ${name}:end -->`];
    const pattern = new RegExp(`(?<=${start})[^]*?(?=${end})`);
    if (!pattern.test(text)) throw new Error(`${page} has no ${start} and ${end} markers`);
    text = text.replace(pattern, () => (content.includes('\n') ? `\n\n${content}\n\n` : content));
  }
  await writeFormatted(page, text);
}

/** The cells of `rows` are Markdown, in which only `|` is escaped. */
export function formatTable(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return formatMarkdownTable(
    headings,
    rows.map((cells) => cells.map((cell) => cell.replaceAll('|', '\\|'))),
  );
}
