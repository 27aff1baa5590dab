import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { ProgramEvent, Requests, StoppedProgram } from './protocol';

/** The line to the library in one process of the program. */
export class Connection implements StoppedProgram {
  private readonly lines: AsyncIterator<string>;

  constructor(private readonly socket: Socket) {
    // A process that is killed resets the line, which ends it like any other close.
    const reader = createInterface({ input: socket }).on('error', () => this.close());
    socket.on('error', () => this.close()).on('close', () => reader.close());
    this.lines = reader[Symbol.asyncIterator]();
  }

  /** The process waits at each event until the next one is asked for. */
  async *events(): AsyncGenerator<ProgramEvent> {
    for (let event; (event = await this.receive<ProgramEvent>()); this.socket.write('resume\n')) yield event;
  }

  async ask<Verb extends keyof Requests>(
    verb: Verb,
    ...values: Parameters<Requests[Verb]>
  ): Promise<ReturnType<Requests[Verb]>> {
    this.socket.write(`${[verb, ...values.flat()].join(' ')}\n`);
    const answer = await this.receive<{ value: ReturnType<Requests[Verb]> } | { error: string }>();
    if (!answer) throw new Error('the program ended');
    if ('error' in answer) throw new Error(answer.error);
    return answer.value;
  }

  close(): void {
    this.socket.destroy();
  }

  private async receive<Message>(): Promise<Message | undefined> {
    try {
      const { done, value } = await this.lines.next();
      return done ? undefined : (JSON.parse(value) as Message);
    } catch {
      // The process died in the middle of a line.
      return undefined;
    }
  }
}
