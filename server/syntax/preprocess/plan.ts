import { reservedWords } from '../dialect';
import { limits } from '../limits';
import { appendTo } from '../multimap';
import { isHostOnly, type Assumptions } from './assumptions';
import { evaluateCondition } from './condition';
import { Directive, headerNameIn, type HeaderName } from './directive';
import { Expander, type MacroLookup } from './expander';
import { MacroHistory } from './macro-history';

/** What the preprocessor needs to know of the files around the one that it reads. */
export interface Surroundings {
  directivesOf(path: string): readonly Directive[];
  /** The `#define`s in force before a translation unit's first line. */
  predefinedFor(path: string): readonly Directive[];
  /** The headers that are read before it too. */
  forcedIncludesOf(path: string): readonly string[];
  /** `root` is the translation unit that `from` is read in. */
  resolve(from: string, name: HeaderName, root?: string): string | undefined;
}

/** The code after one directive, up to the next. */
export interface Stretch {
  /** The directive's index, or -1 at the start of the file. */
  readonly after: number;
  /** How many changes to macros have happened by then. */
  readonly changeCount: number;
}

/** The outcome of running directives alone. It holds for as long as they stay the same, whatever the code does. */
export interface Plan {
  readonly macros: MacroHistory;
  /** The file's active code. */
  readonly stretches: readonly Stretch[];
  /** The directives of each file that was entered. */
  readonly entered: readonly (readonly Directive[])[];
  /** The `#include` of the file at which a limit stopped its headers from being read. */
  readonly refusedAt: Directive | undefined;
}

/** How a file is reached. */
export interface Inclusion {
  /** The translation unit; the file itself where it stands alone. */
  readonly root: string;
  /** By default, the first `#include` of it that runs. */
  readonly through?: Directive;
}

export interface PlanRequest extends Inclusion {
  readonly path: string;
  readonly assumptions?: Assumptions;
  /** Told of each arm that is met, in any file. */
  readonly onArm?: (arm: Directive, isTaken: boolean) => void;
}

export function planFile(request: PlanRequest, surroundings: Surroundings): Plan {
  return (
    new Run(request, surroundings).plan() ??
    planFile({ ...request, root: request.path, through: undefined }, surroundings)
  );
}

class Run {
  private readonly macros = new MacroHistory();
  private readonly lookup: MacroLookup = (name) => this.macros.definitionOf(name)?.macro;
  private readonly stretches: Stretch[] = [];
  private readonly entered = new Map<string, readonly Directive[]>();
  private readonly open = new Set<string>();
  private readonly onlyOnce = new Set<string>();
  /** What each `#pragma push_macro` saved: the directive that restores it. */
  private readonly pushed = new Map<string, Directive[]>();
  private work = 0;
  private isDone = false;
  private currentInclude: Directive | undefined;
  private refusedAt: Directive | undefined;

  constructor(
    private readonly request: PlanRequest,
    private readonly surroundings: Surroundings,
  ) {}

  /** Undefined where the root never includes the file. */
  plan(): Plan | undefined {
    for (const definition of this.surroundings.predefinedFor(this.request.root)) this.change(definition);
    for (const header of this.surroundings.forcedIncludesOf(this.request.root)) this.enter(header);
    this.enter(this.request.root);
    const { macros, stretches, refusedAt } = this;
    return this.isDone ? { macros, stretches, entered: [...this.entered.values()], refusedAt } : undefined;
  }

  private enter(path: string, by?: Directive): void {
    const directives = this.surroundings.directivesOf(path);
    const isTarget = path === this.request.path && (this.request.through ?? by) === by;
    this.entered.set(path, directives);
    this.open.add(path);
    for (let after = -1; !this.isDone;) {
      if (isTarget) this.stretches.push({ after, changeCount: this.macros.length });
      const directive = directives[after + 1];
      if (!directive) break;
      if (isTarget) this.currentInclude = directive;
      this.work++;
      const last = this.run(directive);
      if (!last) break;
      after = last.index;
    }
    this.open.delete(path);
    this.isDone ||= isTarget;
  }

  /** Returns the directive after which reading goes on; none where an `#endif` is missing. */
  private run(directive: Directive): Directive | undefined {
    if (directive.isArm) return this.chooseArm(directive);
    if (directive.keyword === 'define' || directive.keyword === 'undef') this.change(directive);
    else if (directive.isInclude) this.include(directive);
    else if (directive.keyword === 'pragma') this.pragma(directive);
    return directive;
  }

  private pragma({ file, subject, text }: Directive): void {
    if (subject === 'once') this.onlyOnce.add(file);
    const name = subject.endsWith('_macro') ? /"(\w+)"/.exec(text)?.[1] : undefined;
    if (name === undefined) return;
    if (subject === 'push_macro')
      appendTo(this.pushed, name, this.macros.definitionOf(name) ?? new Directive('', 0, 0, '', 'undef', name));
    const saved = subject === 'pop_macro' && this.pushed.get(name)?.pop();
    if (saved) this.change(saved);
  }

  private chooseArm(first: Directive): Directive | undefined {
    let arm: Directive | undefined = first;
    for (; arm?.isArm; arm = arm.next) {
      // Running into a later arm means that the one before it was taken.
      const isTaken = first.opensGroup && this.holds(arm);
      this.request.onArm?.(arm, isTaken);
      if (isTaken) break;
    }
    return arm;
  }

  private holds(arm: Directive): boolean {
    if (arm.keyword === 'else') return true;
    const assumed = this.request.assumptions?.outcomeOf(arm);
    if (assumed !== undefined) return assumed;
    if (isHostOnly(arm)) return true;
    if (arm.keyword.endsWith('def')) return !this.macros.definitionOf(arm.subject) === arm.keyword.endsWith('ndef');
    return this.withExpander((expander) => evaluateCondition(arm, this.lookup, expander));
  }

  private change(directive: Directive): void {
    if (!reservedWords.has(directive.subject)) this.macros.add(directive);
  }

  private include(directive: Directive): void {
    const name = directive.headerName ?? this.computedHeaderName(directive);
    const path = name && this.surroundings.resolve(directive.file, name, this.request.root);
    if (!path || this.open.has(path) || this.onlyOnce.has(path)) return;
    if (this.open.size <= limits.includeDepth && this.work <= limits.directives) this.enter(path, directive);
    else this.refusedAt ??= this.currentInclude;
  }

  private computedHeaderName(directive: Directive): HeaderName | undefined {
    const tokens = this.withExpander((expander) => expander.tryExpand(directive.operands()));
    return Array.isArray(tokens) ? headerNameIn(tokens.map((token) => token.text).join('')) : undefined;
  }

  private withExpander<Result>(use: (expander: Expander) => Result): Result {
    const allowance = this.work > limits.directives ? limits.smallMacroCallTokens : limits.macroCallTokens;
    const expander = new Expander(this.lookup, allowance);
    const result = use(expander);
    this.work += expander.spent;
    return result;
  }
}
