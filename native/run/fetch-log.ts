// The memory in which the recorder lists fetches.
import { Entries, entryBytes } from '../device/structs';
import type { Executor, Memory, Scope } from '../executor';

const matchShards = 32;

export interface LogPlan {
  /** Entries in each tier. */
  readonly capacity: number;
  /** With one tier, fetches are listed as they come; with more, sampled evenly. */
  readonly tiers: number;
  readonly skip: number;
}

/** A plan for between half of `limit` and all of it, out of at most `total` fetches. */
export function samplingPlan(limit: number, total: number): LogPlan {
  return { capacity: limit, tiers: Math.max(0, Math.ceil(Math.log2(total / limit))) + 2, skip: 0 };
}

export class FetchLog {
  private readonly entries: Memory;
  private readonly counts: Memory;

  constructor(
    executor: Executor,
    private readonly plan: LogPlan,
    scope: Scope,
  ) {
    this.entries = scope.own(executor.allocateApart(plan.tiers * plan.capacity * entryBytes));
    this.counts = scope.own(executor.allocateApart((plan.tiers + matchShards) * 8));
  }

  /** Its members of the `Tracer`. */
  describe(): object {
    return { ...this.plan, log: this.entries.address, logged: this.counts.address };
  }

  /** How many fetches passed the filter, logged or not. */
  matches(): number {
    return this.readCounts()
      .slice(this.plan.tiers)
      .reduce((sum, count) => sum + count);
  }

  /** The rarest tiers, as many as together fit `most`. */
  read(most = this.plan.capacity): Entries {
    const { capacity, tiers, skip } = this.plan;
    const counts = this.readCounts();
    const parts: Uint8Array[] = [];
    for (let tier = tiers - 1, room = Math.min(most, capacity); tier >= 0; tier--) {
      const count = Math.max(0, counts[tier]! - skip);
      if (count > room && parts.length > 0) break;
      parts.push(this.entries.read(tier * capacity * entryBytes, Math.min(count, room) * entryBytes));
      room -= Math.min(count, room);
    }
    return new Entries(new Uint8Array(Buffer.concat(parts)));
  }

  private readCounts(): number[] {
    return Array.from(new BigUint64Array(this.counts.read(0, this.counts.size).buffer), Number);
  }
}
