import path from 'node:path';
import { Uri, workspace } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { noteNotices } from '../../panel/notices';
import type { Subject } from '../../panel/subject';
import { loadLaunch, saveLaunch } from '../../server/kernel/launch-file';
import { samplePlanRequest, samplerEditRequest } from '../../server/lsp/requests';
import { applyFaithfully, requestFaithfulEdit } from '../faithful-edit';

/** A kernel as the language server sees it, unsaved edits included. */
export function kernelSubject(server: LanguageClient, file: string, kernel: string): Subject {
  const folder = workspace.getWorkspaceFolder(Uri.file(file))?.uri.fsPath ?? path.dirname(file);
  return {
    kernel,
    file,
    async prepare(instantiation) {
      const plan = await server.sendRequest(samplePlanRequest, { file, kernel, instantiation });
      return { ...plan, notices: noteNotices(plan) };
    },
    launchFile: {
      load: () => loadLaunch(file, kernel, folder),
      save: (saved) => saveLaunch(file, kernel, saved, folder),
    },
    async writeBack(texture, sampler, instantiation) {
      const request = { file, kernel, instantiation, texture, sampler };
      const edit = await requestFaithfulEdit(() => server.sendRequest(samplerEditRequest, request));
      const applied = await applyFaithfully(server, edit);
      if (!applied) throw new Error('The editor did not apply the edit, so the source is unchanged.');
    },
  };
}
