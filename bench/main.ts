// npm run bench -- [--only GROUP]... [PROJECT...]
import { parseArgs } from 'node:util';
import { scratchFolder } from '../native/scratch';
import { benchCapture } from './capture';
import { benchColdCheck, benchOwnProject, benchProjects } from './commands';
import { benchEditing } from './editing';
import { benchCpu, benchGpu } from './gpu';
import { benchLimits } from './limits';
import { benchMigrated } from './migrated';
import { benchPanel } from './panel';

const { values, positionals } = parseArgs({
  options: { only: { type: 'string', multiple: true } },
  allowPositionals: true,
});

/** Each prints its rows with `report`, and may fill the folder that it is given. */
const groups: Record<string, (scratch: string) => Promise<void>> = {
  editing: benchEditing,
  cold: benchColdCheck,
  projects: benchProjects,
  limits: benchLimits,
  gpu: benchGpu,
  cpu: benchCpu,
  capture: benchCapture,
  migrated: benchMigrated,
  panel: benchPanel,
};

async function main(): Promise<void> {
  const names = values.only ?? (positionals.length > 0 ? [] : Object.keys(groups));
  const unknown = names.find((name) => !(name in groups));
  if (unknown) throw new Error(`There is no group "${unknown}". There are: ${Object.keys(groups).join(', ')}.`);
  const scratch = scratchFolder();
  try {
    for (const name of names) await groups[name]!(scratch.path);
    for (const project of positionals) await benchOwnProject(project, scratch.path);
  } finally {
    scratch.free();
  }
}

void main();
