// Build systems define switches such as `WITH_CUDA`. Without their flags, the code behind one would go unchecked.
import { fetchFunctions } from '../../model/fetch-functions';
import type { Document } from '../syntax/document';
import { wordsIn } from '../syntax/lexer';
import type { Directive } from '../syntax/preprocess/directive';

export const textureCalls: ReadonlySet<string> = new Set([
  ...fetchFunctions.keys(),
  'cudaCreateTextureObject',
  'cuTexObjectCreate',
]);

const positiveTest = /^#\s*(?:ifdef\s+|if\s+defined\s*\(?\s*)(\w+)\s*\)?$/;
const platformMacro = /^_|^(?:WIN(?:32|64)|ANDROID|linux|unix)$|HIP|ROCM|SYCL|OPENCL|DOXYGEN/;

const known = new WeakMap<Document, { text: string; switches: string[] }>();

/** The macros of a file that each guard, alone and with no `#else`, code that uses textures. */
export function textureSwitchesIn(document: Document): readonly string[] {
  const { text } = document;
  if (known.get(document)?.text !== text)
    known.set(document, { text, switches: switchesIn(text, document.directives) });
  return known.get(document)!.switches;
}

function switchesIn(text: string, directives: readonly Directive[]): string[] {
  const switches: string[] = [];
  let scannedTo = 0;
  for (const arm of directives) {
    const name = arm.next?.keyword === 'endif' && arm.start >= scannedTo && positiveTest.exec(arm.text)?.[1];
    if (!name || platformMacro.test(name)) continue;
    scannedTo = arm.next!.start;
    if (!wordsIn(text, arm.end, scannedTo).isDisjointFrom(textureCalls)) switches.push(name);
  }
  return switches;
}
