// Hard input, under a cap on memory and time.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hardPrograms } from '../test/syntax/hard-inputs';
import { lineCount } from './inputs';
import { texelscope } from './peers';
import { milliseconds, report, verdict } from './report';
import { Session } from './session';
import { describeUsage, usageOf } from './usage';

const capped = texelscope.toSpliced(1, 0, '--max-old-space-size=400');
const limitSeconds = 20;

async function run(command: string, file: string): Promise<string> {
  const usage = await usageOf([...capped, command, file], 1, limitSeconds);
  if (usage.wasStopped) throw new Error('It took too long.');
  return describeUsage(usage);
}

/** Throws unless the server reports the fetch after the hard part, and then answers. */
async function serve(file: string, fetchLine: number): Promise<string> {
  const session = new Session([...capped, 'lsp', '--stdio'], file);
  try {
    const time = await milliseconds(async () => {
      await session.open(path.dirname(file));
      await session.ask('hover');
    });
    if (!session.diagnostics.some(({ range }) => range.start.line === fetchLine))
      throw new Error('It missed the fetch.');
    return describeUsage({ seconds: time / 1000, megabytes: session.megabytes, wasStopped: false });
  } finally {
    session.end();
  }
}

export async function benchLimits(scratch: string): Promise<void> {
  const file = path.join(scratch, 'limits', 'hard.cu');
  mkdirSync(path.dirname(file));
  for (const [name, program] of hardPrograms) {
    writeFileSync(file, program);
    const ways = {
      '`check`': () => run('check', file),
      '`migrate`': () => run('migrate', file),
      server: () => serve(file, lineCount(program) - 2),
    };
    const figures: string[] = [];
    for (const [way, measure] of Object.entries(ways)) figures.push(`${way} ${await measure().catch(() => 'failed')}`);
    const isMet = !figures.some((figure) => figure.endsWith('failed'));
    report(`hard input: ${name}`, figures.join('; '), '', verdict(`${limitSeconds} s and a heap of 400 MB`, isMet));
  }
}
