import path from 'node:path';

/** The path of a rule's page as installed beside dist/, so that links to it work offline and match this version. */
export function rulePage(rule: string): string {
  return path.join(__dirname, '../docs/rules', `${rule}.md`);
}
