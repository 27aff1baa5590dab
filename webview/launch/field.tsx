// A row of the launch form: a setting, and where its value came from.
import type { ComponentChildren, VNode } from 'preact';
import { originOf } from '../../model/launch';
import { isWithin } from '../../model/setting-path';
import { Button } from '../controls/button';
import { Checkbox, type Limits, NumberInput, NumberInputs, Select } from '../controls/inputs';
import { SourceLink } from '../controls/notice';
import { panelState, send } from '../host';

interface FieldProps {
  readonly label: string;
  readonly path: string;
}

const originHints = {
  inferred: 'Inferred from the host code',
  default: 'Not known from the source: a stand-in',
  user: 'Set by you',
  captured: 'As the program launched it',
};

function Provenance({ label, path }: FieldProps): VNode {
  const { launch, controls } = panelState.value!;
  if (controls?.changed.some((changed) => isWithin(changed, path) || isWithin(path, changed))) {
    return (
      <span class="origin user">
        {controls.writable.some((writable) => isWithin(writable, path)) ? (
          <Button
            icon="edit"
            title={`Write ${label} back to the source`}
            onClick={() => send({ kind: 'writeBack', path })}
          />
        ) : (
          'yours'
        )}
        <Button icon="reset" title={`Reset ${label}`} onClick={() => send({ kind: 'reset', path })} />
      </span>
    );
  }
  // Of a size or a vector, the first part speaks for all.
  const { kind, at } = originOf(launch!, `${path}.0`);
  return (
    <span class={`origin ${kind}`} title={originHints[kind]}>
      {at ? <SourceLink at={at}>line {at.line}</SourceLink> : kind === 'user' ? 'yours' : kind}
    </span>
  );
}

export function Field({ label, path, children }: FieldProps & { children: ComponentChildren }): VNode {
  return (
    <div class="field" data-path={path}>
      <span class="label" title={label}>
        {label}
      </span>
      <span class="inputs">{children}</span>
      <Provenance label={label} path={path} />
    </div>
  );
}

/** The properties that tie an input to a setting. */
export function bound<Value>(
  label: string,
  path: string,
  value: Value,
): { label: string; value: Value; disabled: boolean; onChange: (value: Value) => void } {
  const disabled = !panelState.value?.controls?.runnable;
  return { label, value, disabled, onChange: (changed) => send({ kind: 'set', path, value: changed }) };
}

export function NumberField({ label, path, value, ...limits }: FieldProps & Limits & { value: number }): VNode {
  return (
    <Field label={label} path={path}>
      <NumberInput {...bound(label, path, value)} {...limits} />
    </Field>
  );
}

export function NumbersField(props: FieldProps & Limits & { value: readonly number[]; count?: number }): VNode {
  const { label, path, value, ...rest } = props;
  return (
    <Field label={label} path={path}>
      <NumberInputs {...bound(label, path, value)} {...rest} />
    </Field>
  );
}

export function ChoiceField<Value>(
  props: FieldProps & { value: Value; options: readonly Value[]; describe?: (option: Value) => string },
): VNode {
  const { label, path, value, ...rest } = props;
  return (
    <Field label={label} path={path}>
      <Select {...bound(label, path, value)} {...rest} />
    </Field>
  );
}

export function FlagField({ label, path, value }: FieldProps & { value: boolean }): VNode {
  return (
    <Field label={label} path={path}>
      <Checkbox {...bound(label, path, value)} />
    </Field>
  );
}

export function Group(props: { kind?: string; name: string; open?: boolean; children: ComponentChildren }): VNode {
  return (
    <details class="group" open={props.open} aria-label={props.kind ? `${props.kind} ${props.name}` : props.name}>
      <summary>
        {props.kind} {props.kind ? <code>{props.name}</code> : props.name}
      </summary>
      {props.children}
    </details>
  );
}
