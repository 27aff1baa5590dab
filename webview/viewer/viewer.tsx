// An image with its tools. The texture and the output are each shown in one.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Image } from '../../model/images';
import { counted } from '../../model/counted';
import { clamp } from '../../model/numbers';
import { formatCount, formatValue, formatValues } from '../../model/numerals';
import type { Plane, PlaneStatistics } from '../../model/trace';
import { Button } from '../controls/button';
import { NumberInputs } from '../controls/inputs';
import { panelState, send } from '../host';
import { usedAxes } from '../inspect/describe';
import { changeView, viewOf } from '../selection';
import { useAnswer } from '../use-answer';
import { isPlot, type Point } from './camera';
import { zoomBy } from './gestures';
import { PlaneSelectors } from './plane-selectors';
import { fittedRange, RangeBar } from './range-bar';
import type { Range } from './renderer';
import type { Sketch } from './sketch';
import { type ReadsOverlay, type Source, Stage } from './stage';
import { numbersZoom } from './texel-marks';
import type { Viewport } from './use-viewport';

interface ViewerProps {
  readonly title: string;
  readonly chooser: VNode;
  readonly run: number;
  readonly image: Image;
  readonly plane: Plane;
  readonly viewport: Viewport;
  /** One stage for each. */
  readonly sources: readonly Source[];
  /** The texel whose values are shown while the cursor is elsewhere. */
  readonly picked?: Point;
  readonly reads?: ReadsOverlay;
  readonly countsReads?: boolean;
  readonly annotate?: (sketch: Sketch) => void;
  readonly tools?: ComponentChildren;
  readonly legend?: ComponentChildren;
}

export function describeImage({ size, type, channels }: Pick<Image, 'size' | 'type' | 'channels'>): string {
  const extent = size.slice(0, usedAxes(size)).join('×');
  return `${extent} ${type}${channels > 1 && !type.startsWith('bc') ? `×${channels}` : ''}`;
}

function ZoomTools({ viewport }: { viewport: Viewport }): VNode {
  return (
    <span class="zoom-tools">
      <Button icon="zoomOut" title="Zoom out (-)" onClick={() => zoomBy(viewport, 0.5)} />
      <Button icon="zoomIn" title="Zoom in (+)" onClick={() => zoomBy(viewport, 2)} />
      <Button icon="fit" title="Fit (F)" onClick={() => viewport.setCamera(undefined)} />
      <Button title="One pixel for each texel (1)" onClick={() => viewport.setCamera({ ...viewport.camera, zoom: 1 })}>
        1:1
      </Button>
    </span>
  );
}

function GoTo({ viewport, picked, channels }: { viewport: Viewport; picked?: Point; channels: number }): VNode {
  const { image, camera } = viewport;
  const goTo = ([x, y]: readonly number[]): void => {
    const texel = { x: clamp(x!, 0, image.width - 1), y: clamp(y!, 0, image.height - 1) };
    viewport.setCamera({ x: texel.x + 0.5, y: texel.y + 0.5, zoom: Math.max(camera.zoom, numbersZoom(channels) + 12) });
    viewport.pick(texel);
  };
  const at = [picked?.x ?? 0, picked?.y ?? 0];
  return (
    <span class="go-to">
      <span class="muted">Go to</span>
      <NumberInputs label="Go to" whole min={0} count={isPlot(image) ? 1 : 2} value={at} onChange={goTo} />
    </span>
  );
}

function ChannelToggles({ image, channels }: { image: Image; channels: readonly boolean[] }): VNode {
  return (
    <span class="channels" role="group" aria-label="Channels">
      {channels.map((shown, i) => (
        <Button
          key={i}
          title={`Show the ${'xyzw'[i]} channel`}
          pressed={shown}
          onClick={() => changeView(image, { channels: viewOf(image).value.channels.with(i, !shown) })}
        >
          {'RGBA'[i]}
        </Button>
      ))}
    </span>
  );
}

function Exports({ plane, range }: { plane: Plane; range: Range }): VNode {
  const titles = { png: 'Export this plane as PNG, in the range shown', npy: 'Export the exact values as NPY' };
  return (
    <span class="exports">
      {(['png', 'npy'] as const).map((format) => (
        <Button
          key={format}
          title={titles[format]}
          onClick={() => send({ kind: 'export', request: { format, plane, range } })}
        >
          {format.toUpperCase()}
        </Button>
      ))}
    </span>
  );
}

