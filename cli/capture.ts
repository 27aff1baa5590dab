import { writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import path from 'node:path';
import { counted } from '../model/counted';
import type { CallSite } from '../native/capture/call-sites';
import type { RunFinding } from '../native/capture/checks';
import { captureFileName, limits, mebibyte } from '../native/capture/format';
import { buildLibrary } from '../native/capture/library';
import type { SeenKernel } from '../native/capture/observer';
import type { CaptureRequest } from '../native/capture/recorder';
import { describeEnding, isSuccess, runSession, type SessionReport } from '../native/capture/session';
import { describeGeometry, describeLaunchCount, summarizeTexture } from '../native/capture/wording';
import { exitStatus } from './exit';

export interface CaptureOptions {
  readonly kernel?: string;
  readonly launch?: string;
  readonly output?: string;
  readonly source?: string;
  readonly limit: string;
  readonly check?: boolean;
  readonly report?: string;
  readonly cudaPath?: string;
  readonly compiler?: string;
}

/** Standard output is the program's alone. */
function tell(news: string): void {
  console.error(`texelscope: ${news}`);
}

function wholeNumber(option: string, text: string, most = Number.MAX_SAFE_INTEGER): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
  throw new Error(
    `${option} takes a whole number from 1${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ' up'}, not "${text}".`,
  );
}

function captureRequest({ kernel, launch, output, source, limit }: CaptureOptions): CaptureRequest | undefined {
  if (kernel === undefined) {
    if (launch) throw new Error('--launch counts the launches of one kernel: name it with --kernel.');
    return undefined;
  }
  return {
    kernel,
    launch: wholeNumber('--launch', launch ?? '1'),
    output: output ?? captureFileName(kernel),
    mostBytes: wholeNumber('--limit', limit, limits.dataBytes / mebibyte) * mebibyte,
    source,
  };
}

function describeKernel(kernel: SeenKernel): string {
  const first = `  ${kernel.name}: ${describeLaunchCount(kernel)}; the first with ${describeGeometry(kernel)}`;
  return [first, ...kernel.textures.map((texture) => `    ${summarizeTexture(texture)}`)].join('\n');
}

function describeListing({ kernels, graphLaunches }: SessionReport): string {
  const graphs =
    graphLaunches > 0
      ? [`CUDA graphs were launched ${counted(graphLaunches, 'time')}; what ran in them is not counted.`]
      : [];
  if (kernels.length === 0) return ['No launch used a texture or a surface.', ...graphs].join('\n');
  const advice = 'Capture one with --kernel NAME, and --launch N for a later launch than the first.';
  return ['These kernels use textures or surfaces:', ...kernels.map(describeKernel), ...graphs, advice].join('\n');
}

function describeSite(at: CallSite | undefined): string {
  if (!at) return 'texelscope';
  return at.file ? `${path.relative('.', at.file)}:${at.line}` : `in ${at.function}()`;
}

function describeFinding({ at, severity, message, rule, evidence }: RunFinding): string {
  const notes = evidence.map((each) => `  ${describeSite(each.at)}: ${each.note}`);
  return [`${describeSite(at)}: ${severity}: ${message}${rule ? ` [${rule}]` : ''}`, ...notes].join('\n');
}

/** The program's own status, unless it is 0 or the job could not be done. */
function statusOf({ failure, ending, findings }: SessionReport): number {
  if (failure) return exitStatus.couldNotRun;
  if ('signal' in ending) return 128 + constants.signals[ending.signal];
  return ending.status || (findings.length > 0 ? exitStatus.problemsFound : exitStatus.fine);
}

export async function run(command: readonly string[], options: CaptureOptions): Promise<number> {
  const capture = captureRequest(options);
  const check = options.check ?? false;
  const library = await buildLibrary(options, tell);
  const report = await runSession({ command, library, check, capture, tell });
  const { ending, failure, findings } = report;

  if (!capture && !check && !failure) tell(describeListing(report));
  for (const finding of findings) console.error(describeFinding(finding));
  if (findings.some(({ at }) => at && !at.file)) tell('Build the program with -g to get lines for these.');
  if (failure) tell(failure);
  const wasHidden = 'signal' in ending || (failure && !isSuccess(ending));
  if (wasHidden && !failure?.includes(describeEnding(ending))) tell(`The program ${describeEnding(ending)}.`);
  if (options.report) await writeFile(options.report, JSON.stringify(report, undefined, 2));
  return statusOf(report);
}
