import { describe, expect, test } from 'vitest';
import { blurProject, kernelFile, legacyProject, uninitializedProgram, withLatin1Comment } from '../support/programs';
import { writeFiles } from '../support/scratch';
import { startSession } from './client';

const wholeFile = { range: { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } } };
const lazyEditor = {
  workspace: { workspaceEdit: { documentChanges: true } },
  textDocument: { codeAction: { resolveSupport: { properties: ['edit'] } } },
};

async function openBlur(capabilities = {}) {
  const session = await startSession(blurProject, { capabilities });
  await session.open('blur.cu');
  await session.open('main.cu');
  await session.expectRules('blur.cu', ['missing-half-texel']);
  return session;
}

describe('reading', () => {
  test('a hover links each part of the texture to where it was set', async () => {
    const session = await openBlur();
    const { contents } = await session.at('hover', 'blur.cu', 'tex2D');
    const filter = contents.value.split('\n').find((row: string) => row.includes('linear'));
    expect(filter).toContain(`(${session.uri('main.cu')}#L14,`);
    expect(await session.at('hover', 'blur.cu', 'blockIdx')).toBeNull();
  });

  test('markup in a file name stays text in a hover', async () => {
    const { 'main.cu': host, ...rest } = blurProject;
    const session = await startSession({ ...rest, '[a](command:b)|<i>.cu': host });
    await session.open('blur.cu');
    await session.expectRules('blur.cu', ['missing-half-texel']);
    const { contents } = await session.at('hover', 'blur.cu', 'tex2D');
    expect(contents.value).toContain(String.raw`[\[a\]\(command\:b\)\|\<i\>\.cu\:14](file:`);
    expect(contents.value).not.toContain('](command');
  });

  test('an inlay hint follows each fetch, until it is turned off', async () => {
    const session = await openBlur();
    const hints = () => session.at('inlayHint', 'blur.cu', '', wholeFile);
    expect(await hints()).toMatchObject([
      { position: { line: 6, character: 50 }, label: expect.stringContaining('linear') },
    ]);
    await session.configure({ inlayHints: { enabled: false } });
    expect(await hints()).toEqual([]);
  });

  test('fetches on one line share a hint', async () => {
    const session = await openBlur();
    await session.type('blur.cu', '= tex2D', '= tex2D<float>(image, y, x) + tex2D');
    expect(await session.at('inlayHint', 'blur.cu', '', wholeFile)).toMatchObject([{ position: { character: 78 } }]);
  });

  test('goes from a fetch to the creation, and back', async () => {
    const session = await openBlur();
    expect(await session.at('definition', 'blur.cu', 'tex2D')).toMatchObject([
      { uri: session.uri('main.cu'), range: { start: { line: 15 } } },
    ]);
    const context = { includeDeclaration: false };
    expect(await session.at('references', 'main.cu', 'cudaCreateTextureObject', { context })).toMatchObject([
      { uri: session.uri('blur.cu'), range: { start: { line: 6 } } },
    ]);
  });

  test('a kernel that fetches has its lenses', async () => {
    const session = await openBlur();
    const lens = (command: string) => ({
      range: { start: { line: 2 } },
      command: { command, arguments: [session.uri('blur.cu'), 'blur'] },
    });
    expect(await session.at('codeLens', 'blur.cu', '')).toMatchObject([
      lens('texelscope.sample'),
      lens('texelscope.capture'),
    ]);
    expect(await session.at('codeLens', 'main.cu', '')).toEqual([]);
  });

  test('plans a sample from unsaved text', async () => {
    const session = await openBlur();
    await session.type('blur.cu', 'x, y)', 'x + 0.125f, y)');
    const plan = await session.request('texelscope/samplePlan', { file: `${session.folder}/blur.cu` });
    expect(JSON.stringify(plan.source)).toContain('0.125f');
  });

  test('plans a sample from a file outside the workspace, and names one that is gone', async () => {
    const session = await startSession({ 'work/empty.cu': '', 'away/one.cu': kernelFile }, { folders: ['work'] });
    const plan = (name: string) => session.request('texelscope/samplePlan', { file: `${session.folder}/${name}` });
    expect((await plan('away/one.cu')).kernel.name).toBe('blur');
    await expect(plan('work/gone.cu')).rejects.toThrow('gone.cu does not exist.');
  });
});

