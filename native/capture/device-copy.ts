// Has the stopped program write its memory into the capture, a part at a time so that it needs little of its own.
import { elementBytes } from '../../model/format';
import { levelBytes, levelElements } from '../../model/layout';
import { type SeenTexture, sizeOf } from './descriptors';
import { mebibyte, type Stretch } from './format';
import type { StoppedProgram } from './protocol';
import { texelBytes } from './reader';
import type { CaptureWriter } from './writer';

const partBytes = 16 * mebibyte;

export function copyLinear(
  program: StoppedProgram,
  writer: CaptureWriter,
  address: number,
  bytes: number,
): Promise<Stretch> {
  return writer.append(bytes, async (position, path) => {
    for (let done = 0; done < bytes; done += partBytes) {
      await program.ask('copy', address + done, Math.min(partBytes, bytes - done), position + done, path);
    }
  });
}

async function copyLevel(
  program: StoppedProgram,
  texture: SeenTexture,
  level: number,
  position: number,
  path: string,
): Promise<void> {
  const { description, levels, firstSlice } = texture;
  const array = levels[level]!;
  const [width, height, depth] = levelElements(description, level);
  const rowBytes = width * elementBytes(description.format);

  // Under a block-compressed view, CUDA may give a level fewer blocks than its texels need.
  const [heldWidth, heldHeight] = description.blockView ? sizeOf(array) : [width, height];
  const heldRowBytes = Math.min(width, heldWidth) * elementBytes(description.format);
  const heldRows = Math.min(height, heldHeight);
  const rowStep = heldRowBytes < rowBytes ? 1 : Math.max(1, Math.floor(partBytes / rowBytes));
  const sliceStep = heldRows < height ? 1 : Math.max(1, Math.floor(rowStep / height));

  for (let slice = 0; slice < depth; slice += sliceStep) {
    for (let row = 0; row < heldRows; row += rowStep) {
      const box = [heldRowBytes, Math.min(rowStep, heldRows - row), Math.min(sliceStep, depth - slice)] as const;
      const to = position + (slice * height + row) * rowBytes;
      await program.ask('copyArray', array.array, [row, firstSlice + slice], box, to, path);
    }
  }
}

export function copyArray(program: StoppedProgram, writer: CaptureWriter, texture: SeenTexture): Promise<Stretch> {
  return writer.append(texelBytes(texture.description), async (start, path) => {
    for (let level = 0, position = start; level < texture.levels.length; level++) {
      await copyLevel(program, texture, level, position, path);
      position += levelBytes(texture.description, level);
    }
  });
}
