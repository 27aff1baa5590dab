import { describe, expect, it } from 'vitest';
import { formatShare, formatValue } from '../../model/numerals';
import { siteFindings } from '../../model/site-findings';
import { counterNames, type Counts, type SiteAccuracy, type TextureUse } from '../../model/trace';
import { texture } from './scenes';

const none = Object.fromEntries(counterNames.map((name) => [name, 0])) as Counts;
const corners = { onCorners: 100, halfwayX: 100, halfwayY: 100 };
const exact = { sampled: 100, unchangedByFilter: 0, maxWeightError: 0, disagreements: 0 };

function findings(counts: Partial<TextureUse>, image = texture(), accuracy?: SiteAccuracy, fetch = 'tex2D') {
  const use = { ...none, fetches: 100, texture: 'image', lowest: [0, 0], highest: [15, 7], ...counts };
  const site = { ...use, file: 'a.cu', line: 1, column: 1, fetch, text: '', uses: [use] };
  return siteFindings(site, [image], accuracy).map(({ text }) => text);
}

describe('findings from a trace', () => {
  it('say nothing of ordinary sampling', () => {
    expect(findings({ halfwayX: 12, onCentres: 3 })).toEqual([]);
  });

  it('see the missing half texel on all axes or on one, under linear filtering only', () => {
    expect(findings(corners)[0]).toMatch(/^Every fetch is half a texel off, and so the average of 4 texels/);
    expect(findings({ halfwayY: 95 })[0]).toMatch(/^95% of the fetches are half a texel off along y, .* 2 texels/);
    expect(findings(corners, texture({}, { filter: 'point' }))).toEqual([]);
    expect(findings(corners, texture(), undefined, 'tex2Dgather')).toEqual([]);
  });

  it('say what became of fetches out of range, by the axis that they left on', () => {
    const outside = { outOfRange: 12, highest: [15, 9] };
    expect(findings(outside, texture({}, { address: ['clamp', 'border', 'clamp'] }))).toEqual([
      '12% of the fetches are outside `image`, and given the border colour.',
    ]);
    expect(findings(outside, texture({}, { address: ['wrap', 'wrap', 'wrap'] }))).toEqual([
      '12% of the fetches are outside `image`, and clamped to the edge: wrap needs normalized coordinates.',
    ]);
  });

  it('report NaN coordinates once', () => {
    expect(findings({ notFinite: 100, outOfRange: 100, lowest: [], highest: [] })).toEqual([
      'Every fetch is at coordinates that are NaN or infinite.',
    ]);
  });

  it('see coordinates in the wrong space', () => {
    expect(findings({ outOfRange: 99 }, texture({}, { normalizedCoords: true }))[0]).toMatch(/like texel numbers/);
    expect(findings({ highest: [0.97, 0.94] })[0]).toMatch(/from 0 to 0.97, as if normalized/);
  });

  it('tell needless filtering from what the weights cost', () => {
    expect(findings({ onCentres: 100 })).toEqual([
      'Filtering changes nothing: every fetch is on the centre of a texel.',
    ]);
    expect(findings({}, texture(), { ...exact, unchangedByFilter: 100 })).toEqual([
      'Filtering changes nothing on this data.',
    ]);
    expect(findings({}, texture(), { ...exact, sampled: 50, maxWeightError: 0.001953 })).toEqual([
      'The 8-bit filter weights cost up to 0.002 in accuracy, in a sample of 50 fetches.',
    ]);
  });

  it('say where the model disagrees, where nothing is read and where nothing ran', () => {
    expect(findings({}, texture(), { ...exact, disagreements: 2 })[0]).toMatch(/disagrees on 2 of 100 fetches/);
    expect(findings({ misfits: 100 }, texture({ resource: 'linear' }))).toEqual([
      'Reads nothing: `image` is linear memory, which `tex2D` does not read.',
    ]);
    expect(findings({ texture: undefined })).toEqual(['Every fetch is given a handle that is no live texture.']);
    expect(findings({ fetches: 0 })).toEqual(['No thread got here.']);
  });
});

describe('numerals', () => {
  it('never round a share to none or all', () => {
    const shares = [0, 1, 500, 1234, 9950, 9999, 10_000].map((part) => formatShare(part, 10_000));
    expect(shares).toEqual(['0%', '<0.1%', '5%', '12%', '99.5%', '>99.9%', '100%']);
  });

  it('write a float as briefly as gives it back', () => {
    const values = [Math.fround(0.1), Math.fround(1 / 3), 0.1, 2 ** 32 - 1, Math.fround(1e-9), -Infinity];
    expect(values.map((value) => formatValue(value))).toEqual([
      '0.1',
      '0.33333334',
      '0.1',
      '4294967295',
      '1e-9',
      '-Inf',
    ]);
  });
});
