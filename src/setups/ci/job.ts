import type { Setting, SourceRef } from '../../core/setting.ts';
import type { ActionStep } from '../../engine/host.ts';
import { DYNAMIC_PLACEHOLDER } from '../../hosts/shared/dynamic.ts';
import { toArgumentSettings } from '../../hosts/shared/inline-settings.ts';
import { resolve } from '../../workspace/paths.ts';
import type { Budget } from '../budget.ts';
import type { SetupCollector, SetupStart } from '../collector.ts';
import { getModelVariables } from '../names.ts';
import { REPO_ROOT, replaceRepoRoot, toWorkspacePath } from '../repo-root.ts';
import { locateSpec, parseHostCommand, startsSession } from '../shell/host-commands.ts';
import {
  findPackageScript,
  findProgramFile,
  getInlineScript,
  loadScript,
  mayHoldSecrets,
  type ProgramFile,
} from '../shell/script-files.ts';
import type { ChildScript } from '../shell/script-files.ts';
import { Shell } from '../shell/shell.ts';
import type { Command, Script, ShellListener } from '../shell/types.ts';
import { UNKNOWN_VARIABLES, type Install, type Variables } from '../types.ts';
import type { UnreadTracker } from './unread.ts';
import type { Site, VariantCollector } from './variants.ts';

/** Scripts of language tools, which set `PATH` and no model. */
const ACTIVATION_SCRIPT = /(?:\/activate|nvm\.sh|cargo\/env|os-release|asdf\.sh)$/;

/** A longer script is not read for its output alone, which is then unknown. */
const MAX_GENERATOR_LENGTH = 4096;

/** An install that is recorded only once it is known whether a session uses it. */
interface PendingInstall {
  spec: string;
  sourceRef: SourceRef;
  recorded?: Install;
}

export interface JobContext {
  collector: SetupCollector;
  variants: VariantCollector;
  unread: UnreadTracker;
  budget: Budget;
}

/** One run of a CI job: tracks what its commands install, and records each session that they start. */
export class Job {
  private readonly context: JobContext;
  private readonly collector: SetupCollector;
  private readonly plugins: string[] = [];
  /** Sourced files that were not read. They matter only if a session follows, or if they may start one. */
  private readonly unreadSources: [subject: string, sourceRef: SourceRef][] = [];
  private install?: PendingInstall;
  private runsHost = false;
  /** The number of sessions that were recorded so far. */
  sessionCount = 0;

  constructor(context: JobContext) {
    this.context = context;
    this.collector = context.collector;
  }

  /** A shell whose sessions are named after `site`. */
  createShell(site: Site, env: Variables, openFile?: ShellListener['openFile']): Shell {
    const { workspace } = this.collector;
    const listener: ShellListener = {
      openFile,
      onCommand: (command, shell) => this.readCommand(site, command, shell),
      onSyntaxError: (script) => this.reportUnreadScript('a script with a syntax error', script),
      onCallLimit: (script) => this.reportUnreadScript('some calls of a shell function', script),
      readFile: (path, shell) => (mayHoldSecrets(path) ? undefined : loadScript(workspace, shell, path)?.text),
      loadSourcedScript: (path, { sourceRef }, shell) => {
        const isSecretData = mayHoldSecrets(path) && !/\.(?:ba)?sh$/.test(path);
        const script = isSecretData ? undefined : loadScript(workspace, shell, path);
        if (!script && !ACTIVATION_SCRIPT.test(path)) this.unreadSources.push([path, sourceRef]);
        return script;
      },
    };
    return new Shell(env, listener, this.context.budget);
  }

  /** Records a step that uses the host's own action, and returns whether `step` is one. */
  readAction(site: Site, step: ActionStep, sourceRef: SourceRef): boolean {
    const { collector } = this;
    const inputs = mapValues(step.inputs, (input) => replaceRepoRoot(input, '.'));
    const start = collector.host.installs?.readAction?.({ ...step, inputs }, collector.workspace);
    if (!start) return false;
    const { assumptions, version, floatingSpec = 'latest', unknownRef, notes = [], diagnostics } = start;
    for (const note of notes) collector.addNote(note);
    let install: Install | undefined;
    if (start.usesInstalledHost) install = this.record(this.install);
    else if (version) install = collector.addInstall(version.value, version.sourceRef ?? sourceRef);
    else install = collector.addUnpinned({ spec: floatingSpec, sourceRef, unknownRef });
    const directory = resolve(REPO_ROOT, start.directory?.value ?? '.');
    this.addSession(site, { directory, sourceRef, assumptions, install, diagnostics });
    return true;
  }

  /** Names `script` as not read if it seems to call the host. */
  reportUnreadScript(subject: string, { text, sourceRef }: Script): void {
    if (this.context.unread.mayRunHost(text)) this.context.unread.add(subject, sourceRef);
  }

  /** If the job never runs the host visibly, a program that was not read may, so its install is still recorded. */
  finish(): void {
    if (!this.install || this.runsHost) return;
    this.reportUnreadSources();
    const { spec, sourceRef } = this.install;
    this.collector.addInstall(spec, sourceRef, { startsNoSession: true });
  }

  private reportUnreadSources(): void {
    for (const source of this.unreadSources.splice(0)) this.context.unread.add(...source);
  }

