import { getOrCompute } from '../../core/collections.ts';
import type { SourceRef } from '../../core/setting.ts';
import type { SetupCollector } from '../collector.ts';
import { REPO_ROOT } from '../repo-root.ts';
import { findReferences, readReachableFiles } from './files.ts';

const MAX_SUBJECT_LENGTH = 160;

/** Decides which text of a CI file may concern the host, and names what of it was not read. */
export class UnreadTracker {
  private readonly collector: SetupCollector;
  /** Matches the host's command where it ends a line or precedes an argument, and not in prose or a path. */
  private readonly commandPattern: RegExp;
  private readonly invocationPattern: RegExp;
  private readonly reachability = new Map<string, boolean>();

  constructor(collector: SetupCollector) {
    this.collector = collector;
    const command = RegExp.escape(collector.host.command);
    const suffix = String.raw`["']?[ \t]{0,9}(?:$|[|;&<>)}@,])|["']? +(?:[-"'$\\]|exec|run|install|plugin)`;
    this.commandPattern = new RegExp(String.raw`(?:(?<![\w./-])|(?<=bin/|[.}]/))${command}(?:${suffix})`, 'm');
    this.invocationPattern = new RegExp(
      String.raw`(?<![\w.-])${command}(?:["'],\s*\[?\s*["']| +)(?:-(?!-version\b)|exec\b|run\b)`,
    );
  }

  /** Whether `text`, from the file at `path`, or a file that it refers to may install or run the host. */
  reachesHost(path: string, text: string): boolean {
    const scanText = (): boolean => this.mentionsHost(text) || this.refersToHost(path, text);
    return getOrCompute(this.reachability, `${path} ${text}`, scanText);
  }

  private mentionsHost(text: string): boolean {
    const { data, installs } = this.collector.host;
    return text.includes(data.package) || this.commandPattern.test(text) || Boolean(installs?.script?.test(text));
  }

  private refersToHost(path: string, text: string): boolean {
    const { workspace } = this.collector;
    const files = readReachableFiles(workspace, findReferences(workspace, path, text));
    return files.some((file) => this.mentionsHost(file.text));
  }

  /** Whether `text`, in any language, seems to call the host's command or its SDK. */
  mayRunHost(text: string): boolean {
    const sdk = this.collector.host.installs?.sdk?.package;
    return this.invocationPattern.test(text) || (sdk !== undefined && text.includes(sdk));
  }

  /** Whether a value in the JSON `text` is the host's command or package, or a file that mentions the host. */
  namesHost(path: string, text: string): boolean {
    const { command, data } = this.collector.host;
    return text.split(/[\s"]/).includes(command) || text.includes(data.package) || this.refersToHost(path, text);
  }

  /** `subject` is a path, an action or a phrase. A URL loses its credentials and query. */
  add(subject: string, { path }: SourceRef = {}): void {
    const name = subject.replace(`${REPO_ROOT}/`, '').replace(/(?<=\/\/)[^/]*@|[?\n][^]*/g, '');
    this.collector.addUnread(name.slice(0, MAX_SUBJECT_LENGTH), path);
  }
}
