// What Texelscope's own client and server say to each other beyond the standard protocol.
import { RequestType, type WorkspaceEdit } from 'vscode-languageserver-protocol';
import type { KernelEntry, SamplePlan, SampleRequest, WriteBackRequest } from '../kernel/plan';

export const sampleCommand = 'texelscope.sample';
export const captureCommand = 'texelscope.capture';

export interface InitializationOptions {
  /** The client answers an `encodingErrorCode` by opening the files and asking again. */
  readonly opensFiles?: boolean;
}

/** An edit was refused, since applying it could damage text that the editor and the server read differently. */
export const encodingErrorCode = 1001;

/** The data of that error, as URIs. */
export interface EncodingProblem {
  readonly unopened: readonly string[];
  /** Open, but with bytes that the editor could not decode and would lose on saving. */
  readonly misread: readonly string[];
}

export interface MigrationPlan {
  readonly edit: WorkspaceEdit;
  /** `before` is absent for a file that the edit creates. */
  readonly files: readonly { readonly uri: string; readonly before?: string; readonly after: string }[];
  readonly ported: readonly string[];
  /** What was left alone, or needs a person, each with its file and line. */
  readonly notes: readonly string[];
}

/** Without `uri`, for the whole workspace. */
export const migrationRequest = new RequestType<{ readonly uri?: string }, MigrationPlan, EncodingProblem>(
  'texelscope/migration',
);

/** The kernels of a file that fetch. */
export const kernelsRequest = new RequestType<{ readonly file: string }, readonly KernelEntry[], void>(
  'texelscope/kernels',
);

export const samplePlanRequest = new RequestType<SampleRequest, SamplePlan, void>('texelscope/samplePlan');

/** The edit that puts sampler settings into the source. */
export const samplerEditRequest = new RequestType<WriteBackRequest, WorkspaceEdit, EncodingProblem>(
  'texelscope/samplerEdit',
);
