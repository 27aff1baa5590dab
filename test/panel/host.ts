// A real session on the real runner, with a record in place of the editor.
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { SourcePosition } from '../../model/launch';
import { Runner } from '../../native/runner-client';
import { type Choices, Session } from '../../panel/session';
import type { Prepared, Subject } from '../../panel/subject';
import type { PanelState, ToPanel } from '../../webview/messages';
import { scratchFolder } from '../support/scratch';
import { projectRoot } from '../tools';

export const assets = path.join(projectRoot, 'dist');

export interface HostOptions {
  subject?: Partial<Subject>;
  restored?: Partial<Choices>;
  trusted?: boolean;
  post?: (message: ToPanel) => void;
}

export function startHost(
  prepared: Prepared,
  { subject, restored, trusted = true, post = () => {} }: HostOptions = {},
) {
  const folder = scratchFolder();
  const seen = {
    /** Replace it to stand for an edit. */
    prepared,
    state: undefined as unknown as PanelState,
    choices: undefined as unknown as Choices,
    revealed: [] as SourcePosition[],
    complaints: [] as string[],
    exported: [] as string[],
    exporting: new AbortController(),
    dataFile: undefined as string | undefined,
  };
  const runner = new Runner(path.join(assets, 'runner.js'));
  const session = new Session(
    { kernel: 'probe', prepare: async () => seen.prepared, ...subject },
    runner,
    {
      assets,
      post,
      onChange: (state, choices) => Object.assign(seen, { state, choices }),
      mayRun: () => trusted,
      reveal: (at) => seen.revealed.push(at),
      chooseDataFile: async () => seen.dataFile,
      async saveAs(name, write) {
        await write(path.join(folder, name), seen.exporting.signal);
        seen.exported.push(path.join(folder, name));
      },
      complain: (error) => seen.complaints.push(error.message),
    },
    { backend: 'cpu', ...restored },
  );
  onTestFinished(() => session.dispose());
  return { session, runner, seen, folder };
}
