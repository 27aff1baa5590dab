// The fix that both block-compression rules offer.
import { type BlockType, blockSide } from '../../model/format';
import { spelling } from '../flow/cuda/declarations';
import type { TextureFact } from '../flow/facts';
import { type Edits, assignedValue, extend, fix, replace } from './edits';
import type { Fix } from './finding';
import type { RuleInput } from './rule';
import { setReadMode } from './sampler-edits';

const channelCounts: Partial<Record<BlockType, number>> = { bc4: 1, bc4s: 1, bc5: 2, bc5s: 2, bc6h: 3, bc6hs: 3 };

/** Allocates the array in its compressed format and in texels, and drops the view. Row copies stay as they are. */
export function moveToNativeFormat(input: RuleInput, texture: TextureFact): Fix | undefined {
  const { array, view, api, call } = texture;
  const type = view?.block.value;
  const isCopiedByElement = input.copies.some((copy) => copy.array?.call === array?.call && copy.unit === 'elements');
  const sizesAgree = [0, 1].every((axis) =>
    array?.size[axis]?.amount.times(blockSide).equals(view?.size[axis]?.amount),
  );
  const isShared =
    !!array?.bindings.size ||
    texture.site !== call.span ||
    input.arrays.some((other) => other.call === array?.call && other !== array);
  if (!array || !type || isCopiedByElement || !sizesAgree || isShared) return undefined;
  const { format } = array;
  const native = spelling.nativeBlock(type, api === 'driver');
  const formatEdits: Edits =
    api === 'driver'
      ? [
          replace(format.origin?.expression.span, native),
          replace(format.channels?.expression.span, `${channelCounts[type] ?? 4}`),
        ]
      : [
          replace(format.madeBy?.span, `cudaCreateChannelDesc<${native}>()`),
          ...(type.startsWith('bc6h') ? [] : setReadMode(input, texture, 'normalized')),
        ];
  const sizes = new Set(
    array.size.slice(0, 2).map((size) => size?.argument ?? (size?.origin && assignedValue(size.origin.expression))),
  );
  const sizeEdits = [...sizes].flatMap((size) => extend(size, '*', `${blockSide}`));
  return fix(`Use the native ${type.toUpperCase()} format`, 'unsafe', [
    ...formatEdits,
    ...sizeEdits,
    replace(call.arguments.values[3]?.span, 'nullptr'),
  ]);
}
