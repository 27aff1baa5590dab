// Reads what NVRTC, nvcc, GCC and Clang print.
import path from 'node:path';
import type { SourcePosition } from '../../model/launch';
import type { CompilerMessage } from '../../model/trace';
import { RunFailure } from '../protocol';
import { ownFile } from './instrument';

const errorLine = /^(.+?)(?:\((\d+)\)|:(\d+)(?::\d+)?): (?:catastrophic |fatal )?error(?: #[\w-]+)?: (.*)$/;
const gccOrigin = /^(.+?):(\d+):\d+: +(?:required from here|note: in instantiation of)/;
const nvidiaOrigin = /at line (\d+) of (.+)$/;
const maxLogLines = 1000;
const maxLogLength = 2000;

function positionAt(file: string | undefined, line: string | undefined): SourcePosition | undefined {
  return file && file !== ownFile && path.isAbsolute(file) ? { file, line: Number(line), column: 1 } : undefined;
}

function originOf(line: string): SourcePosition | undefined {
  const gcc = gccOrigin.exec(line);
  const nvidia = nvidiaOrigin.exec(line);
  return gcc ? positionAt(gcc[1], gcc[2]) : positionAt(nvidia?.[2], nvidia?.[1]);
}

/** An error inside a library's template is blamed on the line of `code` that instantiated it. */
export function errorsIn(log: string, code: string): CompilerMessage[] {
  const isUsers = (at?: SourcePosition): boolean => at !== undefined && code.includes(JSON.stringify(at.file));
  const lines = log.split(/\r?\n/, maxLogLines);
  const origins = lines.map(originOf);
  return lines.flatMap((line, index) => {
    const match = errorLine.exec(line);
    if (!match) return [];
    const own = positionAt(match[1], match[2] ?? match[3]);
    const at = [own, ...origins.slice(0, index).reverse(), ...origins.slice(index)].find(isUsers) ?? own;
    return [{ severity: 'error', message: match[4]!.replaceAll('texelscope::Site::', ''), at }];
  });
}

export function describeError({ at, message }: CompilerMessage): string {
  return at ? `${path.basename(at.file)}:${at.line}: ${message}` : message;
}

export function compileFailure(compiler: string, log: string, code: string): RunFailure {
  const errors = errorsIn(log, code);
  const cause = errors[0]
    ? describeError(errors[0])
    : (/undefined reference to .*/.exec(log)?.[0] ?? log.trim()).slice(0, maxLogLength);
  return new RunFailure('compile', `The kernel does not compile with ${compiler}: ${cause}`, errors);
}
