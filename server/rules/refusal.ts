import { type Refusal, samplingRefusal } from '../../model/validity';
import type { TextureFact } from '../flow/facts';
import { type Report, formatAt, quote, setAt } from './rule';

/** Why CUDA refuses a texture's filter and read mode, if `rule` is the one to say so. */
export function refusedSampling(texture: TextureFact, rule: Refusal['rule']): Refusal | undefined {
  const { format, view, sampler, isSurface } = texture;
  const refusal =
    format.value && !isSurface
      ? samplingRefusal(format.value.type, !!view?.block.value, sampler.filter.value, sampler.read.value)
      : undefined;
  return refusal?.rule === rule ? refusal : undefined;
}

export function refusalReport(texture: TextureFact, { reason }: Refusal): Report {
  const { name, api, sampler } = texture;
  return {
    severity: 'error',
    at: texture.site,
    message: `${api === 'reference' ? `Every launch that reads ${quote(name)} fails` : `CUDA refuses to create ${quote(name)}`}: ${reason}.`,
    evidence: [
      [formatAt(texture), 'the format'],
      [setAt(sampler.filter), 'the filter mode'],
      [setAt(sampler.read), 'the read mode'],
    ],
  };
}
