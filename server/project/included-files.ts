import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Flags } from '../syntax/ir';
import type { HeaderName } from '../syntax/preprocess/directive';
import { FileFinder, isInside } from './find-files';
import { compilerCandidates, HeaderSearch, isSystemHeader } from './header-search';

/** Finds on disk the headers that loaded files include, wherever they lie and whatever their extension. */
export class IncludedFiles {
  private readonly asked = new Set<string>();
  private readonly toolkitFolders = new Map<string, boolean>();
  private search: HeaderSearch | undefined;

  constructor(
    private readonly known: ReadonlySet<string>,
    /** Where to look by name for what no include path gives, if its files are not all loaded anyway. */
    private readonly unloadedRoot: string | undefined,
  ) {}

  missingFrom(file: string, names: readonly HeaderName[], { includePaths, forcedIncludes = [] }: Flags): string[] {
    const ownPaths = includePaths.filter((folder) => !this.isToolkit(folder));
    const scope = [path.dirname(file), ...ownPaths].join();
    const forced = forcedIncludes.map((header) => ({ header, isAngled: false }));
    return [...forced, ...names].flatMap((name) => {
      const key = `${scope}${name.isAngled ? '<' : '"'}${name.header}`;
      if (isSystemHeader(name) || this.asked.has(key)) return [];
      this.asked.add(key);
      const candidates = compilerCandidates(file, name, ownPaths);
      const direct = candidates.find((candidate) => this.known.has(candidate) || isFile(candidate));
      return (direct ? [direct] : this.byName(file, name)).filter((header) => !this.known.has(header));
    });
  }

  private byName(from: string, name: HeaderName): string[] {
    if (!this.unloadedRoot || (name.isAngled && /^(?:cuda\w*\.h|thrust\/.*)$/.test(name.header))) return [];
    if (!this.search) {
      const finder = new FileFinder(() => false);
      Array.from(finder.addFolder(this.unloadedRoot, true));
      this.search = new HeaderSearch(finder.files);
    }
    return this.search.nearest(from, name);
  }

  /** The system's and CUDA's own headers would only slow analysis down: it knows what matters in them. */
  private isToolkit(folder: string): boolean {
    if (!this.toolkitFolders.has(folder)) {
      const holds = (name: string): boolean => existsSync(path.join(folder, name));
      this.toolkitFolders.set(
        folder,
        isInside('/usr/include', folder) || holds('cuda_runtime_api.h') || holds('cub/cub.cuh'),
      );
    }
    return this.toolkitFolders.get(folder)!;
  }
}

function isFile(file: string): boolean {
  return existsSync(file) && statSync(file).isFile();
}
