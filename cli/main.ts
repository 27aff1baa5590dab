#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { description, version } from '../package.json';
import { exit, exitStatus } from './exit';

/** A command's module. `run` gets the arguments, then the options, and gives the exit status. */
interface CommandModule<Arguments extends unknown[]> {
  run(...commandArguments: Arguments): number | Promise<number>;
}

/** Loads a command only when it is run, so that none pays for the others' start-up. */
function lazily<Arguments extends unknown[]>(
  load: () => Promise<CommandModule<Arguments>>,
): (...commandArguments: Arguments) => Promise<void> {
  return async (...commandArguments) => exit(await (await load()).run(...commandArguments));
}

function fail(error: unknown): Promise<never> {
  // Commander has already printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return exit(error.exitCode === 0 ? exitStatus.fine : exitStatus.couldNotRun);
  console.error(`texelscope: ${error instanceof Error ? error.message : String(error)}`);
  if (process.env.TEXELSCOPE_DEBUG) console.error(error);
  return exit(exitStatus.couldNotRun);
}

const program = new Command('texelscope').description(description).version(version).exitOverride();

// check

// migrate

// sample

// capture

// lsp

// doctor

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});
void lazily;
program.parseAsync().catch(fail);
