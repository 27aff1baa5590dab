// The images that go into a report: whole where they fit, and otherwise a thinned-out middle slice.
import type { Image } from '../../model/images';
import { levelSize } from '../../model/layout';
import type { Plane } from '../../model/trace';
import { RunFailure } from '../../native/protocol';
import type { Answerer } from './answerer';
import type { RecordedPlane } from './recording';

const maxValuesInAll = 2 ** 24;
const maxValuesInOne = 2 ** 22;
const maxPlanesInOne = 512;

interface Extract {
  readonly planes: readonly Plane[];
  readonly step: number;
  /** What is missing, in words. */
  readonly loss?: string;
}

function extractOf(image: Image, maxValues: number): Extract {
  const { kind, name, size, channels } = image;
  const levels = Array.from({ length: image.levels }, (_, level) => ({ level, depth: levelSize(image, level)[2] }));
  const planeValues = size[0] * size[1] * channels;
  if (planeValues * size[2] <= maxValues && size[2] <= maxPlanesInOne) {
    const planes = levels.flatMap(({ level, depth }) =>
      Array.from({ length: depth }, (_, z) => ({ kind, name, level, z })),
    );
    return { planes, step: 1 };
  }
  const step = Math.ceil((planeValues / maxValues) ** (size[1] > 1 ? 0.5 : 1));
  const losses = [size[2] > 1 && `only slice ${size[2] >> 1}`, step > 1 && `only one texel in ${step} along each axis`];
  return {
    planes: levels.map(({ level, depth }) => ({ kind, name, level, z: depth >> 1 })),
    step,
    loss: `Of \`${name}\` it holds ${losses.filter(Boolean).join(', and ')}.`,
  };
}

/** A surface has none, nor has a texture that is too large. */
async function hasReadCounts(runner: Answerer, run: number, { kind, name }: Image): Promise<boolean> {
  try {
    await runner.ask(run, 'bytes', [{ kind, name }, 0, 0]);
    return true;
  } catch (error) {
    if (error instanceof RunFailure && error.kind === 'refused') return false;
    throw error;
  }
}

export async function recordImages(
  runner: Answerer,
  run: number,
  images: readonly Image[],
): Promise<{ planes: RecordedPlane[]; losses: string[] }> {
  const maxValues = Math.min(maxValuesInOne, maxValuesInAll / images.length);
  const planes: RecordedPlane[] = [];
  const losses = new Set<string>();
  for (const image of images) {
    if (image.kind === 'reads' && !(await hasReadCounts(runner, run, image))) continue;
    const { planes: kept, step, loss } = extractOf(image, maxValues);
    if (loss) losses.add(loss);
    for (const plane of kept) {
      const [width, height] = levelSize(image, plane.level);
      const tile = await runner.ask(run, 'tile', [{ ...plane, x: 0, y: 0, width, height, step }]);
      planes.push({ plane, tile, statistics: await runner.ask(run, 'statistics', [plane]) });
    }
  }
  return { planes, losses: [...losses] };
}
