import { volumeOf } from '../launch';
import { type DataFile, refuse } from './data-file';
import { channelCount, dataBytes, type DataLayout, isCompressed } from './data-layout';
import { halveLevel, readRuns, type RunSource, storeRuns, whiteOf } from './runs';
import { integerRange, isInteger } from './scalars';

/** Rec. 709, for red, green and blue. */
const luma = [0.2126, 0.7152, 0.0722] as const;

function describe({ size, format }: DataLayout): string {
  const axes = size.slice(0, size.findLastIndex((length) => length > 1) + 1 || 1);
  return `${axes.join(' × ')} texels of ${format.type}${format.channels > 1 && !isCompressed(format.type) ? `×${format.channels}` : ''}`;
}

/** The lengths that are more than 1, the channel's first. */
function axesOf(layout: DataLayout): number[] {
  return [channelCount(layout), ...layout.size].filter((length) => length > 1);
}

/** The file's layout, in the target's size, where the same memory can be seen that way without scrambling it. */
function reshape({ layout, isPicture }: DataFile, target: DataLayout): DataLayout {
  const { size, shape } = target;
  if (layout.size.every((length, axis) => length === size[axis]) && (layout.shape === '3D') === (shape === '3D')) {
    return layout;
  }
  const seenAs = (channels: number): DataLayout => ({ shape, size, levels: 1, format: { ...layout.format, channels } });
  if (!isCompressed(layout.format.type)) {
    const isFlat = [layout, target].some((side) => side.size[1] * side.size[2] === 1);
    const sameTexels = volumeOf(layout.size) === volumeOf(size);
    // Layers, faces and slices may stand one below the other.
    if (sameTexels && (isFlat || layout.size[0] === size[0])) return seenAs(layout.format.channels);
    const sameScalars = volumeOf(layout.size) * channelCount(layout) === volumeOf(size) * channelCount(target);
    const sameAxes = axesOf(layout).join() === axesOf(target).join();
    if (!isPicture && sameScalars && (isFlat || sameAxes)) return seenAs(channelCount(target));
  }
  return refuse(`holds ${describe(layout)}, but ${describe(target)} are needed`);
}

function convertRuns(source: RunSource, from: DataLayout, to: DataLayout, isPicture: boolean): RunSource {
  const given = channelCount(from);
  const wanted = channelCount(to);
  if (!isPicture && given > wanted) refuse(`holds ${describe(from)}, but ${describe(to)} are needed`);
  const { type } = to.format;
  const rescales = isPicture || isCompressed(type);
  const white = rescales ? whiteOf(to) : 0;
  const scale = rescales ? white / whiteOf(from) : 1;
  const mustFit = !rescales && isInteger(type) ? integerRange(type) : undefined;
  const isColour = given >= 3 && !/^bc[45]/.test(from.format.type);

  return (x, y, z, values) => {
    const run = new Float64Array((values.length / wanted) * given);
    source(x, y, z, run);
    for (let at = 0, first = 0; at < values.length; first += given) {
      for (let channel = 0; channel < wanted; channel++) {
        let value = channel < given ? run[first + channel]! : isPicture && given === 1 ? run[first]! : 0;
        if (wanted === 1 && isColour) value = luma[0] * value + luma[1] * run[first + 1]! + luma[2] * run[first + 2]!;
        if (mustFit && !(Number.isInteger(value) && value >= mustFit[0] && value <= mustFit[1])) {
          refuse(`holds the value ${value}, which ${type} cannot store`);
        }
        values[at++] = channel === 3 && given < 4 ? white : value * scale;
      }
    }
  };
}

/** A file's texels in the target's format. Mip levels that the file lacks are averaged from the one before. */
export function convert(file: DataFile, target: DataLayout): Uint8Array[] {
  const source = reshape(file, target);
  const isSame = source.format.type === target.format.type && channelCount(source) === channelCount(target);
  const levels = file
    .decode()
    .slice(0, Math.min(source.levels, target.levels))
    .map((bytes, level) => {
      if (bytes.length !== dataBytes(source, level)) refuse('is damaged: its texels do not match its header');
      if (isSame) return bytes;
      return storeRuns(target, level, convertRuns(readRuns(source, level, bytes), source, target, file.isPicture));
    });
  while (levels.length < target.levels) levels.push(halveLevel(target, levels.length - 1, levels.at(-1)!));
  return levels;
}
