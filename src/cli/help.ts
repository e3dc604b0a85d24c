import { formatList } from '../core/format.ts';
import { createSection, joinParagraphs, renderLines, styleText, type Terminal } from '../reporters/terminal/lines.ts';
import { formatTable } from '../reporters/terminal/table.ts';
import type { ParsedArguments } from './arguments.ts';
import { commands } from './commands.ts';
import { FLAGS, GLOBAL_FLAGS, type Flag } from './flags.ts';

/** The help of the command `name`, or of the program if `name` is unset. */
export function formatHelp({ name, command }: ParsedArguments, terminal: Terminal): string {
  const flags = [...command.flags, ...GLOBAL_FLAGS].map((flagName) => {
    const flag: Flag = FLAGS[flagName];
    return [`--${flagName} ${flag.value ?? ''}`, flag.help];
  });
  const commandRows = Array.from(commands, ([id, { operands, summary }]) => [`${id} ${operands}`, summary]);
  const usage = name ? `${name} ${command.operands}` : '[COMMAND] [DIR...]';
  return renderLines(
    joinParagraphs([
      [[name ? `${command.summary}.` : 'Find out which model each coding-agent subagent runs on, release by release.']],
      [[styleText('bold', 'Usage'), ` subagent-audit ${usage} [OPTIONS]`]],
      createSection('Commands', name ? [] : formatTable(commandRows)),
      createSection(name ? 'Options' : 'Options of check (COMMAND --help shows the others)', formatTable(flags)),
      command.flags.includes('format') ? [[styleText('bold', 'Formats'), ` ${formatList(command.formats)}`]] : [],
      name && name !== 'check'
        ? []
        : [[styleText('bold', 'Exit codes'), ' 0 nothing at or above --fail-on, 1 something is, 2 could not run']],
    ]),
    terminal,
  );
}
