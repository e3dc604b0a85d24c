import { getErrorCode, UsageError } from '../core/errors.ts';
import type { Streams } from './invocation.ts';
import { main, printError } from './main.ts';
import { NO_TERMINAL } from './output.ts';

function openStreams(): Streams {
  const { env, stdout, stderr } = process;
  // If stderr is closed or full, the exit code still reports the result.
  stderr.on('error', () => {});
  stdout.on('error', (error) => {
    // EPIPE means that a reader such as `head` closed the pipe, which is not a failure.
    if (getErrorCode(error) !== 'EPIPE') throw new UsageError(`Cannot write the output (${getErrorCode(error)})`);
  });
  const isColourForced = env.FORCE_COLOR !== undefined && !['', '0', 'false'].includes(env.FORCE_COLOR);
  const colour = !env.NO_COLOR && (isColourForced || (stdout.isTTY && stdout.hasColors()));
  return {
    terminal: { colour, width: stdout.columns || Number(env.COLUMNS) || NO_TERMINAL.width },
    out: (text) => stdout.write(text),
    err: (text) => stderr.write(text),
  };
}

/** Runs the command line of this process, and sets its exit code. */
export async function runProcess(): Promise<void> {
  const args = process.argv.slice(2);
  // Only --debug prints a stack, and capturing one is slow when a parser throws on hundreds of files.
  Error.stackTraceLimit = args.includes('--debug') ? Infinity : 0;
  const streams = openStreams();
  // Node's default exit code for an uncaught exception is 1, which here means a finding.
  process.on('uncaughtException', (error) => {
    printError(error, args, streams);
    process.exit(2);
  });
  process.exitCode = await main(args, streams);
}
