// Answers the panel's questions from a recording, as the runner does from a run.
import { threadAt } from '../../model/grid-position';
import { imageKey } from '../../model/images';
import type { Plane, Tile, TileRequest } from '../../model/trace';
import type { Queries } from '../../webview/messages';
import { FetchPlayback } from './fetch-playback';
import { type RecordedPlane, type Recording, writerPosition } from './recording';

/** No finer than what is held. */
function cut(whole: Tile, request: TileRequest): Tile {
  const { step, channels } = whole;
  const stride = Math.max(1, Math.floor(request.step / step));
  const [left, top] = [Math.floor(request.x / step), Math.floor(request.y / step)];
  const width = Math.ceil((Math.min(whole.width, Math.ceil((request.x + request.width) / step)) - left) / stride);
  const height = Math.ceil((Math.min(whole.height, Math.ceil((request.y + request.height) / step)) - top) / stride);
  const values = whole.values.slice(0, width * height * channels);
  for (let i = 0; i < values.length; i++) {
    const texel = Math.floor(i / channels);
    const [x, y] = [left + (texel % width) * stride, top + Math.floor(texel / width) * stride];
    values[i] = whole.values[(y * whole.width + x) * channels + (i % channels)]!;
  }
  return { x: left * step, y: top * step, width, height, step: step * stride, channels, values };
}

export function playback(recording: Recording): Omit<Queries, 'difference' | 'differenceTile'> {
  const { launch, summary } = recording.state.run!;
  const fetches = summary && new FetchPlayback(recording.fetches!, launch, summary, recording.texels);
  const planeAt = (wanted: Plane): RecordedPlane => {
    const same = recording.planes.filter(
      ({ plane }) => imageKey(plane) === imageKey(wanted) && plane.level === wanted.level,
    );
    if (!same[0]) throw new Error('Reads were not counted texel by texel.');
    const held = same.find(({ plane }) => plane.z === wanted.z);
    if (!held) throw new Error(`This report holds only slice ${same[0].plane.z}.`);
    return held;
  };
  return {
    tile: (request) => cut(planeAt(request).tile, request),
    statistics: (plane) => planeAt(plane).statistics,
    accuracy: () => [...recording.accuracy],
    fetches: (filter, offset, limit) => fetches!.page(filter, offset, limit),
    points: (filter, limit) => fetches!.points(filter, limit),
    writer(image, position) {
      const known = recording.writers.find((writer) => imageKey(writer.image) === imageKey(image));
      if (!known) throw new Error('This report cannot tell which thread wrote here. Enter a thread above.');
      return threadAt(launch, writerPosition(known.rule, position, known.image.size));
    },
  };
}
