import { type ScalarType, scalarTypes } from '../launch';
import { alignUp, scalarBytes } from '../value-layout';
import { type DataFile, latin1, refuse, requireBytes, viewOf } from './data-file';
import type { DataLayout } from './data-layout';

export const npyMagic = [0x93, ...new TextEncoder().encode('NUMPY')];
const maxHeaderBytes = 65535;
const headerAlignment = 64;

/** NumPy's name for a type, without the byte order. */
function codeOf(type: ScalarType): string {
  return `${type[0]!.replace('s', 'i')}${scalarBytes(type)}`;
}

export function openNpy(bytes: Uint8Array): DataFile {
  requireBytes(bytes, 12, 'its header');
  const view = viewOf(bytes);
  const [start, length] = bytes[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  if (length > maxHeaderBytes) refuse(`has a header of ${length} bytes, and the limit is ${maxHeaderBytes}`);
  requireBytes(bytes, start + length, 'its header');
  const header = latin1(bytes, start, length);

  const [, order, code] =
    /'descr': ?'([<>|=]?)([^']*)'/.exec(header) ?? refuse('holds records, or has a damaged header');
  const type = code === 'b1' ? 'u8' : scalarTypes.find((candidate) => codeOf(candidate) === code);
  if (!type) refuse(`holds the type '${code}', and only integers, floats and booleans can be read`);
  const [, lengths = ''] = /'shape': ?\(([\dL, ]*)\)/.exec(header) ?? refuse('is damaged: its header gives no shape');
  const shape = (lengths.match(/\d+/g) ?? []).map(Number);
  if (shape.includes(0)) refuse(`is empty: its shape is (${shape.join(', ')})`);

  const size = scalarBytes(type);
  const end = start + length + shape.reduce((product, count) => product * count, size);
  requireBytes(bytes, end, `an array of shape (${shape.join(', ')})`);
  const decode = (): Uint8Array[] => {
    const stored = bytes.subarray(start + length, end);
    const ordered = /'fortran_order': ?True/.test(header) ? toRowMajor(stored, shape, size) : stored;
    return [order === '>' ? ordered.map((_, at) => ordered[at ^ (size - 1)]!) : ordered];
  };
  return { layout: layoutOf(shape, type), isPicture: false, decode };
}

/** A last axis of up to four, after two others, is taken for channels. */
function layoutOf(shape: readonly number[], type: ScalarType): DataLayout {
  const axes = shape.toReversed();
  const channels = axes.length > 3 || (axes.length === 3 && axes[0]! <= 4) ? axes.shift()! : 1;
  if (axes.length > 3) refuse(`has ${shape.length} axes, and the most are depth, height, width and channel`);
  const [width = 1, height = 1, depth = 1] = axes;
  return {
    shape: axes.length < 2 ? '1D' : axes.length === 2 ? '2D' : '3D',
    format: { type, channels },
    size: [width, height, depth],
    levels: 1,
  };
}

function toRowMajor(stored: Uint8Array, shape: readonly number[], size: number): Uint8Array {
  const ordered = new Uint8Array(stored.length);
  let written = 0;
  const copy = (axis: number, from: number, stride: number): void => {
    const count = shape[axis];
    if (count === undefined) for (let byte = 0; byte < size; byte++) ordered[written++] = stored[from + byte]!;
    else for (let index = 0; index < count; index++) copy(axis + 1, from + index * stride, stride * count);
  };
  copy(0, 0, size);
  return ordered;
}

/** `shape` lists the slowest axis first, as NumPy does. */
export function writeNpy(type: ScalarType, shape: readonly number[], bytes: Uint8Array): Uint8Array {
  const fields = `{'descr': '<${codeOf(type)}', 'fortran_order': False, 'shape': (${shape.join(', ')}${shape.length === 1 ? ',' : ''}), }`;
  const start = alignUp(10 + fields.length + 1, headerAlignment);
  const file = new Uint8Array(start + bytes.length);
  file.set([...npyMagic, 1, 0]);
  viewOf(file).setUint16(8, start - 10, true);
  file.set(new TextEncoder().encode(`${fields.padEnd(start - 11)}\n`), 10);
  file.set(bytes, start);
  return file;
}
