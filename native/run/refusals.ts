// What is wrong with a launch, found before anything is allocated for it.
import { elementBytes, isBlockType } from '../../model/format';
import { type Dimensions, type Launch, type LaunchTexture, volumeOf } from '../../model/launch';
import { cubeFaces, fullMipChain, isCubemap, levelBytes } from '../../model/layout';
import { baseRefusal, pitchRefusal, textureRefusal } from '../../model/validity';
import { bufferBytes } from '../../model/value-layout';
import { RunFailure } from '../protocol';

const largestBlock: Dimensions = [1024, 1024, 64];
const largestGrid: Dimensions = [2 ** 31 - 1, 65535, 65535];
const maxThreadsPerBlock = 1024;
const maxSharedBytes = 227 * 1024;
/** Data is made on the host before it is copied, so more than this is likelier a slip than a launch. */
const maxDataBytes = 2 ** 32;

export function refuse(reason: string): never {
  throw new RunFailure('refused', reason);
}

function checkSize(what: string, size: readonly number[], largest: readonly number[] = []): void {
  if (size.every((length, axis) => Number.isInteger(length) && length >= 1 && length <= (largest[axis] ?? Infinity)))
    return;
  const limit = largest.length > 0 ? `, up to ${largest.join(' × ')}` : '';
  refuse(`${what} is ${size.join(' × ')}, but needs a whole number of at least 1 on each axis${limit}.`);
}

function shapeProblem(texture: LaunchTexture): string | undefined {
  const { resource, shape, size, levels, format } = texture;
  const inMemory = resource === 'linear' || resource === 'pitch2D';
  if (resource === 'linear' && shape !== '1D') return 'linear memory has one dimension';
  if (resource === 'pitch2D' && shape !== '2D' && shape !== '1D') return 'pitched memory has two dimensions';
  if (inMemory && isBlockType(format.type)) return 'compressed blocks must lie in an array';
  if (shape.startsWith('1D') && size[1] !== 1) return `a ${shape} texture is 1 texel high, not ${size[1]}`;
  if ((shape === '1D' || shape === '2D') && size[2] !== 1) return `a ${shape} texture is 1 texel deep, not ${size[2]}`;
  const hasWholeCubes = shape === 'cubemap' ? size[2] === cubeFaces : size[2] % cubeFaces === 0;
  if (isCubemap(shape) && (size[0] !== size[1] || !hasWholeCubes))
    return `a cubemap has ${cubeFaces} square faces for each layer`;
  const mostLevels = resource === 'mipmapped' ? fullMipChain(texture) : 1;
  return levels >= 1 && levels <= mostLevels ? undefined : `it can have up to ${mostLevels} mip levels, not ${levels}`;
}

function placementProblem({ data, resource, size, format }: LaunchTexture, launch: Launch): string | undefined {
  if (data.kind !== 'buffer') return undefined;
  if (!launch.buffers.some(({ name }) => name === data.name)) return `the launch has no buffer \`${data.name}\``;
  if (resource !== 'linear' && resource !== 'pitch2D') return 'an array cannot lie in a buffer';
  if (resource === 'linear') return baseRefusal(data.offset)?.reason;
  const rowBytes = size[0] * elementBytes(format);
  if (data.pitch < rowBytes) return `pitch ${data.pitch} is less than a row's ${rowBytes} bytes`;
  return (baseRefusal(data.offset) ?? pitchRefusal(data.pitch))?.reason;
}

export function checkSampler(texture: LaunchTexture): void {
  const reason = textureRefusal(texture)?.reason;
  if (reason) refuse(`CUDA refuses the texture \`${texture.name}\`: ${reason}.`);
}

export function checkDataSize(name: string, bytes: number): void {
  if (bytes > maxDataBytes)
    refuse(`\`${name}\` takes ${bytes} bytes, and data can be given for at most ${maxDataBytes}.`);
}

export function checkLaunch(launch: Launch): void {
  const { grid, block, sharedBytes } = launch;
  checkSize('The grid', grid, largestGrid);
  checkSize('The block', block, largestBlock);
  if (volumeOf(block) > maxThreadsPerBlock)
    refuse(`A block has at most ${maxThreadsPerBlock} threads, not ${volumeOf(block)}.`);
  if (!(sharedBytes >= 0 && sharedBytes <= maxSharedBytes)) {
    refuse(`A block has at most ${maxSharedBytes} bytes of shared memory, not ${sharedBytes}.`);
  }
  for (const buffer of launch.buffers) {
    checkSize(`The buffer \`${buffer.name}\``, buffer.size);
    if (!Number.isSafeInteger(bufferBytes(buffer))) refuse(`The buffer \`${buffer.name}\` is larger than any memory.`);
  }
  for (const texture of launch.textures) {
    checkSize(`The texture \`${texture.name}\``, texture.size);
    checkDataSize(texture.name, levelBytes(texture, 0));
    const problem = shapeProblem(texture) ?? placementProblem(texture, launch);
    if (problem) refuse(`CUDA refuses the texture \`${texture.name}\`: ${problem}.`);
  }
}
