import { DYNAMIC_PLACEHOLDER } from '../../hosts/shared/dynamic.ts';

/** Stands for the output of a program that is not modelled. */
export const UNKNOWN_OUTPUT = `${DYNAMIC_PLACEHOLDER}\n`;

const SILENT_PROGRAMS = new Set([':', '[', 'test', 'true', 'false', 'exit', 'return', 'continue', 'break', 'sleep']);

function expandNewlines(text: string): string {
  return text.replaceAll(String.raw`\n`, '\n');
}

function formatEcho(args: readonly string[]): string {
  const flags = /^-[neE]+$/.test(args[0] ?? '') ? args[0] : undefined;
  const text = args.slice(flags ? 1 : 0).join(' ');
  return (flags?.includes('e') ? expandNewlines(text) : text) + (flags?.includes('n') ? '' : '\n');
}

/** The format is reused until the arguments are exhausted. */
function formatPrintf([format = '', ...args]: readonly string[]): string {
  if (format.length * args.length > 100_000) return UNKNOWN_OUTPUT;
  let [output, index] = ['', 0];
  do {
    output += expandNewlines(format).replace(/%[^a-z%]{0,9}[a-z%]/g, (directive) => {
      if (directive === '%%') return '%';
      const value = args[index++] ?? '';
      return /^%[sdb]$/.test(directive) ? value : DYNAMIC_PLACEHOLDER;
    });
  } while (index > 0 && index < args.length);
  return output;
}

/** What a command prints, as far as that is known without running it. */
export function getOutput(words: string[], input: string, readFile: (path: string) => string | undefined): string {
  const [program = '', ...args] = words;
  if (program === 'echo') return formatEcho(args);
  if (program === 'printf') return formatPrintf(args[0] === '--' ? args.slice(1) : args);
  if (program === 'tee' || (program === 'cat' && args.length === 0)) return input;
  if (program === 'cat') return args.map((path) => readFile(path) ?? UNKNOWN_OUTPUT).join('');
  return SILENT_PROGRAMS.has(program) ? '' : UNKNOWN_OUTPUT;
}
