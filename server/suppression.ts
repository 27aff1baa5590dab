// `// texelscope-ignore RULE, ...` covers its own line, or the next where it stands alone; `-file` covers the file.
import type { Project } from './project/project';
import { lineAround } from './rules/edits';
import type { Finding } from './rules/finding';
import type { TextEdit } from './syntax/location';

const marker = 'texelscope-ignore';
const directive = new RegExp(`${marker}(-file)?(?![\\w-])((?:[ ,]+[a-z]+(?:-[a-z]+)+)*)`);

export function withoutSuppressed(project: Project, file: string, findings: readonly Finding[]): readonly Finding[] {
  const text = project.text(file) ?? '';
  if (findings.length === 0 || !text.includes(marker)) return findings;
  const lines = project.lines(file);
  const comments = project.source(file)?.comments() ?? [];
  const aloneLines = new Set(
    comments.filter(({ at }) => lineAround(text, at.start).isFirst).map(({ at }) => lines.at(at.start).line),
  );
  const covers = comments.flatMap(({ text: comment, at }) => {
    const [isDirective, isWholeFile, listed = ''] = directive.exec(comment) ?? [];
    if (!isDirective) return [];
    const rules = listed.split(/[ ,]+/).filter(Boolean);
    const first = lines.at(at.start).line;
    let last = lines.at(at.end).line;
    if (aloneLines.has(first)) while (aloneLines.has(++last));
    return ({ rule, at: { start, end } }: Finding): boolean =>
      (rules.length === 0 || rules.includes(rule)) &&
      (!!isWholeFile || (lines.at(start).line <= last && lines.at(end).line >= first));
  });
  return findings.filter((finding) => !covers.some((cover) => cover(finding)));
}

export function suppression(project: Project, { rule, at }: Finding): TextEdit {
  const text = project.text(at.file) ?? '';
  const { start, indentation, lineEnd } = lineAround(text, at.start);
  // A line of its own would end a macro's definition early.
  const continuesLine = /\\\r?\n$/.test(text.slice(Math.max(0, start - 3), start));
  const comment = continuesLine ? `/* ${marker} ${rule} */ ` : `// ${marker} ${rule}${lineEnd}${indentation}`;
  const offset = start + indentation.length;
  return { file: at.file, start: offset, end: offset, text: comment };
}
