import { expect, test } from 'vitest';
import { texelscope } from '../support/command-line';
import { scratchFolder } from '../support/scratch';

const utf16 = Buffer.from('\ufefftexture<float> line;\n', 'utf16le');

test.each([
  ['kernels.cu', 1],
  ['resource.h', 0],
])('a %s that cannot be read is named, and the exit status is %i', (name, status) => {
  expect(texelscope(scratchFolder({ [name]: utf16, 'main.cu': 'int main() {}\n' }), 'migrate')).toMatchObject({
    status,
    stderr: expect.stringContaining(`${name} was not read`),
  });
});
