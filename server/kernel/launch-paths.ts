// Reads and replaces one part of a launch by its dotted path.
import type { Launch, Value } from '../../model/launch';
import { isWithin } from '../../model/setting-path';

type Key = string | number;

const lanes = ['x', 'y', 'z', 'w'];

function child(parent: unknown, key: Key): unknown {
  const has = typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key);
  return has ? (parent as Record<Key, unknown>)[key] : undefined;
}

function keysInValue(value: Value, [part, ...rest]: readonly string[]): Key[] | undefined {
  const below = (inner: Value | undefined, ...keys: Key[]): Key[] | undefined => {
    const more = inner && keysInValue(inner, rest);
    return more && [...keys, ...more];
  };
  switch (value.kind) {
    case 'scalar':
      return part === undefined ? ['value'] : undefined;
    case 'vector':
      if (part === undefined) return ['values'];
      return ['values', lanes.includes(part) ? lanes.indexOf(part) : part, ...rest];
    case 'struct': {
      const index = value.fields.findIndex((field) => field.name === part);
      return below(value.fields[index]?.value, 'fields', index, 'value');
    }
    case 'array':
      return below(value.items[Number(part)], 'items', Number(part));
    default:
      return undefined;
  }
}

function keysOf(launch: Launch, path: string): Key[] | undefined {
  const [group] = path.split('.');
  if (group !== 'arguments' && group !== 'symbols' && group !== 'buffers' && group !== 'textures') {
    return path.split('.');
  }
  // A name may have dots of its own, as `scene.sky` has.
  const [match] = launch[group]
    .map((entry, index) => ({ entry, index, prefix: `${group}.${entry.name}` }))
    .filter(({ prefix }) => isWithin(path, prefix))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  if (!match) return undefined;
  const rest = path.slice(match.prefix.length).split('.').slice(1);
  if (!('value' in match.entry)) return [group, match.index, ...rest];
  const keys = keysInValue(match.entry.value, rest);
  return keys && [group, match.index, 'value', ...keys];
}

/** Undefined where the launch has no such part. */
export function valueAt(launch: Launch, path: string): unknown {
  return keysOf(launch, path)?.reduce(child, launch);
}

/** `path` must be one for which `valueAt` gives a value. */
export function withValueAt(launch: Launch, path: string, value: unknown): Launch {
  const replace = (parent: unknown, [key, ...rest]: readonly Key[]): unknown => {
    if (key === undefined) return value;
    const replaced = replace(child(parent, key), rest);
    return Array.isArray(parent) ? parent.with(Number(key), replaced) : { ...(parent as object), [key]: replaced };
  };
  return replace(launch, keysOf(launch, path)!) as Launch;
}
