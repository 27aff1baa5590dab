import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { migrate } from '../../server/migrate';
import { Project } from '../../server/project/project';
import { generatedPrograms } from './generated-programs';
import { apply, syntaxErrorsIn } from './migrating';

/** The directives before an include of the header that is switched off, or that is read with another packing. */
function misplacedIncludesIn(source) {
  const directives = source.directives().map(({ at, isActive }) => [source.text.slice(at.start, at.end), isActive]);
  const index = directives.findIndex(([text]) => text.includes('texture_binding.h'));
  const earlier = directives.slice(0, index).map(([text]) => text);
  const isPacked = earlier.findLast((text) => text.includes('pack('))?.includes('push');
  return index >= 0 && (!directives[index][1] || isPacked) ? earlier : [];
}

test('any program is ported whole and once, with no new syntax error', { timeout: 120_000 }, async () => {
  await fc.assert(
    fc.property(generatedPrograms, (sources) => {
      const project = new Project();
      for (const [name, text] of Object.entries(sources)) project.setFile(`/project/${name}`, text);
      const files = project.paths();
      expect(syntaxErrorsIn(project, files)).toBe(0);
      const { edits, notes } = migrate(project, { kind: 'project' });
      apply(project, edits);
      expect(notes.filter(({ kind }) => kind !== 'global').map(({ message }) => message)).toEqual([]);
      expect(syntaxErrorsIn(project, files)).toBe(0);
      expect(files.map((file) => project.text(file)).join()).not.toMatch(/\btexture<|cudaBind/);
      expect(files.flatMap((file) => misplacedIncludesIn(project.source(file)))).toEqual([]);
      expect(migrate(project, { kind: 'project' }).edits).toEqual([]);
    }),
    { seed: 7, numRuns: 150 },
  );
});
