import { commands, window } from 'vscode';
import { captureCommand } from '../../server/lsp/requests';
import { complain } from '../panel/dialogs';
import type { Services } from '../services';
import { captureFromProgram } from './capture-command';
import { CaptureEditor } from './capture-editor';
import { RunDiagnostics } from './run-diagnostics';
import { TexturesView } from './textures-view';

export function registerCapture(services: Services): void {
  const diagnostics = new RunDiagnostics();
  const textures = new TexturesView();
  // The Textures view stays out of workspaces that have nothing to do with CUDA.
  void commands.executeCommand('setContext', 'texelscope.isActive', true);
  services.context.subscriptions.push(
    diagnostics,
    textures,
    window.createTreeView('texelscope.textures', { treeDataProvider: textures, showCollapseAll: true }),
    window.registerCustomEditorProvider('texelscope.capture', new CaptureEditor(services)),
    commands.registerCommand(captureCommand, (uri?: string, kernel?: string) =>
      captureFromProgram(services, diagnostics, uri, kernel).catch((error: Error) => complain(services.log, error)),
    ),
  );
}
