import { blockSide } from '../../model/format';
import { levelCount, wholeBlockLevels } from '../../model/validity';
import type { TextureFact } from '../flow/facts';
import type { Polynomial } from '../flow/polynomial';
import { fix, replace } from './edits';
import { moveToNativeFormat } from './native-blocks';
import { type Report, type Rule, type RuleInput, forCreations, quote, setAt } from './rule';
import { setSamplerField } from './sampler-edits';

const exampleSize = 256;

function followsLogarithm(amount: Polynomial | undefined): boolean {
  const operations = amount?.terms.flatMap(({ symbols }) => symbols.map(({ operation }) => operation)) ?? [];
  return operations.length === 1 && (operations[0]?.name === 'log2' || followsLogarithm(operations[0]?.operands[0]));
}

function report(input: RuleInput, texture: TextureFact): Report | undefined {
  const { array, view, sampler, name } = texture;
  // A count that is a logarithm of the size is as wrong for one size as for another.
  const isFormula = array?.levels?.amount.value === undefined && followsLogarithm(array?.levels?.amount);
  const valueOf = (amount: Polynomial | undefined): number | undefined =>
    isFormula ? amount?.evaluate(() => exampleSize) : amount?.value;
  const asked = valueOf(array?.levels?.amount);
  const [columns, rows] = array?.size.map((size) => valueOf(size?.amount)) ?? [];
  if (!view?.block.value || !array || !asked || !columns || !rows) return undefined;
  const [allocated, whole] = [levelCount([columns, rows]), wholeBlockLevels([columns, rows])];
  const reached = Math.min(
    asked - 1,
    view.lastLevel?.amount.value ?? Infinity,
    Math.ceil(sampler.maxLevel.value ?? Infinity),
  );
  const evidence: Report['evidence'] = [
    [setAt(array.levels), 'the number of levels'],
    [array.call.span, 'the array, in blocks'],
    [setAt(sampler.maxLevel), 'the upper clamp'],
  ];
  const native = moveToNativeFormat(input, texture);
  if (asked > allocated) {
    const count = isFormula ? undefined : (array.levels?.origin?.expression ?? array.levels?.literal);
    return {
      severity: 'error',
      at: texture.site,
      message: `Levels ${allocated} and up of ${quote(name)} do not exist: ${isFormula ? `at a size of ${exampleSize}, ` : ''}${asked} are asked for, but an array of ${columns}×${rows} blocks has only ${allocated}.`,
      evidence,
      fixes: () => [
        fix(`Stop at the last level of whole blocks`, 'unsafe', [replace(count?.span, `${whole}`)]),
        native,
      ],
    };
  }
  if (reached < whole || isFormula) return undefined;
  const texels = [columns, rows].map((blocks) => Math.max(1, (blocks * blockSide) >> whole)).join('×');
  return {
    severity: 'warning',
    at: texture.site,
    message: `Level ${whole} of ${quote(name)} is misread: its ${texels} texels are not whole ${blockSide}×${blockSide} blocks, and the array halves its blocks, not its texels.`,
    evidence,
    fixes: () => [
      fix(
        'Clamp to the last level of whole blocks',
        'unsafe',
        setSamplerField(input, texture, 'maxMipmapLevelClamp', `${whole - 1}.0f`),
      ),
      native,
    ],
  };
}

export const bcMipExtent: Rule = {
  id: 'bc-mip-extent',
  check: (input) => forCreations(input, (texture) => report(input, texture)),
};
