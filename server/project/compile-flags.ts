import path from 'node:path';
import type { Flags } from '../syntax/ir';

export interface FlagSources extends Partial<Flags> {
  /** The flags of single files, from compile_commands.json. */
  readonly commands?: ReadonlyMap<string, Flags>;
}

/** The project's own flags joined with those of each compile command. Equal flags are the same object. */
export class CompileFlags {
  private readonly joined = new Map<Flags | undefined, Flags>();
  private byFolder: Map<string, { flags: Flags; cost: number }> | undefined;

  constructor(private readonly sources: FlagSources) {}

  /** The files that have a command, CUDA files first. */
  compiledFiles(): string[] {
    const files = [...(this.sources.commands?.keys() ?? [])].sort();
    return [...files.filter(isCuda), ...files.filter((file) => !isCuda(file))];
  }

  isCompiled(file: string): boolean {
    return this.sources.commands?.has(file) ?? false;
  }

  /** A file without a command takes that of the nearest file with one. */
  of(file: string): Flags {
    const { includePaths = [], defines = [], commands } = this.sources;
    const command = commands && (commands.get(file) ?? this.nearest(file));
    if (!this.joined.has(command)) {
      this.joined.set(command, {
        ...command,
        includePaths: [...includePaths, ...(command?.includePaths ?? [])],
        defines: [...(command?.defines ?? []), ...defines],
      });
    }
    return this.joined.get(command)!;
  }

  private nearest(file: string): Flags | undefined {
    this.byFolder ??= this.nearestUnderEachFolder();
    const folder = foldersAbove(file).find((each) => this.byFolder!.has(each));
    return folder === undefined ? undefined : this.byFolder.get(folder)!.flags;
  }

  private nearestUnderEachFolder(): Map<string, { flags: Flags; cost: number }> {
    const byFolder = new Map<string, { flags: Flags; cost: number }>();
    for (const file of this.compiledFiles()) {
      const flags = this.sources.commands!.get(file)!;
      for (const [cost, folder] of foldersAbove(file).entries())
        if (cost < (byFolder.get(folder)?.cost ?? Infinity)) byFolder.set(folder, { flags, cost });
    }
    return byFolder;
  }
}

function isCuda(file: string): boolean {
  return file.endsWith('.cu');
}

/** The nearest first. */
function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}
