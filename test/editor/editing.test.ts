import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { decode } from 'fast-png';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { blurProject, hostFile, kernelFile, legacyProject, withLatin1Comment } from '../support/programs';
import { writeFiles } from '../support/scratch';
import { projectRoot } from '../tools';
import { lacksEditor, openEditor, type Editor } from './harness';
import { applyQuickFix, chooseCpu, expectRules, textOf } from './steps';

describe.skipIf(lacksEditor)('the installed extension', () => {
  let editor: Editor;
  const onDisk = (name: string) => readFileSync(path.join(editor.folder, name));

  /** The red of each pixel in the middle row of the panel's output. */
  async function drawnOutput() {
    const panel = editor.webview();
    await panel.locator('.activity[aria-busy=false]').waitFor({ state: 'attached' });
    const { data, width, height, channels } = decode(await panel.locator('[aria-label=Output] .stage').screenshot());
    return Array.from({ length: width }, (_, x) => data[((height >> 1) * width + x) * channels]);
  }

  beforeAll(async () => {
    editor = await openEditor({
      copyOf: path.join(projectRoot, 'examples'),
      settings: { 'editor.fontSize': 13, 'problems.defaultViewMode': 'table' },
    });
  });
  afterAll(() => editor?.close());
  afterEach(() => editor.command('notifications.clearAll'));

  test('marks four faults, fixes one, and draws what the fix did', async () => {
    const faults = {
      'rotate.cu': 'texture-reference',
      'zoom.cu': 'linear-filter-integer',
      'terrain.cu': 'fetch-type-mismatch',
      'sharpen.cu': 'missing-half-texel',
    };
    await editor.command('workbench.action.closeSidebar');
    await editor.command('workbench.actions.view.problems');
    await editor.command('workbench.action.decreaseViewSize');
    for (const [file, rule] of Object.entries(faults)) {
      await editor.open(file, 'tex2D');
      await expectRules(editor, file, [rule]);
    }
    await editor.page.locator('.squiggly-warning').first().waitFor();

    await editor.page.locator('.codelens-decoration a', { hasText: 'Sample' }).click();
    const panel = editor.webview();
    const counts = () => panel.locator('.counts').first().innerText();
    await expect.poll(counts).toMatch(/\s0%\s+on centres/);
    await chooseCpu(editor);
    await panel.getByRole('application', { name: 'Texture image' }).focus();
    await editor.page.keyboard.type('+++++');
    const blurred = await drawnOutput();
    await editor.open('sharpen.cu', 'x, y);');
    await applyQuickFix(editor, '0.5f', () => editor.screenshot('overview'));

    await expectRules(editor, 'sharpen.cu', []);
    expect(await textOf(editor, 'sharpen.cu')).toContain('(image, x + 0.5f, y + 0.5f)');
    await expect.poll(counts).toMatch(/100%\s+on centres/);
    expect(new Set(blurred).size).toBeGreaterThan(4);
    await expect.poll(drawnOutput).not.toEqual(blurred);
    await editor.command('workbench.action.files.revert');
    await editor.command('workbench.action.closeAllEditors');
    await editor.command('workbench.action.closePanel');
  });

  test('shows the texture on hover, and follows its links', async () => {
    await editor.open('swirl.cu', 'tex2D');
    await editor.page.locator('.view-line', { hasText: '·' }).first().waitFor();
    await editor.command('editor.action.showHover');
    const row = editor.page.locator('.monaco-hover tr', { hasText: 'filter' });
    await row.waitFor();
    await editor.screenshot('hover');
    await row.locator('a').click();
    const cursorLine = () =>
      editor.evaluate(
        ({ window: { activeTextEditor: shown } }) => shown!.document.lineAt(shown!.selection.active).text,
      );
    await expect.poll(cursorLine).toContain('filterMode');
  });

  test("opens a rule's page from its finding", async () => {
    await editor.open('sharpen.cu', 'x, y);');
    await editor.command('editor.action.showHover');
    await editor.page.locator('.monaco-hover a', { hasText: 'missing-half-texel' }).click();
    await editor.webview().getByRole('heading', { name: 'missing-half-texel' }).waitFor();
    await editor.command('workbench.action.closeAllEditors');
  });

  test('previews a migration, applies it as one edit and undoes it', async () => {
    const original = onDisk('rotate.cu').toString();
    const header = path.join(editor.folder, 'texture_binding.h');
    await editor.open('rotate.cu');
    await editor.command('texelscope.migrateFile');
    await editor.page.locator('.multiDiffEntry .line-insert').first().waitFor();
    await editor.screenshot('migration');
    expect(existsSync(header)).toBe(false);

    await editor.page.locator('.statusbar-item', { hasText: 'Apply migration' }).click();
    await expectRules(editor, 'rotate.cu', []);
    await expect.poll(() => onDisk('rotate.cu').toString()).toContain('cudaTextureObject_t');
    await expect.poll(() => readFileSync(header, 'utf8')).toContain('cudaCreateTextureObject');

    await editor.open('rotate.cu');
    await editor.page.keyboard.press('ControlOrMeta+z');
    await expect.poll(() => textOf(editor, 'rotate.cu')).toBe(original);
    await expect.poll(() => existsSync(header)).toBe(false);
    await editor.command('workbench.action.files.saveAll');
  });

  test('migrates files that the editor would misread or give other line ends, and keeps their bytes', async () => {
    writeFiles(editor.folder, {
      'old/table.cuh': `// DOS\r\n${legacyProject['table.cuh']}// DOS\r\n`,
      'old/legacy.cu': withLatin1Comment(legacyProject['legacy.cu']),
    });
    await editor.command('texelscope.migrateWorkspace');
    await editor.command('texelscope.applyMigration');
    await expect.poll(() => onDisk('old/legacy.cu').toString('latin1')).toContain('cudaTextureObject_t');
    expect(onDisk('old/legacy.cu').toString('latin1')).toContain('// Größe in µm\n');
    await expect
      .poll(() => onDisk('old/table.cuh').toString())
      .toMatch(/^\/\/ DOS\r\n[^\r]*tex1Dfetch<float>[^\r]*\/\/ DOS\r\n$/);
  });

  test('follows files that change on disk', async () => {
    writeFiles(path.join(editor.folder, 'pulled'), blurProject);
    await expectRules(editor, 'pulled/blur.cu', ['missing-half-texel']);
    writeFiles(editor.folder, { 'pulled/main.cu': hostFile.replace('Linear', 'Point') });
    await expectRules(editor, 'pulled/blur.cu', []);
  });
});

