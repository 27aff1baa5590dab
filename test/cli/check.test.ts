import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { texelscope } from '../support/command-line';
import {
  blurProject,
  kernelFile,
  pointFilteringHostFile,
  uninitializedProgram,
  withLatin1Comment,
} from '../support/programs';
import { scratchFolder } from '../support/scratch';

const read = (folder: string, name: string) => readFileSync(path.join(folder, name), 'utf8');
const { 'blur.cu': _, ...withoutKernel } = blurProject;

describe('exit status', () => {
  test('is 0 for a correct program, which prints nothing', () => {
    const folder = scratchFolder({ ...blurProject, 'main.cu': pointFilteringHostFile });
    expect(texelscope(folder, 'check')).toMatchObject({ status: 0, stdout: '', stderr: 'No findings in 3 files.\n' });
  });

  test('is 0 where only hints are found', () => {
    const folder = scratchFolder({
      ...blurProject,
      'texelscope.json': '{ "rules": { "missing-half-texel": "hint" } }',
    });
    expect(texelscope(folder, 'check')).toMatchObject({ status: 0, stdout: expect.stringContaining('hint:') });
  });

  test.each([
    [['check', 'absent.cu'], 'absent.cu'],
    [['check', '--format', 'xml'], 'xml'],
    [['check', 'wide.cu'], 'UTF-16'],
    [['chek'], 'check'],
  ])('is 2 for %j', (parameters, cause) => {
    const folder = scratchFolder({ 'wide.cu': Buffer.from(`\uFEFF${kernelFile}`, 'utf16le') });
    expect(texelscope(folder, ...parameters)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  });
});

describe('formats', () => {
  test('text, for one file that needs the rest of its project', () => {
    const folder = scratchFolder({ ...blurProject, 'other/one.cu': uninitializedProgram });
    const { status, stdout } = texelscope(folder, 'check', 'blur.cu');
    expect(status).toBe(1);
    expect(stdout).toMatch(/^blur\.cu:7:\d+: warning: .* \[missing-half-texel\]\n/);
    expect(stdout).toMatch(/^ {2}main\.cu:14:\d+: note: /m);
    expect(stdout).not.toContain('one.cu');
  });

  test('JSON', () => {
    const report = JSON.parse(texelscope(scratchFolder(blurProject), 'check', '--format', 'json').stdout);
    expect(report).toMatchObject({
      findings: [{ file: 'blur.cu', line: 7, endLine: 7, rule: 'missing-half-texel', severity: 'warning' }],
      coverage: { fetches: 1, resolved: 1 },
    });
    const [{ column, endColumn }] = report.findings;
    expect(kernelFile.split('\n')[6]!.slice(column - 1, endColumn - 1)).toContain('x, y');
  });

  test('SARIF', () => {
    const folder = scratchFolder({ ...withoutKernel, 'a b#.cu': kernelFile });
    const [run] = JSON.parse(texelscope(folder, 'check', '--format', 'sarif').stdout).runs;
    expect(run.tool.driver.rules).toMatchObject([
      { id: 'missing-half-texel', help: { markdown: expect.stringContaining('0.5') } },
    ]);
    const physicalLocation = { artifactLocation: { uri: 'a%20b%23.cu' }, region: { startLine: 7 } };
    expect(run.results).toMatchObject([
      { ruleId: 'missing-half-texel', level: 'warning', locations: [{ physicalLocation }] },
    ]);
  });

  test('GitHub annotations, in which a file name cannot start another command', () => {
    const folder = scratchFolder({ ...withoutKernel, 'a,b\n::error::%.cu': kernelFile });
    const { stdout } = texelscope(folder, 'check', '--format', 'github');
    expect(stdout).toMatch(/^::warning title=[^,]*,file=a%2Cb%0A%3A%3Aerror%3A%3A%25\.cu,line=7,.*\n$/);
  });
});

describe('--fix', () => {
  test('leaves an unsafe fix to --unsafe-fixes', () => {
    const folder = scratchFolder(blurProject);
    expect(texelscope(folder, 'check', '--fix').status).toBe(1);
    expect(read(folder, 'blur.cu')).toBe(kernelFile);
    expect(texelscope(folder, 'check', '--fix', '--unsafe-fixes').status).toBe(0);
    expect(read(folder, 'blur.cu')).toBe(kernelFile.replace('x, y)', 'x + 0.5f, y + 0.5f)'));
  });

  test('keeps every other byte', () => {
    const text = uninitializedProgram.replaceAll('\n', '\r\n');
    const folder = scratchFolder({ 'one.cu': withLatin1Comment(text) });
    expect(texelscope(folder, 'check', '--fix').status).toBe(0);
    expect(readFileSync(path.join(folder, 'one.cu'))).toEqual(
      withLatin1Comment(text.replace('sampler;', 'sampler = {};')),
    );
  });

  test('writes nothing outside the given paths', () => {
    const folder = scratchFolder({ 'a/one.cu': uninitializedProgram, 'b/two.cu': uninitializedProgram });
    texelscope(folder, 'check', '--fix', 'a');
    expect(read(folder, 'a/one.cu')).not.toBe(uninitializedProgram);
    expect(read(folder, 'b/two.cu')).toBe(uninitializedProgram);
  });
});
