import { useLayoutEffect } from 'preact/hooks';
import { clamp } from '../../model/numbers';
import type { Plane } from '../../model/trace';
import type { ListedFetch, Listing } from '../inspect/use-listing';
import { changeView, shownTexture, toFollow } from '../selection';
import { type Camera, isInView, isPlot, type Point } from './camera';
import type { Navigation } from './gestures';

const closestZoom = 80;
/** Texels kept in view around the fetches. */
const surround = 3;

/** Where a fetch read, which is not where it landed if it was wrapped or clamped. */
function readAt({ landing: { x, y, sentTo, outOfRange } }: ListedFetch): Point | undefined {
  if (outOfRange && Math.min(...sentTo) >= 0) return { x: sentTo[0] + 0.5, y: sentTo[1] + 0.5 };
  return Number.isFinite(x + y) ? { x, y } : undefined;
}

function cameraOn(points: readonly Point[], { image, view }: Navigation): Camera {
  const span = (axis: keyof Point): { middle: number; length: number } => {
    const along = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...along), Math.max(...along)];
    return { middle: (low + high) / 2, length: high - low + surround };
  };
  const [across, down] = [span('x'), span('y')];
  const zoom = Math.min(view.width / across.length, isPlot(image) ? Infinity : view.height / down.length);
  return { x: across.middle, y: down.middle, zoom: clamp(zoom, 0.01, closestZoom) };
}

/** After a pick, turns to the texture, level and slice that the chosen fetch read, and brings it into view. */
export function useFollow({ fetches, chosen, pending }: Listing, plane: Plane, navigation: Navigation): void {
  const wanted = toFollow.value;
  useLayoutEffect(() => {
    const { camera, image, view } = navigation;
    if (!wanted || pending || view.width <= 1) return;
    const point = chosen && readAt(chosen);
    if (!point) return void (toFollow.value = undefined);
    // Each of these turns renders the viewer anew, and so comes back here.
    if (chosen.texture !== plane.name) return void (shownTexture.value = chosen.texture);
    const { level, footprint } = chosen;
    const taps = footprint?.taps.filter((tap) => tap.level === level && !tap.border) ?? [];
    const z = taps.toSorted((a, b) => b.weight - a.weight)[0]?.z ?? plane.z;
    if (level !== plane.level || z !== plane.z) return changeView(plane, { level, z });

    toFollow.value = undefined;
    if (wanted === 'all') {
      const here = fetches.filter((fetch) => fetch.texture === plane.name && fetch.level === level);
      navigation.setCamera(
        cameraOn(
          here.flatMap((fetch) => readAt(fetch) ?? []),
          navigation,
        ),
      );
    } else if (!isInView(point, camera, image, view)) navigation.setCamera({ ...camera, ...point });
  });
}
