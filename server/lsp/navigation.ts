// From a fetch or a handle to where its texture is created, and back to every fetch.
import type { Location as ProtocolLocation } from 'vscode-languageserver';
import type { TextureSummary } from '../engine';
import type { Location } from '../syntax/location';
import type { Cursor } from './root';

function places(
  { root, file, offset }: Cursor,
  pick: (texture: TextureSummary) => readonly Location[],
): ProtocolLocation[] {
  const found = root.engine.textureUseAt(file, offset)?.textures.flatMap(pick) ?? [];
  const distinct = new Map(found.map((at) => [`${at.file}:${at.start}`, at]));
  return [...distinct.values()].map((at) => root.location(at));
}

export function creations(cursor: Cursor): ProtocolLocation[] {
  return places(cursor, (texture) => [texture.createdAt]);
}

export function fetches(cursor: Cursor, includesCreation: boolean): ProtocolLocation[] {
  return places(cursor, ({ createdAt, fetchedAt }) => (includesCreation ? [createdAt, ...fetchedAt] : fetchedAt));
}
