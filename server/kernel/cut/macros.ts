import type { MacroDefinition } from '../../syntax/ir';
import { contains } from '../../syntax/location';
import { inactiveArms, type Unit } from './unit';

/** The `#define`s that code with these words expands, directly or through each other. */
export function neededMacros(unit: Unit, words: Iterable<string>): Set<MacroDefinition> {
  const byName = new Map<string, MacroDefinition[]>();
  for (const file of unit.files.values()) {
    const skipped = inactiveArms(file);
    for (const macro of file.macros()) {
      if (skipped.some((arm) => contains(arm, macro.at))) continue;
      byName.set(macro.name.text, [...(byName.get(macro.name.text) ?? []), macro]);
    }
  }

  const needed = new Set<MacroDefinition>();
  const reached = new Set(words);
  for (const word of reached) {
    for (const macro of byName.get(word) ?? []) {
      needed.add(macro);
      for (const { text } of macro.body) reached.add(text);
      if (macro.body.some(({ text }) => text === '##')) {
        // Pasting makes names that are written nowhere, but they start with a word that is.
        const starts = [...reached].filter((start) => /^[A-Za-z_]/.test(start));
        for (const name of byName.keys()) if (starts.some((start) => name.startsWith(start))) reached.add(name);
      }
    }
  }
  return needed;
}
