// The language server beside clangd, as an editor sees them.
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { writeLoneFile, writeProject } from './inputs';
import { clangdFor, texelscope, withoutClangd } from './peers';
import { advantage, median, medianMilliseconds, milliseconds, percentile, report, verdict } from './report';
import { Session } from './session';
import { generatedSubject, type Subject } from './subject';

const requests = ['hover', 'codeAction', 'codeLens'];

interface Figures {
  readonly editMilliseconds: number;
  readonly megabytes: number;
}

interface OwnFigures extends Figures {
  /** The median of each of `requests`. */
  readonly requestMilliseconds: readonly number[];
  readonly whileIndexing: readonly number[];
}

async function askUntil(session: Session, end: Promise<unknown>): Promise<number[]> {
  const progress = { isDone: false };
  void end.then(() => (progress.isDone = true));
  const times: number[] = [];
  for (await setTimeout(); !progress.isDone; await setTimeout(25)) {
    for (const request of requests) times.push(await milliseconds(() => session.ask(request)));
  }
  return times;
}

async function measureOurs({ file, folder }: Subject): Promise<OwnFigures> {
  const session = new Session([...texelscope, 'lsp', '--stdio'], file);
  try {
    const whileIndexing = await askUntil(session, (await session.open(folder)).indexed);
    const editMilliseconds = await medianMilliseconds(61, (turn) => session.edit(turn));
    const requestMilliseconds: number[] = [];
    for (const request of requests) requestMilliseconds.push(await medianMilliseconds(21, () => session.ask(request)));
    return { editMilliseconds, requestMilliseconds, whileIndexing, megabytes: session.megabytes };
  } finally {
    session.end();
  }
}

async function measureClangd({ file, folder }: Subject, scratch: string): Promise<Figures | undefined> {
  const clangd = await clangdFor(file, scratch);
  if (!clangd) return undefined;
  const session = new Session([...clangd, '--background-index=false'], file);
  try {
    await session.open(folder);
    return {
      editMilliseconds: await medianMilliseconds(11, (turn) => session.edit(turn)),
      megabytes: session.megabytes,
    };
  } finally {
    session.end();
  }
}

function reportEditing(title: string, ours: OwnFigures, theirs: Figures | undefined): void {
  const beside = (what: string, key: keyof Figures, unit: string, digits: number, goal: number): void => {
    const peer = theirs ? `clangd ${theirs[key].toFixed(0)} ${unit}` : withoutClangd;
    report(what, `${ours[key].toFixed(digits)} ${unit}`, peer, theirs && advantage(ours[key], theirs[key], goal));
  };
  beside(`edit to diagnostics in ${title}`, 'editMilliseconds', 'ms', 1, 20);
  beside('… server memory', 'megabytes', 'MB', 0, 2);
  const { requestMilliseconds: times, whileIndexing } = ours;
  const figure = `${times.map((time) => time.toFixed(1)).join(', ')} ms`;
  report('… hover, code actions, CodeLens', figure, '', verdict('10 ms', Math.max(...times) <= 10));
  // A small project is read before there is time to ask.
  if (whileIndexing.length < 10) return;
  const [usual, slow, worst] = [median(whileIndexing), percentile(whileIndexing, 0.95), Math.max(...whileIndexing)];
  report(
    '… the same while indexing',
    `${usual.toFixed(1)} ms; 95% in ${slow.toFixed(1)} ms, all in ${worst.toFixed(0)} ms`,
    '',
    verdict('95% in 10 ms', slow <= 10),
  );
}

export async function benchEditing(subject: Subject, scratch: string): Promise<void> {
  reportEditing(subject.title, await measureOurs(subject), await measureClangd(subject, scratch));
}

export async function benchGeneratedEditing(scratch: string): Promise<void> {
  const small = generatedSubject(path.join(scratch, 'small'));
  const theirs = await measureClangd(small, scratch);
  reportEditing(small.title, await measureOurs(small), theirs);
  const folder = writeProject(path.join(scratch, 'large'), 1_000_000);
  const large = {
    title: 'that file inside a million lines',
    folder,
    file: writeLoneFile(path.join(folder, 'open'), 2000),
  };
  reportEditing(large.title, await measureOurs(large), theirs);
}
