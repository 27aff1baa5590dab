// Asks the runner for everything that a report will hold.
import { counted } from '../../model/counted';
import { gridPosition } from '../../model/grid-position';
import { findImage, imageKey, resultImages } from '../../model/images';
import type { Launch } from '../../model/launch';
import { levelBytes } from '../../model/layout';
import { formatCount } from '../../model/numerals';
import { threadOfNumber } from '../../model/trace';
import { type Notice, outputsOf, type Run } from '../../webview/messages';
import { shownLaunch } from '../shown-launch';
import type { Answerer } from './answerer';
import { findWriterRule, recordFetches } from './record-fetches';
import { recordImages } from './record-images';
import { type RecordedFetches, type Recording, writtenPosition } from './recording';

export interface ReportContent {
  readonly kernel: string;
  readonly run: Run;
  readonly notices: readonly Notice[];
}

type Writers = Recording['writers'];

/** Explaining a fetch takes the whole of its texture. */
const maxTexelBytes = 2 ** 25;

function describeFetches({ total, threads }: RecordedFetches): string {
  if (threads.length === total) return `It holds all ${counted(total, 'fetch', 'fetches')}.`;
  return (
    `Its counts and heat maps cover all ${formatCount(total)} fetches; its lists and points only the ` +
    `${formatCount(threads.length)} of ${counted(new Set(threads).size, 'thread')} spread over the grid.`
  );
}

function pickablePixels(launch: Launch, fetches: RecordedFetches | undefined, writers: Writers): Run['pickable'] {
  if (!fetches || fetches.threads.length === fetches.total) return undefined;
  const positions = [...new Set(fetches.threads)].map((number) => gridPosition(launch, threadOfNumber(launch, number)));
  return Object.fromEntries(
    writers.map(({ image, rule }) => {
      const pixels = positions.map((position) => writtenPosition(rule, position, image.size));
      return [imageKey(image), pixels.filter((pixel) => pixel.every((at, axis) => at < image.size[axis]!))];
    }),
  );
}

async function recordTexels(runner: Answerer, { id, launch }: Run): Promise<(Uint8Array | null)[]> {
  const texels: (Uint8Array | null)[] = [];
  let room = maxTexelBytes;
  for (const texture of launch.textures) {
    const fits = levelBytes(texture, 0) <= room;
    texels.push(fits ? await runner.ask(id, 'bytes', [{ kind: 'texture', name: texture.name }]) : null);
    room -= texels.at(-1)?.length ?? 0;
  }
  return texels;
}

async function recordWriters(runner: Answerer, run: Run): Promise<Writers> {
  const writers = [];
  for (const image of run.summary?.outputs.map((output) => findImage(run.launch, output)!) ?? []) {
    const rule = await findWriterRule(runner, run, image);
    if (rule) writers.push({ image, rule });
  }
  return writers;
}

export async function record(runner: Answerer, { kernel, run, notices }: ReportContent): Promise<Recording> {
  const { id, summary } = run;
  const launch = shownLaunch(run.launch);
  const kinds = summary ? (['texture', 'reads'] as const) : (['texture'] as const);
  const textures = launch.textures.flatMap(({ name }) => kinds.map((kind) => findImage(launch, { kind, name })!));
  const { planes, losses } = await recordImages(runner, id, [...textures, ...resultImages(launch, outputsOf(run))]);
  const fetches = summary && (await recordFetches(runner, run));
  const texels = summary ? await recordTexels(runner, run) : [];
  const writers = await recordWriters(runner, run);
  const unexplained = launch.textures.filter((_, i) => texels[i] === null);
  const text = [
    'This file is a recording: nothing in it can be rerun.',
    ...(fetches ? [describeFetches(fetches)] : []),
    ...losses,
    ...unexplained.map(({ name }) => `\`${name}\` is too large for its fetches to be drawn or explained here.`),
  ].join(' ');
  return {
    state: {
      kernel,
      busy: false,
      notices: [...notices, { severity: 'info', text }],
      launch,
      run: {
        id,
        launch,
        summary,
        capturedOutputs: run.capturedOutputs,
        pickable: pickablePixels(launch, fetches, writers),
      },
    },
    accuracy: summary ? await runner.ask(id, 'accuracy', []) : [],
    planes,
    texels,
    fetches,
    writers,
  };
}
