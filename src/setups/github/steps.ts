import type { Setting } from '../../core/setting.ts';
import { createSetting, DYNAMIC_PLACEHOLDER } from '../../hosts/shared/dynamic.ts';
import type { Field } from '../../hosts/shared/field.ts';
import { join } from '../../workspace/paths.ts';
import { parseYaml } from '../../workspace/yaml.ts';
import { getActionManifestPaths, readReachableFiles } from '../ci/files.ts';
import { Job, type JobContext } from '../ci/job.ts';
import type { Site } from '../ci/variants.ts';
import { getHostSpecificVariables, getModelVariables } from '../names.ts';
import { REPO_ROOT } from '../repo-root.ts';
import type { Sink } from '../shell/types.ts';
import type { Variables } from '../types.ts';
import { applyEnv, bindInputs, createLookup, readTable, type Contexts } from './contexts.ts';
import { createEnvFileSink, ENV_FILE } from './env-file.ts';
import { evaluateCondition, interpolateField } from './expressions.ts';

const POSIX_SHELL = /^(?:\S*\/)?(?:ba|da|z)?sh\b/;
const WINDOWS_SHELL = /^(?:pwsh|powershell|cmd)\b/;

/** GitHub's limit on composite actions that use each other. */
const MAX_ACTION_DEPTH = 10;

/** What the steps of one job or composite action share. */
export interface StepScope {
  site: Site;
  contexts: Omit<Contexts, 'env'>;
  /** The `defaults.run` blocks, innermost first. */
  defaults: Field[];
  isWindows?: boolean;
  /** The `env` of the steps that use the composite action. */
  callerEnv?: Variables;
  /** The manifests of the enclosing composite actions. */
  actionStack: string[];
}

/** One step, with the job's variables before it and what its expressions can refer to. */
interface StepRun {
  step: Field;
  jobEnv: Variables;
  contexts: Contexts & { env: Variables };
}

/** The workspace path that a `uses` value refers to, if it is in this repo. */
export function getLocalPath(uses: string): string | undefined {
  return /^[.$]\//.test(uses) ? join('.', uses.slice(2) || '.') : undefined;
}

