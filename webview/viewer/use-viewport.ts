import { useState } from 'preact/hooks';
import type { Image } from '../../model/images';
import { levelSize } from '../../model/layout';
import type { Plane } from '../../model/trace';
import type { Rectangle } from '../../model/unit/texture-unit';
import { changeView, viewOf } from '../selection';
import { fit, type Point, type Size } from './camera';
import type { Navigation } from './gestures';

export interface Viewport extends Navigation {
  readonly onResize: (size: Size) => void;
}

/** The camera and cursor of one plane, shared by all the stages that show it. */
export function useViewport(image: Image, plane: Plane, pick: (texel: Point) => void, bounds?: Rectangle): Viewport {
  const [view, onResize] = useState<Size>({ width: 1, height: 1 });
  const [cursor, setCursor] = useState<Point>();
  const [width, height] = levelSize(image, plane.level);
  return {
    image: { width, height },
    view,
    camera: viewOf(image).value.camera ?? fit({ width, height }, view, bounds),
    cursor: cursor && cursor.x < width && cursor.y < height ? cursor : undefined,
    setCamera: (camera) => changeView(image, { camera }),
    setCursor: (texel) => setCursor((old) => (old?.x === texel?.x && old?.y === texel?.y ? old : texel)),
    pick,
    onResize,
  };
}