function NotFinite({ nan, infinite }: PlaneStatistics): VNode {
  return (
    <>
      {nan > 0 && <span class="key nan">{formatCount(nan)} NaN</span>}
      {infinite > 0 && <span class="key infinite">{formatCount(infinite)} Inf</span>}
    </>
  );
}

function ValueAt({ source, plane, texel }: { source: Source; plane: Plane; texel: Point }): VNode | null {
  const tile = useAnswer(source.run, source.query, [
    { ...plane, x: texel.x, y: texel.y, width: 1, height: 1, step: 1 },
  ]);
  if (!tile.value) return null;
  const values = [...tile.value.values];
  return (
    <span title={formatValues(values)}>
      {source.caption && <span class="muted">{source.caption} </span>}
      {tile.value.step > 1 && 'nearby '}
      {plane.kind === 'reads' ? counted(values[0]!, 'read') : formatValues(values, values.length > 2 ? 5 : undefined)}
    </span>
  );
}

function Readout({ run, image, plane, sources, viewport, picked, countsReads }: ViewerProps): VNode {
  const texel = viewport.cursor ?? picked;
  return (
    <output class="readout">
      {!texel && <span class="muted">{describeImage(image)}</span>}
      {texel && (
        <>
          <span class="muted">{isPlot(viewport.image) ? `[${texel.x}]` : `(${texel.x}, ${texel.y})`}</span>
          {sources.map((source, i) => (
            <ValueAt key={i} source={source} plane={plane} texel={texel} />
          ))}
          {countsReads && <ValueAt source={{ run, query: 'tile' }} plane={{ ...plane, kind: 'reads' }} texel={texel} />}
        </>
      )}
    </output>
  );
}

export function Viewer(props: ViewerProps): VNode {
  const { title, run, image, plane, viewport, sources } = props;
  const [goingTo, setGoingTo] = useState(false);
  const view = viewOf(image).value;
  const channels = image.channels === 1 ? [true] : view.channels.slice(0, image.channels);
  const statistics = useAnswer(run, 'statistics', [plane]).value;
  const other = useAnswer(sources.find((source) => source.run !== run)?.run, 'statistics', [plane]).value;
  const range = view.range ?? fittedRange([statistics, other], channels);
  return (
    <section class={sources.length > 1 ? 'viewer double' : 'viewer'} aria-label={title}>
      <div class="toolbar heading">
        <h2>{title}</h2>
        {props.chooser}
        <ZoomTools viewport={viewport} />
        <Button icon="target" title="Go to a texel" pressed={goingTo} onClick={() => setGoingTo(!goingTo)} />
      </div>
      <div class="toolbar tools">
        {props.tools}
        {image.channels > 1 && <ChannelToggles image={image} channels={channels} />}
        <PlaneSelectors image={image} plane={plane} />
        {goingTo && <GoTo viewport={viewport} picked={props.picked} channels={channels.filter(Boolean).length} />}
      </div>
      <div class="stages">
        {sources.map((source, i) => (
          <Stage
            key={i}
            label={`${source.caption ?? title} ${image.name}`}
            source={source}
            plane={plane}
            navigation={viewport}
            channels={channels}
            range={range}
            reads={props.reads}
            annotate={props.annotate}
            onResize={viewport.onResize}
          />
        ))}
        <div class={isPlot(viewport.image) ? 'legend above' : 'legend'}>
          {statistics && <NotFinite {...statistics} />}
          {props.legend}
        </div>
      </div>
      <div class="toolbar status">
        <Readout {...props} />
        {panelState.value?.controls && <Exports plane={plane} range={range} />}
        <span class="muted zoom">{formatValue(viewport.camera.zoom, 2)}×</span>
      </div>
      <RangeBar
        hidden={sources.every((source) => source.range)}
        statistics={statistics}
        range={range}
        automatic={!view.range}
        onChange={(chosen) => changeView(image, { range: chosen })}
      />
    </section>
  );
}
