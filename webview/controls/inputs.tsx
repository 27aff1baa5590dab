import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatValue } from '../../model/numerals';

interface InputProps<Value> {
  readonly label: string;
  readonly value: Value;
  readonly disabled?: boolean;
  readonly onChange: (value: Value) => void;
}

export interface Limits {
  readonly whole?: boolean;
  readonly min?: number;
  readonly max?: number;
}

function complaintAbout(text: string, { whole, min = -Infinity, max = Infinity }: Limits): string {
  const number = Number(text);
  if (text.trim() === '' || !Number.isFinite(number)) return 'Enter a number.';
  if (whole && !Number.isInteger(number)) return 'Enter a whole number.';
  if (number < min) return `The least is ${min}.`;
  return number > max ? `The most is ${max}.` : '';
}

/** Commits on Enter, on leaving and on the up and down arrows. What is being typed survives a rerun. */
export function NumberInput(props: InputProps<number> & Limits & { readonly digits?: number }): VNode {
  const { label, value, disabled, onChange, digits, whole } = props;
  const [draft, setDraft] = useState<string>();
  const complaint = draft === undefined ? '' : complaintAbout(draft, props);
  const commit = (): void => {
    if (draft !== undefined && !complaint) onChange(Number(draft));
    setDraft(undefined);
  };
  const nudge = (direction: number): void => {
    const step = whole ? 1 : 10 ** Math.floor(Math.log10(Math.abs(value) || 1) - 1);
    const next = whole ? value + direction : Number((value + direction * step).toPrecision(6));
    if (!complaintAbout(String(next), props)) onChange(next);
    setDraft(undefined);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && !complaint) commit();
    else if (event.key === 'Escape') setDraft(undefined);
    else if (event.key === 'ArrowUp' || event.key === 'ArrowDown') nudge(event.key === 'ArrowUp' ? 1 : -1);
    else return;
    event.preventDefault();
  };
  return (
    <input
      class="number"
      type="text"
      inputMode="decimal"
      aria-label={label}
      aria-invalid={complaint !== ''}
      title={complaint || label}
      disabled={disabled}
      value={draft ?? formatValue(value, digits)}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={onKeyDown}
    />
  );
}

interface NumbersProps extends InputProps<readonly number[]>, Limits {
  /** A name for each, to follow the label. */
  readonly parts?: readonly string[];
  /** How many to show, from the first. */
  readonly count?: number;
}

export function NumberInputs({ label, value, onChange, parts = [...'xyzw'], count, ...rest }: NumbersProps): VNode {
  return (
    <span class="inputs">
      {value.slice(0, count).map((item, i) => (
        <NumberInput
          {...rest}
          key={i}
          label={`${label} ${parts[i]}`}
          value={item}
          onChange={(changed) => onChange(value.with(i, changed))}
        />
      ))}
    </span>
  );
}

interface SelectProps<Value> extends InputProps<Value> {
  readonly options: readonly Value[];
  readonly describe?: (option: Value) => string;
}

export function Select<Value>({ label, value, options, describe = String, ...rest }: SelectProps<Value>): VNode {
  return (
    <select
      aria-label={label}
      title={label}
      disabled={rest.disabled}
      value={options.indexOf(value)}
      onChange={(event) => rest.onChange(options[event.currentTarget.selectedIndex]!)}
    >
      {options.map((option, i) => (
        <option key={i} value={i}>
          {describe(option)}
        </option>
      ))}
    </select>
  );
}

export function Checkbox({ label, value, disabled, onChange }: InputProps<boolean>): VNode {
  return (
    <input
      type="checkbox"
      aria-label={label}
      checked={value}
      disabled={disabled}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  );
}
