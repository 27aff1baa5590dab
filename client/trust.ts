import { commands, window, workspace } from 'vscode';

/** Whether the workspace's code may be compiled and run. If not, tells the user why `action` is refused. */
export function requireTrust(action: string): boolean {
  if (workspace.isTrusted) return true;
  const manage = 'Manage Workspace Trust';
  void window
    .showWarningMessage(`${action} runs code from this workspace, so the workspace must be trusted.`, manage)
    .then((choice) => choice === manage && commands.executeCommand('workbench.trust.manage'));
  return false;
}
