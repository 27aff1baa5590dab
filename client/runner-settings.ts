import { type Disposable, workspace } from 'vscode';
import type { RunnerSettings } from '../native/protocol';

const section = 'texelscope.runner';

export function runnerSettings(): RunnerSettings {
  const settings = workspace.getConfiguration(section);
  return {
    cudaPath: settings.get<string>('cudaPath') || undefined,
    compiler: settings.get<string>('compiler') || undefined,
    device: settings.get<number>('device'),
    timeoutSeconds: settings.get<number>('timeoutSeconds'),
  };
}

export function onRunnerSettings(changed: (settings: RunnerSettings) => void): Disposable {
  return workspace.onDidChangeConfiguration(
    (event) => event.affectsConfiguration(section) && changed(runnerSettings()),
  );
}
