// The line between the images and the lists, which the user can move.
import type { VNode } from 'preact';
import { clamp } from '../model/numbers';
import { persistent } from './host';

/** In percent of the height. */
const shares = { least: 20, initial: 58, most: 85, step: 5 };

export const viewersShare = persistent('viewersShare', shares.initial);

function moveTo(share: number): void {
  viewersShare.value = clamp(Math.round(share), shares.least, shares.most);
}

function drag({ currentTarget, pointerId, clientY }: PointerEvent): void {
  const divider = currentTarget as Element;
  if (!divider.hasPointerCapture(pointerId)) return;
  const { top, height } = divider.parentElement!.getBoundingClientRect();
  moveTo((100 * (clientY - top)) / height);
}

function nudge(event: KeyboardEvent): void {
  const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!direction) return;
  event.preventDefault();
  moveTo(viewersShare.value + direction * shares.step);
}

export function Divider(): VNode {
  return (
    <div
      class="divider"
      role="separator"
      tabIndex={0}
      aria-label="Height of the images"
      aria-valuenow={viewersShare.value}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onDblClick={() => moveTo(shares.initial)}
      onKeyDown={nudge}
    />
  );
}
