import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { texelscope } from '../support/command-line';
import { blurProject, kernelFile } from '../support/programs';
import { scratchFolder } from '../support/scratch';
import { projectRoot } from '../tools';

function sample(folder: string, ...parameters: string[]) {
  const { status, stdout, stderr } = texelscope(folder, 'sample', ...parameters, '--backend=cpu', '--format=json');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout);
}

it('counts the fetches on centres, before and after the fix', () => {
  expect(sample(scratchFolder(blurProject), 'blur.cu')).toMatchObject({
    backend: 'cpu',
    kernel: 'blur',
    fetches: 4096,
    sites: [{ file: 'blur.cu', line: 7, fetches: 4096, onCentres: 0, outOfRange: 0 }],
  });
  const fixed = { ...blurProject, 'blur.cu': kernelFile.replace('x, y)', 'x + 0.5f, y + 0.5f)') };
  expect(sample(scratchFolder(fixed), 'blur.cu').sites).toMatchObject([{ onCentres: 4096 }]);
});

it('reads the launch file, and --set over it', () => {
  const overrides = { grid: [1, 1, 1], 'textures.image.sampler.filter': 'linear', 'arguments.gone': 1 };
  const launchFile = JSON.stringify({ version: 1, launches: [{ file: 'blur.cu', kernel: 'blur', overrides }] });
  const folder = scratchFolder({ ...blurProject, 'texelscope.launch.json': launchFile });
  const { fetches, launch, notes } = sample(folder, 'blur.cu', '--set', 'textures.image.sampler.filter=point');
  expect([fetches, launch.textures[0].sampler.filter]).toEqual([256, 'point']);
  expect(notes).toContain('The saved setting "arguments.gone" no longer applies.');
});

it('fills a texture from a pattern, or from a file whose size it takes', () => {
  const folder = scratchFolder({ ...blurProject, 'my photo.png': readFileSync(path.join(projectRoot, 'test/model/files/rgb.png')) });
  const textureOf = (data: string) => sample(folder, 'blur.cu', '--set', `textures.image.data=${data}`).launch.textures[0];
  expect(textureOf('rings')).toMatchObject({ size: [64, 64, 1], data: { pattern: 'rings' } });
  expect(textureOf('my photo.png')).toMatchObject({ size: [12, 8, 1], data: { path: 'my photo.png' } });
});

it('takes flags from compile_commands.json', () => {
  const folder = scratchFolder({
    'src/k.cu': `#include <taps.h>
      __global__ void k(float *o, cudaTextureObject_t t) { for (int i = 0; i < TAPS; i++) *o += tex1D<float>(t, i); }
      void run(float *o, cudaTextureObject_t t) { k<<<1, 1>>>(o, t); }`,
    'narrow/taps.h': '#define TAPS 1\n',
    'wide/taps.h': '#define TAPS (2 * REACH + 1)\n',
    'compile_commands.json': JSON.stringify([
      { directory: '.', file: 'src/k.cu', command: 'nvcc -Iwide -DREACH=4 src/k.cu' },
    ]),
  });
  expect(sample(folder, 'src/k.cu').fetches).toBe(9);
});

it('writes words and a report', () => {
  const folder = scratchFolder(blurProject);
  const { stdout } = texelscope(folder, 'sample', 'blur.cu', '--backend=cpu', '--html', 'report.html');
  expect(stdout).toMatch(
    /^blur ran on the CPU[^]*blur.cu:7:26: tex2D<float>\(image, x, y\)\n {2}4,096 fetches, 0% on centres/,
  );
  expect(readFileSync(path.join(folder, 'report.html'), 'utf8')).toContain('<title>blur');
});

it.each([
  [['missing.cu'], 'missing.cu does not exist'],
  [['.'], 'is not a CUDA source file'],
  [['main.cu'], 'has no kernel that reads a texture'],
  [['blur.cu', '--kernel', 'sharpen'], 'Choose one of: blur.'],
  [['blur.cu', '--set', 'arguments.depth=1'], 'no setting "arguments.depth"'],
  [['blur.cu', '--timeout', 'soon'], '--timeout takes a number'],
  [['blur.cu', '--set', 'textures.image.data=lena'], 'lena is neither a file nor one of the patterns: '],
  [['blur.cu', '--set', 'block=[64,64,1]'], /block +64×64×1 +\(user\)[^]*at most 1024 threads/],
  [['broken.cu'], /^broken.cu:7:\d+: error: .*widht/m],
  [['blur.cu', '--set', 'textures.image.format.type=u8'], 'linear filtering needs a float result'],
])('fails with status 2 on %j', (parameters, message) => {
  const broken = kernelFile.replace('y * width', 'y * widht').replaceAll('blur(', 'broken(');
  const { status, stdout, stderr } = texelscope(
    scratchFolder({ ...blurProject, 'broken.cu': broken }),
    'sample',
    ...parameters,
  );
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(message);
});

it.each([
  ['sharpen.cu', 128 * 96 * 10],
  ['swirl.cu', 256 * 256],
  ['terrain.cu', 128 * 128 * 4],
  ['rotate.cu', 128 * 128],
])('runs the example %s', (example, fetches) => {
  expect(sample(path.join(projectRoot, 'examples'), example).fetches).toBe(fetches);
});
