import type { ComponentChildren, VNode } from 'preact';
import { Icon, type IconName } from './icon';

interface ButtonProps {
  /** The tooltip, and the name of a button that has no text. */
  readonly title: string;
  readonly icon?: IconName;
  /** Makes it a toggle. */
  readonly pressed?: boolean;
  readonly primary?: boolean;
  readonly disabled?: boolean;
  readonly onClick: () => void;
  readonly children?: ComponentChildren;
}

export function Button({ title, icon, pressed, primary, disabled, onClick, children }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={primary ? 'button primary' : 'button'}
      title={title}
      aria-label={children === undefined ? title : undefined}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
