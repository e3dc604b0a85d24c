import { deduplicateBy, getOrCompute } from '../core/collections.ts';
import { formatMessage } from '../core/message.ts';
import type { SourceRef } from '../core/setting.ts';
import type { Host } from '../engine/host.ts';
import { Field } from '../hosts/shared/field.ts';
import { LIMITS, createSetupCountError } from '../workspace/limits.ts';
import type { ParseResult } from '../workspace/parse-result.ts';
import { getAncestors, dirname } from '../workspace/paths.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { getHostSpecificVariables } from './names.ts';
import type { DiscoveredSetup, DiscoveredSetups, Install, UnpinnedInstall, Variables, VersionPin } from './types.ts';
import { getMinimumVersion, getOpenRange } from './versions.ts';

const MAX_NAMED_UNREAD = 10;

type PinFlags = Pick<VersionPin, 'isRequirement' | 'startsNoSession'>;

export type SetupStart = Omit<DiscoveredSetup, 'pin' | 'unpinned'> & { install?: Install };

function formatPaths([first, ...others]: Iterable<string | undefined>): string {
  return others.length > 1 ? `${first} and ${others.length} other files` : [first, ...others].join(' and ');
}

/** Collects the pins, setups and notes that the file readers find for one host. */
export class SetupCollector {
  readonly workspace: Workspace;
  readonly host: Host;
  private readonly pins: VersionPin[] = [];
  private readonly unpinned: UnpinnedInstall[] = [];
  private readonly setups: DiscoveredSetup[] = [];
  private readonly notes = new Set<string>();
  private readonly floatingPaths = new Set<string | undefined>();
  private readonly unreadPathsBySubject = new Map<string, Set<string | undefined>>();
  private projects?: string[];

  constructor(workspace: Workspace, host: Host) {
    this.workspace = workspace;
    this.host = host;
  }

  /** The root of the file at `path`. A syntax error adds a note, and leaves the root without a value. */
  parseFile(path: string, parser: (text: string) => ParseResult, expressionPattern?: RegExp): Field {
    const { data, error } = this.workspace.parseFile(path, parser) ?? {};
    if (error) this.addNote(`${path} was not read: it has ${formatMessage(error.message)} on line ${error.line}.`);
    return Field.fromFile(path, data, { expressionPattern });
  }

  addNote(sentence: string): void {
    this.notes.add(sentence);
  }

  /** Records an install of the host, with a note if the version floats. */
  addInstall(spec: string, sourceRef: SourceRef = {}, flags?: PinFlags): Install {
    const version = getMinimumVersion(spec);
    if (version === undefined) {
      this.floatingPaths.add(sourceRef.path);
      return this.addUnpinned({ spec, sourceRef });
    }
    const range = getOpenRange(spec);
    const pin = { version, ...(range && { range }), ...flags, sourceRef };
    this.pins.push(pin);
    return pin;
  }

  /** Records something that may start or configure the host, and that could not be followed. */
  addUnread(subject: string, path: string | undefined): void {
    getOrCompute(this.unreadPathsBySubject, subject, () => new Set()).add(path);
  }

  addUnpinned(install: UnpinnedInstall): Install {
    this.unpinned.push(install);
    return install;
  }

  addSetup({ install, ...setup }: SetupStart): void {
    if (this.setups.length >= LIMITS.setups) throw createSetupCountError();
    this.setups.push({ ...setup, ...(install && ('version' in install ? { pin: install } : { unpinned: install })) });
  }

  /** Records a file's environment as a setup of the nearest project, if it sets a variable of the host. */
  addEnvironment(path: string, env: Variables, install?: Install, name = path): void {
    const sourceRef = getHostSpecificVariables(this.host)
      .map((variable) => env.get(variable)?.sourceRef)
      .find(Boolean);
    if (!sourceRef) return;
    const projects = (this.projects ??= this.host.findProjects(this.workspace));
    const directory =
      getAncestors(dirname(path)).find((ancestor) => projects.includes(ancestor)) ?? this.workspace.start;
    this.addSetup({ name, directory, sourceRef, assumptions: { launch: {}, env: Object.fromEntries(env) }, install });
  }

  getResult(): DiscoveredSetups {
    if (this.floatingPaths.values().next().value !== undefined) {
      this.addNote(`The version of ${this.host.title} floats in ${formatPaths(this.floatingPaths)}.`);
    }
    const unread = Array.from(this.unreadPathsBySubject, ([subject, paths]) => `${subject} (in ${formatPaths(paths)})`);
    if (unread.length > 0) {
      const omittedCount = unread.length - MAX_NAMED_UNREAD;
      const names = unread.slice(0, MAX_NAMED_UNREAD);
      if (omittedCount > 0) names.push(`${omittedCount} more`);
      this.addNote(`Not read, and may start or configure a host: ${names.join('; ')}.`);
    }
    const pins = deduplicateBy(this.pins, (pin) => JSON.stringify(pin));
    return { pins, unpinned: this.unpinned, setups: this.setups, notes: [...this.notes] };
  }
}
