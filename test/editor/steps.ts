import path from 'node:path';
import { expect, vi } from 'vitest';
import type { Editor } from './harness';

/** Waits until the errors and warnings of a file come from exactly these rules. */
export function expectRules(editor: Editor, name: string, rules: string[]) {
  const shown = () =>
    editor.evaluate(
      ({ DiagnosticSeverity, languages, Uri }, file) => {
        const loud = languages
          .getDiagnostics(Uri.file(file))
          .filter(({ severity }) => severity <= DiagnosticSeverity.Warning);
        return [...new Set(loud.map(({ code }) => (code as { value: string }).value))];
      },
      path.join(editor.folder, name),
    );
  return vi.waitFor(async () => expect(await shown()).toEqual(rules), { timeout: 60_000 });
}

export function textOf(editor: Editor, name: string) {
  return editor.evaluate(
    async ({ workspace }, file) => (await workspace.openTextDocument(file)).getText(),
    path.join(editor.folder, name),
  );
}

/** Takes the first entry of the light bulb's menu at the cursor, as a user does. */
export async function applyQuickFix({ page, command }: Editor, title: string, whileOffered?: () => Promise<void>) {
  await command('editor.action.quickFix');
  await page.locator('.action-widget .focused', { hasText: title }).waitFor();
  await whileOffered?.();
  await page.keyboard.press('Enter');
}

/** Chosen, the CPU needs no note on why it ran. */
export async function chooseCpu({ webview }: Editor) {
  await webview().getByRole('combobox', { name: 'Executor' }).selectOption('CPU');
  await webview().locator('.badge', { hasText: 'CPU' }).waitFor();
  await webview().locator('.notices .info').waitFor({ state: 'detached' });
}
