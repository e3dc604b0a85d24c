import type { SourceRef } from './setting.ts';

/** Most severe first. */
export const SEVERITIES = ['error', 'warning', 'note'] as const;
export type Severity = (typeof SEVERITIES)[number];

export function compareSeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** A source reference with an explicit path. */
export type FileSourceRef = SourceRef & { path: string };

/** One line that a finding shows: a setting, its source and its role in the finding. */
export interface RelatedLocation {
  sourceRef?: FileSourceRef;
  /** The source of a setting that has no `sourceRef`. */
  origin?: string;
  /** The model setting alone. It is built from the key and the value, so no other text of the file can leak. */
  excerpt: string;
  label: string;
}

/** A rule's report of one cause. */
export interface Finding {
  /** One self-contained sentence. */
  message: string;
  explanation?: string;
  /** The first is the line to edit. */
  relatedLocations: RelatedLocation[];
  details?: string[];
  suggestions?: string[];
  rule: string;
  severity: Severity;
  host: string | null;
  /** The release at which the behaviour changes. */
  release: string | null;
  /** Unique within a repo, the same in every repo, and unchanged when lines move. */
  cause: string;
  /** `release` is past the data, and the finding comes from running it. */
  isMeasured?: true;
  subagents: string[];
  /** The names of the affected setups. */
  setups: string[];
  sourceRef: FileSourceRef;
}
