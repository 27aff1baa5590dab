import { blockSide } from '../../model/format';
import { viewFormatRefusal, viewSizeRefusal } from '../../model/validity';
import type { TextureFact } from '../flow/facts';
import { assignedValue, extend, fix } from './edits';
import { moveToNativeFormat } from './native-blocks';
import { refusalReport, refusedSampling } from './refusal';
import { type Report, type Rule, type RuleInput, forCreations, setAt } from './rule';
import { setPointFilter, setReadMode } from './sampler-edits';

function sizeReport(input: RuleInput, texture: TextureFact): Report | undefined {
  const axes = [0, 1].flatMap((axis) => {
    const [texels, blocks] = [texture.view?.size[axis], texture.array?.size[axis]];
    if (!texels || !blocks || blocks.amount.value === 0) return [];
    const isSame = texels.amount.equals(blocks.amount);
    const [across, allocated] = [texels.amount.value, blocks.amount.value];
    const refusal =
      across !== undefined && allocated !== undefined
        ? viewSizeRefusal(across, allocated)
        : isSame
          ? viewSizeRefusal()
          : undefined;
    return refusal ? [{ refusal, texels, blocks, isSame }] : [];
  });
  const [first] = axes;
  if (!first) return undefined;
  // With both sizes equal, the rows that are uploaded tell which of the two is meant as blocks.
  const holdsBlocks =
    /block/i.test((first.blocks.argument ?? first.blocks.origin?.expression)?.span.text() ?? '') ||
    first.blocks.history !== 0 ||
    input.copies.some(
      ({ array, width }) =>
        array === texture.array &&
        width &&
        width.amount.value !== undefined &&
        width.amount.value >= first.blocks.amount.constant * 8,
    );
  const sizes = new Set(axes.map(({ texels }) => texels.origin && assignedValue(texels.origin.expression)));
  const edits =
    holdsBlocks && axes.every(({ isSame }) => isSame)
      ? [...sizes].flatMap((size) => extend(size, '*', `${blockSide}`))
      : [];
  return {
    ...refusalReport(texture, first.refusal),
    evidence: [
      [texture.array?.call.span, 'the array, in blocks'],
      [setAt(first.texels), 'the view, in texels'],
    ],
    fixes: () => [fix('Size the view in texels', 'safe', edits)],
  };
}

function report(input: RuleInput, texture: TextureFact): Report | undefined {
  const type = texture.view?.block.value;
  if (!type) return undefined;
  const storage = texture.array?.format.value;
  const wrongStorage = storage && viewFormatRefusal(type, storage);
  if (wrongStorage) return refusalReport(texture, wrongStorage);
  const sampling = refusedSampling(texture, 'bc-view');
  if (!sampling) return sizeReport(input, texture);
  const inPlace =
    texture.sampler.filter.value === 'linear'
      ? fix('Use point filtering', 'unsafe', setPointFilter(input, texture))
      : fix('Use cudaReadModeElementType', 'safe', setReadMode(input, texture, 'element'));
  return { ...refusalReport(texture, sampling), fixes: () => [moveToNativeFormat(input, texture), inPlace] };
}

export const bcView: Rule = {
  id: 'bc-view',
  check: (input) => forCreations(input, (texture) => report(input, texture)),
};
