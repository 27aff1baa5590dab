export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** The one value that all items share, if there is one. */
export function agreed<Item>(items: Iterable<Item>): Item | undefined {
  const values = distinct(items);
  return values.length === 1 ? values[0] : undefined;
}

export class DisjointSets<Item> {
  private readonly parents = new Map<Item, Item>();

  find(item: Item): Item {
    let root = item;
    while (this.parents.has(root)) root = this.parents.get(root)!;
    if (root !== item) this.parents.set(item, root);
    return root;
  }

  join(items: Iterable<Item>): void {
    const [first, ...others] = distinct([...items].map((item) => this.find(item)));
    for (const other of others) this.parents.set(other, first!);
  }

  partition(items: Iterable<Item>): Item[][] {
    return [...Map.groupBy(items, (item) => this.find(item)).values()];
  }
}
