// Hard input, under a cap on memory and time.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { largeButFine, runawayMacros, tooDeep } from '../test/syntax/hard-inputs';
import { texelscope } from './peers';
import { report } from './report';
import { describeUsage, usageOf } from './usage';

export async function benchLimits(scratch: string): Promise<void> {
  const [node, cli] = texelscope as [string, string];
  const file = path.join(scratch, 'limits', 'hard.cu');
  mkdirSync(path.dirname(file));
  for (const [name, code] of Object.entries({ ...tooDeep, ...runawayMacros, ...largeButFine })) {
    writeFileSync(file, `texture<float, 2> t;\n${code}\n`);
    const figures: string[] = [];
    for (const command of ['check', 'migrate']) {
      figures.push(
        `${command} ${describeUsage(await usageOf([node, '--max-old-space-size=400', cli, command, file], 1, 20))}`,
      );
    }
    report(name, figures.join('; '));
  }
}
