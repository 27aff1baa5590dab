// Takes apart a demangled name, such as `void filters::blur<float, 3>(float*, unsigned long long)`.
import type { LaunchBuffer, ScalarType } from '../../model/launch';

export interface Signature {
  /** With its namespaces: `filters::blur`. */
  readonly name: string;
  readonly templateArguments: readonly string[];
  /** Empty also for an `extern "C"` kernel, whose name says nothing of them. */
  readonly parameters: readonly string[];
}

/** Splits at a separator outside all brackets. */
function splitOutside(text: string, separator: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    if (depth === 0 && character === separator) parts.push(character === ',' || character === ' ' ? '' : character);
    else parts[parts.length - 1] += character;
    depth += '<({['.includes(character) ? 1 : '>)}]'.includes(character) ? -1 : 0;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function itemsOf(bracketed = ''): string[] {
  return splitOutside(bracketed.slice(1, -1), ',');
}

/** Drops the namespaces that the compiler makes up for what is private to a file. */
export function sourceName(demangled: string): string {
  return demangled.replaceAll(/(\(anonymous namespace\)|\b_INTERNAL_\w{1,200}|\b_GLOBAL__N_\w{1,200})::/g, '');
}

export function parseSignature(demangled: string): Signature {
  const [head = '', parameters] = splitOutside(sourceName(demangled), '(');
  const [name = '', templateArguments] = splitOutside(splitOutside(head, ' ').at(-1) ?? '', '<');
  return { name, templateArguments: itemsOf(templateArguments), parameters: itemsOf(parameters) };
}

export function displayName({ name, templateArguments }: Signature): string {
  return templateArguments.length > 0 ? `${name}<${templateArguments.join(', ')}>` : name;
}

/** Namespaces and template arguments may be left out of `wanted`. */
export function isNamed(signature: Signature, wanted: string): boolean {
  const tight = (text: string): string => `::${text.replaceAll(' ', '')}`;
  return [signature.name, displayName(signature)].some((name) => tight(name).endsWith(tight(wanted)));
}

/** How `cudaTextureObject_t` and `cudaSurfaceObject_t` demangle. */
export const handleType = 'unsigned long long';

const scalarsByName = new Map<string, ScalarType>([
  ['bool', 'u8'],
  ['char', 's8'],
  ['signed char', 's8'],
  ['unsigned char', 'u8'],
  ['short', 's16'],
  ['unsigned short', 'u16'],
  ['int', 's32'],
  ['unsigned int', 'u32'],
  ['long', 's64'],
  ['long long', 's64'],
  ['unsigned long', 'u64'],
  ['__half', 'f16'],
  ['float', 'f32'],
  ['double', 'f64'],
]);

export type Element = Pick<LaunchBuffer, 'type' | 'channels'>;

/** Undefined for any type but numbers and CUDA's vectors of them, and for the type of handles. */
export function numericType(type = ''): Element | undefined {
  const [, unsigned, lane, count] = /^(u?)(char|short|int|float|double)([1-4])$/.exec(type) ?? [];
  const scalar = scalarsByName.get(lane ? `${unsigned && 'unsigned '}${lane}` : type);
  return scalar && { type: scalar, channels: Number(count ?? 1) };
}

export function pointeeOf(type = ''): string | undefined {
  const [pointee] = /^.*(?=\*( restrict)?$)/.exec(type) ?? [];
  return pointee?.replace(/( const| volatile)+$/, '');
}
