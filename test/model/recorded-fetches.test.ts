// Holds the texture unit against what an H100 returned. `recorded` says how many channels of a scene were kept.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { replayScene } from '../../scripts/vector-scene';

const lines = gunzipSync(readFileSync(new URL('recorded-fetches.jsonl.gz', import.meta.url))).toString();
const scenes = lines
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each([...new Set(scenes.map(({ group }) => group))])('%s fetches are bit-exact', (group) => {
  for (const scene of scenes.filter((candidate) => candidate.group === group)) {
    const kept = (words) => [...words].filter((_, index) => index % 4 < scene.recorded);
    const recorded = new Uint32Array(Uint8Array.from(Buffer.from(scene.results, 'base64')).buffer);
    expect(kept(replayScene(scene)), `${scene.fetch} of ${scene.format}`).toEqual(kept(recorded));
  }
});
