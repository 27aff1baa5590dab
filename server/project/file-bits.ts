/** A set of files, a bit for each, so that one operation answers for them all. */
export type FileBits = bigint;

export const everyFile: FileBits = -1n;

export function toFileBits(files: ReadonlySet<number>, fileCount: number): FileBits {
  if (files.size === 0) return 0n;
  // Setting each bit of a bigint in turn would copy it each time.
  const bytes = Buffer.alloc((fileCount >> 3) + 1);
  for (const file of files) bytes[file >> 3]! |= 1 << (file & 7);
  return BigInt(`0x${bytes.reverse().toString('hex')}`);
}

export function filesIn(bits: FileBits): number[] {
  const digits = bits.toString(2);
  return Array.from(digits.matchAll(/1/g), ({ index }) => digits.length - 1 - index);
}
