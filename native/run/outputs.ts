// Questions about a run's outputs that take another launch to answer.
import { fetchFunctions } from '../../model/fetch-functions';
import type { Dimensions } from '../../model/launch';
import { type ImageName, type ThreadId, threadOfNumber } from '../../model/trace';
import { scalarBytes } from '../../model/value-layout';
import { Scope } from '../executor';
import { listFetches } from './fetches';
import { imageOf } from './images';
import { noFetches } from './job';
import { refuse } from './refusals';
import type { Run } from './run';

function surfaceWriter(run: Run, name: string, [x, y, z]: Dimensions): ThreadId | undefined {
  const texels = { name, level: 0, z, x, y, width: 1, height: 1 };
  for (const { site, thread } of listFetches(run, { texels }, 0).records) {
    if (fetchFunctions.get(run.summary.sites[site]!.fetch)?.variant === 'surfaceWrite') return thread;
  }
  return undefined;
}

export function writerOf(run: Run, image: ImageName, position: Dimensions): ThreadId | undefined {
  const { type, channels, size } = imageOf(run, image, 0);
  if (!position.every((index, axis) => Number.isInteger(index) && index >= 0 && index < size[axis]!)) return undefined;
  if (image.kind !== 'buffer') return surfaceWriter(run, image.name, position);
  const { job } = run;
  const offset = ((position[2] * size[1] + position[1]) * size[0] + position[0]) * scalarBytes(type) * channels;
  const [written] = run.bindings.buffers.get(image.name)!.read(offset, 1);
  return Scope.during((scope) => {
    const bindings = job.bind(scope);
    const buffer = bindings.buffers.get(image.name)!;
    // The CPU sees a store only by the change that it makes. One bit is unlikely to lead a kernel astray.
    if (job.executor.backend === 'cpu' && buffer.read(offset, 1)[0] === written)
      buffer.write(Uint8Array.of(written! ^ 1), offset);
    const writer = scope.own(job.executor.allocateApart(8));
    const members = { watched: buffer.address + BigInt(offset), writer: writer.address };
    job.launch(bindings, { selection: noFetches, members, watches: true });
    const [number] = new BigUint64Array(writer.read(0, 8).buffer);
    return number ? threadOfNumber(job.inputs.launch, Number(number) - 1) : undefined;
  });
}

export function differencesFromPlain(run: Run): ImageName[] {
  const { job } = run;
  if (job.inputs.launch.textures.some(({ handles }) => handles))
    refuse('A captured launch runs only with instrumentation.');
  return Scope.during((scope) => {
    const plain = job.bind(scope);
    job.launch(plain, { selection: noFetches, members: {}, traced: false });
    // Those that hold pointers or handles differ whatever the kernel does.
    const comparable = job.inputs.buffers.filter(({ relocations }) => relocations.length === 0);
    const buffers = comparable.filter(
      ({ name }) => plain.buffers.get(name)!.fingerprint() !== run.bindings.buffers.get(name)!.fingerprint(),
    );
    const surfaces = [...plain.surfaces].filter(([name, storage]) =>
      Buffer.compare(storage.read(), run.surfaces.get(name)!),
    );
    return [
      ...buffers.map(({ name }): ImageName => ({ kind: 'buffer', name })),
      ...surfaces.map(([name]): ImageName => ({ kind: 'surface', name })),
    ];
  });
}
