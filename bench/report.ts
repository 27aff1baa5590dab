export function report(what: string, figure: string): void {
  console.log(`${what.padEnd(64)}${figure}`);
}

export function median(figures: readonly number[]): number {
  return figures.toSorted((a, b) => a - b)[figures.length >> 1]!;
}

export async function medianMilliseconds(turns: number, work: (turn: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let turn = 0; turn < turns; turn++) {
    const start = performance.now();
    await work(turn);
    times.push(performance.now() - start);
  }
  return median(times);
}
