import type { CodeLens } from 'vscode-languageserver';
import { listKernels } from '../kernel';
import { captureCommand, sampleCommand } from './requests';
import type { Root } from './root';

const offers = [
  { title: '$(play) Sample', command: sampleCommand },
  { title: 'Capture from program…', command: captureCommand },
];

export function codeLenses(root: Root, file: string): CodeLens[] {
  return listKernels(root.project, file).flatMap(({ name, at }) => {
    const { uri, range } = root.location(at);
    return offers.map((offer) => ({ range, command: { ...offer, arguments: [uri, name] } }));
  });
}
