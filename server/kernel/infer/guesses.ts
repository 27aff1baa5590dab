// What a number is likely to be, going by its name. Used only where the host code does not say.

/** `imageW`, `num_rows` and `size.x` as `image w`, `num rows` and `size x`. */
function wordsOf(name: string): string {
  return name
    .replaceAll(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .replaceAll(/[\W_]+/g, ' ')
    .toLowerCase();
}

const sizeWords = 'n|num|size|dim|dims|res|resolution|count|len|length|extent|total';
const axisNames = [
  ['width|cols|columns', 'w|iw|imgw|nx', 'x|u'],
  ['height|rows', 'h|ih|imgh|ny', 'y|v'],
  ['depth|slices', 'nz', 'z'],
].map(
  ([long, short, letter]) =>
    new RegExp(`${long}|\\b(${short})\\b|\\b(${sizeWords})\\b.*\\b(${letter})\\b|\\b(${letter}) (${sizeWords})\\b`),
);

/** The first that matches decides: a name, then its value as an integer and as a float. */
const usualValues: readonly (readonly [RegExp, number, number])[] = [
  [
    /offset|shift|origin|start|begin|first|bias|crop [xy]|^[ijk]$|\b(min|layer|level|lod|index|idx|pad|padding|[xyz] ?0)\b/,
    0,
    0,
  ],
  [/radius|\b(r|rad|halo|border)\b/, 2, 2],
  [/(kernel|filter|window|win|mask|patch) (size|w|h|width|height|len|length)\b|taps|ksize/, 5, 5],
  [/\b(batch|batches|levels|channels|layers|frames|mode|type|per)\b|(kernel|filter|window) (step|stride)/, 1, 1],
  [/steps|samples|iter|\bmax\b/, 16, 1],
  [/angle|theta|phi|alpha|threshold|\b(iso|lerp|blend|mix|w)\b/, 1, 0.5],
  [/\b(dt|eps|epsilon)\b|density/, 1, 0.05],
];

/** The axis whose length a name stands for. */
export function axisOfName(name: string): number | undefined {
  const axis = axisNames.findIndex((names) => names.test(wordsOf(name)));
  return axis < 0 || isNamedAsSmall(name) ? undefined : axis;
}

export function isNamedAsPitch(name: string): boolean {
  return /pitch|stride|\b(step|ld[a-z]?)\b/.test(wordsOf(name)) && !isNamedAsSmall(name);
}

export function isNamedAsCount(name: string): boolean {
  return new RegExp(`\\b(${sizeWords}|end)\\b`).test(wordsOf(name));
}

export function isNamedAsLength(name: string): boolean {
  return isNamedAsCount(name) || isNamedAsPitch(name) || axisOfName(name) !== undefined;
}

/** Whether it is the width of one element in the world, as `voxelWidth` is, rather than a number of them. */
export function isNamedAsSpacing(name: string): boolean {
  return /\b(pixel|voxel|texel|cell) (width|height|depth|size)/.test(wordsOf(name));
}

export function isNamedAsMatrix(name: string): boolean {
  return /matrix|transform|rotation|homograph|\b(mat|mtx|proj|view|rot|pose)\b/.test(wordsOf(name));
}

/** Whether it is an offset, a radius or the like, and so no size of the data. */
export function isNamedAsSmall(name: string): boolean {
  return usualValues.slice(0, 4).some(([names]) => names.test(wordsOf(name)));
}

export function usualValue(name: string, isInteger: boolean): number | undefined {
  return usualValues.find(([names]) => names.test(wordsOf(name)))?.[isInteger ? 1 : 2];
}
