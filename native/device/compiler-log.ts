// Reads what NVRTC, nvcc, GCC and Clang print.
import path from 'node:path';
import type { SourcePosition } from '../../model/launch';
import type { CompilerMessage } from '../../model/trace';
import { RunFailure } from '../protocol';
import { ownFile } from './instrument';

const errorLine = /^(.+?)(?:\((\d+)\)|:(\d+)(?::\d+)?): (?:catastrophic |fatal )?error(?: #[\w-]+)?: (.*)$/;
const gccOrigin = /^(.+?):(\d+):\d+: +(?:required from here|note: in instantiation of)/;
const nvidiaOrigin = /at line (\d+) of (.+)$/;
const maxLogLength = 2000;

function positionAt(file: string | undefined, line: string | undefined): SourcePosition | undefined {
  return file && file !== ownFile && path.isAbsolute(file) ? { file, line: Number(line), column: 1 } : undefined;
}

/** The user's line that instantiated the template of ours in which an error lies. */
function originNear(lines: readonly string[], index: number): SourcePosition | undefined {
  const origins = lines.map((line) => {
    const gcc = gccOrigin.exec(line);
    const nvidia = nvidiaOrigin.exec(line);
    return gcc ? positionAt(gcc[1], gcc[2]) : positionAt(nvidia?.[2], nvidia?.[1]);
  });
  return origins.slice(0, index).findLast(Boolean) ?? origins.slice(index).find(Boolean);
}

export function errorsIn(log: string): CompilerMessage[] {
  const lines = log.split(/\r?\n/, 1000);
  return lines.flatMap((line, index) => {
    const match = errorLine.exec(line);
    if (!match) return [];
    const at = positionAt(match[1], match[2] ?? match[3]) ?? originNear(lines, index);
    return [{ severity: 'error', message: match[4]!.replace(/texelscope::Site::/g, ''), at }];
  });
}

export function describeError({ at, message }: CompilerMessage): string {
  return at ? `${path.basename(at.file)}:${at.line}: ${message}` : message;
}

export function compileFailure(compiler: string, log: string): RunFailure {
  const errors = errorsIn(log);
  const cause = errors[0] ? describeError(errors[0]) : log.trim().slice(0, maxLogLength);
  return new RunFailure('compile', `The kernel does not compile with ${compiler}: ${cause}`, errors);
}
