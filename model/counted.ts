/** "1 file", "2 files", "1,024 fetches". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  // The first use of a locale costs 20 ms.
  const digits = count < 1000 ? count : count.toLocaleString('en-US');
  return `${digits} ${count === 1 ? singular : plural}`;
}
