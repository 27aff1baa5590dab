// Which settings of a launch a user may change, and to what.
import * as v from 'valibot';
import { patternNames } from '../../model/data/patterns';
import { blockTypes, channelCounts, plainTypes } from '../../model/format';
import { scalarTypes } from '../../model/launch';
import { addressModes, filterModes, readModes } from '../../model/sampler';
import { resourceKinds, shapes } from '../../model/texture';

/** Values by the dotted paths of `Launch.origins`: `grid`, `arguments.width`, `textures.image.sampler.filter`. */
export type Overrides = Readonly<Record<string, unknown>>;

const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const length = v.pipe(v.number(), v.integer(), v.minValue(1));
const dimensions = v.strictTuple([length, length, length]);
const addressMode = v.picklist(addressModes);
const texelType = v.picklist([...plainTypes, ...blockTypes]);
const data = v.variant('kind', [
  v.strictObject({ kind: v.literal('pattern'), pattern: v.picklist(patternNames) }),
  v.strictObject({ kind: v.literal('file'), path: v.string() }),
]);

/** A pattern for paths, and the schema of the values there. */
const overrideSchemas: readonly (readonly [RegExp, v.GenericSchema])[] = Object.entries({
  '(grid|block|(textures|buffers)\\..+\\.size)': dimensions,
  '(grid|block|(textures|buffers)\\..+\\.size)\\.[012]': length,
  sharedBytes: count,
  '(arguments|symbols)\\..+': v.union([v.number(), v.boolean(), v.array(v.number())]),
  '(textures|buffers)\\..+\\.data': data,
  'buffers\\..+\\.type': v.picklist(scalarTypes),
  'buffers\\..+\\.channels': length,
  'textures\\..+\\.resource': v.picklist(resourceKinds),
  'textures\\..+\\.shape': v.picklist(shapes),
  'textures\\..+\\.levels': length,
  'textures\\..+\\.blockView': v.boolean(),
  'textures\\..+\\.format': v.strictObject({ type: texelType, channels: v.picklist(channelCounts) }),
  'textures\\..+\\.format\\.type': texelType,
  'textures\\..+\\.format\\.channels': v.picklist(channelCounts),
  'textures\\..+\\.sampler\\.address': v.strictTuple([addressMode, addressMode, addressMode]),
  'textures\\..+\\.sampler\\.address\\.[012]': addressMode,
  'textures\\..+\\.sampler\\.(filter|mipFilter)': v.picklist(filterModes),
  'textures\\..+\\.sampler\\.read': v.picklist(readModes),
  'textures\\..+\\.sampler\\.(normalizedCoords|sRGB|disableTrilinearOptimization|seamlessCubemap)': v.boolean(),
  'textures\\..+\\.sampler\\.border': v.strictTuple([v.number(), v.number(), v.number(), v.number()]),
  'textures\\..+\\.sampler\\.(border\\.[0-3]|mipBias|minLevel|maxLevel)': v.number(),
  'textures\\..+\\.sampler\\.maxAnisotropy': count,
}).map(([paths, schema]) => [new RegExp(`^${paths}$`), schema]);

/** Throws an error that names the first setting that does not exist, or cannot have its value. */
export function checkOverrides(overrides: Overrides): void {
  for (const [path, value] of Object.entries(overrides)) {
    const schema = overrideSchemas.find(([paths]) => paths.test(path))?.[1];
    if (!schema) throw new Error(`"${path}" is not a setting of a launch.`);
    const [issue] = v.safeParse(schema, value).issues ?? [];
    if (issue) throw new Error(`"${path}": ${issue.message}.`);
  }
}
