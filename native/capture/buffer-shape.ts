// A captured buffer is only bytes. This finds the image that it most likely holds.
import type { Dimensions } from '../../model/launch';

export type Rectangle = readonly [width: number, height: number];

/** `cudaMallocPitch` and the pools of Python libraries round up to this at most. */
const paddingBytes = 512;

/** The first hint that fits exactly wins; then one that fits with padded rows; then rows of `pitch` elements; then a stack. */
export function shapeBuffer(
  elements: number,
  elementBytes: number,
  hints: readonly Rectangle[],
  pitch?: number,
): Dimensions {
  const images = hints.filter(([width, height]) => width > 1 && height > 1);
  const exact = images.find(([width, height]) => width * height === elements);
  if (exact) return [...exact, 1];
  const pitched = images.find(([width, height]) => {
    const rowBytes = (elements / height) * elementBytes;
    return rowBytes === Math.ceil((width * elementBytes) / paddingBytes) * paddingBytes;
  });
  if (pitched) return [elements / pitched[1], pitched[1], 1];
  if (pitch && Number.isInteger(pitch) && elements % pitch === 0) return [pitch, elements / pitch, 1];
  const stacked = images.find(([width, height]) => elements % (width * height) === 0);
  return stacked ? [...stacked, elements / (stacked[0] * stacked[1])] : [elements, 1, 1];
}
