import type { VNode } from 'preact';
import { blockTypes, channelCounts, plainTypes } from '../../model/format';
import type { LaunchTexture } from '../../model/launch';
import { fullMipChain, isCubemap } from '../../model/layout';
import { addressModes, effectiveAddress, filterModes, type ReadMode, readModes } from '../../model/sampler';
import { resourceKinds, shapes } from '../../model/texture';
import { textureRefusal } from '../../model/validity';
import { Select } from '../controls/inputs';
import { NoticeLine } from '../controls/notice';
import { DataField } from './data-field';
import { bound, ChoiceField, Field, FlagField, Group, NumberField, NumbersField } from './field';

interface FormProps {
  readonly texture: LaunchTexture;
  readonly path: string;
}

const readModeNames: Record<ReadMode, string> = { element: 'element type', normalized: 'normalized float' };

function addressedAxes({ shape }: LaunchTexture): number {
  return shape === '3D' ? 3 : shape.startsWith('1D') ? 1 : 2;
}

function SamplerFields({ texture, path: above }: FormProps): VNode {
  const { sampler } = texture;
  const path = `${above}.sampler`;
  const modes = sampler.address.slice(0, addressedAxes(texture));
  return (
    <>
      <ChoiceField label="Filter" path={`${path}.filter`} value={sampler.filter} options={filterModes} />
      {modes.map((mode, axis) => (
        <ChoiceField
          key={axis}
          label={`Address ${'xyz'[axis]}`}
          path={`${path}.address.${axis}`}
          value={mode}
          options={addressModes}
          describe={(option) => {
            const applied = effectiveAddress(option, sampler.normalizedCoords);
            return applied === option ? option : `${option} (acts as ${applied})`;
          }}
        />
      ))}
      {modes.includes('border') && (
        <NumbersField label="Border" path={`${path}.border`} value={sampler.border} count={texture.format.channels} />
      )}
      <ChoiceField
        label="Coordinates"
        path={`${path}.normalizedCoords`}
        value={sampler.normalizedCoords}
        options={[false, true]}
        describe={(normalized) => (normalized ? 'normalized' : 'texels')}
      />
      <ChoiceField
        label="Read mode"
        path={`${path}.read`}
        value={sampler.read}
        options={readModes}
        describe={(mode) => readModeNames[mode]}
      />
    </>
  );
}

function MipFields({ texture, path: above }: FormProps): VNode {
  const { sampler } = texture;
  const path = `${above}.sampler`;
  return (
    <>
      <NumberField
        label="Mip levels"
        path={`${above}.levels`}
        value={texture.levels}
        whole
        min={1}
        max={fullMipChain(texture)}
      />
      <ChoiceField label="Mip filter" path={`${path}.mipFilter`} value={sampler.mipFilter} options={filterModes} />
      <NumberField label="Mip bias" path={`${path}.mipBias`} value={sampler.mipBias} />
      <NumberField label="Min level" path={`${path}.minLevel`} value={sampler.minLevel} />
      <NumberField label="Max level" path={`${path}.maxLevel`} value={sampler.maxLevel} />
      <NumberField label="Anisotropy" path={`${path}.maxAnisotropy`} value={sampler.maxAnisotropy} whole min={0} />
      <FlagField
        label="Exact trilinear"
        path={`${path}.disableTrilinearOptimization`}
        value={sampler.disableTrilinearOptimization}
      />
    </>
  );
}

export function TextureForm(props: { texture: LaunchTexture; isSurface: boolean; open: boolean }): VNode {
  const { texture, isSurface, open } = props;
  const { name, format, sampler, shape } = texture;
  const path = `textures.${name}`;
  const refusal = isSurface ? undefined : textureRefusal(texture);
  const sides = shape === '1D' ? 1 : shape === '2D' ? 2 : 3;
  return (
    <Group kind={isSurface ? 'Surface' : 'Texture'} name={name} open={open}>
      {refusal && <NoticeLine severity="error" text={`CUDA refuses this: ${refusal.reason}.`} />}
      {!isSurface && <SamplerFields texture={texture} path={path} />}
      <NumbersField label="Size" path={`${path}.size`} value={texture.size} count={sides} whole min={1} />
      <Field label="Format" path={`${path}.format`}>
        <Select {...bound('Type', `${path}.format.type`, format.type)} options={[...plainTypes, ...blockTypes]} />
        <Select
          {...bound('Channels', `${path}.format.channels`, format.channels)}
          options={channelCounts}
          describe={(count) => `× ${count}`}
        />
      </Field>
      <DataField path={`${path}.data`} data={texture.data} />
      {texture.resource === 'mipmapped' && <MipFields texture={texture} path={path} />}
      <Group name="More">
        <ChoiceField label="Resource" path={`${path}.resource`} value={texture.resource} options={resourceKinds} />
        <ChoiceField label="Shape" path={`${path}.shape`} value={shape} options={shapes} />
        <FlagField label="sRGB" path={`${path}.sampler.sRGB`} value={sampler.sRGB} />
        <FlagField label="Block view" path={`${path}.blockView`} value={texture.blockView} />
        {isCubemap(shape) && (
          <FlagField label="Seamless" path={`${path}.sampler.seamlessCubemap`} value={sampler.seamlessCubemap} />
        )}
      </Group>
    </Group>
  );
}
