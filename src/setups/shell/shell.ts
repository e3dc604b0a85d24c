import type { Assignment, Command as CommandNode, Pipeline, Redirection, SyntaxNode } from 'unbash';
import { getOrCompute } from '../../core/collections.ts';
import type { SourceRef } from '../../core/setting.ts';
import { createSetting, DYNAMIC_PLACEHOLDER } from '../../hosts/shared/dynamic.ts';
import { createInlineSourceRef } from '../../hosts/shared/inline-settings.ts';
import { assertScriptWithinLimit, createNestingError } from '../../workspace/limits.ts';
import { findLine, getLineStarts, stripByteOrderMark } from '../../workspace/parse-result.ts';
import { resolve } from '../../workspace/paths.ts';
import { Budget } from '../budget.ts';
import { REPO_ROOT } from '../repo-root.ts';
import { UNKNOWN_VARIABLES, type Variables } from '../types.ts';
import { applyBuiltin } from './builtins.ts';
import { visitChildren } from './control-flow.ts';
import { getOutput, UNKNOWN_OUTPUT } from './output.ts';
import { ShellState, type Variable } from './state.ts';
import type { Command, Script, ShellListener, Sink, Streams } from './types.ts';
import { expandText, expandWord, parseScript, type Expander } from './words.ts';
import { unwrapCommand } from './wrappers.ts';

/** Levels of syntax nodes, across calls. It keeps the interpreter within the JavaScript stack. */
const MAX_DEPTH = 250;

/** An option is stored as a variable, so that subshells restore it. */
const ALL_EXPORT = '-a';

/** Functions that call each other, as the menus of an installer do, would otherwise take exponential time. */
export const MAX_CALLS_PER_FUNCTION = 32;

interface Frame extends Streams {
  script: Script;
}

const lineStartCache = new WeakMap<Script, number[]>();

/** Statically tracks a script's variables, directory and output. Nothing is executed. */
export class Shell {
  readonly state = new ShellState();
  private readonly listener: ShellListener;
  private readonly budget: Budget;
  private readonly functions = new Map<string, { body: SyntaxNode; script: Script; callCount?: number }>();
  /** The function bodies and script texts that are being read. A recursive call is not followed. */
  private readonly callStack = new Set<unknown>();
  private shadowed?: Map<string, Variable | undefined>;
  private lastWords?: string[];
  private depth = 0;

  constructor(env: Variables = new Map(), listener: ShellListener = {}, budget = new Budget()) {
    this.listener = listener;
    this.budget = budget;
    budget.charge(env.size * 16);
    this.state.exportAll(env);
    this.state.set('PWD', { setting: { value: REPO_ROOT } });
  }

  /** An absolute path, in which {@link REPO_ROOT} stands for the repo. */
  get directory(): string {
    return this.state.get('PWD')?.setting.value ?? DYNAMIC_PLACEHOLDER;
  }

  /** `set -a` is in effect. */
  get exportsAll(): boolean {
    return this.state.get(ALL_EXPORT) !== undefined;
  }

  set exportsAll(isEnabled: boolean) {
    this.setList(ALL_EXPORT, isEnabled ? [] : undefined);
  }

  changeDirectory(path: string): void {
    this.state.set('PWD', { setting: { value: resolve(this.directory, path) } });
  }

  assign(name: string, value: string, sourceRef: SourceRef, items?: string[]): void {
    this.budget.charge(value.length);
    const isExported = this.exportsAll || this.state.get(name)?.isExported;
    this.state.set(name, { setting: createSetting(value, createInlineSourceRef(sourceRef, name)), isExported, items });
  }

  setList(name: string, items: string[] | undefined): void {
    this.state.set(name, items && { setting: createSetting(items.join(' '), undefined), items });
  }

  /** Sets the positional parameters. `undefined` makes them unknown. */
  setArguments(args: string[] | undefined): void {
    this.setList('@', args);
  }

  /** Records that the command at `sourceRef` exports variables whose names are unknown. */
  setUnknownVariables(sourceRef: SourceRef): void {
    this.state.exportAll(new Map([[UNKNOWN_VARIABLES, createSetting(DYNAMIC_PLACEHOLDER, sourceRef)]]));
  }

  declareLocal(name: string): void {
    if (!this.shadowed?.has(name)) this.shadowed?.set(name, this.state.get(name));
  }

