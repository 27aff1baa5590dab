import { Command, CommanderError, Option } from 'commander';
import { description, version } from '../package.json';
import { messageOf } from '../server/project/source-text';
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
  console.error(`texelscope: ${messageOf(error)}`);
  if (process.env.TEXELSCOPE_DEBUG) console.error(error);
  return exit(exitStatus.couldNotRun);
}

const program = new Command('texelscope').description(description).version(version).exitOverride();

program
  .command('check')
  .description('Report texture bugs.')
  .argument('[paths...]', 'files and folders (default: the working folder)')
  .addOption(
    new Option('--format <format>', 'what to print').choices(['text', 'json', 'sarif', 'github']).default('text'),
  )
  .option('--fix', 'apply the fixes that cannot change what a working program computes')
  .option('--unsafe-fixes', 'with --fix, apply the others too')
  .action(lazily(() => import('./check')));

program
  .command('migrate')
  .description('Port texture and surface references to objects. Prints a diff unless --write is given.')
  .argument('[paths...]', 'files and folders (default: the working folder)')
  .option('--write', 'apply the changes: all of them or, on a failure, none')
  .action(lazily(() => import('./migrate')));

program
  .command('sample')
  .description('Run a kernel, or replay a capture, and report where its fetches landed.')
  .argument('<file>', 'a source file or a .texelcapture')
  .option('--kernel <name>', 'which kernel, with template arguments if you like: "blur<float, 3>"')
  .addOption(new Option('--backend <executor>', 'where to run it').choices(['auto', 'gpu', 'cpu']).default('auto'))
  .addOption(new Option('--format <format>', 'what to print').choices(['text', 'json']).default('text'))
  .option('--html <file>', 'also write the panel as one HTML file')
  .option('--set <path=value>', 'change a setting of the launch; may be repeated', (set, all: string[] = []) => [
    ...all,
    set,
  ])
  .option('--source <file>', 'for a capture, the file that defines the kernel')
  .option('--device <number>', 'which GPU, counting from 0')
  .option('--timeout <seconds>', 'how long the kernel may run without getting anywhere')
  .option('--cuda-path <folder>', 'the CUDA toolkit to compile with')
  .option('--compiler <path>', 'the C++ compiler of the CPU executor')
  .action(lazily(() => import('./sample')));

program
  .command('capture')
  .description('Record a launch of a real program; with no kernel named, list those that use textures.')
  .argument('<command...>', 'the program and its arguments, after --')
  .option('--kernel <name>', 'the kernel to capture')
  .option('--launch <n>', 'which of its launches, counting from 1 (default: the first)')
  .option('-o, --output <file>', 'where to write the capture (default: KERNEL.texelcapture)')
  .option('--source <file>', 'the file that defines the kernel, for replay to prefer')
  .option('--limit <megabytes>', 'the most memory that the launch may reach', '2048')
  .option('--check', 'report refused textures, stale handles and leaks')
  .option('--report <file>', 'also write the kernels and findings as JSON')
  .option('--cuda-path <folder>', 'the CUDA toolkit to build the capture library with')
  .option('--compiler <path>', 'the C++ compiler to build it with')
  .action(lazily(() => import('./capture')));

program
  .command('lsp')
  .description('Run the language server.')
  .option('--stdio', 'talk over standard input and output, which is the default')
  .option('--clientProcessId <id>', 'end when this process does')
  .action(lazily(() => import('./lsp')));

program
  .command('doctor')
  .description('Say which driver, GPU and compilers were found, and what to install.')
  .action(lazily(() => import('./doctor')));

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});
program.parseAsync().catch(fail);
