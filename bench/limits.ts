// Hard input, under a cap on memory and time.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hardPrograms } from '../test/syntax/hard-inputs';
import { texelscope } from './peers';
import { report } from './report';
import { describeUsage, usageOf } from './usage';

export async function benchLimits(scratch: string): Promise<void> {
  const [node, cli] = texelscope as [string, string];
  const file = path.join(scratch, 'limits', 'hard.cu');
  mkdirSync(path.dirname(file));
  for (const [name, program] of hardPrograms) {
    writeFileSync(file, program);
    const figures: string[] = [];
    for (const command of ['check', 'migrate']) {
      const usage = usageOf([node, '--max-old-space-size=400', cli, command, file], 1, 20);
      figures.push(`\`${command}\` ${await usage.then(describeUsage, () => 'failed')}`);
    }
    report(`hard input: ${name}`, figures.join('; '));
  }
}
