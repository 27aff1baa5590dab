// Says whether a replay left in memory what the real launch did.
import { isBlockType } from '../../model/format';
import type { Launch, ScalarType } from '../../model/launch';
import { formatCount } from '../../model/numerals';
import type { ImageName } from '../../model/trace';
import { scalarBytes } from '../../model/value-layout';
import { mebibyte, type Pointer, type Stretch } from './format';
import { type Capture, readStretch } from './reader';
import { wordBytes } from './references';
import { readScalar } from './typed-values';

export interface OutputDifference {
  readonly name: string;
  /** Counted in scalars. */
  readonly differing: number;
  readonly of: number;
  /** Not finite where one side is NaN or infinite. */
  readonly largest: number;
}

export interface Verdict {
  readonly equal: boolean;
  readonly differences: readonly OutputDifference[];
  readonly text: string;
}

/** A stretch of what the replay left in a buffer or a surface. */
export type ReadReplayed = (image: ImageName, offset: number, length: number) => Promise<Uint8Array>;

interface Output {
  readonly image: ImageName;
  readonly type: ScalarType;
  readonly expected: Stretch;
  readonly pointers: readonly Pointer[];
}

const partBytes = 16 * mebibyte;

function outputsOf(capture: Capture, launch: Launch): Output[] {
  const buffers = capture.buffers.map(({ before, after, pointers }, index): Output => {
    const { name, type } = launch.buffers[index]!;
    return { image: { kind: 'buffer', name }, type, expected: after ?? before, pointers };
  });
  const surfaces = capture.objects.flatMap(({ kind, memory, description: { format } }, index): Output[] => {
    if (kind !== 'surface' || memory.kind !== 'array') return [];
    const image = { kind, name: launch.textures[index]!.name };
    return [
      {
        image,
        type: isBlockType(format.type) ? 'u8' : format.type,
        expected: memory.after ?? memory.before,
        pointers: [],
      },
    ];
  });
  return [...buffers, ...surfaces];
}

async function differenceOf(
  capture: Capture,
  { image, type, expected, pointers }: Output,
  read: ReadReplayed,
): Promise<OutputDifference> {
  const step = scalarBytes(type);
  let differing = 0;
  let largest = 0;
  for (let start = 0; start < expected.length; start += partBytes) {
    const captured = await readStretch(capture, expected, start, partBytes);
    const replayed = Buffer.alloc(captured.length);
    replayed.set(await read(image, start, captured.length));
    // The replay's memory lies elsewhere, so its pointers must differ.
    for (const { offset } of pointers) {
      const at = offset - start;
      if (at >= 0 && at < captured.length) captured.copy(replayed, at, at, at + wordBytes);
    }
    if (captured.equals(replayed)) continue;
    for (let at = 0; at < captured.length; at += step) {
      let same = 0;
      while (same < step && captured[at + same] === replayed[at + same]) same++;
      if (same === step) continue;
      differing++;
      largest = Math.max(largest, Math.abs(readScalar(captured, at, type) - readScalar(replayed, at, type)));
    }
  }
  return { name: image.name, differing, of: expected.length / step, largest };
}

function describeDifference({ name, differing, of, largest }: OutputDifference): string {
  const amount = Number.isFinite(largest) ? `by at most ${Number(largest.toPrecision(3))}` : 'some not finite';
  return `${name} in ${formatCount(differing)} of ${formatCount(of)} values (${amount})`;
}

/** `launch` is the capture's `replayLaunch`. The comparison is bit for bit. */
export async function judgeReplay(capture: Capture, launch: Launch, read: ReadReplayed): Promise<Verdict> {
  const differences = [];
  for (const output of outputsOf(capture, launch)) {
    const difference = await differenceOf(capture, output, read);
    if (difference.differing > 0) differences.push(difference);
  }
  const equal = differences.length === 0;
  const text = equal
    ? "The replay's output equals the captured output, bit for bit."
    : `The replay's output differs from the captured output: ${differences.map(describeDifference).join('; ')}.`;
  return { equal, differences, text };
}
