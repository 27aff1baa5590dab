// What a project's build files and Python scripts say about it. These are not C++, so they are only scanned.
import type { Location } from '../syntax/location';

interface Match {
  readonly name: string;
  readonly at: Location;
}

export interface Companions {
  /** Whether device code is compiled separately, which makes an `extern` reference one variable. */
  readonly isRelocatable: boolean;
  readonly pythonBinds: readonly Match[];
  /** `sm_35` and the like, which nvcc 13 refuses. */
  readonly oldArchitectures: readonly Match[];
}

const oldestArchitecture = 75;
const relocatable =
  /(?:^|\s)--?(?:rdc|relocatable-device-code)[= ]true|(?:^|\s)-dc\b|SEPARABLE_COMPILATION\s+(?:ON|TRUE)|RelocatableDeviceCode>true/i;

function matchesIn(file: string, text: string, pattern: RegExp): Match[] {
  return [...text.matchAll(pattern)].map(({ 0: whole, 1: name, index }) => ({
    name: name!,
    at: { file, start: index, end: index + whole.length },
  }));
}

export function readCompanions(texts: ReadonlyMap<string, string>): Companions {
  const files = [...texts];
  const isOld = ({ name }: Match): boolean => Number(name.split('_')[1]) < oldestArchitecture;
  return {
    isRelocatable: files.some(([, text]) => relocatable.test(text)),
    pythonBinds: files.flatMap(([file, text]) => matchesIn(file, text, /\bget_(?:tex|surf)ref\(\s*["'](\w+)["']/g)),
    oldArchitectures: files.flatMap(([file, text]) =>
      matchesIn(file, text, /\b((?:sm|compute)_\d+)\b/g)
        .filter(isOld)
        .slice(0, 1),
    ),
  };
}
