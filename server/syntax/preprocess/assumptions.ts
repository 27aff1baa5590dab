import type { Directive } from './directive';

/** A condition in a form that its other spellings share: `#ifndef X` and `#if !defined(X)` both negate `defined X`. */
function questionOf(arm: Directive): { question: string; isNegated: boolean } {
  if (arm.keyword.endsWith('def')) {
    return { question: `defined ${arm.subject}`, isNegated: arm.keyword.endsWith('ndef') };
  }
  const text = arm.operands().reduce((joined, token) => `${joined} ${token.text}`, '');
  const [, not, test = '', name] = /^( !)?(?: \()?( defined)?(?: \()? (\w+)(?: \))*$/.exec(text) ?? [];
  return { question: (name ? `${test} ${name}` : text).trim(), isNegated: not !== undefined };
}

/** Whether `arm` is a lone `#ifndef __CUDA_ARCH__`, whose host code can be read along with the device code. */
export function isHostOnly(arm: Directive): boolean {
  if (!arm.opensGroup || arm.next?.keyword !== 'endif' || !arm.text.includes('__CUDA_ARCH__')) return false;
  const { question, isNegated } = questionOf(arm);
  return isNegated && question.endsWith('__CUDA_ARCH__');
}

/** Outcomes imposed on conditions, to read arms that the macros as they stand would skip. */
export class Assumptions {
  constructor(
    private readonly arms: ReadonlyMap<Directive, boolean> = new Map(),
    /** The same question gets the same answer elsewhere, so that the code stays coherent. */
    private readonly answers: ReadonlyMap<string, boolean> = new Map(),
  ) {}

  outcomeOf(arm: Directive): boolean | undefined {
    if (this.arms.size === 0) return undefined;
    if (this.arms.has(arm)) return this.arms.get(arm);
    const { question, isNegated } = questionOf(arm);
    const answer = this.answers.get(question);
    return answer === undefined ? undefined : answer !== isNegated;
  }

  /** These assumptions, changed so that `target` is taken. */
  taking(target: Directive): Assumptions {
    const arms = new Map(this.arms);
    const answers = new Map(this.answers);
    for (let taken: Directive | undefined = target; taken; taken = taken.parent) {
      for (let arm: Directive | undefined = taken; arm; arm = arm.previous) {
        arms.set(arm, arm === taken);
        const { question, isNegated } = questionOf(arm);
        if (taken === target && /[a-z]/i.test(question)) answers.set(question, (arm === taken) !== isNegated);
      }
    }
    return new Assumptions(arms, answers);
  }
}
