// What the kernel wrote, alone or against a pinned run.
import type { VNode } from 'preact';
import { findImage, type Image, imageKey, resultImages } from '../../model/images';
import { counted } from '../../model/counted';
import { formatCount, formatValue } from '../../model/numerals';
import type { Dimensions } from '../../model/launch';
import type { Difference } from '../../model/trace';
import type { Rectangle } from '../../model/unit/texture-unit';
import { Button } from '../controls/button';
import { Select } from '../controls/inputs';
import { panelState, persistent, send } from '../host';
import { outputsOf, type Run } from '../messages';
import { changeView, pick, setPick } from '../selection';
import { useAnswer } from '../use-answer';
import type { Point } from './camera';
import { markColours } from './palette';
import { shownPlane } from './plane-selectors';
import type { Sketch } from './sketch';
import type { Source } from './stage';
import { useViewport } from './use-viewport';
import { describeImage, Viewer } from './viewer';

/** In widths. */
const tallest = 16;

const comparisons = ['Side by side', 'Difference', 'Current only'] as const;
const comparison = persistent<(typeof comparisons)[number]>('comparison', 'Side by side');
const shownOutput = persistent<string | undefined>('output', undefined);

interface OutputProps {
  readonly run: Run;
  readonly pinned: Run | undefined;
}

const wordsAgainst = {
  pinned: { earlier: 'Pinned', later: 'Current', whole: 'the pinned run' },
  captured: { earlier: 'Captured', later: 'Replay', whole: 'the captured output' },
};

function wordsFor(pinned: Run): (typeof wordsAgainst)['pinned'] {
  return wordsAgainst[pinned.capturedOutputs ? 'captured' : 'pinned'];
}

function describeDifference({ compared, differing, maxAbsolute }: Difference, pinned: Run): string {
  if (differing === 0) return `Identical to ${wordsFor(pinned).whole}`;
  return `${formatCount(differing)} of ${counted(compared, 'value')} differ, by up to ${formatValue(maxAbsolute, 4)}`;
}

function sourcesFor(run: Run, pinned: Run | undefined, difference: Difference | undefined): Source[] {
  if (!pinned || comparison.value === 'Current only') return [{ run: run.id, query: 'tile' }];
  const { earlier, later } = wordsFor(pinned);
  if (comparison.value === 'Difference') {
    const most =
      difference && difference.maxAbsolute > 0 && difference.maxAbsolute < Infinity ? difference.maxAbsolute : 1;
    return [
      { run: run.id, query: 'differenceTile', caption: `${later} − ${earlier.toLowerCase()}`, range: [-most, most] },
    ];
  }
  return [
    { run: pinned.id, query: 'tile', caption: earlier },
    { run: run.id, query: 'tile', caption: later },
  ];
}

/** A scratch buffer may be far longer than the image at its start, and would fit the view only as a line. */
function topOfTall({ size: [width, height] }: Image): Rectangle | undefined {
  return height > tallest * width ? { x: 0, y: 0, width, height: width } : undefined;
}

/** Many kernels pack a colour into one integer, which is only noise as a number. */
function UnpackToggle({ image: { kind, name, type, channels } }: { image: Image }): VNode | null {
  const controls = panelState.value?.controls;
  if (kind !== 'buffer' || !controls?.runnable) return null;
  const isUnpacked = type === 'u8' && channels === 4 && controls.changed.includes(`buffers.${name}.type`);
  if (!isUnpacked && !(['u32', 's32'].includes(type) && channels === 1)) return null;
  return (
    <Button
      title="Show each 32-bit value as four bytes of colour"
      pressed={isUnpacked}
      onClick={() => send({ kind: 'unpack', buffer: name, unpacked: !isUnpacked })}
    >
      As colour
    </Button>
  );
}

function OutputView({ run, pinned, image, chooser }: OutputProps & { image: Image; chooser: VNode }): VNode {
  const plane = shownPlane(image);
  const { kind, name, z } = plane;
  const pickable = run.pickable?.[imageKey(image)];
  const pickAt = ({ x, y }: Point): void => {
    const distance = (to: Dimensions): number => Math.hypot(to[0] - x, to[1] - y, to[2] - z);
    const position = pickable?.toSorted((a, b) => distance(a) - distance(b))[0] ?? [x, y, z];
    changeView(image, { z: position[2] });
    setPick({ kind: 'pixel', image: { kind, name }, position });
  };
  const viewport = useViewport(image, plane, pickAt, topOfTall(image));
  const before = pinned && pinned.id !== run.id ? findImage(pinned.launch, image) : undefined;
  const against = before && describeImage(before) === describeImage(image) ? pinned : undefined;
  const difference = useAnswer(against && run.id, 'difference', [{ kind, name }]).value;

  // A replay that equals its capture is shown once.
  const beside = against?.capturedOutputs && !difference?.differing ? undefined : against;

  const pixel = pick.value?.kind === 'pixel' && imageKey(pick.value.image) === imageKey(image) ? pick.value : undefined;
  const picked = pixel?.position[2] === z ? { x: pixel.position[0], y: pixel.position[1] } : undefined;
  const written = outputsOf(run).some((output) => imageKey(output) === imageKey(image));
  const annotate = (sketch: Sketch): void => {
    const here = pickable?.filter((position) => position[2] === z).map(([x, y]) => ({ x: x + 0.5, y: y + 0.5 }));
    sketch.dots(here ?? [], 1.5, markColours.picked);
    if (picked) sketch.frame(picked, markColours.picked, 2);
  };
  return (
    <Viewer
      title={written ? (run.summary ? 'Output' : 'Captured') : 'Buffer'}
      chooser={chooser}
      run={run.id}
      image={image}
      plane={plane}
      viewport={viewport}
      sources={sourcesFor(run, beside, difference)}
      picked={picked}
      annotate={annotate}
      tools={
        <>
          <UnpackToggle image={image} />
          {beside && (
            <Select
              label="Comparison"
              value={comparison.value}
              options={comparisons}
              onChange={(chosen) => (comparison.value = chosen)}
            />
          )}
        </>
      }
      legend={
        <>
          {against && difference && (
            <span class={beside && comparison.value === 'Difference' ? 'key signed' : 'key'}>
              {describeDifference(difference, against)}
            </span>
          )}
          {before && !against && (
            <span class="key">
              Not compared: in {wordsFor(pinned!).whole} it is {describeImage(before)}
            </span>
          )}
          {pickable && <span class="key">A click picks the nearest dot</span>}
          {run.summary && !written && <span class="key">The kernel changed nothing here</span>}
        </>
      }
    />
  );
}

export function OutputViewer({ run: latest, pinned }: OutputProps): VNode | null {
  // Until a capture has been replayed, its own output is the one to see.
  const run = !latest.summary && pinned?.capturedOutputs ? pinned : latest;
  const images = resultImages(run.launch, outputsOf(run));
  const image = images.find((candidate) => imageKey(candidate) === shownOutput.value) ?? images[0];
  if (!image) return null;
  const chooser = (
    <Select
      label="Output"
      value={image}
      options={images}
      describe={({ name }) => name}
      onChange={(chosen) => (shownOutput.value = imageKey(chosen))}
    />
  );
  return <OutputView key={imageKey(image)} run={run} pinned={pinned} image={image} chooser={chooser} />;
}
