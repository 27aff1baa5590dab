import type { Names } from '../../flow/names';
import type { ConditionalArm, Declaration, IncludeDirective, SourceFile } from '../../syntax/ir';
import { contains, type Location } from '../../syntax/location';

/** Analysis reads a lone `#ifndef __CUDA_ARCH__` along with the device code. A device compiler does not. */
function isHostOnly({ conditions: [first, ...others] }: ConditionalArm): boolean {
  const asksForHost = /^(ifndef |if !\s*(defined)?\W*)__CUDA_ARCH__\W*$/;
  return others.length === 0 && asksForHost.test(`${first?.directive} ${first?.text.trim()}`);
}

export function inactiveArms(file: SourceFile): Location[] {
  return file.arms().flatMap((arm) => (arm.isActive && !isHostOnly(arm) ? [] : [arm.at]));
}

export function activeIncludes(file: SourceFile): IncludeDirective[] {
  const skipped = inactiveArms(file);
  return file.includeDirectives().filter(({ at }) => !skipped.some((arm) => contains(arm, at)));
}

/** The files that a kernel is compiled with: its translation unit, then any that it is linked to. */
export class Unit {
  readonly roots: SourceFile[] = [];
  readonly files = new Map<string, SourceFile>();
  private readonly declarations = new Map<string, readonly Declaration[]>();

  constructor(
    readonly names: Names,
    path: string,
  ) {
    this.addRoot(names.unitOf(path));
    this.addRoot(path);
  }

  get mainPath(): string {
    return this.roots[0]!.path;
  }

  addRoot(path: string): void {
    const root = this.include(path);
    if (!root) return;
    this.roots.push(root);
    this.declarations.clear();
  }

  /** The includes that lead to no file of the project. */
  outsideIncludes(): IncludeDirective[] {
    return [...this.files.values()].flatMap(activeIncludes).filter(({ resolved }) => !resolved);
  }

  declaring(id: string): readonly Declaration[] {
    let found = this.declarations.get(id);
    if (!found) {
      found = [...new Set(this.roots.flatMap((root) => this.names.visible(root.path, id)))];
      found = found.filter((declaration) => this.files.has(declaration.file));
      this.declarations.set(id, found);
    }
    return found;
  }

  private include(path: string): SourceFile | undefined {
    const file = this.files.has(path) ? undefined : this.names.sources.source(path);
    if (!file) return undefined;
    this.files.set(path, file);
    for (const { resolved } of activeIncludes(file)) if (resolved) this.include(resolved);
    return file;
  }
}
