// Small kernels with their launches, on data whose every value can be worked out by hand.
import { type Launch, type LaunchTexture, lineMarker, siteMarker } from '../../model/launch';
import { type Sampler, zeroSampler } from '../../model/sampler';
import type { Prepared } from '../../panel/subject';

export const sourceFile = '/home/someone/project/probe.cu';
/** The line of the first statement of a scene's body. */
export const bodyLine = 5;

export function floats(length: number, value: (index: number) => number) {
  return { kind: 'bytes', bytes: new Uint8Array(Float32Array.from({ length }, (_, i) => value(i)).buffer) } as const;
}

/** 16 by 8 floats, each its own index, filtered linearly and clamped. */
export function texture(changes: Partial<Omit<LaunchTexture, 'sampler'>> = {}, sampler: Partial<Sampler> = {}) {
  const { size = [16, 8, 1], format = { type: 'f32', channels: 1 } } = changes;
  return {
    name: 'image',
    resource: 'array',
    shape: '2D',
    levels: 1,
    blockView: false,
    size,
    format,
    data: floats(size[0] * size[1] * size[2] * format.channels, (i) => i),
    ...changes,
    sampler: { ...zeroSampler, filter: 'linear', address: ['clamp', 'clamp', 'clamp'], ...sampler },
  } satisfies LaunchTexture;
}

/** A thread for each of 16 by 8 outputs. `body` sees `x`, `y`, `image` and `shift`, and sets `value`. */
export function scene(body: string, image: LaunchTexture = texture(), changes: Partial<Launch> = {}): Prepared {
  const text = `__global__ void probe(float *out, cudaTextureObject_t image, float shift, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    float value = 0;
    ${body}
    out[y * width + x] = value;
}
`;
  const call = /\b(tex\w+)<\w+>\([^;]*\)/g;
  const sites = [...text.matchAll(call)].map((match) => {
    const lines = text.slice(0, match.index).split('\n');
    return { file: sourceFile, line: lines.length, column: lines.at(-1)!.length + 1, fetch: match[1]!, text: match[0] };
  });
  let site = 0;
  const marked = lineMarker(sourceFile, 1) + text.replace(call, (fetch) => siteMarker(site++) + fetch);
  const launch: Launch = {
    grid: [2, 2, 1],
    block: [8, 4, 1],
    sharedBytes: 0,
    arguments: [
      { name: 'out', value: { kind: 'pointer', name: 'out' } },
      { name: 'image', value: { kind: 'texture', name: image.name } },
      { name: 'shift', value: { kind: 'scalar', type: 'f32', value: 0 } },
      { name: 'width', value: { kind: 'scalar', type: 's32', value: 16 } },
    ],
    symbols: [],
    buffers: [{ name: 'out', type: 'f32', channels: 1, size: [16, 8, 1], data: { kind: 'pattern', pattern: 'zeros' } }],
    textures: [image],
    origins: { 'textures.image.sampler.filter': { kind: 'inferred', at: { file: sourceFile, line: 40, column: 5 } } },
    ...changes,
  };
  return {
    launch,
    files: [sourceFile],
    source: { text: marked, sites, kernel: 'probe', includePaths: [], defines: [] },
  };
}

export const shifted = 'value = tex2D<float>(image, x + shift, y + shift);';
