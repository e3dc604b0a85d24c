import type { CheckJson } from '../../src/reporters/json/types.ts';

/** The arguments of each `fix` command that `finding` suggests. */
export function listFixCommands({ details }: CheckJson['findings'][number]): string[][] {
  return Array.from(details.join('\n').matchAll(/subagent-audit (fix .*)/g), ([, command]) =>
    command!.match(/'[^']*'|\S+/g)!.map((word) => word.replaceAll("'", '')),
  );
}
