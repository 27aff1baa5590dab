// Writes results to files. A file appears whole or not at all.
import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { writeNpy, writePng } from '../../model/data/write';
import { volumeOf } from '../../model/launch';
import type { FetchFilter, FetchRecord, Plane } from '../../model/trace';
import { Scope } from '../executor';
import { RunFailure } from '../protocol';
import { scratchFolder } from '../scratch';
import { listFetches } from './fetches';
import { type Contents, type Image, imageOf } from './images';
import { refuse } from './refusals';
import type { Run } from './run';
import { statisticsOf, tileOf } from './tiles';

const columns =
  'file,line,function,texture,block_x,block_y,block_z,thread_x,thread_y,thread_z,x,y,z,layer,level,value_x,value_y,value_z,value_w';
const charactersPerWrite = 2 ** 20;

function replaceFile(file: string, write: (draft: string) => void): void {
  try {
    Scope.during((scope) => {
      const draft = path.join(scope.own(scratchFolder(path.dirname(file))).path, 'draft');
      write(draft);
      renameSync(draft, file);
    });
  } catch (error) {
    if (error instanceof RunFailure) throw error;
    refuse(`Cannot write ${file}: ${(error as Error).message}`);
  }
}

function pngOf(image: Image, plane: Plane, range?: readonly [number, number]): Uint8Array {
  const { channels, size } = image;
  const [width, height] = size;
  const { values } = tileOf(image, { ...plane, x: 0, y: 0, width, height, step: 1 });
  const { min, max } = image.type === 'u8' ? { min: 0, max: 255 } : statisticsOf(image, plane.z);
  const [black, white] = range ?? [min, max];
  const scale = 255 / (white - black || 1);
  const rgba = new Uint8ClampedArray(width * height * 4);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < 3; channel++) {
      const source = channels === 1 ? 0 : channel;
      if (source < channels) rgba[pixel * 4 + channel] = (values[pixel * channels + source]! - black) * scale;
    }
    // Kernels often leave the fourth channel 0, which would hide the picture.
    rgba[pixel * 4 + 3] = 255;
  }
  return writePng({ width, height, rgba: new Uint8Array(rgba.buffer) });
}

function npyOf(image: Image): Uint8Array {
  const { type, channels, size } = image;
  const [width, height, depth] = size;
  const axes = depth > 1 ? [depth, height, width] : height > 1 ? [height, width] : [width];
  return writeNpy(type, channels > 1 ? [...axes, channels] : axes, image.bytes(0, volumeOf(size)));
}

export function exportImage(
  run: Contents,
  plane: Plane,
  format: 'png' | 'npy',
  file: string,
  range?: readonly [number, number],
): void {
  const image = imageOf(run, plane, plane.level);
  replaceFile(file, (draft) => writeFileSync(draft, format === 'png' ? pngOf(image, plane, range) : npyOf(image)));
}

/** A leading quote keeps a spreadsheet from taking a name for a formula. */
function cell(text: string): string {
  return `"${text.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
}

function rowOf(run: Run, { site, texture, thread, at, value }: FetchRecord): string {
  const { file, line, fetch } = run.summary.sites[site]!;
  const numbers = [
    ...thread.block,
    ...thread.thread,
    at.x,
    at.y,
    at.z,
    at.layer,
    at.level,
    value[0],
    value[1],
    value[2],
    value[3],
  ];
  return `${cell(file)},${line},${fetch},${cell(texture ?? '')},${numbers.join(',')}\n`;
}

export function exportFetches(run: Run, filter: FetchFilter, file: string): number {
  let rows = 0;
  replaceFile(file, (draft) => {
    let text = `${columns}\n`;
    for (const record of listFetches(run, filter, 0).records) {
      text += rowOf(run, record);
      rows++;
      if (text.length < charactersPerWrite) continue;
      appendFileSync(draft, text);
      text = '';
    }
    appendFileSync(draft, text);
  });
  return rows;
}
