// Shows the texture behind a fetch or a handle: in full on hover, and in short as an inlay hint.
import path from 'node:path';
import { MarkupKind, type Hover, type InlayHint, type MarkupContent, type Range } from 'vscode-languageserver';
import type { TextureSummary, TextureUse } from '../engine';
import type { Location } from '../syntax/location';
import type { Cursor, Root } from './root';

/** A handle can stand for hundreds of textures, which no hover can hold. */
const mostTexturesShown = 4;

/** Markdown allows any ASCII punctuation to be escaped, so the user's names stay text. */
function escaped(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

function link(root: Root, at: Location): string {
  const { uri, range } = root.location(at);
  const line = range.start.line + 1;
  const target = uri.replaceAll('(', '%28').replaceAll(')', '%29');
  return `[${escaped(`${path.basename(at.file)}:${line}`)}](${target}#L${line},${range.start.character + 1})`;
}

function table(root: Root, { name, parts, createdAt }: TextureSummary): string {
  const row = ({ label, text, at }: TextureSummary['parts'][number]): string =>
    `| ${escaped(label)}&emsp;| ${escaped(text)}&emsp;| ${at ? link(root, at) : ''} |`;
  return [row({ label: 'created as', text: name, at: createdAt }), '|:--|:--|:--|', ...parts.map(row)].join('\n');
}

function describe(root: Root, { textures }: TextureUse): MarkupContent {
  const tables = textures.slice(0, mostTexturesShown).map((texture) => table(root, texture));
  const count = textures.length > 1 ? [`One of ${textures.length} textures:`] : [];
  const rest = textures.length > tables.length ? [`…and ${textures.length - tables.length} more.`] : [];
  return { kind: MarkupKind.Markdown, value: [...count, ...tables, ...rest].join('\n\n') };
}

export function hover({ root, file, offset }: Cursor): Hover | undefined {
  const use = root.engine.textureUseAt(file, offset);
  return use?.textures.length ? { contents: describe(root, use), range: root.range(use.at) } : undefined;
}

/** Of neighbours on a line that would say the same, only the last speaks. */
function isRepeatedBy(hint: InlayHint, next: InlayHint | undefined): boolean {
  return next?.position.line === hint.position.line && next.label === hint.label;
}

export function inlayHints(root: Root, file: string, range: Range): InlayHint[] {
  const [start, end] = [root.offset(file, range.start), root.offset(file, range.end)];
  return root.engine
    .textureUses(file)
    .filter(({ kind, at, textures }) => kind === 'fetch' && textures.length > 0 && at.end >= start && at.end <= end)
    .sort((a, b) => a.at.end - b.at.end)
    .map((use) => {
      const forms = [...new Set(use.textures.map((texture) => texture.short))];
      return {
        position: root.range(use.at).end,
        label: forms.length === 1 ? forms[0]! : `${use.textures.length} textures`,
        tooltip: describe(root, use),
        paddingLeft: true,
      };
    })
    .filter((hint, index, all) => !isRepeatedBy(hint, all[index + 1]));
}