describe('editing', () => {
  const fixed = kernelFile.replace('x, y)', 'x + 0.5f, y + 0.5f)');

  test('a quick-fix comes with its edit', async () => {
    const session = await openBlur();
    const [fix] = await session.at('codeAction', 'blur.cu', 'x, y)');
    expect(fix).toMatchObject({ kind: 'quickfix', isPreferred: true, diagnostics: [{ code: 'missing-half-texel' }] });
    expect(session.edited('blur.cu', fix.edit)).toBe(fixed);
  });

  test('an editor that can wait gets the edit later, for the version that it has', async () => {
    const session = await openBlur(lazyEditor);
    const [fix] = await session.at('codeAction', 'blur.cu', 'x, y)');
    expect(fix.edit).toBeUndefined();
    const { edit } = await session.request('codeAction/resolve', fix);
    expect(edit.documentChanges[0].textDocument.version).toBe(1);
    expect(session.edited('blur.cu', edit)).toBe(fixed);

    await session.type('blur.cu', '#include', '\n#include');
    await expect(session.request('codeAction/resolve', fix)).rejects.toThrow('has changed');
  });

  test('a suppression comment silences the finding', async () => {
    const session = await openBlur();
    const actions = await session.at('codeAction', 'blur.cu', 'x, y)');
    const { edit } = actions.find(({ title }: { title: string }) => title.startsWith('Suppress'));
    await session.type('blur.cu', kernelFile, session.edited('blur.cu', edit));
    await session.expectRules('blur.cu', []);
  });

  test('fix-all takes the safe fixes only', async () => {
    const session = await openBlur();
    const context = { diagnostics: [], only: ['source.fixAll'] };
    expect(await session.at('codeAction', 'blur.cu', '', { context })).toEqual([]);
    await session.open('other/one.cu', uninitializedProgram);
    const [all] = await session.at('codeAction', 'other/one.cu', '', { context });
    expect(session.edited('other/one.cu', all.edit)).toMatch(/sampler ?(= )?\{\};/);
  });

  test('offers to read linear memory through a pointer', async () => {
    const session = await startSession({
      'copy.cu': `__global__ void copy(float *out, cudaTextureObject_t in) { out[threadIdx.x] = tex1Dfetch<float>(in, threadIdx.x); }
void run(float *data, float *out) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = data;
  resource.res.linear.desc = cudaCreateChannelDesc<float>();
  resource.res.linear.sizeInBytes = 32 * sizeof(float);
  cudaTextureDesc sampler = {};
  cudaTextureObject_t in;
  cudaCreateTextureObject(&in, &resource, &sampler, nullptr);
  copy<<<1, 32>>>(out, in);
  cudaDestroyTextureObject(in);
}`,
    });
    await session.open('copy.cu');
    const [refactor] = await session.at('codeAction', 'copy.cu', 'tex1Dfetch', {
      context: { diagnostics: [], only: ['refactor'] },
    });
    expect(session.edited('copy.cu', refactor.edit)).toContain('__ldg(');
  });
});

describe('migration', () => {
  const names = (plan: { files: { uri: string }[] }) => plan.files.map(({ uri }) => uri.split('/').at(-1)).sort();

  test('is one edit, which creates the header first', async () => {
    const session = await startSession(legacyProject);
    const plan = await session.request('texelscope/migration', {});
    expect(plan.ported).toEqual(['table']);
    expect(names(plan)).toEqual(['legacy.cu', 'table.cuh', 'texture_binding.h']);
    expect(plan.edit.documentChanges[0]).toEqual({ kind: 'create', uri: session.uri('texture_binding.h') });
  });

  test('takes in a file of which the editor said nothing', async () => {
    const session = await startSession(legacyProject);
    await session.request('texelscope/migration', {});
    writeFiles(session.folder, {
      'late.cu': legacyProject['legacy.cu'].replace('gather', 'late').replace('gather', 'late'),
    });
    expect(names(await session.request('texelscope/migration', {}))).toContain('late.cu');
  });

  test('of one reference is its quick-fix', async () => {
    const session = await startSession(legacyProject, { capabilities: lazyEditor });
    await session.open('legacy.cu');
    const [fix] = await session.at('codeAction', 'legacy.cu', 'cudaBindTexture');
    const { edit } = await session.request('codeAction/resolve', fix);
    expect(session.edited('legacy.cu', edit)).toContain('cudaTextureObject_t table');
  });

  test('leaves whole a reference that is used outside the folder, and says where', async () => {
    const { 'table.cuh': header, 'legacy.cu': user } = legacyProject;
    const files = { '.git/HEAD': '', 'library/table.cuh': header, 'app/legacy.cu': user };
    const session = await startSession(files, { folders: ['library'], capabilities: lazyEditor });
    await session.open('library/table.cuh');
    const [fix] = await session.at('codeAction', 'library/table.cuh', 'table;');
    await expect(session.request('codeAction/resolve', fix)).rejects.toThrow('legacy.cu');
  });

  test('is refused while the editor would damage a file', async () => {
    const bytes = withLatin1Comment(legacyProject['legacy.cu']);
    const session = await startSession({ ...legacyProject, 'legacy.cu': bytes });
    const migrate = () => session.request('texelscope/migration', {});
    await expect(migrate()).rejects.toMatchObject({ data: { unopened: [session.uri('legacy.cu')] } });
    await session.open('legacy.cu', bytes.toString('utf8'));
    await expect(migrate()).rejects.toMatchObject({ data: { misread: [session.uri('legacy.cu')] } });
    await session.close('legacy.cu');
    await session.open('legacy.cu', bytes.toString('latin1'));
    expect((await migrate()).ported).toEqual(['table']);
  });
});
