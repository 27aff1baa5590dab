// What the user is looking at, shared by the viewers and the lists.
import { type Signal, signal } from '@preact/signals';
import { imageKey } from '../model/images';
import type { Dimensions } from '../model/launch';
import type { ImageName, Plane, ThreadId } from '../model/trace';
import { persistent } from './host';
import type { Camera, Point } from './viewer/camera';
import type { Range } from './viewer/renderer';

export type Pick =
  | { readonly kind: 'thread'; readonly thread: ThreadId }
  | { readonly kind: 'pixel'; readonly image: ImageName; readonly position: Dimensions }
  | ({ readonly kind: 'texel'; readonly plane: Plane } & Point)
  | { readonly kind: 'site'; readonly site: number; readonly outOfRangeOnly: boolean };

export const tabs = ['Sites', 'Fetches', 'Launch'] as const;

export const tab = persistent<(typeof tabs)[number]>('tab', 'Sites');
export const shownTexture = persistent<string | undefined>('texture', undefined);
export const pick = persistent<Pick | undefined>('pick', undefined);
/** The place of the explained fetch among all that the pick lists. */
export const chosenFetch = signal(0);
/** What the texture viewer should bring into view, once the fetches have arrived. */
export const toFollow = signal<'all' | 'chosen'>();

export function chooseFetch(index: number): void {
  chosenFetch.value = index;
  toFollow.value = 'chosen';
}

export function setPick(picked: Pick | undefined): void {
  pick.value = picked;
  chosenFetch.value = 0;
  toFollow.value = picked?.kind === 'thread' || picked?.kind === 'pixel' ? 'all' : undefined;
  if (picked) tab.value = 'Fetches';
}

/** How one image is shown. Without a camera it fits the view, and without a range it fits its values. */
export interface View {
  readonly level: number;
  /** At first the middle slice of a volume, or the first layer. */
  readonly z?: number;
  readonly channels: readonly boolean[];
  readonly camera?: Camera;
  readonly range?: Range;
}

export function viewOf(image: ImageName): Signal<View> {
  return persistent<View>(`view ${imageKey(image)}`, { level: 0, channels: [true, true, true, false] });
}

export function changeView(image: ImageName, change: Partial<View>): void {
  const view = viewOf(image);
  view.value = { ...view.value, ...change };
}
