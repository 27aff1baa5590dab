// The nodes of decision diagrams, each stored once. A node is its index, and 0 and 1 are the two leaves.

const width = 3;

function hashOf(variable: number, low: number, high: number): number {
  return (Math.imul(variable, 0x9e3779b1) + Math.imul(low, 0x85ebca6b) + Math.imul(high, 0xc2b2ae35)) >>> 8;
}

export class NodeTable {
  size = 2;
  private fields = new Int32Array(width * 64).fill(-1, 0, 2 * width);
  /** Open addressing, at most half full. */
  private slots = new Int32Array(128);

  variableOf(node: number): number {
    return this.fields[width * node]!;
  }

  lowOf(node: number): number {
    return this.fields[width * node + 1]!;
  }

  highOf(node: number): number {
    return this.fields[width * node + 2]!;
  }

  findOrAdd(variable: number, low: number, high: number): number {
    if (width * this.size === this.fields.length) this.grow();
    const slot = this.slotOf(variable, low, high);
    if (this.slots[slot]) return this.slots[slot];
    const start = width * this.size;
    this.fields[start] = variable;
    this.fields[start + 1] = low;
    this.fields[start + 2] = high;
    return (this.slots[slot] = this.size++);
  }

  private slotOf(variable: number, low: number, high: number): number {
    const mask = this.slots.length - 1;
    for (let slot = hashOf(variable, low, high) & mask; ; slot = (slot + 1) & mask) {
      const node = this.slots[slot]!;
      if (node === 0 || (this.lowOf(node) === low && this.highOf(node) === high && this.variableOf(node) === variable))
        return slot;
    }
  }

  private grow(): void {
    const { fields } = this;
    this.fields = new Int32Array(2 * fields.length);
    this.fields.set(fields);
    this.slots = new Int32Array(2 * this.slots.length);
    for (let node = 2; node < this.size; node++)
      this.slots[this.slotOf(this.variableOf(node), this.lowOf(node), this.highOf(node))] = node;
  }
}
