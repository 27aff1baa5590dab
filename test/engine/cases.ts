// Whole programs, model-written and model-labelled. `case.json` names the rules, and the lines where a finding is fair.
import { existsSync, globSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { Project } from '../../server/project/project';

const folder = path.join(import.meta.dirname, 'faults');

function filesOf(name, variant) {
  const cwd = path.join(folder, name);
  const files = existsSync(path.join(cwd, variant))
    ? globSync(`${variant}/**/*.*`, { cwd })
    : globSync(`${variant}.cu`, { cwd });
  return new Map(files.toSorted().map((file) => [`/${file}`, readFileSync(path.join(cwd, file), 'utf8')]));
}

export const cases = readdirSync(folder).map((name) => {
  const { rules, at } = JSON.parse(readFileSync(path.join(folder, name, 'case.json'), 'utf8'));
  return { name, rules, at, good: filesOf(name, 'good'), bad: filesOf(name, 'bad') };
});

export const faults = cases.filter(({ rules }) => rules.length > 0);

export function projectWith(files) {
  const project = new Project();
  for (const [file, text] of files) project.setFile(file, text);
  return project;
}

export const isLoud = ({ severity }) => severity === 'error' || severity === 'warning';
