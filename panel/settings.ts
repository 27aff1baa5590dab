// The user's changes to a launch, kept by dotted path.
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { checkDataFileSize, describeDataFile } from '../model/data/read';
import { isBlockType } from '../model/format';
import type { Launch, LaunchTexture } from '../model/launch';
import type { Layout } from '../model/layout';
import type { Sampler } from '../model/sampler';
import { isWithin } from '../model/setting-path';
import { valueAt, withValueAt } from '../server/kernel/launch-paths';
import { checkOverrides, type Overrides } from '../server/kernel/override-schema';
import { applyOverrides } from '../server/kernel/overrides';

export function withOverrides(overrides: Overrides, changes: Overrides): Overrides {
  checkOverrides(changes);
  const kept = Object.entries(overrides).filter(([path]) => !Object.keys(changes).some((set) => isWithin(path, set)));
  return { ...Object.fromEntries(kept), ...changes };
}

/** A setting that holds `path`, as all three address modes hold one, goes too. */
export function withoutOverride(overrides: Overrides, path: string): Overrides {
  const related = (other: string): boolean => isWithin(other, path) || isWithin(path, other);
  return Object.fromEntries(Object.entries(overrides).filter(([other]) => !related(other)));
}

export function withUnpacking(overrides: Overrides, buffer: string, unpacked: boolean): Overrides {
  const asBytes = { [`buffers.${buffer}.type`]: 'u8', [`buffers.${buffer}.channels`]: 4 };
  return unpacked ? withOverrides(overrides, asBytes) : Object.keys(asBytes).reduce(withoutOverride, overrides);
}

function samplerPath({ name }: LaunchTexture): string {
  return `textures.${name}.sampler`;
}

export function isSamplerSetting(launch: Launch, path: string): boolean {
  return launch.textures.some((texture) => isWithin(path, samplerPath(texture)));
}

/** The sampler field that holds `path`, with only that part changed from what the source says. */
export function samplerChange(inferred: Launch, shown: Launch, path: string): [string, Partial<Sampler>] {
  const changed = withValueAt(inferred, path, valueAt(shown, path));
  const texture = changed.textures.find((candidate) => isWithin(path, samplerPath(candidate)))!;
  const field = path.slice(samplerPath(texture).length).split('.')[1] as keyof Sampler;
  return [texture.name, { [field]: texture.sampler[field] }];
}

/** The texture takes the file's size. Its format stays, as the kernel expects it, unless the file is compressed. */
function textureSettings(texture: LaunchTexture, file: Layout): Overrides {
  const [width, height, depth] = file.size;
  const oneRow = texture.shape === '1D';
  const mipmapped = file.levels > 1 && texture.resource === 'array';
  return {
    size: oneRow ? [width * height * depth, 1, 1] : file.size,
    ...(file.levels !== texture.levels && !oneRow && { levels: file.levels }),
    ...(mipmapped && { resource: 'mipmapped' }),
    ...(isBlockType(file.format.type) && { format: file.format }),
    ...(isBlockType(file.format.type) &&
      !texture.blockView &&
      texture.sampler.read !== 'normalized' && { 'sampler.read': 'normalized' }),
  };
}

/** Takes back what `textureSettings` set for an earlier file, and a later one need not set. */
function withoutFileSettings(overrides: Overrides, launch: Launch, owner: string): Overrides {
  const texture = launch.textures.find(({ name }) => owner === `textures.${name}`);
  if (texture?.data.kind !== 'file') return overrides;
  const parts = ['levels', 'resource', ...(isBlockType(texture.format.type) ? ['format', 'sampler.read'] : [])];
  return parts.reduce((kept, part) => withoutOverride(kept, `${owner}.${part}`), overrides);
}

/** Puts a file at `path`, the data of a texture or a buffer. Raw data must fit the settings as they are. */
export async function withDataFile(
  overrides: Overrides,
  inferred: Launch,
  path: string,
  file: string,
): Promise<Overrides> {
  checkDataFileSize(basename(file), (await stat(file)).size);
  const layout = describeDataFile(basename(file), await readFile(file));
  const data = { [path]: { kind: 'file', path: file } };
  if (!layout) return withOverrides(overrides, data);
  const owner = path.replace(/\.data$/, '');
  const kept = withoutFileSettings(overrides, applyOverrides(inferred, overrides), owner);
  const texture = applyOverrides(inferred, kept).textures.find(({ name }) => owner === `textures.${name}`);
  const fitting = Object.entries(texture ? textureSettings(texture, layout) : { size: layout.size });
  return withOverrides(kept, {
    ...Object.fromEntries(fitting.map(([part, value]) => [`${owner}.${part}`, value])),
    ...data,
  });
}

export function dataFilesOf({ textures, buffers }: Launch): string[] {
  return [...textures, ...buffers].flatMap(({ data }) => (data.kind === 'file' ? [data.path] : []));
}
