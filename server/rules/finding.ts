import type { Location, TextEdit } from '../syntax/location';

export const severities = ['error', 'warning', 'info', 'hint'] as const;
export type Severity = (typeof severities)[number];

export interface Fix {
  readonly title: string;
  /** A safe fix cannot change what a working program computes. */
  readonly safe: boolean;
  /** Computed on demand, since some fixes span a project. Empty where the fix turns out not to apply. */
  edits(): readonly TextEdit[];
}

/** A line that proves a finding. */
export interface Evidence {
  readonly at: Location;
  readonly note: string;
}

export interface Finding {
  /** Also the name of its page: docs/rules/<rule>.md. */
  readonly rule: string;
  readonly severity: Severity;
  readonly at: Location;
  readonly message: string;
  readonly evidence: readonly Evidence[];
  /** The preferred fix comes first. */
  readonly fixes: readonly Fix[];
  readonly deprecated?: boolean;
}
