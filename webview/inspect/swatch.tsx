import type { VNode } from 'preact';
import { siteColour } from '../viewer/palette';

/** The colour in which a site's fetches are drawn. */
export function Swatch({ site }: { site: number }): VNode {
  return <span class="swatch" style={{ background: siteColour(site) }} />;
}
