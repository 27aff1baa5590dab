// "Capture from program…": asks what it must, runs the program, and opens what came of it.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { commands, Uri, window, workspace, type WorkspaceFolder } from 'vscode';
import { captureFileName } from '../../native/capture/format';
import type { SessionReport } from '../../native/capture/session';
import { describeGeometry, describeLaunchCount } from '../../native/capture/wording';
import { inert } from '../../server/lsp/inert';
import { withCancel } from '../panel/dialogs';
import type { Services } from '../services';
import { requireTrust } from '../trust';
import { runCaptureTask } from './capture-task';
import { chooseProgram } from './program-choice';
import type { RunDiagnostics } from './run-diagnostics';

const title = 'Capture from Program';

async function chooseFolder(source: Uri | undefined): Promise<WorkspaceFolder | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0)
    throw new Error('Open a folder first: the program runs there, and the capture is saved there.');
  return (
    (source && workspace.getWorkspaceFolder(source)) ??
    (folders.length === 1 ? folders[0] : window.showWorkspaceFolderPick())
  );
}

async function chooseKernel(listing: SessionReport | undefined): Promise<string | undefined> {
  if (!listing) return undefined;
  const { kernels } = listing;
  if (kernels.length === 0) return void window.showInformationMessage('No launch used a texture or a surface.');
  const choices = kernels.map((kernel) => ({
    label: kernel.name,
    description: describeLaunchCount(kernel),
    detail: describeGeometry(kernel),
  }));
  return (
    await window.showQuickPick(choices, {
      title,
      placeHolder: 'Which kernel? The program will run again.',
      ignoreFocusOut: true,
    })
  )?.label;
}

function chooseLaunch(kernel: string): Thenable<string | undefined> {
  const validateInput = (text: string): string | undefined =>
    /^[1-9]\d*$/.test(text) ? undefined : 'Launches count from 1.';
  return window.showInputBox({ title, prompt: `Which launch of ${kernel}?`, value: '1', validateInput });
}

/** Earlier captures stay. */
function freePath(folder: WorkspaceFolder, kernel: string): string {
  for (let number = 1; ; number++) {
    const candidate = path.join(folder.uri.fsPath, captureFileName(`${kernel}_${number}`));
    if (!existsSync(candidate)) return candidate;
  }
}

/** A CodeLens gives the file and the kernel. Without them, a first run lists the kernels. */
export async function captureFromProgram(
  { context }: Services,
  diagnostics: RunDiagnostics,
  uri?: string,
  lensKernel?: string,
): Promise<void> {
  if (!requireTrust('Capturing')) return;
  const source = lensKernel && uri ? Uri.parse(uri) : undefined;
  const folder = await chooseFolder(source);
  const chosen = folder && (await chooseProgram(title, folder, context.workspaceState));
  if (!chosen) return;

  let program = chosen;
  const run = async (options: readonly string[]): Promise<SessionReport | undefined> => {
    const report = await withCancel('Running the program…', (signal) =>
      runCaptureTask(context.asAbsolutePath('dist/cli.js'), folder, program, options, signal),
    );
    if (!report) return undefined;
    program = { ...program, build: undefined };
    const [unplaced] = await diagnostics.show(report.findings);
    if (unplaced)
      void window.showWarningMessage(
        `${inert(unplaced.message)} Build with -g to see the line; the terminal lists all findings.`,
      );
    if (report.failure) throw new Error(report.failure);
    return report;
  };

  // Overloads share a name in the program.
  const kernel = lensKernel?.replace(/#\d+$/, '') ?? (await chooseKernel(await run([])));
  const launch = kernel && (await chooseLaunch(kernel));
  if (!launch) return;
  const output = freePath(folder, kernel);
  // A task would expand `${…}` in the file's name, which is only a hint for finding the source again.
  const named = source && !source.fsPath.includes('${');
  const report = await run([
    `--kernel=${kernel}`,
    `--launch=${launch}`,
    `--output=${output}`,
    ...(named ? [`--source=${source.fsPath}`] : []),
  ]);
  if (report) await commands.executeCommand('vscode.open', Uri.file(output));
}
