// Which part of an image a viewer shows, and how texels map to its pixels.
import { clamp } from '../../model/numbers';
import type { Rectangle } from '../../model/unit/texture-unit';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** `x` and `y` are the texel position at the middle of the view; `zoom` is CSS pixels for one texel. */
export interface Camera extends Point {
  readonly zoom: number;
}

/** Texel (x, y) has its top left corner at pixel (left + x * scaleX, top + y * scaleY). */
export interface Projection {
  readonly left: number;
  readonly top: number;
  readonly scaleX: number;
  readonly scaleY: number;
}

/** A rectangle of texels, of which every `step`-th is needed. */
export interface Region extends Rectangle {
  readonly step: number;
}

const margin = 12;
const maxZoom = 320;
const stripHeight = 18;
const overviewSide = 256;

/** An image of one row is drawn as a plot above a strip of its texels. */
export function isPlot(image: Size): boolean {
  return image.height === 1 && image.width > 1;
}

/** `bounds` may take in more than the image. */
export function fit(image: Size, view: Size, bounds: Rectangle = { x: 0, y: 0, ...image }): Camera {
  const room = (pixels: number): number => Math.max(1, pixels - 2 * margin);
  const across = room(view.width) / bounds.width;
  const zoom = Math.min(across, isPlot(image) ? across : room(view.height) / bounds.height, maxZoom);
  return { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2, zoom };
}

export function project(camera: Camera, image: Size, view: Size): Projection {
  const left = view.width / 2 - camera.x * camera.zoom;
  return isPlot(image)
    ? { left, top: view.height - 2 * stripHeight, scaleX: camera.zoom, scaleY: stripHeight }
    : { left, top: view.height / 2 - camera.y * camera.zoom, scaleX: camera.zoom, scaleY: camera.zoom };
}

export function toPixel({ left, top, scaleX, scaleY }: Projection, { x, y }: Point): Point {
  return { x: left + x * scaleX, y: top + y * scaleY };
}

export function toTexels({ left, top, scaleX, scaleY }: Projection, { x, y }: Point): Point {
  return { x: (x - left) / scaleX, y: (y - top) / scaleY };
}

export function isInView(point: Point, camera: Camera, image: Size, view: Size): boolean {
  const { x, y } = toPixel(project(camera, image, view), point);
  return x >= 0 && y >= 0 && x <= view.width && y <= view.height;
}

/** Zooms so that what lies under `anchor`, a pixel of the view, stays there. */
export function zoomAbout(camera: Camera, factor: number, anchor: Point, image: Size, view: Size): Camera {
  const zoom = clamp(camera.zoom * factor, Math.min(1, fit(image, view).zoom / 4), maxZoom);
  const shift = 1 / camera.zoom - 1 / zoom;
  return {
    x: camera.x + (anchor.x - view.width / 2) * shift,
    y: camera.y + (anchor.y - view.height / 2) * shift,
    zoom,
  };
}

/** The texels in view, or undefined where the image lies outside it. */
export function visibleTexels(projection: Projection, image: Size, view: Size): Rectangle | undefined {
  const first = toTexels(projection, { x: 0, y: 0 });
  const last = toTexels(projection, { x: view.width, y: view.height });
  const x = Math.max(0, Math.floor(first.x));
  const y = Math.max(0, Math.floor(first.y));
  const width = Math.min(image.width, Math.ceil(last.x)) - x;
  const height = Math.min(image.height, Math.ceil(last.y)) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

function stepFor(texelsPerValue: number): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(texelsPerValue)));
}

/** The whole image, thinned out to a size that is quick to send. */
export function overviewRegion(image: Size): Region {
  const side = isPlot(image) ? overviewSide * 32 : overviewSide;
  return { x: 0, y: 0, ...image, step: stepFor(Math.max(image.width, image.height) / side) };
}

/**
 * The texels in view, at about one value for each pixel.
 * Its edges lie on multiples of `values` values, so that a small pan stays within it.
 */
export function regionAround(visible: Rectangle, zoom: number, image: Size, values: number): Region {
  const step = stepFor(0.7 / zoom);
  const grain = values * step;
  const x = Math.floor(visible.x / grain) * grain;
  const y = Math.floor(visible.y / grain) * grain;
  const end = (edge: number, limit: number): number => Math.min(limit, Math.ceil(edge / grain) * grain);
  const width = end(visible.x + visible.width, image.width) - x;
  return { x, y, width, height: end(visible.y + visible.height, image.height) - y, step };
}
