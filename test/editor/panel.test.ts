import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { blurProject, hostFile } from '../support/programs';
import { writeFiles } from '../support/scratch';
import { projectRoot } from '../tools';
import { type Editor, lacksEditor, openEditor } from './harness';
import { chooseCpu, expectRules } from './steps';

describe.skipIf(lacksEditor)('the panel in an editor', () => {
  let editor: Editor;
  const panel = () => editor.webview();
  const textOf = async (selector: string) => (await panel().locator(selector).first().innerText()).replace(/\s+/g, ' ');
  const shows = (selector: string, text: string) => expect.poll(() => textOf(selector)).toContain(text);
  const press = (name: string) => panel().getByRole('button', { name, exact: true }).click();
  const openTab = (name: string) => panel().getByRole('tab', { name }).click();
  const sourceText = () => editor.evaluate(({ window }) => window.visibleTextEditors[0]!.document.getText());

  const replace = (from: string, to: string) =>
    editor.evaluate(
      ({ Range, window }, [old, replacement]) => {
        const { document } = window.visibleTextEditors[0]!;
        const start = document.getText().indexOf(old);
        const range = new Range(document.positionAt(start), document.positionAt(start + old.length));
        return window.visibleTextEditors[0]!.edit((edit) => edit.replace(range, replacement));
      },
      [from, to] as const,
    );

  /** The counts at the ends of lines are generated content, which is no part of any element's text. */
  const countsInEditor = () =>
    editor.page
      .locator('.view-line span')
      .evaluateAll((spans) => spans.map((span) => getComputedStyle(span, '::after').content).join());

  async function sampleAlone(file: string) {
    await editor.command('workbench.action.closeAllEditors');
    await editor.open(file);
    await editor.command('texelscope.sample');
  }

  async function screenshot(name: string) {
    await editor.page.mouse.move(0, 0);
    await panel().locator('.activity[aria-busy=false]').waitFor({ state: 'attached' });
    await editor.screenshot(name);
  }

  beforeAll(async () => {
    editor = await openEditor({
      copyOf: path.join(projectRoot, 'examples'),
      settings: { 'editor.inlayHints.enabled': 'off', 'editor.fontSize': 12 },
    });
    await editor.command('workbench.action.closeSidebar');
  });
  afterAll(() => editor?.close());

  it('opens from the CodeLens, and puts the counts into the editor', async () => {
    await editor.open('sharpen.cu');
    await editor.page.locator('.codelens-decoration').getByText('Sample').click();
    await shows('.sites .warning', 'Every fetch is half a texel off');
    expect(await textOf('.counts')).toBe('12,288 fetches 0% on centres 0% out of range');
    await expect.poll(countsInEditor).toContain('12,288 fetches · 0% on centres');
    await chooseCpu(editor);
    await screenshot('panel-overview');
  });

  it('goes from a site to its line', async () => {
    await press('sharpen.cu:15');
    await expect.poll(() => editor.evaluate(({ window }) => window.activeTextEditor?.selection.start.line)).toBe(14);
  });

  it('explains the fetches of a pixel', async () => {
    await panel().getByRole('application', { name: 'Output out' }).click();
    await shows('.picked', '10 fetches by block');
    expect(await panel().locator('.taps td:nth-child(3)').allInnerTexts()).toEqual(Array(4).fill('64/256'));
    await screenshot('panel-fetch');
    await press('Clear the pick');
    await openTab('Sites');
  });

  it('reruns on an unsaved edit, and compares that with the pinned run', async () => {
    await press('Pin');
    await replace('(image, x, y)', '(image, x + 0.5f, y + 0.5f)');
    await shows('.counts', '0% → 100% on centres');
    await shows('[aria-label=Output] .legend', 'of 12,288 values differ');
    await screenshot('panel-compare');
    await press('Pin');
  });

  it('points at the line of a compile error, and recovers', async () => {
    await replace('around / 9.0f', 'around / nine');
    await shows('.notices', 'sharpen.cu:17');
    await replace('around / nine', 'around / 9.0f');
    await panel().locator('.notices .error').first().waitFor({ state: 'detached' });
  });

  it('says what to install where there is no compiler, and takes one from the settings', async () => {
    const useCompiler = (compiler?: string) =>
      editor.evaluate(
        ({ workspace }, value) => workspace.getConfiguration().update('texelscope.runner.compiler', value, true),
        compiler,
      );
    await useCompiler('/no/such/compiler');
    await press('Run');
    await shows('.notices .error', 'install g++');
    await useCompiler();
    await press('Run');
    await panel().locator('.notices .error').first().waitFor({ state: 'detached' });
  });

  it('writes a sampler setting back to the source', async () => {
    await openTab('Launch');
    await panel().getByRole('combobox', { name: 'Filter' }).selectOption('point');
    await press('Write Filter back to the source');
    await expect.poll(sourceText).toContain('sampler.filterMode = cudaFilterModePoint;');
    await shows('[data-path="textures.image.sampler.filter"] .origin', 'line 39');
  });

  it('saves the launch settings, and comes back after a reload', async () => {
    await panel().getByRole('textbox', { name: 'amount' }).fill('3');
    await panel().getByRole('textbox', { name: 'amount' }).press('Enter');
    await press('Save settings');
    await panel().getByRole('button', { name: 'Save settings' }).waitFor({ state: 'detached' });
    expect(readFileSync(path.join(editor.folder, 'texelscope.launch.json'), 'utf8')).toContain('"arguments.amount": 3');
    await panel().getByRole('combobox', { name: 'Address x' }).selectOption('border');
    await panel().getByRole('button', { name: 'Save settings' }).waitFor();
    await editor.command('workbench.action.files.saveAll');
    await editor.reload();
    await shows('.executor', '122,880 fetches');
    await shows('[data-path="textures.image.sampler.address.0"] option:checked', 'border');
    expect(await panel().getByRole('textbox', { name: 'amount' }).inputValue()).toBe('3');
  });

  it('opens from the command, and shows where fetches out of range were sent', async () => {
    await sampleAlone('swirl.cu');
    await shows('.sites', 'mirrored');
    await chooseCpu(editor);
    for (const overlay of ['Points', 'Heat', 'Outside']) await press(overlay);
    await shows('[aria-label=Texture] .legend', 'out of range');
    await screenshot('panel-overlays');
  });

  it.each([
    ['Default High Contrast', 'rgb(0, 0, 0)'],
    ['Default Light Modern', 'rgb(255, 255, 255)'],
  ])('takes the colours of %s', async (theme, background) => {
    await editor.evaluate(
      ({ workspace }, name) => workspace.getConfiguration().update('workbench.colorTheme', name, true),
      theme,
    );
    const shown = () =>
      panel()
        .locator('body')
        .evaluate((body) => getComputedStyle(body).backgroundColor);
    await expect.poll(shown).toBe(background);
  });

  it('follows a ray through a volume', async () => {
    await sampleAlone('volume.cu');
    await shows('.executor', 'fetches');
    await chooseCpu(editor);
    await panel().getByRole('application', { name: 'Output out' }).click();
    await shows('.picked', '64 fetches by block');
    await panel().locator('#fetch-30').click();
    await shows('.explanation', 'tex3D(volume');
    await screenshot('panel-volume');
  });

  it('follows a closed file as it changes on disk, and says when the kernel is gone', async () => {
    writeFiles(path.join(editor.folder, 'pulled'), blurProject);
    await expectRules(editor, 'pulled/blur.cu', ['missing-half-texel']);
    await sampleAlone('pulled/blur.cu');
    await shows('.sites', 'half a texel off');
    writeFiles(editor.folder, { 'pulled/main.cu': hostFile.replace('dim3(4, 4)', 'dim3(4, 2)') });
    await shows('.executor', '2,048 fetches');
    await replace('__global__ void blur', '__global__ void soften');
    await shows('.notices .error', 'blur');
  });
});
