// "Migrate File" and "Migrate Workspace": preview the whole change, then apply it as one edit.
import { isDeepStrictEqual } from 'node:util';
import { commands, ProgressLocation, window, workspace, type Uri } from 'vscode';
import { counted } from '../../model/counted';
import { inert } from '../../server/lsp/inert';
import { migrationRequest, type MigrationPlan } from '../../server/lsp/requests';
import { applyFaithfully, requestFaithfulEdit } from '../faithful-edit';
import { sourceLanguages } from '../language-client';
import type { Services } from '../services';
import { Preview } from './preview';

const applyCommand = 'texelscope.applyMigration';
const discardCommand = 'texelscope.discardMigration';
const showLogCommand = 'texelscope.showLog';

/** Without `uri`, the whole workspace. */
interface Scope {
  readonly uri?: string;
}

function describe({ ported, files }: MigrationPlan): string {
  return `${counted(ported.length, 'reference')}, with changes to ${counted(files.length, 'file')}`;
}

/** A notification whose buttons run commands. */
async function offer(message: string, buttons: Record<string, string>): Promise<void> {
  const choice = await window.showInformationMessage(message, ...Object.keys(buttons));
  if (choice !== undefined) await commands.executeCommand(buttons[choice]!);
}

class MigrationFlow {
  private previewed?: { readonly scope: Scope; readonly plan: MigrationPlan };

  constructor(
    private readonly services: Services,
    private readonly preview: Preview,
  ) {}

  async propose(scope: Scope): Promise<void> {
    const plan = await this.plan(scope);
    if (plan) await this.show(scope, plan);
  }

  /** Plans again, since the files may have changed while the user was reading. */
  async apply(): Promise<void> {
    if (!this.previewed) return;
    const { scope, plan: seen } = this.previewed;
    const plan = await this.plan(scope);
    if (!plan) return;
    if (!isDeepStrictEqual(plan.files, seen.files)) {
      void window.showWarningMessage(
        'The files have changed since the preview, so nothing was applied. Here is a new one.',
      );
      return this.show(scope, plan);
    }
    if (!(await applyFaithfully(this.services.server, plan.edit, true))) {
      throw new Error('The editor did not apply the migration. Is one of its files read-only, or being edited?');
    }
    await this.discard();
    this.tell(`Migrated ${describe(plan)}.`, plan);
  }

  async discard(): Promise<void> {
    this.previewed = undefined;
    await this.preview.close();
  }

  private async show(scope: Scope, plan: MigrationPlan): Promise<void> {
    for (const note of plan.notes) this.services.log.warn(note);
    if (plan.files.length === 0) {
      await this.discard();
      return this.tell(plan.notes.length > 0 ? 'Nothing could be migrated.' : 'There is nothing to migrate.', plan);
    }
    await this.preview.show(plan);
    this.previewed = { scope, plan };
    this.tell(`Migrate ${describe(plan)}?`, plan, { Apply: applyCommand, Discard: discardCommand });
  }

  private tell(message: string, { notes }: MigrationPlan, buttons: Record<string, string> = {}): void {
    if (notes.length === 0) void offer(message, buttons);
    else {
      const leftOver = `The log lists ${counted(notes.length, 'place')} for you to look at.`;
      void offer(`${message} ${leftOver}`, { ...buttons, 'Show Log': showLogCommand });
    }
  }

  /** Nothing if the user cancels. */
  private plan(scope: Scope): Thenable<MigrationPlan | undefined> {
    const progress = { location: ProgressLocation.Notification, title: 'Planning the migration', cancellable: true };
    return window.withProgress(progress, (_, token) =>
      Promise.race([
        new Promise<undefined>((resolve) => token.onCancellationRequested(() => resolve(undefined))),
        requestFaithfulEdit(() => this.services.server.sendRequest(migrationRequest, scope, token)),
      ]),
    );
  }
}

async function chosenFile(clicked: Uri | undefined): Promise<Scope> {
  const document = clicked ? await workspace.openTextDocument(clicked) : window.activeTextEditor?.document;
  if (!document || !sourceLanguages.includes(document.languageId)) throw new Error('Open a CUDA or C++ file first.');
  return { uri: document.uri.toString() };
}

export function registerMigration(services: Services): void {
  const preview = new Preview(applyCommand);
  const flow = new MigrationFlow(services, preview);
  const actions = {
    'texelscope.migrateFile': async (uri?: Uri) => flow.propose(await chosenFile(uri)),
    'texelscope.migrateWorkspace': () => flow.propose({}),
    [applyCommand]: () => flow.apply(),
    [discardCommand]: () => flow.discard(),
  };
  const showError = (error: Error): void => void window.showErrorMessage(inert(error.message));
  services.context.subscriptions.push(
    preview,
    ...Object.entries(actions).map(([id, run]) => commands.registerCommand(id, (uri) => run(uri).catch(showError))),
  );
}
