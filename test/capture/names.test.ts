import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { CallSites } from '../../native/capture/call-sites';
import { findKernelSources } from '../../native/capture/kernel-source';
import { kernelsOfScript } from '../../native/capture/python-kernels';
import { instantiationOf } from '../../native/capture/replay';
import { isNamed, numericType, parseSignature, pointeeOf } from '../../native/capture/signature';
import { scratchFolder } from '../support/scratch';
import { copySource, framesIn } from './simulation';

it('takes a demangled name apart', () => {
  const signature = parseSignature(
    'void (anonymous namespace)::fx::blur<Pair<int, float>, (Mode)1>(uchar4 const*, Box<2, 3>)',
  );
  expect(signature).toEqual({
    name: 'fx::blur',
    templateArguments: ['Pair<int, float>', '(Mode)1'],
    parameters: ['uchar4 const*', 'Box<2, 3>'],
  });
  expect(numericType(pointeeOf(signature.parameters[0]))).toEqual({ type: 'u8', channels: 4 });
  const names = ['blur', 'fx::blur', 'blur<Pair<int,float>,(Mode)1>', 'lur', 'x::blur', 'blur<int>'];
  expect(names.map((name) => isNamed(signature, name))).toEqual([true, true, true, false, false, false]);
});

it('lets only types and numbers from a capture reach the compiler', () => {
  expect(instantiationOf({ kernel: 'void k<unsigned char, (fx::Mode)1, -3>(int)' })).toBe(
    'k<unsigned char, (fx::Mode)1, -3>',
  );
  for (const text of ['run()', '[]{}', 'a;b', '"x"', '(run)(1)', '#include', 'a<%%>']) {
    expect(() => instantiationOf({ kernel: `void k<${text}>(int)` })).toThrow('not plain types and numbers');
  }
});

it('keeps the kernels of a script on their lines', () => {
  const script = `"""About."""\r\nx = "'''" # '''\r\nsource = r'''\r\n__global__ void k() {}\r\n'''\r\n`;
  expect(
    kernelsOfScript(script)
      .split('\r\n')
      .map((line) => line.trim()),
  ).toEqual(['', '', '', '__global__ void k() {}', '', '']);
});

it('joins the literals of a kernel that is written a line at a time', () => {
  const script = String.raw`print('no')
k = RawKernel('#define N 2\n'  # it's two
              "extern \"C\" __global__ void k() {}\n", 'k')`;
  const lines = kernelsOfScript(script).split('\n');
  expect(lines.map((line) => line.trim())).toEqual(['', '#define N 2', 'extern "C" __global__ void k() {}']);
});

it('finds the definition of a kernel, and prefers the recorded file', async () => {
  const folder = scratchFolder({
    'a.cu': copySource,
    'b.cu': copySource,
    'a.cuh': '__global__ void copy(int);\nvoid f() {}',
  });
  const capture = { kernel: 'copy(int)', program: 'app', path: path.join(folder, 'x.texelcapture') };
  const found = async (source?: string) =>
    (await findKernelSources({ ...capture, source }, [folder])).map((file) => path.basename(file));
  expect([await found(), await found('b.cu'), await found('../b.cu')]).toEqual([
    ['a.cu', 'b.cu'],
    ['b.cu'],
    ['a.cu', 'b.cu'],
  ]);
});

describe.runIf(process.platform === 'linux')('call sites', () => {
  it("skips the runtime's and the launch stub's frames", async () => {
    const folder = scratchFolder({
      'app.cpp': 'void cudaLaunchKernel() {}\nvoid blur() {}\nvoid draw() {}\nint main() {}\n',
    });
    const stack = framesIn(folder, 'app.cpp', ['cudaLaunchKernel', 'blur', 'draw', 'main']);
    expect(await new CallSites().of(stack, 'blur')).toEqual({
      function: 'draw',
      file: path.join(folder, 'app.cpp'),
      line: 3,
    });
  });

  it("gives the user's file for an inline function, where nvcc names a temporary one", async () => {
    const temporary = 'tmpxft_0000-6_app.cudafe1.cpp';
    const folder = scratchFolder({ [temporary]: '# 7 "app.cu"\ninline void draw() {}\nint main() { draw(); }\n' });
    expect(await new CallSites().of(framesIn(folder, temporary, ['draw']))).toEqual({
      function: 'draw',
      file: path.join(folder, 'app.cu'),
      line: 7,
    });
  });
});
