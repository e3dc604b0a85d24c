import { defineMessages } from '../core/message.ts';
import type { SourceRef, Setting } from '../core/setting.ts';
import { createSetting } from '../hosts/shared/dynamic.ts';
import { assertScriptWithinLimit } from '../workspace/limits.ts';
import { InputError } from '../workspace/messages.ts';
import { applyInstallScript } from './shell/host-commands.ts';
import type { Variable } from './shell/state.ts';
import { parseAssignment, parseWords } from './shell/words.ts';
import type { SetupCollector } from './collector.ts';
import type { Variables, Install } from './types.ts';

const createMessage = defineMessages('dockerfile', { tooManyInstructions: 'it has more than {{limit}} instructions' });

/** Bounds the running time, because each stage and each `RUN` copies the variables. */
export const MAX_INSTRUCTIONS = 500;

const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*['"]?([A-Za-z_]\w*)/;

/** A build stage: one `FROM` and the instructions up to the next. */
export interface Stage {
  name?: string;
  parent?: Stage;
  env: Map<string, Setting>;
  args: Map<string, Setting>;
  install?: Install;
}

interface Instruction {
  keyword: string;
  rest: string;
  line: number;
}

function parseInstructions(text: string): Instruction[] {
  const instructions: Instruction[] = [];
  let current: Instruction | undefined;
  let delimiter: string | undefined;
  for (const [index, rawLine] of assertScriptWithinLimit(text).split('\n').entries()) {
    const line = rawLine.trim();
    if (delimiter === undefined && (line === '' || line.startsWith('#'))) continue;
    if (current) current.rest += `\n${line}`;
    else {
      const [keyword = ''] = line.split(/\s/, 1);
      current = { keyword: keyword.toUpperCase(), rest: line.slice(keyword.length), line: index + 1 };
      instructions.push(current);
    }
    delimiter = delimiter === undefined ? HERE_DOCUMENT.exec(line)?.[1] : line === delimiter ? undefined : delimiter;
    if (delimiter === undefined && !line.endsWith('\\')) current = undefined;
  }
  if (instructions.length > MAX_INSTRUCTIONS) {
    throw new InputError(createMessage('tooManyInstructions', { limit: MAX_INSTRUCTIONS }));
  }
  return instructions;
}

/** The script of a `RUN`, without the instruction's own flags. A here-document that comes first is the script. */
function extractRunScript(rest: string): string {
  const script = rest.replace(/^(?:\s*(?:--\S+|\\\n))*\s*(?:(?:\S*sh )?<<.*)?/, '');
  return script.startsWith('["') ? script.replace(/^\[|\]$|(?<="),/g, ' ') : script;
}

function createStage(stages: readonly Stage[], words: readonly string[]): Stage {
  const [image = '', , name] = words.filter((word) => !word.startsWith('--'));
  const parent = stages.find((stage) => stage.name === image.toLowerCase());
  const [env, args] = [new Map(parent?.env), new Map(parent?.args)];
  return { name: name?.toLowerCase(), parent, env, args, install: parent?.install };
}

/** Either `ENV A=1 B=2`, or the older `ENV A 1`. */
function applyEnv(stage: Stage, words: string[], sourceRef: SourceRef): void {
  const [first = '', ...others] = words;
  const assignments = parseAssignment(first) ? words : [`${first}=${others.join(' ')}`];
  for (const [name, value] of assignments.map(parseAssignment).filter((assignment) => assignment !== undefined)) {
    stage.env.set(name, createSetting(value, sourceRef));
  }
}

/** The stages of a Dockerfile, built with `buildArgs`. Records each install of the host. */
export function readStages(collector: SetupCollector, path: string, buildArgs: Variables = new Map()): Stage[] {
  const stages: Stage[] = [];
  const preamble: Stage = { env: new Map(), args: new Map() };
  const applyArg = (stage: Stage, word: string, sourceRef: SourceRef): void => {
    const [name = word, value] = parseAssignment(word) ?? [];
    const fallback = value === undefined ? preamble.args.get(name) : createSetting(value, sourceRef);
    const setting = buildArgs.get(name) ?? fallback;
    if (setting) stage.args.set(name, setting);
  };
  for (const { keyword, rest, line } of parseInstructions(collector.workspace.readFile(path) ?? '')) {
    const stage = stages.at(-1) ?? preamble;
    const sourceRef = { path, line };
    const getVariable = (name: string): Variable | undefined => {
      const setting = stage.env.get(name) ?? stage.args.get(name);
      return setting && { setting };
    };
    const getWords = (): string[] => parseWords(rest, { getVariable });
    if (keyword === 'FROM') stages.push(createStage(stages, getWords()));
    else if (keyword === 'ARG') for (const word of getWords()) applyArg(stage, word, sourceRef);
    else if (keyword === 'ENV') applyEnv(stage, getWords(), sourceRef);
    else if (keyword === 'RUN') {
      const env = new Map([...stage.args, ...stage.env]);
      stage.install = applyInstallScript(collector, { text: extractRunScript(rest), sourceRef }, env) ?? stage.install;
    }
  }
  return stages;
}
