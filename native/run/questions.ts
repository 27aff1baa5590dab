import type { Comparisons, Questions } from '../protocol';
import { accuracyOf } from './accuracy';
import { exportFetches, exportImage } from './export';
import { pageOfFetches } from './fetches';
import { bytesOf, imageOf } from './images';
import { differencesFromPlain, writerOf } from './outputs';
import { samplePoints } from './points';
import type { Run } from './run';
import { differenceOf, differenceTileOf, statisticsOf, tileOf } from './tiles';

export function questionsAbout(run: Run): Questions {
  return {
    tile: (request) => tileOf(imageOf(run, request, request.level), request),
    statistics: (plane) => statisticsOf(imageOf(run, plane, plane.level), plane.z),
    bytes: (image, offset = 0, length = Infinity) => {
      const bytes = bytesOf(run, image);
      const start = Math.max(0, Math.min(offset, bytes.size));
      return bytes.read(start, Math.max(0, Math.min(length, bytes.size - start)));
    },
    fetches: (filter, offset, limit) => pageOfFetches(run, filter, offset, limit),
    points: (filter, limit) => samplePoints(run, filter, limit),
    accuracy: () => accuracyOf(run),
    writer: (image, position) => writerOf(run, image, position),
    differencesFromPlain: () => differencesFromPlain(run),
    exportImage: (...args) => exportImage(run, ...args),
    exportFetches: (filter, file) => exportFetches(run, filter, file),
  };
}

export function comparisonsOf(earlier: Run, later: Run): Comparisons {
  return {
    difference: (image) => differenceOf(imageOf(earlier, image, 0), imageOf(later, image, 0)),
    differenceTile: (request) =>
      differenceTileOf(imageOf(earlier, request, request.level), imageOf(later, request, request.level), request),
  };
}
