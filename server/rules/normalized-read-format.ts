import { isBlockType } from '../../model/format';
import { spelling } from '../flow/cuda/declarations';
import { fix } from './edits';
import { refusalReport, refusedSampling } from './refusal';
import { type Rule, forCreations } from './rule';
import { setReadMode } from './sampler-edits';

export const normalizedReadFormat: Rule = {
  id: 'normalized-read-format',
  check: (input) =>
    forCreations(input, (texture) => {
      const refusal = refusedSampling(texture, 'normalized-read-format');
      const type = texture.format.value?.type;
      if (!refusal || !type) return undefined;
      const mode = isBlockType(type) ? 'normalized' : 'element';
      // Floats come back the same in the other mode; integers would need other fetches and a scale.
      const keepsFetches = isBlockType(type) || type.startsWith('f');
      return {
        ...refusalReport(texture, refusal),
        fixes: () => [
          keepsFetches ? fix(`Use ${spelling.read(mode)}`, 'safe', setReadMode(input, texture, mode)) : undefined,
        ],
      };
    }),
};
