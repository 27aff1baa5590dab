// What a report holds of a run, and how that is packed into its page.
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import type { Image } from '../../model/images';
import type { Dimensions } from '../../model/launch';
import type { Plane, PlaneStatistics, SiteAccuracy, Tile } from '../../model/trace';
import type { PanelState } from '../../webview/messages';

export interface RecordedPlane {
  readonly plane: Plane;
  readonly tile: Tile;
  readonly statistics: PlaneStatistics;
}

/** Fetches in the runner's order, a column for each part. */
export interface RecordedFetches {
  /** Of the whole run. */
  readonly total: number;
  readonly threads: Float64Array;
  readonly sites: Uint32Array;
  /** An index into the launch's textures, or -1. */
  readonly textures: Int32Array;
  /** `argumentCount` for each fetch. */
  readonly arguments: Float64Array;
  /** Four for each fetch, of which `widths` says how many count. */
  readonly values: Float64Array;
  readonly widths: Uint8Array;
  readonly disagrees: Uint8Array;
}

/** x, y, z, layer, level, component, and the two gradients. */
export const argumentCount = 12;

/** How a position in an output tells the thread that wrote it. */
export type WriterRule = 'samePosition' | 'sameIndex';

export interface Recording {
  readonly state: PanelState;
  readonly accuracy: readonly SiteAccuracy[];
  readonly planes: readonly RecordedPlane[];
  /** For each texture of the launch, all of its levels in a row; null where it was too large. */
  readonly texels: readonly (Uint8Array | null)[];
  readonly fetches?: RecordedFetches;
  readonly writers: readonly { readonly image: Image; readonly rule: WriterRule }[];
}

/** The position in the grid of the thread that wrote an element, going by a rule. */
export function writerPosition(rule: WriterRule, [x, y, z]: Dimensions, [width, height]: Dimensions): Dimensions {
  return rule === 'samePosition' ? [x, y, z] : [(z * height + y) * width + x, 0, 0];
}

/** The other way round. */
export function writtenPosition(rule: WriterRule, [x, y, z]: Dimensions, [width, height]: Dimensions): Dimensions {
  return rule === 'samePosition'
    ? [x, y, z]
    : [x % width, Math.floor(x / width) % height, Math.floor(x / width / height)];
}

export const recordingElementId = 'recording';

const arrayTypes = {
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};
const indexName = 'index.json';

/** JSON has neither typed arrays nor NaN, so those go into files beside it, and into text. */
export function pack(recording: Recording): Uint8Array {
  const files: Record<string, Uint8Array> = {};
  let count = 0;
  const index = JSON.stringify(recording, function (this: Record<string, unknown>, key, value: unknown) {
    // `value` has been through toJSON, which a Buffer has.
    const array = this[key];
    if (!ArrayBuffer.isView(array))
      return typeof value === 'number' && !isFinite(value) ? { $number: `${value}` } : value;
    files[++count] = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    return { $array: Object.entries(arrayTypes).find(([, type]) => array instanceof type)![0], file: count };
  });
  return zipSync({ ...files, [indexName]: strToU8(index) }, { level: 3 });
}

export function unpack(packed: Uint8Array): Recording {
  const files = unzipSync(packed);
  type Stored = { $number?: string; $array?: keyof typeof arrayTypes; file: number } | null;
  return JSON.parse(strFromU8(files[indexName]!), (_, value: Stored) => {
    if (value?.$array) return new arrayTypes[value.$array](files[value.file]!.slice().buffer);
    return value?.$number ? Number(value.$number) : value;
  }) as Recording;
}