  private record(install: PendingInstall | undefined): Install | undefined {
    return install && (install.recorded ??= this.collector.addInstall(install.spec, install.sourceRef));
  }

  private readCommand(site: Site, command: Command, shell: Shell): boolean {
    const { workspace, host } = this.collector;
    const child = getInlineScript(command) ?? findPackageScript(workspace, shell, command);
    if (child) return runChild(shell, child, command);

    const { spec, isTemporary, args, directory = '.' } = parseHostCommand(command, host);
    const install = spec === undefined ? this.install : { spec, sourceRef: locateSpec(spec, command, shell) };
    if (!isTemporary) this.install = install;
    if (!args) return spec === undefined && this.readOtherProgram(command, shell);

    // A check of the version says nothing about what the job installs the host for.
    this.runsHost ||= !/^(?:--version|-[vV]|install)$/.test(args[0] ?? '');
    if (startsSession(args)) {
      const { sourceRef, offset } = command;
      const env = Object.fromEntries(shell.state.getEnv());
      this.addSession(
        { ...site, id: `${site.id} ${sourceRef.path} ${sourceRef.key?.join('.')} ${offset}` },
        {
          directory: resolve(shell.directory, directory),
          sourceRef,
          assumptions: { launch: {}, env, args: toArgumentSettings(args, sourceRef) },
          install: this.record(install),
        },
      );
    } else if (/^plugins?$/.test(args[0] ?? '') && /^(?:install|i|enable)$/.test(args[1] ?? '')) {
      this.plugins.push(...args.slice(2));
    }
    return false;
  }

  /** Follows a shell script of the repo, and names any other program that may start the host. */
  private readOtherProgram(command: Command, shell: Shell): boolean {
    const { collector, unread, budget } = this.context;
    const file = findProgramFile(collector.workspace, shell, command);
    if (!file?.script || !file.isShell) {
      const subject = this.describeUnreadProgram(command, file);
      if (subject !== undefined) unread.add(subject, command.sourceRef);
      return false;
    }

    const { script, args = [], rawPath } = file;
    const { text } = script;
    const { path = '' } = script.sourceRef;
    const readsOutput = command.output !== undefined && text.length <= MAX_GENERATOR_LENGTH;
    if (!readsOutput && !text.includes('GITHUB_ENV') && !unread.reachesHost(path, text)) return false;
    if (!budget.admitScript(path, text.length)) {
      if (unread.mayRunHost(text)) unread.add(`some runs of ${path}`, command.sourceRef);
      return false;
    }
    return runChild(shell, { script: loadScript(collector.workspace, shell, rawPath) ?? script, args }, command);
  }

  /** How to name a command that is not followed, or `undefined` if nothing indicates that it starts the host. */
  private describeUnreadProgram({ words, rawProgram }: Command, file: ProgramFile | undefined): string | undefined {
    if (file?.script) return this.context.unread.mayRunHost(file.script.text) ? file.rawPath : undefined;
    if (file?.isShell && this.install) return file.rawPath;

    const hostCommand = this.collector.host.command;
    const [program = ''] = words;
    const isHostVariable =
      program === DYNAMIC_PLACEHOLDER && words[1] !== '=' && rawProgram.toLowerCase().includes(hostCommand);
    if (isHostVariable) return 'a program in a variable';

    const commandIndex = words.indexOf(hostCommand);
    const isWrapped = commandIndex > 0 && /^(?:-p|--print|--model|exec|run)$/.test(words[commandIndex + 1] ?? '');
    return isWrapped && !['echo', 'printf'].includes(program) ? `a command under ${program}` : undefined;
  }

  /** `setup.directory` is absolute. One that is not in the repo is assumed to be the job's checkout path. */
  private addSession(site: Site, setup: Omit<SetupStart, 'name'>): void {
    const { workspace, host } = this.collector;
    this.sessionCount++;
    this.reportUnreadSources();
    const path = toWorkspacePath(setup.directory);
    const directory = path !== undefined && workspace.getKind(path) === 'directory' ? path : '.';
    const { launch, env: allVariables, args, installedPlugins = [] } = setup.assumptions;
    const { [UNKNOWN_VARIABLES]: unknown, ...env } = mapValues(allVariables, (value) =>
      replaceRepoRoot(value, directory),
    );
    if (unknown) {
      for (const name of getModelVariables(host)) env[name] ??= unknown;
    }
    const assumptions = {
      ...setup.assumptions,
      launch: { ...host.installs?.inferLaunch?.(env), ...launch },
      env,
      args: args?.map((arg) => replaceRepoRoot(arg, directory)),
      isCiStep: true,
      installedPlugins: [...this.plugins, ...installedPlugins],
    };
    this.context.budget.charge(Object.keys(env).length * 64);
    this.context.variants.add(site, { ...setup, directory, assumptions });
  }
}

function runChild(shell: Shell, { script, args, directory }: ChildScript, command: Command): true {
  if (directory !== undefined) shell.changeDirectory(directory);
  shell.runChild(script, args, command);
  return true;
}

function mapValues(
  settings: Readonly<Record<string, Setting>>,
  transform: (setting: Setting) => Setting,
): Record<string, Setting> {
  return Object.fromEntries(Object.entries(settings).map(([name, setting]) => [name, transform(setting)]));
}
