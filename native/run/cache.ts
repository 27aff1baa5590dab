import { createHash } from 'node:crypto';

/** A key for plain data, which may hold bytes. */
export function keyOf(...parts: unknown[]): string {
  const hash = createHash('sha1');
  const text = JSON.stringify(parts, function (this: Record<string, unknown>, name, value: unknown) {
    const original = this[name];
    if (original instanceof Uint8Array) return (hash.update(original), original.length);
    // JSON would write NaN and the infinities alike.
    return typeof value === 'number' ? String(value) : value;
  });
  return hash.update(text).digest('base64');
}

export interface Lease {
  get<Value>(key: string, make: () => Value, drop?: (value: Value) => void): Value;
  free(): void;
}

/** What runs share: programs, decoded data and stored textures. An entry lives while some lease holds it. */
export class Cache {
  private readonly entries = new Map<string, { value: unknown; leases: number; drop(): void }>();

  lease(): Lease {
    const held = new Set<string>();
    return {
      get: <Value>(key: string, make: () => Value, drop?: (value: Value) => void): Value => {
        if (!this.entries.has(key)) {
          const value = make();
          this.entries.set(key, { value, leases: 0, drop: () => drop?.(value) });
        }
        const entry = this.entries.get(key)!;
        if (!held.has(key)) entry.leases++;
        held.add(key);
        return entry.value as Value;
      },
      free: () => {
        for (const key of held) this.release(key);
        held.clear();
      },
    };
  }

  private release(key: string): void {
    const entry = this.entries.get(key)!;
    if (--entry.leases > 0) return;
    this.entries.delete(key);
    entry.drop();
  }
}
