// Source at and past the limits, for the tests and the benchmark.
const nested = (open: string, inner: string, close: string) => open.repeat(50_000) + inner + close.repeat(50_000);

export const doubling = (line: (level: number) => string) =>
  Array.from({ length: 40 }, (_, index) => line(index + 1)).join('\n');

export const tooDeep = {
  '50,000 parentheses': `void f() { x = ${nested('(', 'tex2D(t, 0, 0)', ')')}; }`,
  '50,000 blocks': `void f() ${nested('{', 'tex2D(t, 0, 0);', '}')}`,
  '50,000 records': nested('struct A {', 'void f() { tex2D(t, 0, 0); }', '};'),
  '50,000 template arguments': `void f() { tex2D<${nested('A<', 'int', ' >')}>(t, 0, 0); }`,
  '50,000 terms': `void f() { x = tex2D(t, 0, 0)${' + b'.repeat(50_000)}; }`,
  '50,000 else-ifs': `void f() { ${'if (a) b(); else '.repeat(50_000)} tex2D(t, 0, 0); }`,
};

export const runawayMacros = {
  'macros that double': `#define M0 x\n${doubling((n) => `#define M${n} M${n - 1} M${n - 1}`)}\nint a = M40;`,
  'arguments that double': `#define M0(x) x\n${doubling((n) => `#define M${n}(x) M${n - 1}(x x)`)}\nint a = M40(1);`,
  'pastes that double': `#define M0(x) x\n${doubling((n) => `#define M${n}(x) M${n - 1}(x##x)`)}\nint a = M40(b);`,
  'empty macros that double': `#define M0\n${doubling((n) => `#define M${n} M${n - 1} M${n - 1}`)}\nM40;`,
  'a macro of 16 MB': `#define M ${'0x12345678, 123,\\\n'.repeat(2 ** 20)} 0\nint a[] = {M};`,
  '50,000 nested macro calls': `#define M(x) x\nint a = ${nested('M(', '1', ')')};`,
};

export const largeButFine = {
  'a 16 MB table': `const int table[] = {${'0x12345678, 123,'.repeat(2 ** 20)}};`,
  'a table of macro calls': `#define U(x) x##u\nconst int table[] = {${'U(0x12345678), '.repeat(2 ** 20)}};`,
  'a table in a function': `void f() { const float a[] = {${'{1.5f, -2.f},'.repeat(100_000)}}; tex2D(t, 0, 0); }`,
  '50,000 nested #ifs': nested('#if 1\n', '', '#endif\n'),
  '50,000 nested namespaces': nested('namespace a {', '', '}'),
  'a condition 50,000 deep': `#if ${nested('(', '1', ')')}\n#endif`,
  'calls that double': `__device__ float f0() { return tex2D(t, 0, 0); }
${doubling((n) => `__device__ float f${n}() { return f${n - 1}() + f${n - 1}(); }`)}
__global__ void k(float* out) { *out = f40(); }
void run(float* out) { k<<<1, 1>>>(out); }`,
};

const plainEnd = `__global__ void last(float* out) { *out = tex2D(image, 1, 2); }
void runLast(float* out) { last<<<1, 1>>>(out); }
`;

/** Each of the above, between the declaration of a reference, `image`, and its one fetch, on the last line but one. */
export const hardPrograms = Object.entries({ ...tooDeep, ...runawayMacros, ...largeButFine }).map(
  ([name, code]) => [name, `texture<float, 2> t;\ntexture<float, 2> image;\n${code}\n${plainEnd}`] as const,
);
