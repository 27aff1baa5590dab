// What a module's machine code says of a kernel: whether it fetches, and which variables it may read.

/** The low nine bits of TEX, TLD4, TLD and TXD, and of SULD and SUST, as nvcc emits them for sm_75 to sm_120. */
const textureOpcodes = new Set([0x160, 0x161, 0x163, 0x164, 0x166, 0x167, 0x16c, 0x16d]);
const surfaceOpcodes = new Set([0x199, 0x19a, 0x19d, 0x19e]);
const opcodeMask = 0x1ff;
const instructionBytes = 16;
const oldestKnownArchitecture = 70;

const elf = { symbolTable: 2, symbolBytes: 24, function: 2, kernelFlag: 0x10 } as const;

export interface KernelCode {
  /** False only where the code is known not to. */
  readonly textures: boolean;
  readonly surfaces: boolean;
  /** The symbols of the module's `__constant__` and `__device__` variables. */
  readonly variables: readonly string[];
}

export const unknownCode: KernelCode = { textures: true, surfaces: true, variables: [] };

interface Section {
  readonly nameAt: number;
  readonly type: number;
  readonly data: Buffer;
  readonly link: number;
}

interface ElfSymbol {
  readonly name: string;
  readonly type: number;
  readonly isKernel: boolean;
  readonly section: Section | undefined;
}

function stringAt({ data }: Section, offset: number): string {
  return data.toString('utf8', offset, data.indexOf(0, offset));
}

function sectionsOf(image: Buffer): Section[] {
  const table = Number(image.readBigUInt64LE(0x28));
  return Array.from({ length: image.readUInt16LE(0x3c) }, (_, index) => {
    const header = image.subarray(table + index * image.readUInt16LE(0x3a));
    const start = Number(header.readBigUInt64LE(24));
    const data = image.subarray(start, start + Number(header.readBigUInt64LE(32)));
    return { nameAt: header.readUInt32LE(0), type: header.readUInt32LE(4), data, link: header.readUInt32LE(40) };
  });
}

function symbolsOf(sections: readonly Section[]): ElfSymbol[] {
  const table = sections.find(({ type }) => type === elf.symbolTable);
  if (!table) return [];
  return Array.from({ length: table.data.length / elf.symbolBytes }, (_, index) => {
    const entry = table.data.subarray(index * elf.symbolBytes);
    return {
      name: stringAt(sections[table.link]!, entry.readUInt32LE(0)),
      type: entry[4]! & 0xf,
      isKernel: (entry[5]! & elf.kernelFlag) !== 0,
      section: sections[entry.readUInt16LE(6)],
    };
  });
}

export class Cubin {
  private readonly sections: readonly Section[];
  private readonly symbols: readonly ElfSymbol[];

  constructor(private readonly image: Buffer) {
    this.sections = sectionsOf(image);
    this.symbols = symbolsOf(this.sections);
  }

  /** Undefined where the module has no such kernel. */
  kernel(symbol: string): KernelCode | undefined {
    const kernel = this.symbols.find(({ name, isKernel }) => isKernel && name === symbol);
    if (!kernel) return undefined;
    const variables = this.symbols
      .filter(({ section }) => section && /^\.nv\.(constant3|global)/.test(this.nameOf(section)))
      .filter(({ name }) => /^\w+$/.test(name))
      .map(({ name }) => name);
    if (this.architecture() < oldestKnownArchitecture) return { ...unknownCode, variables };

    // A function that was not inlined has a section of its own, and any kernel might call it.
    const helpers = this.symbols.filter(({ type, isKernel }) => type === elf.function && !isKernel);
    const kernelSections = new Set(this.symbols.filter(({ isKernel }) => isKernel).map(({ section }) => section));
    const reachable = [kernel, ...helpers.filter(({ section }) => !kernelSections.has(section))];
    const uses = (opcodes: ReadonlySet<number>): boolean =>
      reachable.some(({ section }) => section && hasOpcode(section.data, opcodes));
    return { textures: uses(textureOpcodes), surfaces: uses(surfaceOpcodes), variables };
  }

  private nameOf(section: Section): string {
    return stringAt(this.sections[this.image.readUInt16LE(0x3e)]!, section.nameAt);
  }

  /** From version 8 of the ABI on, the flags hold it in their second byte. */
  private architecture(): number {
    return this.image[this.image[8]! < 8 ? 0x30 : 0x31]!;
  }
}

function hasOpcode(code: Buffer, opcodes: ReadonlySet<number>): boolean {
  for (let at = 0; at + instructionBytes <= code.length; at += instructionBytes) {
    if (opcodes.has(code.readUInt16LE(at) & opcodeMask)) return true;
  }
  return false;
}
