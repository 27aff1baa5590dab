// The findings that only a run can make.
import { counted } from '../../model/counted';
import { type CallSite, CallSites } from './call-sites';
import type { KernelCode } from './cubin';
import type { Leak, ObjectLife, RawLaunch, RefusedCall, Stack, StoppedProgram } from './protocol';
import { argumentsOf, distinctValues } from './references';
import { causeOf } from './refusals';
import { displayName, handleType, parseSignature } from './signature';

export interface RunFinding {
  /** The static rule for the same fault, where there is one. */
  readonly rule?: string;
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly at?: CallSite;
  readonly evidence: readonly { readonly note: string; readonly at: CallSite }[];
}

interface Observation extends Pick<RunFinding, 'rule' | 'severity' | 'message'> {
  readonly stack: Stack;
  readonly kernel?: string;
  readonly object?: ObjectLife;
}

function kindOf({ surface }: { readonly surface: boolean }): string {
  return surface ? 'surface object' : 'texture object';
}

export function isUsedBy({ textures, surfaces }: KernelCode, { surface }: ObjectLife): boolean {
  return surface ? surfaces : textures;
}

export function whyUnusable(life: ObjectLife): string {
  return life.state === 'destroyed'
    ? `a ${kindOf(life)} that was destroyed`
    : `a ${kindOf(life)} whose memory was freed`;
}

export class Checks {
  /** A fault in a loop is one finding. */
  private readonly observations = new Map<string, Observation>();
  private readonly leaks: Leak[] = [];
  private readonly sites = new CallSites();

  refused(call: RefusedCall): void {
    const cause = causeOf(call);
    const name = call.function.replace(/_v\d+$/, '');
    const reason = cause?.reason ?? `error ${call.status}, for a cause that Texelscope does not know`;
    this.observe({ rule: cause?.rule, severity: 'error', message: `${name} failed: ${reason}.`, stack: call.at });
  }

  destroyedAgain(object: ObjectLife, stack: Stack): void {
    const message = `Destroys ${whyUnusable(object)} already. Its number may be another object's by then.`;
    this.observe({ rule: 'use-after-destroy', severity: 'warning', message, stack, object });
  }

  /** A small number in a struct need not be a handle, unless the kernel has been given nothing else to fetch from. */
  async suspect(program: StoppedProgram, launch: RawLaunch, code: KernelCode, stack: Stack): Promise<void> {
    const given = argumentsOf(launch);
    const found = await program.ask('objects', distinctValues(given.flatMap(({ handles }) => handles)));
    const lives = found.map(({ life }) => life).filter((life) => isUsedBy(code, life));
    const usable = new Set(lives.filter(({ state }) => state === 'usable').map(({ handle }) => handle));
    const signature = parseSignature(launch.signature);
    given.forEach(({ type, handles }, index) => {
      const isCertain = type === handleType;
      const object = lives.find(({ handle }) => !usable.has(handle) && handles.some(({ value }) => value === handle));
      if (!object || (!isCertain && usable.size > 0)) return;
      this.observe({
        rule: 'use-after-destroy',
        severity: isCertain ? 'error' : 'warning',
        message: `\`${displayName(signature)}\` is given ${whyUnusable(object)}, in argument ${index + 1}.`,
        stack,
        kernel: signature.name,
        object,
      });
    });
  }

  leaked(leak: Leak): void {
    this.leaks.push(leak);
  }

  async findings(): Promise<RunFinding[]> {
    const findings = new Map<string, RunFinding>();
    for (const { stack, kernel, object, ...said } of this.observations.values()) {
      const finding = {
        ...said,
        at: await this.sites.of(stack, kernel),
        evidence: object ? await this.lifeOf(object) : [],
      };
      findings.set(JSON.stringify(finding), finding);
    }
    return [...findings.values()];
  }

  /** One for each line, however many callers led to it. */
  async leakFindings(): Promise<RunFinding[]> {
    const bySite = new Map<string, { kind: string; at?: CallSite; count: number }>();
    for (const leak of this.leaks) {
      const place = { kind: kindOf(leak), at: await this.sites.of(leak.at) };
      const key = JSON.stringify(place);
      bySite.set(key, { ...place, count: leak.count + (bySite.get(key)?.count ?? 0) });
    }
    return [...bySite.values()].map(({ kind, at, count }) => {
      const message = `${counted(count, kind)}${at ? ' made here' : ''} ${count === 1 ? 'was' : 'were'} never destroyed.`;
      return { rule: 'texture-leak', severity: 'warning', message, at, evidence: [] };
    });
  }

  private async lifeOf({ state, createdAt, endedAt }: ObjectLife): Promise<RunFinding['evidence']> {
    const [created, ended] = [await this.sites.of(createdAt), await this.sites.of(endedAt)];
    return [
      ...(created ? [{ note: 'created here', at: created }] : []),
      ...(ended ? [{ note: `${state} here`, at: ended }] : []),
    ];
  }

  private observe(observation: Observation): void {
    this.observations.set(JSON.stringify([observation.message, observation.stack]), observation);
  }
}
