// A buffer with zeros around it. A kernel that strays into them runs on, and what it wrote there shows.
import type { Launch, LaunchBuffer } from '../../model/launch';
import { alignUp, bufferBytes, scalarBytes } from '../../model/value-layout';
import { counted } from '../../model/counted';
import type { Executor, Freeable, Memory } from '../executor';

const usualMarginBytes = 2 ** 16;
/** Where the size is a guess, straying is our fault rather than the kernel's. */
const guessedMarginBytes = { most: 2 ** 24, inAll: 2 ** 27 };
/** Keeps the buffer aligned as an allocation is. */
const marginStep = 512;

export class BufferMemory implements Freeable {
  readonly address: bigint;
  readonly size: number;
  private readonly memory: Memory;
  private readonly isGuess: boolean;
  private readonly before: number;
  private readonly after: number;

  constructor(
    executor: Executor,
    private readonly buffer: LaunchBuffer,
    { origins, buffers }: Launch,
  ) {
    this.isGuess = origins[`buffers.${buffer.name}.size`]?.kind === 'default';
    const share = Math.min(guessedMarginBytes.most, alignUp(guessedMarginBytes.inAll / buffers.length, marginStep));
    this.size = bufferBytes(buffer);
    this.before = this.isGuess ? usualMarginBytes : 0;
    this.after = this.isGuess ? share : usualMarginBytes;
    this.memory = executor.allocate(this.before + this.size + this.after);
    this.address = this.memory.address + BigInt(this.before);
  }

  write(bytes: Uint8Array, offset = 0): void {
    this.memory.write(bytes, this.before + offset);
  }

  read(offset: number, length: number): Uint8Array {
    return this.memory.read(this.before + offset, length);
  }

  fingerprint(): bigint {
    return this.memory.fingerprint(this.before, this.size);
  }

  /** What the kernel wrote outside it, in words. */
  strayWrites(): string[] {
    const { name, type, channels } = this.buffer;
    const advice = this.isGuess
      ? 'Its size is a guess, as may be the numbers that index it.'
      : "Check the buffer's size, and the kernel's bounds.";
    const reach = this.lastWritten(this.before + this.size, this.after) + 1;
    const elements = counted(Math.ceil(reach / (scalarBytes(type) * channels)), 'element');
    return [
      ...(this.lastWritten(0, this.before) < 0 ? [] : [`The kernel wrote before the start of \`${name}\`. ${advice}`]),
      ...(reach === 0 ? [] : [`The kernel wrote up to ${elements} past the end of \`${name}\`. ${advice}`]),
    ];
  }

  free(): void {
    this.memory.free();
  }

  /** The index of the last byte of a margin that is not zero, or -1. */
  private lastWritten(offset: number, length: number): number {
    const unaligned = alignUp(offset, 8) - offset;
    const isRestZero = length === 0 || this.memory.fingerprint(offset, length) === 0n;
    return this.memory.read(offset, isRestZero ? unaligned : length).findLastIndex(Boolean);
  }
}
