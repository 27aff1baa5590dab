/** Reads or writes the bit fields of a block in order, lowest bit first. */
export class BitStream {
  private position = 0;

  constructor(private readonly block: Uint8Array) {}

  /** At most 16 bits. */
  read(count: number): number {
    const at = this.position >> 3;
    const window = (this.block[at] ?? 0) | ((this.block[at + 1] ?? 0) << 8) | ((this.block[at + 2] ?? 0) << 16);
    const value = (window >> (this.position & 7)) & ((1 << count) - 1);
    this.position += count;
    return value;
  }

  /** Into a block that starts out zeroed. */
  write(value: number, count: number): void {
    for (let bit = 0; bit < count; bit++, this.position++) {
      this.block[this.position >> 3]! |= ((value >> bit) & 1) << (this.position & 7);
    }
  }
}

/** Widens a field of four or more bits by repeating its top bits. */
export function widenToByte(value: number, bits: number): number {
  return (value << (8 - bits)) | (value >> (2 * bits - 8));
}