/** The YAML parser drops comments, so this searches the raw `text` for the comment after `uses`. */
function findTrailingComment(text: string, uses: string): string | undefined {
  return /^['"]?[ \t]+#(.*)/.exec(text.slice(text.indexOf(uses) + uses.length))?.[1]?.trim();
}

/** Reads the steps of one run of a job in order, because each can install the host or set variables for later ones. */
export class StepReader {
  readonly job: Job;
  private readonly context: JobContext;

  constructor(context: JobContext) {
    this.context = context;
    this.job = new Job(context);
  }

  /** Reads `steps`, which start with the job's variables `jobEnv`, and returns what they add to `$GITHUB_ENV`. */
  readSteps(steps: readonly Field[], jobEnv: Variables, scope: StepScope): Variables {
    const [env, written] = [new Map(jobEnv), new Map<string, Setting>()];
    const publishVariables = (variables: Variables): void => {
      for (const [name, setting] of variables) for (const target of [env, written]) target.set(name, setting);
    };
    // The variables of a background step are published by the step that waits for it.
    const pending = new Map<unknown, Variables>();
    for (const step of steps) {
      const group = step.get('parallel').exists ? step.get('parallel').items : [step];
      const results = new Map(group.flatMap((member) => [...this.readStep(member, env, scope)]));
      if (step.get('background').value === true) pending.set(step.get('id').value ?? step, results);
      else publishVariables(results);
      for (const id of step.get('wait-all').exists ? [...pending.keys()] : [step.get('wait').value].flat()) {
        publishVariables(pending.get(id) ?? new Map());
        pending.delete(id);
      }
    }
    return written;
  }

  private readStep(step: Field, jobEnv: Variables, outer: StepScope): Variables {
    this.context.budget.charge(jobEnv.size * 32);
    const inherited = new Map([...jobEnv, ...(outer.callerEnv ?? [])]);
    const contexts = { ...outer.contexts, env: applyEnv(step.get('env'), { ...outer.contexts, env: inherited }) };
    const runs = evaluateCondition(step.get('if'), createLookup(contexts));
    if (runs === false) return new Map();

    // A name is the same in every run of the job, so its expressions are not evaluated.
    const label = (interpolateField(step.get('name'), () => undefined) ?? step.get('id').scalarSetting)?.value;
    const name = label === undefined ? outer.site.name : `${outer.site.name}/${label}`;
    const scope = { ...outer, site: { ...outer.site, id: `${outer.site.id}/${step.key.join('.')}`, name } };
    const { sessionCount } = this.job;
    const run = { step, jobEnv, contexts };
    const written = step.get('run').exists ? this.readRun(run, scope) : this.readUses(run, scope);
    if (this.job.sessionCount === sessionCount && written.size === 0) this.reportUnusedVariable(step);
    if (runs) return written;
    const isUnchanged = (variable: string, { value }: Setting): boolean => jobEnv.get(variable)?.value === value;
    const changes = written.entries().filter((entry) => !isUnchanged(...entry));
    return new Map(
      changes.map(([variable, { sourceRef }]) => [variable, createSetting(DYNAMIC_PLACEHOLDER, sourceRef)]),
    );
  }

  /** Names a `run` step that sets a model variable and starts no visible session, as under an unknown launcher. */
  private reportUnusedVariable(step: Field): void {
    const { collector, unread } = this.context;
    const variables = getModelVariables(collector.host);
    const field = step.get('env').members.find(({ name }) => variables.includes(name));
    if (field && step.get('run').exists) unread.add(`a step that sets ${field.name}`, field.sourceRef);
  }

  private readRun({ step, contexts }: StepRun, scope: StepScope): Variables {
    const lookup = createLookup(contexts);
    const getOption = (key: string): string | undefined =>
      [step, ...scope.defaults].map((block) => interpolateField(block.get(key), lookup)?.value).find(Boolean);
    const { sourceRef = {} } = step.get('run');
    const text = interpolateField(step.get('run'), (path) =>
      path.join() === 'github,env' ? { value: ENV_FILE } : lookup(path),
    );
    const script = { text: text?.value ?? '', sourceRef };

    const paths = { GITHUB_ENV: ENV_FILE, GITHUB_WORKSPACE: REPO_ROOT, GITHUB_ACTION_PATH: contexts.actionPath };
    const env = new Map(contexts.env);
    for (const [name, value] of Object.entries(paths)) if (value) env.set(name, { value });
    let sink: Sink | undefined;
    const shell = this.job.createShell(scope.site, env, (path, { state }) =>
      path === ENV_FILE ? (sink ??= createEnvFileSink(state)) : undefined,
    );
    shell.changeDirectory(getOption('working-directory') ?? '.');

    const language = getOption('shell') ?? (scope.isWindows ? 'pwsh' : 'bash');
    if (!POSIX_SHELL.test(language)) {
      // Assignments in another language are not read, so each variable that the script mentions is dynamic.
      const unknown = createSetting(DYNAMIC_PLACEHOLDER, sourceRef);
      for (const name of getHostSpecificVariables(this.context.collector.host)) {
        if (!script.text.includes(name)) continue;
        shell.state.exportAll(new Map([[name, unknown]]));
        if (script.text.includes('GITHUB_ENV')) shell.state.setPersistent(name, unknown);
      }
    }
    if (POSIX_SHELL.test(language) || language === DYNAMIC_PLACEHOLDER) shell.run(script);
    // A simple command of a Windows shell differs from Bash only in how it continues a line.
    else if (WINDOWS_SHELL.test(language)) shell.run({ ...script, text: script.text.replace(/[`^]\r?\n/g, ' ') });
    else this.job.reportUnreadScript('a script that is not a shell script', script);
    return shell.state.getPersistent();
  }

  private readUses(run: StepRun, scope: StepScope): Variables {
    const { step, contexts } = run;
    const { string: uses = '', sourceRef = {} } = step.get('uses');
    const directory = getLocalPath(uses);
    if (directory !== undefined) return this.readLocalAction(run, scope, directory);
    const [action, ref] = uses.split('@');
    if (action && ref) {
      const [file] = readReachableFiles(this.context.collector.workspace, [sourceRef.path ?? '']);
      const inputs = readTable(step.get('with'), contexts).map(([name, input]) => [name.toLowerCase(), input] as const);
      const actionStep = {
        action: action.toLowerCase(),
        ref: { value: ref, sourceRef },
        comment: findTrailingComment(file?.text ?? '', uses),
        inputs: Object.fromEntries(inputs),
        env: Object.fromEntries(contexts.env),
      };
      if (this.job.readAction(scope.site, actionStep, sourceRef)) return new Map();
    }
    if (this.mayWrapHost(step)) this.context.unread.add(uses, sourceRef);
    return new Map();
  }

  /** Whether the name of a third party's action, or that of one of its inputs, contains the host's command. */
  private mayWrapHost(step: Field): boolean {
    const { collector } = this.context;
    const names = [step.get('uses').string ?? '', ...step.get('with').keys];
    const commands = ['command', 'run'].map((key) => step.get('with', key).string ?? '');
    return (
      names.some((name) => name.toLowerCase().includes(collector.host.command)) ||
      commands.some((text) => this.context.unread.mayRunHost(text))
    );
  }

  private readLocalAction({ step, jobEnv, contexts: outer }: StepRun, scope: StepScope, directory: string): Variables {
    const { collector } = this.context;
    const path = getActionManifestPaths(directory).find((manifest) => collector.workspace.getKind(manifest));
    const root = path === undefined ? undefined : collector.parseFile(path, parseYaml);
    const { actionStack } = scope;
    if (!path || root?.get('runs', 'using').string !== 'composite' || actionStack.length >= MAX_ACTION_DEPTH) {
      const mentionsHost = this.context.unread.reachesHost('.', `./${directory}`);
      if (mentionsHost || this.mayWrapHost(step)) this.context.unread.add(`./${directory}`, step.get('uses').sourceRef);
      return new Map();
    }
    if (actionStack.includes(path)) return new Map();
    const inputs = bindInputs(root.get('inputs'), readTable(step.get('with'), outer));
    const stepEnv = applyEnv(step.get('env'), outer);
    const callerEnv = new Map(stepEnv.entries().filter(([name, setting]) => jobEnv.get(name) !== setting));
    const contexts = { ...scope.contexts, inputs, actionPath: join(REPO_ROOT, directory) };
    const inner = { ...scope, contexts, callerEnv, defaults: [], actionStack: [...actionStack, path] };
    return this.readSteps(root.get('runs', 'steps').items, jobEnv, inner);
  }
}
