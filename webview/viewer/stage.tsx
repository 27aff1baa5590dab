// One image on screen: WebGL draws its texels, and a second canvas the marks over them.
import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Plane, Tile } from '../../model/trace';
import { useAnswer } from '../use-answer';
import { isPlot, overviewRegion, project, type Region, regionAround, type Size, visibleTexels } from './camera';
import { type Navigation, useGestures } from './gestures';
import { markColours } from './palette';
import { drawPlot } from './plot';
import { type Layer, type Range, Renderer } from './renderer';
import { Sketch } from './sketch';
import { drawGrid, drawNumbers } from './texel-marks';

/** Where a stage gets its values. */
export interface Source {
  readonly run: number;
  readonly query: 'tile' | 'differenceTile';
  readonly caption?: string;
  /** In place of the viewer's own. */
  readonly range?: Range;
}

export interface ReadsOverlay {
  readonly heat: boolean;
  readonly unread: boolean;
  readonly most: number;
}

interface StageProps {
  readonly label: string;
  readonly source: Source;
  readonly plane: Plane;
  readonly navigation: Navigation;
  readonly channels: readonly boolean[];
  readonly range: Range;
  readonly reads?: ReadsOverlay;
  readonly annotate?: (sketch: Sketch) => void;
  readonly onResize: (size: Size) => void;
}

/** The editor changes its theme by changing the body's classes, and what is drawn in its colours must follow. */
const theme = signal(document.body.className);
new MutationObserver(() => (theme.value = document.body.className)).observe(document.body, { attributes: true });

export function regionInView({ camera, image, view }: Navigation, grain: number): Region | undefined {
  const visible = visibleTexels(project(camera, image, view), image, view);
  return visible && regionAround(visible, camera.zoom * devicePixelRatio, image, grain);
}

function useTiles(
  source: Source | undefined,
  plane: Plane,
  navigation: Navigation,
): { overview?: Tile; detail?: Tile; refusal?: string } {
  const query = source?.query ?? 'tile';
  const whole = overviewRegion(navigation.image);
  const part = regionInView(navigation, 64);
  const overview = useAnswer(source?.run, query, [{ ...plane, ...whole }]);
  const detail = useAnswer(source?.run, query, part && part.step < whole.step ? [{ ...plane, ...part }] : undefined);
  return { overview: overview.value, detail: detail.value, refusal: overview.refusal };
}

function resize(canvas: HTMLCanvasElement, view: Size): void {
  const [width, height] = [Math.round(view.width * devicePixelRatio), Math.round(view.height * devicePixelRatio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** Undefined at first, and null where the browser has no WebGL2. */
function useRenderer(canvas: { current: HTMLCanvasElement | null }): Renderer | null | undefined {
  const [renderer, setRenderer] = useState<Renderer | null>();
  useLayoutEffect(() => {
    const gl = canvas.current!.getContext('webgl2', { antialias: false, preserveDrawingBuffer: true });
    const create = (): void => setRenderer(gl && new Renderer(gl));
    canvas.current!.addEventListener('webglcontextlost', (event) => event.preventDefault());
    canvas.current!.addEventListener('webglcontextrestored', create);
    create();
    // Browsers allow few contexts at a time, and collect unused ones late.
    return () => gl?.getExtension('WEBGL_lose_context')?.loseContext();
  }, []);
  return renderer;
}

export function Stage(props: StageProps): VNode {
  const { source, plane, navigation, channels, reads } = props;
  const texels = useRef<HTMLCanvasElement>(null);
  const marks = useRef<HTMLCanvasElement>(null);
  const renderer = useRenderer(texels);
  const values = useTiles(source, plane, navigation);
  const counts = useTiles(reads && source, { ...plane, kind: 'reads' }, navigation);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width, height } = entry!.contentRect;
      props.onResize({ width, height });
    });
    observer.observe(marks.current!);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const { camera, cursor, image, view } = navigation;
    const projection = project(camera, image, view);
    const range = source.range ?? props.range;
    const layers: Layer[] = [{ ...values, mode: source.query === 'tile' ? 'values' : 'signed', range }];
    if (reads) layers.push({ ...counts, mode: 'reads', range: [0, reads.most] });
    resize(texels.current!, view);
    resize(marks.current!, view);
    renderer?.draw({ image, projection, layers, channels, heat: false, unread: false, ...reads }, devicePixelRatio);

    const context = marks.current!.getContext('2d')!;
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    const sketch = new Sketch(context, projection, view, visibleTexels(projection, image, view));
    const tile = values.detail ?? values.overview;
    drawGrid(sketch);
    if (tile && isPlot(image)) drawPlot(sketch, tile, channels, range);
    props.annotate?.(sketch);
    if (tile && !isPlot(image)) drawNumbers(sketch, tile, channels);
    if (cursor) sketch.frame(cursor, markColours.picked, 1);
  });

  const problem = renderer === null ? 'Images need WebGL2, which is turned off here.' : values.refusal;
  return (
    <div
      class="stage"
      role="application"
      tabIndex={0}
      aria-label={props.label}
      aria-description="Arrows move, Enter picks, plus and minus zoom, F fits."
      data-theme={theme.value}
      {...useGestures(navigation)}
    >
      <canvas ref={texels} class="texels" />
      <canvas ref={marks} class="marks" />
      {source.caption && <span class="caption">{source.caption}</span>}
      {problem && <p class="empty">{problem}</p>}
    </div>
  );
}
