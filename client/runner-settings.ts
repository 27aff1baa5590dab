import { workspace } from 'vscode';
import type { RunnerSettings } from '../native/protocol';

export function runnerSettings(): RunnerSettings {
  const settings = workspace.getConfiguration('texelscope.runner');
  return {
    cudaPath: settings.get<string>('cudaPath') || undefined,
    compiler: settings.get<string>('compiler') || undefined,
    device: settings.get<number>('device'),
    timeoutSeconds: settings.get<number>('timeoutSeconds'),
  };
}
