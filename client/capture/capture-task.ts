// Runs `texelscope capture` as a task, so that the program has a terminal and can be stopped there.
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ProcessExecution, Task, tasks, type WorkspaceFolder } from 'vscode';
import type { SessionReport } from '../../native/capture/session';
import { runnerSettings } from '../runner-settings';
import type { Program } from './program-choice';

/** Its exit status; undefined if it was stopped or has no process. */
async function runToEnd(task: Task, signal: AbortSignal): Promise<number | undefined> {
  const execution = await tasks.executeTask(task);
  const stopIfCancelled = (): void => void (signal.aborted && execution.terminate());
  signal.addEventListener('abort', stopIfCancelled);
  return new Promise((resolve) => {
    let status: number | undefined;
    const listeners = [
      // The editor ignores a request to stop a task whose process has yet to start.
      tasks.onDidStartTaskProcess((event) => event.execution === execution && stopIfCancelled()),
      tasks.onDidEndTaskProcess((event) => event.execution === execution && (status = event.exitCode)),
      tasks.onDidEndTask((event) => {
        if (event.execution !== execution) return;
        for (const listener of listeners) listener.dispose();
        signal.removeEventListener('abort', stopIfCancelled);
        resolve(status);
      }),
    ];
  });
}

async function build(name: string, signal: AbortSignal): Promise<void> {
  const task = (await tasks.fetchTasks()).find((each) => name === each.name || name === `${each.source}: ${each.name}`);
  if (!task) throw new Error(`The configuration's preLaunchTask, "${name}", was not found.`);
  if (await runToEnd(task, signal)) throw new Error(`"${name}" failed, so the program was not run.`);
}

/** Undefined where the user cancelled it. */
export async function runCaptureTask(
  cli: string,
  folder: WorkspaceFolder,
  program: Program,
  options: readonly string[],
  signal: AbortSignal,
): Promise<SessionReport | undefined> {
  if (program.build) await build(program.build, signal);
  if (signal.aborted) return undefined;
  const scratch = await mkdtemp(path.join(tmpdir(), 'texelscope-'));
  const report = path.join(scratch, 'report.json');
  try {
    const { cudaPath, compiler } = runnerSettings();
    const tools = [...(cudaPath ? [`--cuda-path=${cudaPath}`] : []), ...(compiler ? [`--compiler=${compiler}`] : [])];
    const commandLine = [
      cli,
      'capture',
      '--check',
      `--report=${report}`,
      ...tools,
      ...options,
      '--',
      ...program.command,
    ];
    const env = { ...program.env, ELECTRON_RUN_AS_NODE: '1' };
    const execution = new ProcessExecution(process.execPath, commandLine, {
      cwd: program.cwd ?? folder.uri.fsPath,
      env,
    });
    const task = new Task({ type: 'process' }, folder, 'Capture', 'Texelscope', execution, []);
    task.presentationOptions = { clear: true, echo: false, showReuseMessage: false };
    await runToEnd(task, signal);
    if (signal.aborted) return undefined;
    if (!existsSync(report)) throw new Error('The program was not run to its end. The terminal says why.');
    return JSON.parse(await readFile(report, 'utf8')) as SessionReport;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
