// Opens a .texelcapture in the panel.
import path from 'node:path';
import {
  type CustomDocument,
  type CustomReadonlyEditorProvider,
  type Uri,
  type WebviewPanel,
  window,
  workspace,
} from 'vscode';
import { findKernelSources } from '../../native/capture/kernel-source';
import { type Capture, openCapture } from '../../native/capture/reader';
import { CaptureSubject, type KernelFile } from '../../panel/capture-subject';
import type { Choices } from '../../panel/session';
import { samplePlanRequest } from '../../server/lsp/requests';
import { attachPanel } from '../panel/attach';
import type { Services } from '../services';

interface CaptureDocument extends CustomDocument {
  readonly capture: Capture;
}

/** Only the workspace is searched: trusting it says nothing of what lies beside a downloaded capture. */
async function chooseSource(capture: Capture): Promise<string | undefined> {
  const files = await findKernelSources(capture, workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? []);
  if (files.length <= 1) return files[0];
  const choices = files.map((file) => ({ label: workspace.asRelativePath(file), file }));
  const title = `Source for ${path.basename(capture.path)}`;
  return (
    await window.showQuickPick(choices, {
      title,
      placeHolder: 'Several files define this kernel.',
      ignoreFocusOut: true,
    })
  )?.file;
}

export class CaptureEditor implements CustomReadonlyEditorProvider<CaptureDocument> {
  constructor(private readonly services: Services) {}

  async openCustomDocument(uri: Uri): Promise<CaptureDocument> {
    return { uri, capture: await openCapture(uri.fsPath), dispose: () => undefined };
  }

  async resolveCustomEditor({ capture }: CaptureDocument, panel: WebviewPanel): Promise<void> {
    const file = await chooseSource(capture);
    const subject = new CaptureSubject(capture, file === undefined ? undefined : this.kernelFile(file));
    // The editor hands a custom editor no stored state. What ran is left out: opening a capture never runs anything.
    const { workspaceState } = this.services.context;
    const key = `capture.choices ${capture.path}`;
    attachPanel(this.services, panel, subject, {
      restored: workspaceState.get<Choices>(key),
      onChoices: (choices) => void workspaceState.update(key, { ...choices, ran: undefined }),
    });
    panel.onDidDispose(() => workspaceState.update(key, undefined));
  }

  private kernelFile(file: string): KernelFile {
    return {
      file,
      read: async () => (await workspace.openTextDocument(file)).getText(),
      plan: (request) => this.services.server.sendRequest(samplePlanRequest, request),
    };
  }
}
