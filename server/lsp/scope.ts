// Which closed files show their findings. Analysis keeps what it has read, so on a large project that has a price.
import path from 'node:path';
import type { Root } from './root';
import type { EditorSettings } from './settings';

/** About 50,000 lines. */
const smallProjectCharacters = 2_000_000;

function isSmall({ project }: Root, files: readonly string[]): boolean {
  return files.reduce((sum, file) => sum + project.sizeOf(file), 0) <= smallProjectCharacters;
}

/** The files beside the open ones, and those that create or fetch their textures. */
function nearby(root: Root, files: readonly string[], open: readonly string[]): string[] {
  const folders = new Set(open.map((file) => path.dirname(file)));
  const textures = open.flatMap((file) => root.engine.textureUses(file)).flatMap((use) => use.textures);
  const places = [...new Set(textures)].flatMap(({ createdAt, fetchedAt }) => [createdAt, ...fetchedAt]);
  const involved = new Set(places.map(({ file }) => file));
  return files.filter((file) => involved.has(file) || folders.has(path.dirname(file)));
}

export function filesInScope(
  root: Root,
  scope: EditorSettings['diagnostics']['scope'],
  open: readonly string[],
): string[] {
  if (scope === 'openFiles') return [];
  const files = root.project.paths();
  const chosen = scope === 'workspace' || isSmall(root, files) ? files : nearby(root, files, open);
  return chosen.filter((file) => root.accepts(file));
}
