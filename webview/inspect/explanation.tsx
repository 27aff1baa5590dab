// One fetch, worked through: from its coordinates to its texels, and from their weights to its value.
import type { VNode } from 'preact';
import type { LaunchTexture } from '../../model/launch';
import { cubeFaces, isCubemap } from '../../model/layout';
import { formatValue, formatValues } from '../../model/numerals';
import type { Footprint, Tap } from '../../model/unit/footprint';
import { NoticeLine, SourceLink } from '../controls/notice';
import type { Run } from '../messages';
import { describeArguments, describeAxis, describeWeight, faceNames, usedAxes } from './describe';
import { mergedTaps } from './merged-taps';
import { Swatch } from './swatch';
import type { ListedFetch } from './use-listing';

function describeTap(tap: Tap, { shape, size, levels }: LaunchTexture): string {
  if (tap.border) return 'border';
  const position = isCubemap(shape)
    ? `${faceNames[tap.z % cubeFaces]} ${formatValues([tap.x, tap.y])}`
    : formatValues([tap.x, tap.y, tap.z].slice(0, usedAxes(size)));
  return levels > 1 ? `${position} mip ${tap.level}` : position;
}

function Taps(props: { footprint: Footprint; texture: LaunchTexture; gathered: number | undefined }): VNode {
  const { footprint, texture, gathered } = props;
  const channels = (values: readonly number[]): number[] =>
    gathered === undefined ? values.slice(0, texture.format.channels) : values.slice(gathered, gathered + 1);
  const taps = gathered === undefined ? mergedTaps(footprint.taps) : footprint.taps;
  const blends = gathered === undefined && taps.length > 1;
  // Several channels leave no room for each texel's share.
  const showsShares = blends && texture.format.channels === 1;
  const digits = blends && !showsShares ? 3 : 6;
  const sum = [0, 1, 2, 3].map((i) => taps.reduce((total, tap) => total + tap.weight * tap.value[i]!, 0));
  return (
    <table class="taps" aria-label="Texels read">
      <thead>
        <tr>
          <th>Texel</th>
          <th>Value</th>
          {blends && <th>× Weight</th>}
          {showsShares && <th>= Share</th>}
        </tr>
      </thead>
      <tbody>
        {taps.map((tap, i) => (
          <tr key={i}>
            <td>{describeTap(tap, texture)}</td>
            <td>{formatValues(channels(tap.value), digits)}</td>
            {blends && <td>{describeWeight(tap.weight)}</td>}
            {showsShares && <td>{formatValue(tap.value[0]! * tap.weight, digits)}</td>}
          </tr>
        ))}
      </tbody>
      {blends && (
        <tfoot>
          <tr>
            <td colSpan={showsShares ? 3 : 1}>Sum</td>
            <td colSpan={showsShares ? 1 : 2}>{formatValues(channels(sum), digits)}</td>
          </tr>
        </tfoot>
      )}
    </table>
  );
}

export function Explanation({ run, record }: { run: Run; record: ListedFetch }): VNode {
  const { footprint, value, function: fetch } = record;
  const texture = run.launch.textures.find(({ name }) => name === record.texture);
  const executor = run.summary?.backend.toUpperCase();
  return (
    <div class="explanation" role="region" aria-label="Explanation">
      <div class="call">
        <Swatch site={record.site} />
        <code>
          {fetch.name}({record.texture ?? '?'}, {describeArguments(record)})
        </code>
        <SourceLink at={record.source} />
      </div>
      {footprint && (
        <dl class="axes">
          {footprint.axes.map((axis, i) => (
            <div key={i}>
              <dt>{'xyz'[i]}</dt>
              <dd>{describeAxis(axis)}</dd>
            </div>
          ))}
          {texture && texture.levels > 1 && (
            <div>
              <dt>mip</dt>
              <dd>{formatValue(footprint.level, 4)}</dd>
            </div>
          )}
        </dl>
      )}
      {footprint && texture && footprint.taps.length > 0 && (
        <Taps
          footprint={footprint}
          texture={texture}
          gathered={fetch.variant === 'gather' ? record.at.component : undefined}
        />
      )}
      <p class="result">
        The {executor} {fetch.variant === 'surfaceWrite' ? 'wrote' : 'returned'} <b>{formatValues(value)}</b>
      </p>
      {!texture && <NoticeLine severity="warning" text="The handle is no texture of this launch." />}
      {footprint?.taps.length === 0 && <NoticeLine severity="warning" text="It read no texel." />}
      {footprint && record.disagrees && (
        <NoticeLine
          severity="warning"
          text={`The model disagrees: it gives ${formatValues(footprint.value.slice(0, value.length))}.`}
        />
      )}
    </div>
  );
}