  /** Reads `source` in this shell. */
  run(source: Script, streams: Streams = {}): void {
    const text = stripByteOrderMark(assertScriptWithinLimit(source.text)).replaceAll('\r\n', '\n');
    this.budget.charge(text.length);
    this.call(text, () => {
      const tree = parseScript(text);
      if (tree.errors?.length) this.listener.onSyntaxError?.(source);
      this.visit(tree, { input: streams.input, output: streams.output, script: { ...source, text } });
    });
  }

  /** Reads `script` as a child process, which gets only the exported variables. `args` starts with `$0`. */
  runChild(script: Script, [name, ...args]: string[], streams: Streams): void {
    const { state } = this;
    state.isolate(() => {
      const unexported = state.select(({ isExported }, key) => !isExported && /^(?!PWD$)\w/.test(key));
      this.budget.charge(unexported.size * 16);
      for (const key of unexported.keys()) state.set(key, undefined);
      this.setList('0', name === undefined ? undefined : [name]);
      this.setArguments(args);
      this.exportsAll = false;
      this.run(script, streams);
    });
  }

  private call(key: unknown, action: () => void): void {
    if (this.callStack.has(key)) return;
    this.callStack.add(key);
    action();
    this.callStack.delete(key);
  }

  private getVariable(name: string): Variable | undefined {
    const args = /^[1-9]\d*$/.test(name) ? this.state.get('@') : undefined;
    const position = args?.items && (args.items[Number(name) - 1] ?? (args.setting.isDynamic ? undefined : ''));
    const variable = position === undefined ? this.state.get(name) : { setting: createSetting(position, undefined) };
    this.budget.charge(variable?.setting.value.length);
    return variable;
  }

  private createExpander({ script }: Frame): Expander {
    return {
      getVariable: (name) => this.getVariable(name),
      visit: (node) => this.state.isolate(() => this.visit(node, { script })),
    };
  }

  private locate({ script }: Frame, offset: number): SourceRef {
    const { text, sourceRef } = script;
    if (sourceRef.key || sourceRef.line !== undefined) return sourceRef;
    return {
      ...sourceRef,
      line: findLine(
        getOrCompute(lineStartCache, script, () => getLineStarts(text)),
        offset,
      ),
    };
  }

  private visit(node: SyntaxNode, frame: Frame): void {
    this.budget.charge();
    if (++this.depth > MAX_DEPTH) throw createNestingError();
    if (node.type === 'Command') this.visitCommand(node, this.redirect(node.redirects, frame));
    else if (node.type === 'Redirected') this.visit(node.command, this.redirect(node.redirects, frame));
    else if (node.type === 'Pipeline' && node.commands.length > 1) this.visitPipeline(node, frame);
    else if (node.type === 'Function') this.functions.set(node.name.value, { body: node.body, script: frame.script });
    else {
      const expander = this.createExpander(frame);
      visitChildren(node, {
        state: this.state,
        visit: (child) => this.visit(child, node.type === 'Word' ? { script: frame.script } : frame),
        expandList: ({ wordlist }) => wordlist?.flatMap((word) => expandWord(word, expander)) ?? [DYNAMIC_PLACEHOLDER],
        assign: (name, value, offset) => this.assign(name, value, this.locate(frame, offset)),
      });
    }
    this.depth--;
  }

  private visitPipeline({ commands }: Pipeline, frame: Frame): void {
    let { input, pipedFrom } = frame;
    for (const [index, command] of commands.entries()) {
      let piped = '';
      const collect: Sink = (text) => {
        // The output of a compound command depends on the branches that it takes.
        piped += command.type === 'If' || command.type === 'Case' ? UNKNOWN_OUTPUT : text;
      };
      const output = index === commands.length - 1 ? frame.output : collect;
      this.state.isolate(() => this.visit(command, { script: frame.script, input, output, pipedFrom }));
      [input, pipedFrom] = [piped, this.lastWords];
    }
  }

