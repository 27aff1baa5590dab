// Reads one scene a line from standard input, and prints what the texture unit returns for it, in base64.
import { createInterface } from 'node:readline';
import { replayScene } from './vector-scene';

createInterface({ input: process.stdin }).on('line', (line) => {
  if (line.trim() === '') return;
  console.log(Buffer.from(replayScene(JSON.parse(line)).buffer).toString('base64'));
});
