// Where one text serves many references, new code must name each as that text does: `name##Tex`, `NAME(source)`.
import type { Declaration } from '../syntax/ir';
import type { Location } from '../syntax/location';
import type { Code } from './code';
import type { Holder } from './holders';
import { type List, siteOf } from './lists';
import { callsIn } from './places';
import { argumentInMacro, keyOf, macroAround, startOf } from './spelling';
import type { Use } from './uses';

/** Where the `#define` around `site` names the reference, if that is in the same expansion as `list`. */
function nameInExpansion(code: Code, site: Location, list: List, { call, argumentIndex }: Use): Location | undefined {
  const name = call && argumentInMacro(code, call.node, argumentIndex!);
  if (!name || macroAround(code, name) !== macroAround(code, site)) return undefined;
  const expansionOf = (at: Location): string => keyOf(code.text(at.file).macroCallAt(at.start + 1) ?? at);
  const twins = callsIn(call.owner)
    .map(({ node }) => node.arguments.span)
    .filter((span) => keyOf(startOf(span)) === keyOf(startOf(call.node.arguments.span)))
    .filter((span) => expansionOf(span.shown()) === expansionOf(list.span.shown()));
  return twins.length === 1 && twins[0] === call.node.arguments.span ? name : undefined;
}

/** The macro call that gives the name in plain code, as in a file that is included once for each type. */
function nameInFile(code: Code, site: Location, { place }: Use): Location | undefined {
  const at = place.node.span.editable();
  return at?.file === site.file && keyOf(code.text(at.file).macroCallAt(at.start + 1) ?? site) === keyOf(at)
    ? at
    : undefined;
}

/** `item`, which is to be added to a list in `owner`, with the reference named as `owner` names it there. */
export function asWrittenAt(code: Code, list: List, owner: Declaration, holder: Holder, item: string): string {
  const site = siteOf(code, list);
  const isInMacro = macroAround(code, site) !== undefined;
  const written = holder.uses
    .values()
    .filter(({ place }) => place.owner === owner && place.node.span.text() === holder.id)
    .map((use) => (isInMacro ? nameInExpansion(code, site, list, use) : nameInFile(code, site, use)))
    .find((at) => at !== undefined);
  if (!written) return item;
  return item.replaceAll(/(?<![\w:.])\w+/g, (word) =>
    word === holder.id ? code.text(written.file).slice(written) : word,
  );
}
