import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { applyPatch, parsePatch } from 'diff';
import { expect, test } from 'vitest';
import { cliPath, texelscope } from '../support/command-line';
import { scratchFolder } from '../support/scratch';

const source = `texture<float> data;
__global__ void copy(float* out) { *out = tex1Dfetch(data, 0); }
void run(float* out) { cudaBindTexture(0, data, out); copy<<<1, 1>>>(out); }
`;

test('prints a diff that equals what --write does, and then has nothing to do', () => {
  const folder = scratchFolder({ 'src/main.cu': source });
  const preview = texelscope(folder, 'migrate');
  expect(preview.status).toBe(0);
  expect(readdirSync(path.join(folder, 'src'))).toEqual(['main.cu']);

  expect(texelscope(folder, 'migrate', '--write').status).toBe(0);
  const [main, header] = parsePatch(preview.stdout);
  expect(applyPatch(source, main)).toBe(readFileSync(path.join(folder, 'src/main.cu'), 'utf8'));
  expect(applyPatch('', header)).toBe(readFileSync(path.join(folder, 'src/texture_binding.h'), 'utf8'));
  expect(texelscope(folder, 'migrate')).toMatchObject({ status: 0, stdout: '', stderr: 'Nothing was changed.\n' });
});

const latin1 = (text) => Buffer.from(text, 'latin1');
const commented = (bytes) => (text) => latin1(text.replace('\n__global__', `  // ${bytes}\n__global__`));

test.each([
  ['a byte order mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['CRLF', (text) => latin1(text.replaceAll('\n', '\r\n'))],
  ['Latin-1', commented('caf\xe9')],
  ['GBK', commented('\xce\xc6\xc0\xed')],
  ['tabs', (text) => latin1(text.replaceAll('{ ', '{\n\t'))],
  ['no last line end', (text) => latin1(text.trimEnd())],
])('ports a file with %s as it does a plain one, in the file and in the diff', (_, save) => {
  const file = 'my kernels/main.cu';
  const [plain, folder] = [source, save(source)].map((content) => scratchFolder({ [file]: content }));
  const diff = execFileSync(process.execPath, [cliPath, 'migrate'], { cwd: folder, stdio: 'pipe', encoding: 'latin1' });
  for (const each of [plain, folder]) expect(texelscope(each, 'migrate', '--write').status).toBe(0);
  const ported = readFileSync(path.join(folder, file));
  expect(ported).toEqual(save(readFileSync(path.join(plain, file), 'utf8')));
  expect(latin1(applyPatch(save(source).toString('latin1'), parsePatch(diff)[0]))).toEqual(ported);
});

test('exits with 1, naming the place and the reason, and writes nothing outside the given paths', () => {
  const user = '#include "../lib/kernel.cuh"\nvoid again(float* out) { copy<<<1, 1>>>(out); }\n';
  const folder = scratchFolder({ 'texelscope.json': '{}', 'lib/kernel.cuh': source, 'app/main.cu': user });
  const { status, stderr } = texelscope(folder, 'migrate', '--write', 'lib');
  expect(status).toBe(1);
  expect(stderr).toContain('app/main.cu:2:44: not migrated: `data` is left as it is');
  expect(readdirSync(path.join(folder, 'lib'))).toEqual(['kernel.cuh']);
  expect(readFileSync(path.join(folder, 'lib/kernel.cuh'), 'utf8')).toBe(source);
});

test('lists old architecture flags with their line', () => {
  const folder = scratchFolder({ 'main.cu': source, Makefile: 'all:\n\tnvcc -arch=sm_35 main.cu\n' });
  expect(texelscope(folder, 'migrate')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Makefile:2:13: to do by hand'),
  });
});
