// Counts and logs fetches where they happen, on either executor. structs.ts mirrors the structs.
namespace texelscope {

// In the order of `counterNames`.
enum Counter { fetches, onCentres, onCorners, halfwayX, outOfRange = 6, notFinite, misfits, counterCount };

struct Entry {
  u64 thread;
  Fetch fetch;
};

struct Filter {
  u64 firstThread, lastThread;
  int site;                 // -1: any
  int firstSlot, lastSlot;  // a texture's and its surface's; -1: any, and the box does not apply
  int level, z, left, top, right, bottom;
  int borderCounts, outOfRangeOnly;
};

struct Tracer {
  Slot* slots;     // the last one stands for unknown handles
  u64* counters;   // [site][slot][counter][shard]; null on a pass that only logs
  unsigned* ends;  // [site][slot][lowest, highest][axis]
  // Tier k takes about one in 2^(k + 1) of the fetches, so the tiers that do not overflow are an even sample.
  Entry* log;      // [tier][capacity]
  u64* logged;     // for each tier, then the number of matches in 32 shards
  u64 skip;
  u64 watched;     // the address whose writer is wanted
  u64* writer;     // its thread's number, plus one
  int slotCount, shards, tiers, capacity;
  Filter filter;
};

__device__ inline int findSlot(const Tracer& tracer, u64 handle, int isSurface) {
  int slot = 0;
  for (; slot < tracer.slotCount - 1; slot++) {
    if (tracer.slots[slot].handle == handle && tracer.slots[slot].isSurface == isSurface) break;
  }
  return slot;
}

__device__ inline bool spans(int texel, int from, int to, int size, bool borderCounts) {
  if (texel >= 0) return texel >= from && texel < to;
  return borderCounts && (from <= 0 || to >= size);
}

// Counts the texels that a fetch reads in one level, and says whether one of them lies in the filter's box.
__device__ inline bool touchLevel(const Tracer& tracer, const Fetch& fetch, const Slot& slot, const Position& position,
                                  int level, int weight, Axis (&axes)[3]) {
  int size[3] = {slot.size[0], slot.size[1], slot.size[2]};
  u64 start = 0;
  for (int finer = 0; finer < level; finer++) {
    start += (u64)size[0] * size[1] * size[2];
    for (int i = 0; i < 3; i++) size[i] = size[i] > 1 && (i < 2 || slot.isVolume) ? size[i] / 2 : size[i];
  }
  const bool gathers = fetch.variant == gatherFetch, blends = slot.linear || gathers;
  int distinct = 0;
  for (int i = 0; i < 3; i++) {
    if (i == 2 && !slot.isVolume) axes[i] = {{position.layer, position.layer}, 0, 0, false};
    else if (takesIntegers(fetch)) axes[i] = placeIndex((int)position.at[i], size[i]);
    else axes[i] = place(position.at[i], size[i], slot.size[i], position.normalized, slot.address[i], blends);
    if (gathers && i < 2) axes[i].fraction = 128;
    distinct |= (axes[i].texels[0] != axes[i].texels[1]) << i;
  }
  // Corners that are one and the same texel count once.
  int touched = 0;
  for (int corner = 0; corner < (slot.isVolume ? 8 : 4); corner++) {
    touched |= (weightOf(corner, weight, axes) > 0) << (corner & distinct);
  }
  const Filter& box = tracer.filter;
  bool inBox = false;
  for (int corner = 0; touched >> corner; corner++) {
    if (!(touched >> corner & 1)) continue;
    const int x = corner & 1 ? axes[0].texels[1] : axes[0].texels[0];
    const int y = corner & 2 ? axes[1].texels[1] : axes[1].texels[0];
    const int z = corner & 4 ? axes[2].texels[1] : axes[2].texels[0];
    if (slot.reads && (x | y | z) >= 0) atomicAdd(slot.reads + start + ((u64)z * size[1] + y) * size[0] + x, 1u);
    inBox |= level == box.level && z == box.z && spans(x, box.left, box.right, size[0], box.borderCounts) &&
             spans(y, box.top, box.bottom, size[1], box.borderCounts);
  }
  return inBox;
}

// Returns a bit for each counter that the fetch adds to.
__device__ inline unsigned classify(const Tracer& tracer, const Fetch& fetch, bool& inBox) {
  const Slot& slot = tracer.slots[fetch.slot];
  if (!(slot.fits >> fetch.function & 1)) return 1 << fetches | 1 << misfits;
  const Position position = locate(fetch, slot);
  const int detail = levelOfDetail(fetch, slot);
  Axis axes[3];
  for (int level = (detail + 255) >> 8; level >= detail >> 8; level--) {
    const int weight = level > detail >> 8 ? detail & 255 : 256 - (detail & 255);
    inBox |= touchLevel(tracer, fetch, slot, position, level, weight, axes);
  }
  unsigned flags = 1 << fetches | 1 << onCentres | 1 << onCorners;
  flags |= !position.finite << notFinite | position.layerOutside << outOfRange;
  for (int i = 0; i < 3; i++) {
    if (i >= (fetch.isCubemap ? 2 : fetch.axes)) continue;
    if (axes[i].offCentre != 0 || !position.finite) flags &= ~(1 << onCentres);
    if (axes[i].offCentre == 128 && position.finite) flags |= 1 << (halfwayX + i);
    else flags &= ~(1 << onCorners);
    flags |= axes[i].outside << outOfRange;
  }
  return flags;
}

__device__ inline void count(const Tracer& tracer, const Fetch& fetch, unsigned flags, u64 thread) {
  const u64 pair = (u64)fetch.site * tracer.slotCount + fetch.slot;
  u64* counters = tracer.counters + pair * counterCount * tracer.shards + (thread & (tracer.shards - 1));
  for (int i = 0; i < counterCount; i++) {
    if (flags >> i & 1) atomicAdd(counters + i * tracer.shards, 1ull);
  }
  const bool integers = takesIntegers(fetch);
  for (int i = 0; i < 3; i++) {
    const unsigned bits = fetch.at[i];
    if (i >= fetch.axes || (!integers && !isFinite(bits))) continue;
    // Keys that sort as the numbers do. The lowest is kept inverted, so that both start from zero.
    const unsigned key = !integers && bits >> 31 ? ~bits : bits ^ 0x80000000u;
    unsigned* ends = tracer.ends + pair * 6 + i;
    if (~key > *(volatile unsigned*)ends) atomicMax(ends, ~key);
    if (key > *(volatile unsigned*)(ends + 3)) atomicMax(ends + 3, key);
  }
}

__device__ inline void append(const Tracer& tracer, const Fetch& fetch, u64 thread) {
  if (!tracer.counters) atomicAdd(tracer.logged + tracer.tiers + (thread & 31), 1ull);
  const u64 where = mix(((u64)fetch.at[0] << 32 | fetch.at[1]) + mix((u64)fetch.site << 32 | fetch.at[2]));
  const int zeros = __clzll(mix(where + thread));
  const int tier = zeros < tracer.tiers ? zeros : tracer.tiers - 1;
  if (*(volatile u64*)(tracer.logged + tier) > tracer.skip + tracer.capacity) return;
  const u64 index = atomicAdd(tracer.logged + tier, 1ull) - tracer.skip;
  if (index < (u64)tracer.capacity) tracer.log[(u64)tier * tracer.capacity + index] = {thread, fetch};
}

__device__ inline void record(const Tracer& tracer, const Fetch& fetch, u64 thread) {
  const Filter& filter = tracer.filter;
  if (thread < filter.firstThread || thread > filter.lastThread) return;
  if (filter.site >= 0 && fetch.site != filter.site) return;
  if (filter.firstSlot >= 0 && (fetch.slot < filter.firstSlot || fetch.slot > filter.lastSlot)) return;
  bool inBox = filter.firstSlot < 0;
  const unsigned flags = classify(tracer, fetch, inBox);
  if (tracer.counters) count(tracer, fetch, flags, thread);
  if (inBox && (!filter.outOfRangeOnly || flags >> outOfRange & 1)) append(tracer, fetch, thread);
}

}  // namespace texelscope
