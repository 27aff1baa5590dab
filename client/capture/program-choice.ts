// Asks which program to run: one of launch.json, or a typed command.
import { split } from 'shlex';
import * as v from 'valibot';
import { type Memento, type QuickPickItem, window, workspace, type WorkspaceFolder } from 'vscode';

/** Variables such as `${workspaceFolder}` are left for the task that runs it to resolve. */
export interface Program {
  readonly command: readonly string[];
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** The name of a task that builds it. */
  readonly build?: string;
}

/** What the debuggers for CUDA, C++ and Python have in common. */
const configurationSchema = v.object({
  name: v.string(),
  type: v.string(),
  request: v.literal('launch'),
  program: v.optional(v.string()),
  module: v.optional(v.string()),
  python: v.optional(v.string()),
  args: v.optional(v.union([v.array(v.string()), v.string()]), []),
  cwd: v.optional(v.string()),
  env: v.fallback(v.record(v.string(), v.string()), {}),
  environment: v.fallback(v.array(v.object({ name: v.string(), value: v.string() })), []),
  preLaunchTask: v.optional(v.string()),
});

function programOf(configuration: v.InferOutput<typeof configurationSchema>): Program | undefined {
  const { type, program, module, python = 'python3', args, cwd, env, environment, preLaunchTask } = configuration;
  const target = program ? [program] : module ? ['-m', module] : undefined;
  if (!target) return undefined;
  const interpreter = type === 'debugpy' || type === 'python' ? [python] : [];
  return {
    command: [...interpreter, ...target, ...(typeof args === 'string' ? split(args) : args)],
    cwd,
    env: { ...env, ...Object.fromEntries(environment.map(({ name, value }) => [name, value])) },
    build: preLaunchTask,
  };
}

type Choice = QuickPickItem & { readonly program?: Program };

function configuredChoices(folder: WorkspaceFolder): Choice[] {
  const configurations = workspace.getConfiguration('launch', folder).get<unknown[]>('configurations', []);
  return configurations.flatMap((configuration) => {
    const parsed = v.safeParse(configurationSchema, configuration);
    const program = parsed.success && programOf(parsed.output);
    return program
      ? [{ label: parsed.output.name, description: 'launch.json', detail: program.command.join(' '), program }]
      : [];
  });
}

const lastCommandKey = 'capture.lastCommand';

function whyNoCommand(text: string): string | undefined {
  try {
    return split(text).length > 0 ? undefined : 'Name a program.';
  } catch (error) {
    return (error as Error).message;
  }
}

async function typedProgram(title: string, memory: Memento): Promise<Program | undefined> {
  const text = await window.showInputBox({
    title,
    prompt: 'The program and its arguments. It runs in the workspace folder, without a shell.',
    placeHolder: './build/app input.png',
    value: memory.get(lastCommandKey),
    validateInput: whyNoCommand,
  });
  if (text === undefined) return undefined;
  await memory.update(lastCommandKey, text);
  return { command: split(text) };
}

export async function chooseProgram(
  title: string,
  folder: WorkspaceFolder,
  memory: Memento,
): Promise<Program | undefined> {
  const configured = configuredChoices(folder);
  if (configured.length === 0) return typedProgram(title, memory);
  const choices: Choice[] = [...configured, { label: '$(terminal) Type a command…' }];
  const choice = await window.showQuickPick(choices, { title, placeHolder: 'Which program?' });
  return choice && (choice.program ?? typedProgram(title, memory));
}