describe.skipIf(lacksEditor)('in an untrusted workspace', () => {
  const hostName = '<img src=x> [a](b) $(c).cu';
  let editor: Editor;

  beforeAll(async () => {
    const { 'main.cu': _, ...rest } = blurProject;
    editor = await openEditor({ files: { ...rest, [hostName]: hostFile }, trusted: false });
    expect(await editor.evaluate(({ workspace }) => workspace.isTrusted)).toBe(false);
    await editor.open('blur.cu', 'tex2D');
    await expectRules(editor, 'blur.cu', ['missing-half-texel']);
  });
  afterAll(() => editor?.close());

  test('markup in a file name stays text', async () => {
    await editor.command('editor.action.showHover');
    await editor.page.locator('.monaco-hover td a', { hasText: `${hostName}:14` }).waitFor();
    expect(await editor.page.locator('.monaco-hover img').count()).toBe(0);
  });

  test.each(['Sample', 'Capture from program'])('“%s” is refused', async (lens) => {
    await editor.command('editor.action.hideHover');
    await editor.page.locator('.codelens-decoration a', { hasText: lens }).click();
    await editor.page.locator('.notification-toast', { hasText: 'must be trusted' }).waitFor();
    expect(await editor.page.locator('iframe.webview').count()).toBe(0);
    await editor.command('notifications.clearAll');
  });

  test('a quick-fix works', async () => {
    await editor.open('blur.cu', 'x, y)');
    await applyQuickFix(editor, '0.5');
    await expect.poll(() => textOf(editor, 'blur.cu')).toBe(kernelFile.replace('x, y)', 'x + 0.5f, y + 0.5f)'));
  });
});
