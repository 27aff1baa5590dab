// Turns the pointer and the keyboard into moves of the camera and the cursor.
import { useRef } from 'preact/hooks';
import { clamp } from '../../model/numbers';
import { type Camera, isInView, isPlot, type Point, project, type Size, toTexels, zoomAbout } from './camera';

export interface Navigation {
  readonly image: Size;
  readonly view: Size;
  readonly camera: Camera;
  readonly cursor: Point | undefined;
  /** Undefined fits the image to the view. */
  setCamera(camera: Camera | undefined): void;
  setCursor(texel: Point | undefined): void;
  pick(texel: Point): void;
}

interface Handlers {
  onPointerDown(event: PointerEvent): void;
  onPointerMove(event: PointerEvent): void;
  onPointerUp(event: PointerEvent): void;
  onPointerLeave(): void;
  onWheel(event: WheelEvent): void;
  onKeyDown(event: KeyboardEvent): void;
}

/** Pixels that a press may move and still be a click. */
const clickSlop = 4;

const arrows: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export function zoomBy(navigation: Navigation, factor: number, anchor?: Point): void {
  const { camera, image, view } = navigation;
  navigation.setCamera(zoomAbout(camera, factor, anchor ?? { x: view.width / 2, y: view.height / 2 }, image, view));
}

function pixelOf(event: MouseEvent): Point {
  const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

function texelUnder({ camera, image, view }: Navigation, pixel: Point): Point | undefined {
  const at = toTexels(project(camera, image, view), pixel);
  const texel = { x: Math.floor(at.x), y: isPlot(image) ? 0 : Math.floor(at.y) };
  return texel.x >= 0 && texel.y >= 0 && texel.x < image.width && texel.y < image.height ? texel : undefined;
}

function nearestTexel({ image }: Navigation, { x, y }: Point): Point {
  return { x: clamp(Math.floor(x), 0, image.width - 1), y: clamp(Math.floor(y), 0, image.height - 1) };
}

function moveCursor(navigation: Navigation, direction: Point, distance: number): void {
  const { camera, cursor, image, view } = navigation;
  const from = cursor ?? camera;
  const texel = nearestTexel(navigation, { x: from.x + direction.x * distance, y: from.y + direction.y * distance });
  const centre = { x: texel.x + 0.5, y: texel.y + 0.5 };
  navigation.setCursor(texel);
  if (!isInView(centre, camera, image, view)) navigation.setCamera({ ...camera, ...centre });
}

/** Whether the key meant something. */
function press(navigation: Navigation, { key, shiftKey }: KeyboardEvent): boolean {
  const { camera, cursor } = navigation;
  const arrow = arrows[key];
  if (arrow) moveCursor(navigation, arrow, shiftKey ? Math.max(2, Math.round(64 / camera.zoom)) : 1);
  else if (key === 'Enter' || key === ' ') navigation.pick(cursor ?? nearestTexel(navigation, camera));
  else if (key === '+' || key === '=' || key === '-') {
    const centred = cursor ? { ...camera, x: cursor.x + 0.5, y: cursor.y + 0.5 } : camera;
    zoomBy({ ...navigation, camera: centred }, key === '-' ? 0.5 : 2);
  } else if (key === 'f') navigation.setCamera(undefined);
  else if (key === '1') navigation.setCamera({ ...camera, zoom: 1 });
  else return false;
  return true;
}

export function useGestures(navigation: Navigation): Handlers {
  const drag = useRef<{ start: Point; camera: Camera; moved: boolean } | undefined>(undefined);
  return {
    onPointerDown(event) {
      if (event.button > 1) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      drag.current = { start: pixelOf(event), camera: navigation.camera, moved: false };
    },
    onPointerMove(event) {
      const pixel = pixelOf(event);
      if (!drag.current || event.buttons === 0) return navigation.setCursor(texelUnder(navigation, pixel));
      const { start, camera } = drag.current;
      const [right, down] = [pixel.x - start.x, pixel.y - start.y];
      drag.current.moved ||= Math.hypot(right, down) > clickSlop;
      if (!drag.current.moved) return;
      navigation.setCamera({ ...camera, x: camera.x - right / camera.zoom, y: camera.y - down / camera.zoom });
    },
    onPointerUp(event) {
      const texel = texelUnder(navigation, pixelOf(event));
      if (texel && drag.current?.moved === false) navigation.pick(texel);
      drag.current = undefined;
    },
    onPointerLeave() {
      navigation.setCursor(undefined);
    },
    onWheel(event) {
      event.preventDefault();
      zoomBy(navigation, 2 ** (-clamp(event.deltaY, -120, 120) / 240), pixelOf(event));
    },
    onKeyDown(event) {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && press(navigation, event)) event.preventDefault();
    },
  };
}
