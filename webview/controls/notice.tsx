import type { ComponentChildren, VNode } from 'preact';
import type { SourcePosition } from '../../model/launch';
import { panelState, send } from '../host';
import type { Notice } from '../messages';
import { Icon } from './icon';

export function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1)!;
}

/** Plain text where there is no editor to show the place in. */
export function SourceLink({ at, children }: { at: SourcePosition; children?: ComponentChildren }): VNode {
  const place = `${baseName(at.file)}:${at.line}`;
  const label = <bdi>{children ?? place}</bdi>;
  const reveal = (): void => send({ kind: 'reveal', at: { file: at.file, line: at.line, column: at.column } });
  return panelState.value?.controls ? (
    <button type="button" class="link" title={`Go to ${place}`} onClick={reveal}>
      {label}
    </button>
  ) : (
    <span class="muted" title={place}>
      {label}
    </span>
  );
}

/** What stands in backticks is set as code. */
export function NoticeLine({ severity, text, at, children }: Notice & { children?: ComponentChildren }): VNode {
  return (
    <div class={`notice ${severity}`}>
      <Icon name={severity} />
      <p>
        {text.split(/`([^`]+)`/).map((part, i) => (i % 2 === 0 ? part : <code key={i}>{part}</code>))}{' '}
        {at && <SourceLink at={at} />}
        {children}
      </p>
    </div>
  );
}
