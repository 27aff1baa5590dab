// The one façade over syntax, facts and rules, for the language server and the command line.
import type { Facts } from './flow/facts';
import type { Finding, Fix } from './rules/finding';
import type { Sources } from './syntax/ir';
import type { Location } from './syntax/location';

/** One line of a hover, such as "filter" and "linear", with the place that set it. */
export interface TexturePart {
  readonly label: string;
  readonly text: string;
  readonly at?: Location;
}

export interface TextureSummary {
  readonly name: string;
  /** For an inlay hint: "float4 · linear · clamp". */
  readonly short: string;
  readonly parts: readonly TexturePart[];
  readonly createdAt: Location;
  readonly fetchedAt: readonly Location[];
}

/** A fetch, a create call or a handle, with each texture that it may stand for. */
export interface TextureUse {
  readonly kind: 'fetch' | 'creation' | 'handle';
  readonly at: Location;
  readonly textures: readonly TextureSummary[];
}

export interface Engine {
  readonly sources: Sources;
  /** Findings in these files, or in all; with the project's severities and suppression comments applied. */
  findings(paths?: readonly string[]): readonly Finding[];
  /** Facts that bear on these files, or on all. */
  facts(paths?: readonly string[]): Facts;
  /** Fetches and create calls in a file. */
  textureUses(path: string): readonly TextureUse[];
  /** The innermost use at an offset. */
  textureUseAt(path: string, offset: number): TextureUse | undefined;
  refactors(path: string, offset: number): readonly Fix[];
  /** Of the fetch sites in the project, how many have a known texture. */
  coverage(): { readonly fetches: number; readonly resolved: number };
}
