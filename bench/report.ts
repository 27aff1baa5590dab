// Rows are those of a Markdown table.
export function reportHeading(): void {
  report('what', 'Texelscope', 'peer', 'goal');
  console.log('|---|---|---|---|');
}

export function report(what: string, figure: string, peer = '', goal = ''): void {
  const cells = [what.padEnd(72), figure.padEnd(20), peer, goal];
  console.log(`| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`);
}

export function verdict(goal: string, isMet: boolean): string {
  return `${goal}: ${isMet ? 'met' : 'missed'}`;
}

/** How many times more the peer takes, against how many it should. */
export function advantage(ours: number, theirs: number, goal: number, isLowerBound = false): string {
  return `${isLowerBound ? 'over ' : ''}${(theirs / ours).toFixed(1)}× of ${verdict(`${goal}×`, theirs / ours >= goal)}`;
}

export function percentile(figures: readonly number[], share: number): number {
  return figures.toSorted((a, b) => a - b)[Math.min(Math.floor(figures.length * share), figures.length - 1)]!;
}

export function median(figures: readonly number[]): number {
  return percentile(figures, 0.5);
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function medianMilliseconds(turns: number, work: (turn: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let turn = 0; turn < turns; turn++) times.push(await milliseconds(() => work(turn)));
  return median(times);
}
