import arrowLeft from '@vscode/codicons/src/icons/chevron-left.svg?raw';
import arrowRight from '@vscode/codicons/src/icons/chevron-right.svg?raw';
import close from '@vscode/codicons/src/icons/close.svg?raw';
import stop from '@vscode/codicons/src/icons/debug-stop.svg?raw';
import reset from '@vscode/codicons/src/icons/discard.svg?raw';
import edit from '@vscode/codicons/src/icons/edit.svg?raw';
import error from '@vscode/codicons/src/icons/error.svg?raw';
import exportFile from '@vscode/codicons/src/icons/export.svg?raw';
import info from '@vscode/codicons/src/icons/info.svg?raw';
import success from '@vscode/codicons/src/icons/pass.svg?raw';
import pin from '@vscode/codicons/src/icons/pin.svg?raw';
import play from '@vscode/codicons/src/icons/play.svg?raw';
import save from '@vscode/codicons/src/icons/save.svg?raw';
import fit from '@vscode/codicons/src/icons/screen-full.svg?raw';
import live from '@vscode/codicons/src/icons/sync.svg?raw';
import target from '@vscode/codicons/src/icons/target.svg?raw';
import warning from '@vscode/codicons/src/icons/warning.svg?raw';
import zoomIn from '@vscode/codicons/src/icons/zoom-in.svg?raw';
import zoomOut from '@vscode/codicons/src/icons/zoom-out.svg?raw';
import type { VNode } from 'preact';

// prettier-ignore
const icons = {
  arrowLeft, arrowRight, close, edit, error, exportFile, fit, info, live, pin, play, reset, save, stop, success, target,
  warning, zoomIn, zoomOut,
};

export type IconName = keyof typeof icons;

export function Icon({ name }: { name: IconName }): VNode {
  return <span class={`icon icon-${name}`} aria-hidden="true" dangerouslySetInnerHTML={{ __html: icons[name] }} />;
}
