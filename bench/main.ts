// npm run bench -- [--only GROUP]... [PROJECT_FOLDER | FILE]...
import { statSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { scratchFolder } from '../native/scratch';
import { loadParser } from '../server/syntax/parser';
import { benchCapture } from './capture';
import { benchColdCheck, benchGeneratedProjects, benchProject } from './commands';
import { benchEditing, benchGeneratedEditing } from './editing';
import { benchCpu, benchGpu } from './gpu';
import { benchLimits } from './limits';
import { benchMigrated } from './migrated';
import { benchPanel } from './panel';
import { report, reportHeading } from './report';
import { generatedSubject, ownSubject } from './subject';

const { values, positionals } = parseArgs({
  options: { only: { type: 'string', multiple: true } },
  allowPositionals: true,
});

/** Each prints its rows with `report`, and may fill the folder that it is given. */
const groups: Record<string, (scratch: string) => Promise<void>> = {
  editing: benchGeneratedEditing,
  cold: (scratch) => benchColdCheck(generatedSubject(path.join(scratch, 'cold')), scratch),
  projects: benchGeneratedProjects,
  limits: benchLimits,
  gpu: benchGpu,
  cpu: benchCpu,
  capture: benchCapture,
  migrated: benchMigrated,
  panel: benchPanel,
};

/** A folder is checked and migrated. A file is edited and checked, inside its project. Nothing is written there. */
async function benchOwn(given: string, scratch: string): Promise<void> {
  if (statSync(given).isDirectory()) {
    await benchProject(path.basename(path.resolve(given)), path.resolve(given), scratch);
  } else {
    await benchEditing(ownSubject(given), scratch);
    await benchColdCheck(ownSubject(given), scratch);
  }
}

async function main(): Promise<void> {
  const names = values.only ?? (positionals.length > 0 ? [] : Object.keys(groups));
  const unknown = names.find((name) => !(name in groups));
  if (unknown) throw new Error(`There is no group "${unknown}". There are: ${Object.keys(groups).join(', ')}.`);
  await loadParser((name) => path.resolve('dist', name));
  const scratch = scratchFolder();
  try {
    reportHeading();
    report('machine', `${availableParallelism()} cores of ${cpus()[0]?.model}, Node.js ${process.version}`);
    for (const name of names) await groups[name]!(scratch.path);
    for (const given of positionals) await benchOwn(given, scratch.path);
  } finally {
    scratch.free();
  }
}

void main();
