// The launch as a form. Each change reruns the kernel.
import type { VNode } from 'preact';
import { type Launch, type LaunchBuffer, type NamedValue, scalarTypes } from '../../model/launch';
import { Button } from '../controls/button';
import { Select } from '../controls/inputs';
import { send } from '../host';
import type { Controls } from '../messages';
import { DataField } from './data-field';
import { ChoiceField, Group, NumberField, NumbersField } from './field';
import { isOnlySurface } from './surfaces';
import { TextureForm } from './texture-form';
import { ValueFields } from './value-fields';

/** Of many textures only the first few start unfolded. */
const openTextures = 2;

function Values({ name, path, values }: { name: string; path: string; values: readonly NamedValue[] }): VNode | null {
  if (values.length === 0) return null;
  return (
    <Group name={name} open>
      {values.map((named) => (
        <ValueFields key={named.name} label={named.name} path={`${path}.${named.name}`} value={named.value} />
      ))}
    </Group>
  );
}

function BufferForm({ buffer }: { buffer: LaunchBuffer }): VNode {
  const path = `buffers.${buffer.name}`;
  return (
    <Group kind="Buffer" name={buffer.name}>
      <NumbersField label="Size" path={`${path}.size`} value={buffer.size} whole min={1} />
      <ChoiceField label="Type" path={`${path}.type`} value={buffer.type} options={scalarTypes} />
      <NumberField label="Channels" path={`${path}.channels`} value={buffer.channels} whole min={1} />
      <DataField path={`${path}.data`} data={buffer.data} />
    </Group>
  );
}

function LaunchTools({ controls }: { controls: Controls }): VNode | null {
  const { instantiations, instantiation, changed, saved } = controls;
  if (instantiations.length === 0 && changed.length === 0 && saved !== false) return null;
  return (
    <div class="toolbar">
      {instantiations.length > 0 && (
        <Select
          label="Instantiation"
          value={instantiation!}
          options={instantiations}
          onChange={(chosen) => send({ kind: 'instantiate', instantiation: chosen })}
        />
      )}
      {saved === false && (
        <Button
          icon="save"
          title="Save these settings in texelscope.launch.json"
          onClick={() => send({ kind: 'save' })}
        >
          Save settings
        </Button>
      )}
      {changed.length > 0 && (
        <Button icon="reset" title="Reset every setting" onClick={() => send({ kind: 'reset' })}>
          Reset all
        </Button>
      )}
    </div>
  );
}

export function LaunchPane({
  launch,
  controls,
}: {
  launch: Launch | undefined;
  controls: Controls | undefined;
}): VNode {
  return (
    <div class="launch">
      {launch && (
        <div class="groups">
          {launch.textures.map((texture, i) => (
            <TextureForm
              key={texture.name}
              texture={texture}
              isSurface={isOnlySurface(texture, launch)}
              open={i < openTextures}
            />
          ))}
          <Values name="Arguments" path="arguments" values={launch.arguments} />
          <Values name="Variables" path="symbols" values={launch.symbols} />
          <Group name="Threads" open>
            <NumbersField label="Grid" path="grid" value={launch.grid} whole min={1} />
            <NumbersField label="Block" path="block" value={launch.block} whole min={1} />
            <NumberField label="Shared bytes" path="sharedBytes" value={launch.sharedBytes} whole min={0} />
          </Group>
          {launch.buffers.map((buffer) => (
            <BufferForm key={buffer.name} buffer={buffer} />
          ))}
        </div>
      )}
      {controls && <LaunchTools controls={controls} />}
    </div>
  );
}
