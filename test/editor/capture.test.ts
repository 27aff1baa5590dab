import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  address,
  copyDevice,
  copySource,
  copyStep,
  framesIn,
  linearResource,
  pretendToolkit,
  refusedTexture,
  simulatedProgram,
} from '../capture/simulation';
import { writeFiles } from '../support/scratch';
import { projectRoot } from '../tools';
import { type Editor, lacksEditor, openEditor } from './harness';

const captureFile = (name: string) => readFileSync(path.join(projectRoot, 'test/capture', name));

const openIn = (editor: Editor, name: string) =>
  editor.evaluate(
    ({ commands, Uri }, file) => commands.executeCommand('vscode.open', Uri.file(file)),
    path.join(editor.folder, name),
  );

describe.skipIf(lacksEditor)('captures in the editor', () => {
  let editor: Editor;
  beforeAll(async () => {
    const files = {
      'copy.cu': copySource,
      'host.cpp': 'void setUp() {}\nint main() {}\n',
      'sourceless.texelcapture': captureFile('fixtures/kinds-v1.texelcapture'),
      'turn.texelcapture': captureFile('fixtures/rotate-v1.texelcapture'),
      'rotate.py': captureFile('programs/rotate.py'),
    };
    editor = await openEditor({ copyOf: 'examples', files });
  });
  afterAll(() => editor?.close());

  const row = (name: RegExp) => editor.page.getByRole('treeitem').filter({ hasText: name }).first();
  const expand = (name: RegExp) => row(name).locator('.monaco-tl-twistie').click();

  it('lists textures and their state in Run and Debug', async () => {
    await editor.evaluate(({ extensions }) => extensions.getExtension('texelscope.texelscope').activate());
    await editor.command('texelscope.textures.focus');
    await editor.page.getByRole('button', { name: 'Run Section' }).click();
    await expand(/mix<8>/);
    await row(/texture 7/).click();
    expect(await row(/texture 7/).textContent()).toContain('8 × 8 · u8×4 · point');
    expect(await row(/^read/).textContent()).toContain('normalized float');
  });

  it('shows a capture whose source is missing', async () => {
    await openIn(editor, 'sourceless.texelcapture');
    await editor.webview().getByText('was not found in the workspace, so it cannot be replayed').waitFor();
    await editor.webview().locator('canvas').first().waitFor();
  });

  it('replays the kernel of a Python script', async () => {
    await editor.command('workbench.action.closeAllEditors');
    await openIn(editor, 'turn.texelcapture');
    await editor.webview().getByRole('button', { name: 'Run', exact: true }).click();
    await editor.webview().getByText('equals the captured output').waitFor();
    await editor.command('workbench.action.closeAllEditors');
  });

  it('replays the example', async () => {
    await editor.command('workbench.actions.treeView.texelscope.textures.collapseAll');
    await row(/^sharpen/).click();
    await expand(/^sharpen/);
    await row(/texture 1/).click();
    await editor.webview().getByRole('combobox', { name: 'Executor' }).selectOption('CPU');
    await editor.webview().getByRole('button', { name: 'Run', exact: true }).click();
    await editor.webview().getByText('equals the captured output').waitFor();
    await editor.webview().getByText('Identical to the captured output').waitFor();
    await editor.webview().locator('.activity[aria-busy=false]').waitFor({ state: 'attached' });
    await editor.screenshot('capture');
    await editor.command('workbench.action.closeAllEditors');
  });

  it('stops a program on Cancel', async () => {
    const { folder, page } = editor;
    const env = pretendToolkit(path.join(folder, '../toolkit'));
    const endless = { name: 'Endless', type: 'cuda-gdb', request: 'launch', program: 'sleep', args: ['600'], env };
    await editor.evaluate(
      ({ workspace }, added) => workspace.getConfiguration('launch').update('configurations', [added]),
      endless,
    );
    await editor.open('copy.cu');
    await page.getByRole('button', { name: 'Capture from program…' }).click();
    await page.locator('.quick-input-list').getByText('Endless', { exact: true }).click();
    await page.getByText('Which launch of copy?').first().waitFor();
    await page.keyboard.press('Enter');
    const running = () => editor.evaluate(({ tasks }) => tasks.taskExecutions.length);
    await expect.poll(running).toBe(1);
    await page.getByRole('button', { name: 'Cancel' }).click();
    await expect.poll(running).toBe(0);
  });

  it('captures the program of launch.json, marks what it refused, and replays edits', async () => {
    const { folder, page } = editor;
    const refused = refusedTexture(
      linearResource(address(0) + 12, 16),
      undefined,
      null,
      framesIn(folder, 'host.cpp', ['setUp']),
    );
    const env = pretendToolkit(path.join(folder, '../toolkit'));
    const configuration = {
      name: 'Simulated',
      type: 'cuda-gdb',
      request: 'launch',
      program: process.execPath,
      args: [simulatedProgram, '${workspaceFolder}/script.json'],
      env,
    };
    writeFiles(folder, {
      'script.json': JSON.stringify({ ...copyDevice, steps: [{ event: 'refused', details: refused }, copyStep] }),
    });
    await editor.evaluate(
      ({ workspace }, added) => workspace.getConfiguration('launch').update('configurations', [added]),
      configuration,
    );

    await editor.open('copy.cu');
    await page.getByRole('button', { name: 'Capture from program…' }).click();
    await page.locator('.quick-input-list').getByText('Simulated', { exact: true }).click();
    await page.getByText('Which launch of copy?').first().waitFor();
    await page.keyboard.press('Enter');
    await editor.webview().getByText('Press Run').waitFor();

    const diagnostics = await editor.evaluate(
      ({ languages, Uri }, file) =>
        languages.getDiagnostics(Uri.file(file)).map(({ range, message }) => [range.start.line, message]),
      path.join(folder, 'host.cpp'),
    );
    expect(diagnostics).toEqual([
      [0, 'cudaCreateTextureObject failed: the pointer is 12 bytes past a 512-byte boundary.'],
    ]);

    await editor.webview().getByRole('button', { name: 'Run', exact: true }).click();
    await editor.webview().getByText('equals the captured output').waitFor();
    await editor.evaluate(
      async ({ Position, workspace, WorkspaceEdit }, file) => {
        const edit = new WorkspaceEdit();
        edit.insert(
          (await workspace.openTextDocument(file)).uri,
          new Position(2, '    out[threadIdx.x] = '.length),
          '2 * ',
        );
        await workspace.applyEdit(edit);
      },
      path.join(folder, 'copy.cu'),
    );
    await editor.webview().getByText('in 4 of 4 values (by at most 4)').waitFor();
  });
});

describe.skipIf(lacksEditor)('a capture in an untrusted workspace', () => {
  let editor: Editor;
  beforeAll(async () => {
    editor = await openEditor({ copyOf: 'examples', trusted: false });
  });
  afterAll(() => editor?.close());

  it('shows its textures and its output, and is not replayed', async () => {
    await openIn(editor, 'sharpen.texelcapture');
    await editor.webview().getByRole('application', { name: 'Captured out' }).waitFor();
    await editor.webview().getByRole('button', { name: 'Run', exact: true }).click();
    await editor.page.locator('.notification-toast', { hasText: 'must be trusted' }).waitFor();
    await editor.webview().locator('.activity[aria-busy=false]').waitFor({ state: 'attached' });
    expect(await editor.webview().locator('.executor').innerText()).toBe('Not run');
  });
});
