// Which runs bear on a file, and their facts joined. Runs are kept until an edit changes something that they read.
import { cached } from '../syntax/cached';
import type { FunctionDeclaration, Sources } from '../syntax/ir';
import { maxCallDepth } from './cpp/invocation';
import { carrierNames, creationNames, descriptorNames, mentionsAny, takesAny, textureNames } from './cuda/declarations';
import type { Facts } from './facts';
import { link } from './link';
import { Names, callName, ownerOf } from './names';
import { type Run, runFrom } from './run';
import type { Slot } from './values';

/** How many files away from a texture its callers are followed. */
const maxDistance = 4;
/** Interpreter steps that one file may spend on callers of its callers. */
const maxFarSteps = 100_000;
/** Each caller would repeat a run, at every edit. */
const maxRepeatedSteps = 30_000;
const maxCallers = 96;
const maxSlotUsers = 24;

/** Whether each caller can give a function another texture, or another way to make one. */
function takesTextures(callee: FunctionDeclaration): boolean {
  const { returns, specifiers, templateParameters } = callee;
  if (specifiers.has('__global__') || specifiers.has('__device__') || templateParameters?.length) return true;
  return takesAny(callee, carrierNames) || mentionsAny(returns, carrierNames);
}

export class Analysis {
  private readonly runs = new WeakMap<FunctionDeclaration, Run>();
  private version = -1;
  private names!: Names;
  private readonly factsByFile = new Map<string, Facts>();
  private readonly callers = new Map<FunctionDeclaration, readonly FunctionDeclaration[]>();
  private readonly fillers = new Map<string, readonly Run[]>();

  private readonly wrappers = new Map<string, readonly string[]>();

  constructor(private readonly sources: Sources) {}

  /** All that is known of the textures that a file makes or reads. Some of the facts stand in other files. */
  factsOf(path: string): Facts {
    this.catchUp();
    return cached(this.factsByFile, path, () => {
      const ids = this.leadsIn(path);
      const seeds = (ids && this.sources.source(path)?.functionsMentioning(ids)) ?? [];
      return link(this.plan(seeds), (slot, reader) => this.fillersFor(slot, reader));
    });
  }

  concernsTextures(path: string): boolean {
    this.catchUp();
    return this.leadsIn(path) !== undefined;
  }

  private catchUp(): void {
    if (this.version === this.sources.version) return;
    this.version = this.sources.version;
    this.names = new Names(this.sources);
    for (const cache of [this.factsByFile, this.callers, this.fillers, this.wrappers]) cache.clear();
  }

  /** The names whose users to read in a file; undefined where it has none of them. */
  private leadsIn(path: string): ReadonlySet<string> | undefined {
    // The header of a migration is read as part of CUDA.
    if (this.names.isBindingHeader(path)) return undefined;
    const wrappers = this.names
      .closure(path)
      .flatMap((file) => cached(this.wrappers, file, () => this.wrappersIn(file)))
      .filter((id) => this.sources.mayMention(path, id));
    if (wrappers.length > 0) return new Set([...textureNames, ...wrappers]);
    return this.names.mentioning(textureNames).has(path) ? textureNames : undefined;
  }

  /** Functions that create a texture from descriptors that they are handed. Their faults show where they are called. */
  private wrappersIn(path: string): string[] {
    const creators = this.names.mentioning(creationNames).has(path)
      ? this.sources.source(path)?.functionsMentioning(creationNames)
      : undefined;
    return creators?.filter((creator) => takesAny(creator, descriptorNames)).map(callName) ?? [];
  }

  private run(root: FunctionDeclaration): Run {
    let run = this.runs.get(root);
    if (!run?.lookups.stillHold(this.names)) this.runs.set(root, (run = runFrom(root, this.names)));
    return run;
  }

  /** Runs that together read each of `seeds`, starting as far up its callers as is useful. */
  private plan(seeds: readonly FunctionDeclaration[]): Run[] {
    const runs: Run[] = [];
    let farSteps = 0;
    const visited = new Set<FunctionDeclaration>();
    const isCovered = (each: FunctionDeclaration): boolean => runs.some(({ finished }) => finished.has(each));
    const visit = (current: FunctionDeclaration, distance: number, depth: number): void => {
      if (visited.has(current) || depth > maxCallDepth) return;
      visited.add(current);
      const callers = this.callersOf(current);
      const isNear = ({ file }: FunctionDeclaration): boolean =>
        file === current.file || (distance === 0 && this.names.definesMain(file));
      const isReadEnough = (): boolean =>
        runs.some(({ finished, steps }) => steps > maxRepeatedSteps && finished.has(current));
      const visitFar = (): void => {
        for (const caller of callers) {
          const isInReach = distance === 0 || (distance < maxDistance && farSteps < maxFarSteps);
          if (isInReach && !isReadEnough()) visit(caller, distance + 1, depth + 1);
        }
      };
      for (const caller of callers.filter(isNear)) if (!isReadEnough()) visit(caller, distance, depth + 1);
      if (takesTextures(current)) visitFar();
      if (isCovered(current)) return;
      const run = this.run(current);
      if (distance > 0) farSteps += run.steps;
      if (run.needsCallers && run.steps < maxRepeatedSteps) visitFar();
      if (!isCovered(current)) runs.push(run);
    };
    for (const seed of seeds) visit(seed, 0, 0);
    return runs;
  }

  private callersOf(callee: FunctionDeclaration): readonly FunctionDeclaration[] {
    return cached(this.callers, callee, () => {
      const id = callName(callee);
      if (id === 'main') return [];
      const owner = ownerOf(callee);
      const classes = owner
        ? this.names.visible(this.names.unitOf(callee.file), owner).filter(({ kind }) => kind === 'record')
        : [];
      const homes = [callee.file, ...classes.map(({ file }) => file)];
      const isMethod = classes.length > 0 || !!callee.parent;
      const hasLinkage = !isMethod && !callee.specifiers.has('static');
      const users = this.names.users(id, homes, hasLinkage);
      return users
        .filter((user) => user !== callee && (user.name.id !== id || user.file === callee.file))
        .slice(0, maxCallers);
    });
  }

  /** Code that the program never calls may be meant for another set-up than the one that `main` makes. */
  private fillersFor(slot: Slot, { root }: Run): readonly Run[] {
    const fillers = this.fillersOf(slot);
    const isUnused =
      fillers.some((run) => run.root.name.id === 'main') &&
      root.name.id !== 'main' &&
      this.callersOf(root).length === 0;
    if (!isUnused) return fillers;
    const makers = this.usersOf(slot).filter(({ mentions }) => !creationNames.isDisjointFrom(mentions));
    return [...fillers, ...makers.map((maker) => this.run(maker))];
  }

  /** Runs that may store a texture or an array in a slot. */
  private fillersOf(slot: Slot): readonly Run[] {
    return cached(this.fillers, slot.key, () => this.plan(this.usersOf(slot)));
  }

  private usersOf({ name, file }: Slot): readonly FunctionDeclaration[] {
    const isHost = ({ specifiers }: FunctionDeclaration): boolean =>
      !specifiers.has('__global__') && !specifiers.has('__device__');
    const leads = (user: FunctionDeclaration): boolean =>
      this.names.leadingToTextures(this.names.unitOf(user.file)).has(callName(user));
    return this.names
      .users(name, [file], true)
      .filter(isHost)
      .sort((a, b) => Number(leads(b)) - Number(leads(a)))
      .slice(0, maxSlotUsers);
  }
}
