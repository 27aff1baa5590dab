// A scene is one texture, one fetch function and a list of arguments, in the form in which GPU results are recorded.
import { fetchFunctions } from '../model/fetch-functions';
import { type Format, isBlockType } from '../model/format';
import { type Sampler, zeroSampler } from '../model/sampler';
import type { Shape, Texture } from '../model/texture';
import { fetchArguments } from '../model/unit/fetch-arguments';
import { TextureUnit } from '../model/unit/texture-unit';

export interface Scene extends Partial<Sampler>, Pick<Texture, 'resource' | 'size'> {
  readonly fetch: string;
  readonly format: Format['type'];
  readonly channels: Format['channels'];
  /** That of the fetch function, unless given. */
  readonly shape?: Shape;
  /** True for compressed formats, unless given. */
  readonly blockView?: boolean;
  /** In base64, like the arrays below. */
  readonly levels: readonly string[];
  /** Four floats a fetch: x, y, z, then the layer, the level of detail or the gathered channel. */
  readonly coords: string;
  /** Seven more floats a fetch, for functions that need them: the level of detail, dPdx and dPdy. */
  readonly detail?: string;
}

function floatsOf(base64: string): Float32Array {
  return new Float32Array(Uint8Array.from(Buffer.from(base64, 'base64')).buffer);
}

/** Four words for each of the scene's fetches. */
export function replayScene(scene: Scene): Uint32Array {
  const fetch = fetchFunctions.get(scene.fetch);
  if (!fetch) throw new Error(`${scene.fetch} is no fetch function.`);
  const unit = new TextureUnit({
    resource: scene.resource,
    shape: scene.shape ?? fetch.shape,
    format: { type: scene.format, channels: scene.channels },
    size: scene.size,
    levels: scene.levels.length,
    blockView: scene.blockView ?? isBlockType(scene.format),
    sampler: { ...zeroSampler, ...scene },
    data: scene.levels.map((level) => Buffer.from(level, 'base64')),
  });

  const coords = floatsOf(scene.coords);
  const detail = floatsOf(scene.detail ?? '');
  const results = new Uint32Array(coords.length);
  for (let index = 0; index < coords.length / 4; index++) {
    const [x, y, z, last] = coords.subarray(index * 4, index * 4 + 4);
    const [level = last, ...gradients] = detail.subarray(index * 7, index * 7 + 7);
    const at = fetchArguments({ x, y, z, layer: last, component: last, level });
    gradients.forEach((value, slot) => ((slot < 3 ? at.dPdx : at.dPdy)[slot % 3] = value));
    results.set(unit.fetch(fetch, at), index * 4);
  }
  return results;
}
