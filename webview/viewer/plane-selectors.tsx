import type { VNode } from 'preact';
import type { Image } from '../../model/images';
import { cubeFaces, isCubemap, levelSize } from '../../model/layout';
import type { Plane } from '../../model/trace';
import { NumberInput, Select } from '../controls/inputs';
import { faceNames } from '../inspect/describe';
import { changeView, viewOf } from '../selection';

/** The plane that the user chose, or the nearest that the image still has. */
export function shownPlane(image: Image): Plane {
  const view = viewOf(image).value;
  const level = Math.min(view.level, image.levels - 1);
  const [, , depth] = levelSize(image, level);
  const z = Math.min(view.z ?? (image.shape === '3D' ? depth >> 1 : 0), depth - 1);
  return { kind: image.kind, name: image.name, level, z };
}

/** Keeps the same part of the image in view, though its texels change size. */
function changeLevel(image: Image, { level: from, z }: Plane, level: number): void {
  const { camera } = viewOf(image).value;
  const [before, after] = [levelSize(image, from), levelSize(image, level)];
  const [across, down, deep] = [after[0] / before[0], after[1] / before[1], after[2] / before[2]];
  const moved = camera && { x: camera.x * across, y: camera.y * down, zoom: camera.zoom / across };
  changeView(image, { level, z: Math.floor(z * deep), camera: moved });
}

function Slider(props: { label: string; value: number; count: number; onChange: (value: number) => void }): VNode {
  const { label, value, count, onChange } = props;
  return (
    <span class="slider">
      <span class="muted">{label}</span>
      <input
        type="range"
        aria-label={`${label} slider`}
        max={count - 1}
        value={value}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
      <NumberInput label={label} whole min={0} max={count - 1} value={value} onChange={onChange} />
    </span>
  );
}

export function PlaneSelectors({ image, plane }: { image: Image; plane: Plane }): VNode {
  const faces = isCubemap(image.shape) ? cubeFaces : 1;
  const layers = levelSize(image, plane.level)[2] / faces;
  const [layer, face] = [Math.floor(plane.z / faces), plane.z % faces];
  return (
    <>
      {image.levels > 1 && (
        <Select
          label="Mip level"
          value={plane.level}
          options={[...Array(image.levels).keys()]}
          describe={(level) => `Mip ${level}: ${levelSize(image, level).slice(0, 2).join('×')}`}
          onChange={(level) => changeLevel(image, plane, level)}
        />
      )}
      {faces > 1 && (
        <Select
          label="Face"
          value={face}
          options={[...faceNames.keys()]}
          describe={(option) => `Face ${faceNames[option]}`}
          onChange={(chosen) => changeView(image, { z: layer * faces + chosen })}
        />
      )}
      {layers > 1 && (
        <Slider
          label={image.shape === '3D' ? 'Slice' : 'Layer'}
          value={layer}
          count={layers}
          onChange={(chosen) => changeView(image, { z: chosen * faces + face })}
        />
      )}
    </>
  );
}
