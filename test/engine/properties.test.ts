import { isFailure } from '../../server/rules/not-analysed';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../server/engine';
import { applyEdits, editsByFile } from '../../server/syntax/edits';
import { faults, projectWith } from './cases';

const anyFault = fc.constantFrom(...faults);
const options = { seed: 7, numRuns: Number(process.env.RUNS ?? 150) };
const textsOf = (project) => project.paths().map((file) => [file, project.text(file)]);

const outcomeOf = (engine) =>
  engine.findings().map(({ fixes, ...rest }) => ({ ...rest, fixes: fixes.map((fix) => [fix.title, fix.edits()]) }));

test('after any edits, the findings are those of a fresh run', async () => {
  const edit = fc.record({
    file: fc.nat(9),
    line: fc.nat(90),
    kind: fc.constantFrom('delete', 'double', 'cut', 'blank', 'correct', 'restore'),
  });
  await fc.assert(
    fc.property(anyFault, fc.array(edit, { minLength: 1, maxLength: 5 }), ({ bad, good }, edits) => {
      const project = projectWith(bad);
      const engine = new Engine(project);
      engine.findings();
      for (const { file, line, kind } of edits) {
        const path = [...bad.keys()][file % bad.size];
        const lines = project.text(path).split('\n');
        const at = line % lines.length;
        const changed = {
          delete: lines.toSpliced(at, 1),
          double: lines.toSpliced(at, 0, lines[at]),
          cut: lines.with(at, lines[at].slice(0, lines[at].length / 2)),
          blank: lines.toSpliced(at, 0, ''),
          correct: [good.get(path.replace('bad', 'good')) ?? ''],
          restore: [bad.get(path)],
        }[kind];
        project.setFile(path, changed.join('\n'));
        expect(engine.findings().filter(isFailure)).toEqual([]);
        expect(outcomeOf(engine)).toEqual(outcomeOf(new Engine(projectWith(textsOf(project)))));
      }
    }),
    options,
  );
});

test('however the code is laid out, it has the same findings, and no fix adds a syntax error', async () => {
  const gap = fc.constantFrom('', '', '', ' ', '\t', '\n', '\r\n', ' /* é; { */ ', ' // ) "\n');
  const rulesIn = (project) => new Engine(project).findings().map(({ rule, severity }) => `${severity} ${rule}`);
  const syntaxErrors = (project) => project.paths().flatMap((file) => project.source(file).syntaxErrors()).length;
  await fc.assert(
    fc.property(anyFault, fc.array(gap, { minLength: 7, maxLength: 23 }), ({ bad }, gaps) => {
      const plain = projectWith(bad);
      const spaced = [...bad].map(([file, text]) => {
        const source = plain.source(file);
        const isInDirective = ({ start }) => source.directives().some(({ at }) => at.start <= start && start < at.end);
        const marks = source
          .tokens()
          .filter(
            ({ text: token, at }) =>
              /^[(),;{}=]$/.test(token) && !isInDirective(at) && !/^(\(\)|\{\})/.test(text.slice(at.start, at.end + 1)),
          );
        return [
          file,
          applyEdits(
            text,
            marks.map(({ at }, index) => ({ ...at, start: at.end, text: gaps[index % gaps.length] })),
          ),
        ];
      });
      const project = projectWith(spaced);
      expect(rulesIn(project)).toEqual(rulesIn(plain));
      for (const fix of new Engine(project).findings().flatMap(({ fixes }) => fixes)) {
        const fixed = projectWith(spaced);
        for (const [file, edits] of editsByFile(fix.edits())) fixed.setFile(file, applyEdits(fixed.text(file), edits));
        expect(syntaxErrors(fixed), fix.title).toBe(syntaxErrors(project));
      }
    }),
    options,
  );
});
