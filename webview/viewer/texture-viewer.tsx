// A texture, under what the kernel did with it.
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { findImage, type Image } from '../../model/images';
import { levelSize } from '../../model/layout';
import { counted } from '../../model/counted';
import { formatCount, formatShare } from '../../model/numerals';
import { Button } from '../controls/button';
import { Select } from '../controls/inputs';
import { persistent } from '../host';
import type { Listing } from '../inspect/use-listing';
import type { Run } from '../messages';
import { pick, setPick, shownTexture } from '../selection';
import { useAnswer } from '../use-answer';
import { boundsAround, drawFetches, drawOutside, drawPoints } from './fetch-marks';
import { markColours } from './palette';
import { shownPlane } from './plane-selectors';
import type { Sketch } from './sketch';
import { regionInView } from './stage';
import { useFollow } from './use-follow';
import { useViewport } from './use-viewport';
import { Viewer } from './viewer';

const overlayButtons = {
  heat: ['Heat', 'Colour each texel by how often it was read'],
  unread: ['Unread', 'Hatch the texels that were never read'],
  points: ['Points', 'Show where the fetches landed, in the colour of their site'],
  outside: ['Outside', 'Show fetches out of range, and where they were sent'],
} as const;

type Overlays = Partial<Record<keyof typeof overlayButtons, boolean>>;

const overlays = persistent<Overlays>('overlays', { unread: true, points: true });

/** From afar a sample of the whole plane is drawn, thin enough to see through; from close by, those in view. */
const pointLimits = { asked: 8192, far: 500, near: 20_000, nearZoom: 12 };

function OverlayToggles(): VNode {
  const names = Object.keys(overlayButtons) as (keyof Overlays)[];
  return (
    <span role="group" aria-label="Overlays">
      {names.map((name) => (
        <Button
          key={name}
          title={overlayButtons[name][1]}
          pressed={overlays.value[name] ?? false}
          onClick={() => (overlays.value = { ...overlays.value, [name]: !overlays.value[name] })}
        >
          {overlayButtons[name][0]}
        </Button>
      ))}
    </span>
  );
}

function TextureView({ run, image, listing }: { run: Run; image: Image; listing: Listing }): VNode {
  const plane = shownPlane(image);
  const { name, level, z } = plane;
  const [width, height] = levelSize(image, level);
  const { heat = false, unread = false, points, outside } = run.summary ? overlays.value : {};
  const readCounts = useAnswer(run.id, 'statistics', heat || unread ? [{ ...plane, kind: 'reads' }] : undefined);
  const reads = readCounts.value;

  const withBorder = { name, level, z, x: -1, y: -1, width: width + 1, height: height + 1 };
  const strayFilter = { texels: withBorder, outOfRangeOnly: true };
  const strays = useAnswer(run.id, 'points', outside ? [strayFilter, pointLimits.asked] : undefined).value;
  const bounds = useMemo(() => strays && boundsAround(strays, { width, height }), [strays]);
  const viewport = useViewport(image, plane, (texel) => setPick({ kind: 'texel', plane, ...texel }), bounds);
  useFollow(listing, plane, viewport);

  const near = viewport.camera.zoom >= pointLimits.nearZoom;
  const texels = near ? { ...withBorder, ...regionInView(viewport, 8) } : withBorder;
  const limit = near ? pointLimits.near : pointLimits.asked;
  // The fetches of a pick take the place of the others.
  const landed = useAnswer(run.id, 'points', points && !listing.filter ? [{ texels }, limit] : undefined).value;
  const drawn = Math.min(landed?.sites.length ?? 0, near ? Infinity : pointLimits.far);

  const picked = pick.value?.kind === 'texel' ? pick.value : undefined;
  const pickedHere = picked?.plane.name === name && picked.plane.level === level && picked.plane.z === z;
  const annotate = (sketch: Sketch): void => {
    if (landed) drawPoints(sketch, landed, drawn);
    if (strays) drawOutside(sketch, strays);
    drawFetches(sketch, image, plane, listing);
    if (pickedHere) sketch.frame(picked, markColours.picked, 2);
  };

  const names = run.launch.textures.map((texture) => texture.name);
  return (
    <Viewer
      title="Texture"
      chooser={<Select label="Texture" value={name} options={names} onChange={(to) => (shownTexture.value = to)} />}
      run={run.id}
      image={image}
      plane={plane}
      viewport={viewport}
      sources={[{ run: run.id, query: 'tile' }]}
      picked={pickedHere ? picked : undefined}
      reads={reads && { heat, unread, most: reads.max }}
      countsReads={run.summary !== undefined}
      annotate={annotate}
      tools={run.summary && <OverlayToggles />}
      legend={
        <>
          {heat && reads && <span class="key heat">up to {counted(reads.max, 'read')}</span>}
          {unread && reads && reads.zeros > 0 && (
            <span class="key unread">{formatShare(reads.zeros, width * height)} never read</span>
          )}
          {heat && readCounts.refusal && <span class="key">Reads were not counted here</span>}
          {landed && drawn < landed.total && (
            <span class="key">
              {formatCount(drawn)} of {formatCount(landed.total)} points
            </span>
          )}
          {strays && <span class="key outside">{formatCount(strays.total)} out of range</span>}
        </>
      }
    />
  );
}

export function TextureViewer({ run, listing }: { run: Run; listing: Listing }): VNode | null {
  const { textures } = run.launch;
  const texture = textures.find(({ name }) => name === shownTexture.value) ?? textures[0];
  const image = texture && findImage(run.launch, { kind: 'texture', name: texture.name });
  return image ? <TextureView key={image.name} run={run} image={image} listing={listing} /> : null;
}
