import type { Comparisons, Questions } from '../protocol';
import { accuracyOf } from './accuracy';
import { exportFetches, exportImage } from './export';
import { pageOfFetches } from './fetches';
import { bytesOf, type Contents, imageOf } from './images';
import { differencesFromPlain, writerOf } from './outputs';
import { samplePoints } from './points';
import { refuse } from './refusals';
import { Run } from './run';
import { differenceOf, differenceTileOf, statisticsOf, tileOf } from './tiles';

export function questionsAbout(run: Contents): Questions {
  const launched = (): Run => (run instanceof Run ? run : refuse('The kernel has not run yet.'));
  return {
    tile: (request) => tileOf(imageOf(run, request, request.level), request),
    statistics: (plane) => statisticsOf(imageOf(run, plane, plane.level), plane.z),
    bytes: (image, offset = 0, length = Infinity) => {
      const bytes = bytesOf(run, image);
      const start = Math.max(0, Math.min(offset, bytes.size));
      return bytes.read(start, Math.max(0, Math.min(length, bytes.size - start)));
    },
    fetches: (...args) => pageOfFetches(launched(), ...args),
    points: (filter, limit) => samplePoints(launched(), filter, limit),
    accuracy: () => accuracyOf(launched()),
    writer: (image, position) => writerOf(launched(), image, position),
    differencesFromPlain: () => differencesFromPlain(launched()),
    exportImage: (...args) => exportImage(run, ...args),
    exportFetches: (filter, file) => exportFetches(launched(), filter, file),
  };
}

export function comparisonsOf(earlier: Contents, later: Contents): Comparisons {
  return {
    difference: (image) => differenceOf(imageOf(earlier, image, 0), imageOf(later, image, 0)),
    differenceTile: (request) =>
      differenceTileOf(imageOf(earlier, request, request.level), imageOf(later, request, request.level), request),
  };
}
