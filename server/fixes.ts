// Chooses fixes that can be applied together.
import type { Finding } from './rules/finding';
import type { TextEdit } from './syntax/location';

export interface FixPolicy {
  readonly allowsUnsafe: boolean;
  mayEdit(path: string): boolean;
}

/** A set of edits in which none overlaps another. Several fixes may share an identical edit. */
class DisjointEdits {
  private readonly edits = new Map<string, TextEdit>();
  private readonly claimed = new Map<string, Set<number>>();

  /** Adds all of them, or none if one collides. Says whether anything was added. */
  add(edits: readonly TextEdit[]): boolean {
    const fresh = edits.filter((edit) => !this.edits.has(identity(edit)));
    if (fresh.some((edit) => places(edit).some((place) => this.claimed.get(edit.file)?.has(place)))) return false;
    for (const edit of fresh) {
      this.edits.set(identity(edit), edit);
      const claimed = this.claimed.get(edit.file) ?? new Set();
      for (const place of places(edit)) claimed.add(place);
      this.claimed.set(edit.file, claimed);
    }
    return fresh.length > 0;
  }

  all(): TextEdit[] {
    return [...this.edits.values()];
  }
}

function identity({ file, start, end, text }: TextEdit): string {
  return `${file}:${start}:${end}:${text}`;
}

/** The offsets that an edit covers, both ends included: two edits that touch may each need to come first. */
function places({ start, end }: TextEdit): number[] {
  return Array.from({ length: end - start + 1 }, (_, index) => start + index);
}

function firstAllowedEdits({ fixes }: Finding, policy: FixPolicy): readonly TextEdit[] {
  for (const fix of fixes) {
    const edits = fix.safe || policy.allowsUnsafe ? fix.edits() : [];
    if (edits.length > 0 && edits.every((edit) => policy.mayEdit(edit.file))) return edits;
  }
  return [];
}

/** The edits of each finding's first allowed fix. One that collides with an earlier fix waits for another round. */
export function combineFixes(findings: readonly Finding[], policy: FixPolicy): { edits: TextEdit[]; fixed: Finding[] } {
  const combined = new DisjointEdits();
  const fixed = findings.filter((finding) => combined.add(firstAllowedEdits(finding, policy)));
  return { edits: combined.all(), fixed };
}

function kindOf({ rule, at, fixes }: Finding): string {
  return `${rule} ${at.file} ${fixes[0]?.title}`;
}

/**
 * Fixes in rounds, since one fix can block or uncover another, and returns how many were applied.
 * Findings of a kind that did not grow fewer by being fixed are not tried again.
 */
export async function fixInRounds(
  find: () => readonly Finding[],
  apply: (edits: readonly TextEdit[]) => Promise<void>,
  policy: FixPolicy,
): Promise<number> {
  const countsWhenFixed = new Map<string, number>();
  for (let applied = 0; ;) {
    const kinds = Map.groupBy(find(), kindOf);
    const hopeful = [...kinds].filter(([kind, { length }]) => length < (countsWhenFixed.get(kind) ?? Infinity));
    const { edits, fixed } = combineFixes(
      hopeful.flatMap(([, findings]) => findings),
      policy,
    );
    if (fixed.length === 0) return applied;
    await apply(edits);
    applied += fixed.length;
    for (const kind of fixed.map(kindOf)) countsWhenFixed.set(kind, kinds.get(kind)!.length);
  }
}