  private redirect(redirects: readonly Redirection[], frame: Frame): Frame {
    const expander = this.createExpander(frame);
    const result = { ...frame };
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') {
        const { parts, text } = redirect.body;
        const body = parts ? expandText(parts, expander) : text;
        result.input = redirect.operator === '<<-' ? body.replace(/^\t+/gm, '') : body;
        continue;
      }
      const { operator, descriptor } = redirect;
      const target = redirect.target ? expandText(redirect.target, expander) : '';
      if (operator.startsWith('<')) result.input = operator === '<<<' ? `${target}\n` : undefined;
      else if (!descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1)) {
        result.output = this.listener.openFile?.(target, this);
      }
    }
    return result;
  }

  private applyAssignment({ name, value, append, index }: Assignment, sourceRef: SourceRef, expander: Expander): void {
    const previous = append ? this.state.get(name) : undefined;
    if (value.type === 'ArrayValue') {
      const items = [...(previous?.items ?? []), ...value.elements.flatMap((word) => expandWord(word, expander))];
      return this.assign(name, items.join(' '), sourceRef, items);
    }
    const prefix = index ? DYNAMIC_PLACEHOLDER : append ? (previous?.setting.value ?? DYNAMIC_PLACEHOLDER) : '';
    this.assign(name, prefix + expandText(value, expander), sourceRef);
  }

  private visitCommand(node: CommandNode, frame: Frame): void {
    const expander = this.createExpander(frame);
    const sourceRef = this.locate(frame, node.pos);
    const assignments = node.prefix.filter((item) => item.type === 'Assignment');
    const allWords = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
      if (word.type === 'Word') return expandWord(word, expander);
      // An argument of `export` or `local`.
      if (node.name?.value === 'local') this.declareLocal(word.name);
      this.applyAssignment(word, sourceRef, expander);
      return word.name;
    });
    if (allWords.length === 0) return assignments.forEach((item) => this.applyAssignment(item, sourceRef, expander));

    const { script: _, ...streams } = frame;
    const command = { ...streams, words: allWords, rawProgram: node.name?.text ?? '', sourceRef, offset: node.pos };
    if (applyBuiltin(this, command) || (assignments.length === 0 && this.runInline(command))) return;
    this.state.isolate(() => {
      const { words, clearsEnv, assignments: overrides, directory } = unwrapCommand(allWords);
      const exportsAll = this.exportsAll;
      this.exportsAll = true;
      for (const assignment of assignments) this.applyAssignment(assignment, sourceRef, expander);
      if (clearsEnv) for (const [name, setting] of this.state.getEnv()) this.state.set(name, { setting });
      for (const [name, value] of overrides) {
        if (value === undefined) this.state.set(name, undefined);
        else this.assign(name, value, sourceRef);
      }
      this.exportsAll = exportsAll;
      if (directory !== undefined) this.changeDirectory(directory);
      const names = [...assignments.map(({ name }) => name), ...overrides.map(([name]) => name)];
      const values = names.map((name) => `${name}=${this.state.get(name)?.setting.value}`);
      if (!this.runInline(command)) this.runProgram({ ...command, words, assignments: values });
    });
  }

  /** Reads a function call, `source` or `eval`, and returns whether `command` is one of these. */
  private runInline(command: Command): boolean {
    const [program = '', ...args] = command.words;
    const definition = this.functions.get(program);
    if (definition && !this.callStack.has(definition)) {
      definition.callCount = (definition.callCount ?? 0) + 1;
      if (definition.callCount > MAX_CALLS_PER_FUNCTION) {
        this.listener.onCallLimit?.(definition.script);
        return true;
      }
      const outer = this.shadowed;
      const shadowed = (this.shadowed = new Map([['@', this.state.get('@')]]));
      this.setArguments(args);
      const { input, output } = command;
      this.call(definition, () => this.visit(definition.body, { script: definition.script, input, output }));
      for (const [name, variable] of shadowed) this.state.set(name, variable);
      this.shadowed = outer;
    } else if (program === 'eval') this.run({ text: args.join(' '), sourceRef: command.sourceRef }, command);
    else if (program === 'source' || program === '.') {
      const script = this.listener.loadSourcedScript?.(args[0] ?? '', command, this);
      if (script) this.run(script, command);
    } else return false;
    return true;
  }

  private runProgram(command: Command): void {
    const { words, input = UNKNOWN_OUTPUT, output, sourceRef } = command;
    const hasWritten = this.listener.onCommand?.(command, this);
    this.lastWords = words;
    if (words[0] === 'tee') for (const path of words.slice(1)) this.listener.openFile?.(path, this)?.(input, sourceRef);
    if (!output || hasWritten) return;
    const text = getOutput(words, input, (path) => this.listener.readFile?.(path, this));
    this.budget.charge(text.length);
    output(text, sourceRef);
  }
}
