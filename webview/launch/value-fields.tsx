// The fields of an argument or a variable, down through its structs and arrays.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ScalarType, Value } from '../../model/launch';
import { counted } from '../../model/counted';
import { formatCount, formatValue } from '../../model/numerals';
import { scalarBytes } from '../../model/value-layout';
import type { Limits } from '../controls/inputs';
import { NumberField, NumbersField } from './field';

interface ValueProps {
  readonly label: string;
  readonly path: string;
  readonly value: Value;
}

const itemsAtFirst = 4;
const itemsAtATime = 64;

function limitsOf(type: ScalarType): Limits {
  if (type.startsWith('f')) return {};
  const values = 2 ** (8 * scalarBytes(type));
  const min = type.startsWith('u') ? 0 : -values / 2;
  return { whole: true, min, max: min + values - 1 };
}

/** Four bytes of unknown type are an integer or a float, and seldom make sense as both. */
function describeBytes(bytes: Uint8Array): string {
  if (bytes.length !== 4) return counted(bytes.length, 'byte');
  const word = new DataView(Uint8Array.from(bytes).buffer);
  return `int ${word.getInt32(0, true)} or float ${formatValue(word.getFloat32(0, true), 4)}`;
}

function Items({ label, path, items }: Omit<ValueProps, 'value'> & { items: readonly Value[] }): VNode {
  const [shown, setShown] = useState(itemsAtFirst);
  return (
    <>
      {items.slice(0, shown).map((item, i) => (
        <ValueFields key={i} label={`${label}[${i}]`} path={`${path}.${i}`} value={item} />
      ))}
      {items.length > shown && (
        <button type="button" class="link more" onClick={() => setShown(shown + itemsAtATime)}>
          {formatCount(items.length - shown)} more of {label}…
        </button>
      )}
    </>
  );
}

export function ValueFields({ label, path, value }: ValueProps): VNode {
  switch (value.kind) {
    case 'scalar': {
      const shown = value.type === 'f32' ? Math.fround(value.value) : value.value;
      return <NumberField label={label} path={path} value={shown} {...limitsOf(value.type)} />;
    }
    case 'vector':
      return <NumbersField label={label} path={path} value={value.values} {...limitsOf(value.type)} />;
    case 'array':
      return <Items label={label} path={path} items={value.items} />;
    case 'struct':
      return (
        <>
          {value.fields.map(({ name, value: field }) => (
            <ValueFields key={name} label={`${label}.${name}`} path={`${path}.${name}`} value={field} />
          ))}
        </>
      );
    default:
      return (
        <div class="field">
          <span class="label">{label}</span>
          <span class="label muted">
            {value.kind === 'bytes'
              ? describeBytes(value.bytes)
              : `${value.kind === 'pointer' ? 'buffer' : value.kind} ${value.name}`}
          </span>
        </div>
      );
  }
}
