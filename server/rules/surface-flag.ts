import { arrayFlags } from '../flow/cuda/declarations';
import type { ArrayFact } from '../flow/facts';
import { type Edits, assignedValue, extend, fix, replace, surround } from './edits';
import { type Rule, forCreations, quote } from './rule';

const flag = 'cudaArraySurfaceLoadStore';
const driverFlag = 'CUDA_ARRAY3D_SURFACE_LDST';
const flagPositions = new Map([
  ['cudaMallocArray', 4],
  ['cudaMalloc3DArray', 3],
  ['cudaMallocMipmappedArray', 4],
]);

function addFlag({ call, flags }: ArrayFact): Edits {
  if (!call.callee.span.text().startsWith('cuda'))
    return flags.origin ? extend(assignedValue(flags.origin.expression), '|', driverFlag) : [undefined];
  const position = flagPositions.get(call.callee.span.text());
  const { values } = call.arguments;
  if (position === undefined) return [undefined];
  const given = values[position];
  if (!given) return surround(values.at(-1)?.span, '', `${', 0'.repeat(position - values.length)}, ${flag}`);
  return given === flags.literal && flags.value === 0 ? [replace(given.span, flag)] : extend(given, '|', flag);
}

export const surfaceFlag: Rule = {
  id: 'surface-flag',
  check: (input) =>
    forCreations(input, ({ isSurface, array, site, name, api }) => {
      if (!isSurface || array?.flags.value === undefined || array.flags.value & arrayFlags.surface) return undefined;
      return {
        severity: 'warning',
        at: site,
        message: `${quote(name)} works only on GPUs that tolerate it: CUDA requires a surface's array${input.cite(array.call.span)} to have ${api === 'driver' ? driverFlag : flag}.`,
        evidence: [[array.call.span, 'allocated without the flag']],
        fixes: () => [fix('Allocate with the surface flag', 'safe', addFlag(array))],
      };
    }),
};
