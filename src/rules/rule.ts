import type { Config, Identity } from '../config/config.ts';
import type { RelatedLocation, Severity } from '../core/finding.ts';
import type { Message } from '../core/message.ts';
import type { SourceRef } from '../core/setting.ts';
import type { Catalogue } from '../engine/catalogue.ts';
import type { Subagent } from '../engine/host.ts';
import type { Setup } from '../engine/setup.ts';

export interface RuleContext {
  catalogue: Catalogue;
  config: Config;
  /** By host id, the end of the audited range. A setup that is resolved across a bump can end earlier. */
  newestReleases?: ReadonlyMap<string, string>;
}

/**
 * The smallest part of a finding that can be accepted or compared with a base, usually for one subagent. Only the
 * remaining violations are described, so a message never names an accepted subagent.
 */
export interface Violation extends Pick<Identity, 'subject' | 'cause' | 'path'> {
  setup?: Setup;
  subagent?: Subagent;
  /** Set if one violation covers several subagents, as for a line in a shared file. The first is `subagent`. */
  affectedSubagents?: readonly Subagent[];
  severity: Severity;
  release: string | null;
  /** Violations with the same rule, host and `group` form one finding. Fingerprints hash it: do not reword it. */
  group: string;
  /** The lines at which a comment can accept it. A reference without `path` is in the subagent's definition file. */
  sourceRefs: readonly SourceRef[];
  /** The violation ends at `release`, so an upgrade to that release does not introduce it. */
  endsAtRelease?: boolean;
  /** It is reported under a base even if the base commit has an equal violation. */
  isAlwaysNew?: boolean;
  /** Set on a note that needs no action, `always` or while neither a pin nor the user sets the range. */
  routine?: 'always' | 'in-default-range';
}

export type NonEmptyArray<Item> = readonly [Item, ...Item[]];

/** A command that a finding suggests. The audit appends the directory and the options of the current run. */
export interface CommandSuggestion {
  label: Message;
  /** The arguments of `subagent-audit`, unquoted. */
  args: string[];
}

/** The unformatted text of a finding. A string is text from a host, such as the summary of a change. */
export interface RuleDescription {
  message: Message;
  explanation?: (Message | string | undefined)[];
  relatedLocations?: RelatedLocation[];
  details?: Message[];
  suggestions?: (Message | CommandSuggestion | string)[];
}

export interface Rule<V extends Violation = Violation> {
  id: string;
  summary: string;
  /** How to resolve a finding. */
  help: string;
  describe(violations: NonEmptyArray<V>): RuleDescription;
}

/** A rule that checks a resolved setup. The other rules report on the audit itself. */
export interface SetupRule<V extends Violation = Violation> extends Rule<V> {
  detect(setup: Setup, context: RuleContext): V[];
}
