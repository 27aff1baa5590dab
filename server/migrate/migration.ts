import type { Location, TextEdit } from '../syntax/location';

/** References that share a helper, a typedef or a macro with those in scope are migrated with them. */
export type Scope =
  | { readonly kind: 'project' }
  | { readonly kind: 'files'; readonly paths: readonly string[] }
  /** The reference that is declared, bound or fetched at a place. */
  | { readonly kind: 'reference'; readonly at: Location };

export interface MigrationOptions {
  /** A reference whose port would edit any other file is left whole. By default every file may be edited. */
  readonly mayEdit?: (path: string) => boolean;
  /** Build files and Python scripts, by path. They are read for flags and binds, and never edited. */
  readonly companions?: ReadonlyMap<string, string>;
}

export interface Note {
  /**
   * `left`: a reference that was not ported. `manual`: another removal that needs a person.
   * `global`: a reference that was ported, but reaches its kernels through a device variable.
   */
  readonly kind: 'left' | 'manual' | 'global';
  readonly at: Location;
  readonly message: string;
}

export interface Migration {
  /** To be applied all or not at all. A new file is one insertion at offset 0. */
  readonly edits: readonly TextEdit[];
  /** The path of the binding header, where the edits create it. */
  readonly createdHeader?: string;
  /** The declaration of each reference that was ported. */
  readonly ported: readonly { readonly name: string; readonly at: Location }[];
  readonly notes: readonly Note[];
}
