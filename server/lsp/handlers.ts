// Leads each request to the feature that answers it.
import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type Connection,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { listKernels, planSample, samplerEdits } from '../kernel';
import { messageOf } from '../project/source-text';
import { codeActions, resolveCodeAction } from './code-actions';
import { codeLenses } from './code-lenses';
import { hover, inlayHints } from './hover';
import { planMigration } from './migration';
import { creations, fetches } from './navigation';
import { kernelsRequest, migrationRequest, samplePlanRequest, samplerEditRequest } from './requests';
import type { Cursor, Root } from './root';
import type { Workspace } from './workspace';
import { toWorkspaceEdit } from './workspace-edit';

type Handler<Params, Result> = (params: Params, token: CancellationToken) => Promise<Result>;

export function answerRequests(connection: Connection, workspace: Workspace): void {
  /** The user reads a failure's message, so it goes without the library's "Request failed" around it. */
  function answer<Params, Result>(work: (params: Params) => Result | Promise<Result>): Handler<Params, Result> {
    return async (params, token) => {
      await workspace.usable();
      if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
      try {
        return await work(params);
      } catch (error) {
        throw error instanceof ResponseError ? error : new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
      }
    };
  }

  function inDocument<Params extends { textDocument: TextDocumentIdentifier }, Result>(
    work: (root: Root, file: string, params: Params) => Result,
  ): Handler<Params, Result | undefined> {
    return answer((params) => {
      const found = workspace.find(params.textDocument.uri);
      return found && work(found.root, found.file, params);
    });
  }

  function atCursor<Params extends TextDocumentPositionParams, Result>(
    work: (cursor: Cursor, params: Params) => Result,
  ): Handler<Params, Result | undefined> {
    return inDocument((root, file, params) => work({ root, file, offset: root.offset(file, params.position) }, params));
  }

  /** A kernel's launch and helpers may be in any file, so these wait for the whole project. */
  function aboutKernel<Params extends { file: string }, Result>(
    work: (root: Root, params: Params) => Result,
  ): Handler<Params, Result> {
    return answer(async (params) => {
      await workspace.indexer.idle();
      return work(await workspace.rootReading(params.file), params);
    });
  }

  connection.onHover(atCursor(hover));
  connection.onDefinition(atCursor(creations));
  connection.onReferences(atCursor((cursor, { context }) => fetches(cursor, context.includeDeclaration)));
  connection.languages.inlayHint.on(
    inDocument((root, file, { range }) => (workspace.settings.inlayHints.enabled ? inlayHints(root, file, range) : [])),
  );
  connection.onCodeLens(
    inDocument((root, file) => (workspace.settings.codeLens.enabled ? codeLenses(root, file) : [])),
  );
  connection.onCodeAction(answer((params) => codeActions(workspace, params)));
  connection.onCodeActionResolve(answer((action) => resolveCodeAction(workspace, action)));

  connection.onRequest(
    migrationRequest,
    answer(({ uri }) => planMigration(workspace, uri)),
  );
  connection.onRequest(
    kernelsRequest,
    aboutKernel((root, { file }) => listKernels(root.project, file)),
  );
  connection.onRequest(
    samplePlanRequest,
    aboutKernel((root, request) => planSample(root.engine, request)),
  );
  connection.onRequest(
    samplerEditRequest,
    aboutKernel((root, request) => toWorkspaceEdit(workspace, [{ root, edits: samplerEdits(root.engine, request) }])),
  );
}
