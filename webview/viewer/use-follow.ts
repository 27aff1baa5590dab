import { useLayoutEffect } from 'preact/hooks';
import type { FetchRecord, Plane } from '../../model/trace';
import type { Listing } from '../inspect/use-listing';
import { changeView, shownTexture, toFollow } from '../selection';
import { type Camera, clamp, isInView, isPlot, type Point } from './camera';
import { finestLevel, landing } from './fetch-marks';
import type { Navigation } from './gestures';

const closestZoom = 80;
/** Texels kept in view around the fetches. */
const surround = 2;

/** Where a fetch read, which is not where it landed if it was wrapped or clamped. */
function readAt({ footprint }: FetchRecord): Point | undefined {
  const tap = footprint?.taps.find(({ border }) => !border);
  if (tap && footprint!.axes.some((axis) => axis.outOfRange)) return { x: tap.x + 0.5, y: tap.y + 0.5 };
  const point = footprint && landing(footprint);
  return point && Number.isFinite(point.x + point.y) ? point : undefined;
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
export function useFollow({ page, chosen, pending }: Listing, plane: Plane, navigation: Navigation): void {
  const wanted = toFollow.value;
  useLayoutEffect(() => {
    const { camera, image, view } = navigation;
    if (!wanted || pending || view.width <= 1) return;
    const point = chosen && readAt(chosen);
    if (!page || !chosen?.footprint || !point) return void (toFollow.value = undefined);
    // Each of these turns renders the viewer anew, and so comes back here.
    if (chosen.texture !== plane.name) return void (shownTexture.value = chosen.texture);
    const level = finestLevel(chosen.footprint);
    const taps = chosen.footprint.taps.filter((tap) => tap.level === level && !tap.border);
    const z = taps.toSorted((a, b) => b.weight - a.weight)[0]?.z ?? plane.z;
    if (level !== plane.level || z !== plane.z) return changeView(plane, { level, z });

    toFollow.value = undefined;
    if (wanted === 'all') {
      const here = page.fetches.filter(
        ({ texture, footprint }) => texture === plane.name && footprint && finestLevel(footprint) === level,
      );
      navigation.setCamera(
        cameraOn(
          here.flatMap((fetch) => readAt(fetch) ?? []),
          navigation,
        ),
      );
    } else if (!isInView(point, camera, image, view)) navigation.setCamera({ ...camera, ...point });
  });
}
