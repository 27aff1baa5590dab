import { describe, expect, test } from 'vitest';
import { projectOf } from '../support/project';
import { main, nodesOf, print, sourceOf } from './print';

function bodyOf(code: string) {
  const source = sourceOf(`template <class T> void f() { ${code}\n}`);
  const body = nodesOf(source).find((node) => node.kind === 'block');
  return { printed: print(body).slice(2, -2), errors: source.syntaxErrors() };
}

describe('statements', () => {
  test.each([
    ['v = 2 * tex2D<float4>(t, x, y).x;', 'v = (2 * tex2D<float4>(t, x, y).x)'],
    ['v = -tex1D<T>(t, x) + g<N>(x) * 2;', 'v = (-tex1D<T>(t, x) + (g<N>(x) * 2))'],
    ['if (tex1Dfetch<int>(t, i) > 0) return;', 'if((tex1Dfetch<int>(t, i) > 0), return)'],
    ['if (tex1Dfetch<U>(t, i) > 0) return;', 'if((tex1Dfetch<U>(t, i) > 0), return)'],
    ['v = a < tex1D<U>(t, x);', 'v = (a < tex1D<U>(t, x))'],
    ['v = (float)tex2D<uchar>(t, x, y) / 255;', 'v = (cast(float, tex2D<uchar>(t, x, y)) / 255)'],
    ['v = a < b && c > (d);', 'v = ((a < b) && (c > d))'],
    ['g(a < b, c > d);', 'g((a < b), (c > d))'],
    ['k<T, 2><<<g, b, 0, s>>>(x);', 'k<T, 2><<<g, b, 0, s>>>(x)'],
    ['n::k << <(w >> 4), dim3(a, b) >> > (x);', 'n::k<<<(w >> 4), dim3(a, b)>>>(x)'],
    ['k<A<T>><<<g, b>>>();', 'k<A<T>><<<g, b>>>()'],
    ['k<<<g, b>>>(x);', 'k<<<g, b>>>(x)'],
    ['(*k)<<<g, b>>>(x);', '*k<<<g, b>>>(x)'],
    ['dim3 grid(a, b), block(a * b);', 'variable grid: dim3(a, b), variable block: dim3((a * b))'],
    ['Image copy(*p, &q, r[1], g(x));', 'variable copy: Image(*p, &q, r[1], g(x))'],
    ['Image copy(g(x), U());', 'variable copy: Image(g(x), U())'],
    ['v = (x) + (a[i]) - (g(y)) * (n::b) & 1;', 'v = (((x + a[i]) - (g(y) * n::b)) & 1)'],
    [
      'v = g<T>(x) + sizeof(a) + (float(y)) + (T (*)[2])(p);',
      'v = (((g<T>(x) + sizeof(a)) + float(y)) + cast(T[2]*, p))',
    ],
    [
      'std::map<int, std::vector<T>> m; A<N / 2> a;',
      'variable m: std::map<int, std::vector<T>>; variable a: A<(N / 2)>',
    ],
    ['void g(int); extern int h(float x);', 'function g(int): void; extern function h(float): int'],
    ['v = (T)*p + (uchar)-x * (a) * b;', 'v = (cast(T, *p) + ((cast(uchar, -x) * a) * b))'],
    ['v = (T)(x) + (Real)(y) + sizeof(T) * n;', 'v = ((cast(T, x) + Real(y)) + (sizeof(T) * n))'],
    ['v = static_cast<const T*>(p);', 'v = cast(const T*, p)'],
    ['v = unsigned(x) + float(y);', 'v = (unsigned int(x) + float(y))'],
    ['extern __shared__ float s[];', '__shared__ extern variable s: float[_]'],
    ['unsigned a; long unsigned long b;', 'variable a: unsigned int; variable b: unsigned long long'],
    ['const T *p, *const q = 0;', 'variable p: const T*, const variable q: const T* = 0'],
    ['D d = { .a.b = 1, .c = {} };', 'variable d: D = {.a={.b=1}, .c={}}'],
    ["g(0x10u, 1'000, .5f, 1e3, 010, '\\n');", 'g(16:unsigned, 1000, 0.5:float, 1000:double, 8, 10:char)'],
    ['g("a" __FILE__ "b\\n", R"x(")x");', 'g("ab\\n", "\\"")'],
    ['a.template g<T>(typename T::U(1));', 'a.g<T>(T::U(1))'],
    ['g([=] __device__ (int i) { return i; });', 'g(lambda(variable i: int, { return(i) }))'],
    ['for (auto& t : all) g(t);', 'forEach(variable t: auto&, all, g(t))'],
    ['if (T* p = g()) h(); else i--;', 'if(variable p: T* = g(), p, h(), i--)'],
    ['switch (m) { case 1: g(); default: break; }', 'switch(m, 1, g(), break)'],
    ['again: g(); goto again;', 'label; g(); goto'],
    ['asm volatile("mov %0;" : "=r"(x) :: "memory"); g();', 'unreadable; g()'],
    ['D a = {}, b = {}; g({.c = {}});', 'variable a: D = {}, variable b: D = {}; g({.c={}})'],
    ['V t[] = {{1, 2,}, {3,},}; g();', 'variable t: V[_] = {{1, 2}, {3}}; g()'],
    ['v = (i = 1, j); return (i += 2, j);', 'v = (i = 1 , j); return((i += 2 , j))'],
    [
      'unsigned int* p((U*)&s[0]); T* q(p + 1); x = a * g(0);',
      'variable p: unsigned int* = cast(U*, &s[0]); variable q: T* = (p + 1); x = (a * g(0))',
    ],
    ['p = va_arg(list, void*); n = offsetof(A, b.c);', 'p = va_arg(list, void*); n = offsetof(A, b.c)'],
    ['\n#define UNROLL #pragma unroll 4\nUNROLL for (;;) g();', 'loop(g())'],
    ['\n#ifndef __LINE__\n#define __LINE__\n#endif\ng(1, __LINE__);', 'g(1, __LINE__)'],
    ['FOR_EACH(i, n) { g(i); } h();', 'loop(FOR_EACH(i, n), { g(i) }); h()'],
    ['p = new float*[n]; delete[] *p;', 'p = new(float*, n); delete(*p)'],
    ['v = (Handle)(Wide)t + unsigned(i < n >> 1);', 'v = (cast(Handle, cast(Wide, t)) + unsigned int((i < (n >> 1))))'],
    ['v = unsigned char(x); p->operator()(i); (p->*m)(i);', 'v = unsigned char(x); p->operator()(i); (p ->* m)(i)'],
    [
      'p->operator( )(i); a.operator [ ] (i); A::operator ( )(i);',
      'p->operator()(i); a.operator[](i); A::operator()(i)',
    ],
    ['if (typeid(T) == typeid(float)) g();', 'if((typeid(T) == typeid(float)), g())'],
    ['do g(); while (a); do { h(); } while (b); while (c) {}', 'loop(g(), a); loop({ h() }, b); loop(c, {  })'],
    ['if (a) g(); else if (b) { h(); } else { i(); } j();', 'if(a, g(), if(b, { h() }, { i() })); j()'],
    ['try { g(); } catch (E& e) { h(); } catch (...) {} i();', 'try({ g() }, { h() }, {  }); i()'],
    ['CHECK_OP(a, >, b); v = (Half)(float)(a);', 'CHECK_OP(a, >, b); v = cast(Half, cast(float, a))'],
    ['D d{.a = 1, .b{.c{e}}, .f{g, h}};', 'variable d: D = {.a=1, .b={.c={e}}, .f={g, h}}'],
    ['UNROLL for (;;) g();', 'loop(g())'],
  ])('%s', (code, printed) => {
    expect(bodyOf(code)).toEqual({ printed, errors: [] });
  });

  test('a structured binding names its parts', () => {
    const variables = nodesOf(sourceOf('void f() { auto [a, b] = g(); for (const auto& [k, v] : all) h(rest...); }'));
    expect(variables.flatMap((node) => (node.kind === 'variable' ? [node.parts] : []))).toEqual([
      ['a', 'b'],
      ['k', 'v'],
    ]);
    expect(print(variables.findLast((node) => node.kind === 'call'))).toBe('h(opaque(rest))');
  });

  test('a lambda has its captures and template parameters', () => {
    const nodes = nodesOf(sourceOf('void f() { g([=, &a, b, &c = d, e = h(), this]<class U>(U u) {}, [&] {}); }'));
    const [first, second] = nodes.filter((node) => node.kind === 'lambda');
    const captures = first!.captures.map(
      ({ id, isReference, value }) => `${isReference ? '&' : ''}${id}=${print(value)}`,
    );
    expect(captures).toEqual(['&a=_', 'b=_', '&c=d', 'e=h()', '&this=_']);
    expect(first).toMatchObject({ copiesByDefault: true, templateParameters: [{ id: 'U' }] });
    expect(second).toMatchObject({ copiesByDefault: false, captures: [] });
  });

  test('if constexpr is told from if', () => {
    const nodes = nodesOf(sourceOf('void f() { if constexpr (a) g(); else if (b) h(); }'));
    expect(nodes.flatMap((node) => (node.kind === 'if' ? node.isConstexpr : []))).toEqual([true, false]);
  });

  test('a call to a macro that is not known stays, with or without its semicolon', () => {
    expect(bodyOf('CHECK(g(a))\n CHECK(h(b));').printed).toBe('CHECK(g(a)); CHECK(h(b))');
  });

  test.each(['d.mode = ;', 'g(d, ;', 'd. ;', 'x = (d + ;', 'k<<<d ;', 'd.mode =', 'g(d,'])(
    'the half-typed %s spoils no other statement',
    (code) => {
      expect(bodyOf(`a(); ${code}\n if (c) { b(); }`).printed).toMatch(/^a\(\); unreadable; .*if\(c, { b\(\) }\)$/);
    },
  );
});

describe('declarations', () => {
  test.each([
    [
      'extern "C" __global__ void __launch_bounds__(256) k(const float* __restrict__ p) {}',
      '__global__ function k(const float*): void',
    ],
    ['static __forceinline__ __device__ auto g(void) -> T&& {}', '__device__ inline static function g(): T&&'],
    ['texture<float, 2> t(0, cudaFilterModeLinear);', 'variable t: texture<float, 2>(0, cudaFilterModeLinear)'],
    ['dim3 block(W, H); Image load(Path);', 'variable block: dim3(W, H); function load(Path): Image'],
    ['__constant__ H handles[2][3];', '__constant__ variable handles: H[3][2]'],
    ['void (*hook)(int);', 'variable hook: unknownType*'],
    [
      'typedef struct __align__(8) { int a; } P, *Q;',
      'alias P = record () { variable a: int }; alias Q = record () { variable a: int }*',
    ],
    ['typedef struct S { int a; } S;', 'record S() { variable a: int }'],
    ['template <class T> using R = texture<T, 1>;', 'alias R = texture<T, 1>'],
    ['enum class E : int { A, B = 2 };', 'enum E A,B'],
    ['template __global__ void k<int>(int);', '__global__ instantiation function k<int>(int): void'],
    ['extern template class A<int>;', 'extern instantiation record A<int>()'],
    ['template <> texture<int, 1> A<int>::t;', 'variable A<int>::t: texture<int, 1>'],
    ['template <class T> A<T>::A(int n) : m{n}, b(1) {} A::~A() {}', 'function A<T>::A(int): _; function A::~A(): _'],
    ['void g(Options o = {}, int n = 2, float* = 0);', 'function g(Options, int, float*): void'],
    ['DLL_API void g(int); EXPORT HOST_DEVICE float h() {}', 'function g(int): void; function h(): float'],
    ['void g(Size s = {1, 2}, int n = 0);', 'function g(Size, int): void'],
    ['TEST_CASE("blur", "[gpu]") { g(); }', 'function TEST_CASE(): _'],
    ['class A { Q_OBJECT public: H t; public slots: void g(); };', 'record A() { variable t: H; function g(): void }'],
    ['struct A { virtual ~A() = 0; };', 'record A() { virtual function ~A(): _ }'],
    ['struct A { T operator ( /* call */ ) (int); };', 'record A() { function operator()(int): T }'],
    [
      'struct A { T operator( )(int) {} T operator[ ](int); };',
      'record A() { function operator()(int): T; function operator[](int): T }',
    ],
    ['T A::operator( )(int) {}', 'function A::operator()(int): T'],
    ['REGISTER(a, 1)\nvoid g() {}', 'function g(): void'],
    ['class DLL_API A : public B<T> { void g() const OVERRIDE {} };', 'record A(B<T>) { const function g(): void }'],
    [
      'struct A { A(const A&) = delete; __device__ T operator()(int) {} operator H() const {} friend void g(A); };',
      'record A() { deleted function A(const A&): _; __device__ function operator()(int): T; ' +
        'const function operator cast(): H; friend function g(A): void }',
    ],
    [
      'struct A { H a = 0, b{1}; static H c; };',
      'record A() { variable a: H = 0; variable b: H = {1}; static variable c: H }',
    ],
  ])('%s', (code, printed) => {
    const source = sourceOf(code);
    expect(source.declarations().map(print).join('; ')).toBe(printed);
    expect(source.syntaxErrors()).toEqual([]);
    for (const declaration of source.declarations())
      expect(source.declaring(declaration.name.id)).toContain(declaration);
  });

  test.each([
    ['template <class T> requires Real<T> void g(T) {}', true],
    ['template <class T> T& g(T) requires (sizeof(T) == 4) {}', true],
    ['template <std::integral T> void g(const T* p) {}', true],
    ['template <class T, Mode M, int N> void g(T, Image<M>) {}', false],
  ])('%s is constrained: %s', (code, isConstrained) => {
    expect(sourceOf(code).declarations()).toMatchObject([{ kind: 'function', isConstrained }]);
  });

  test('spans take in template headers, CUDA words and the semicolon', () => {
    const parts = [
      'template <int N> __global__ void k() { }',
      '__device__ float a;',
      'struct S { };',
      'typedef int I;',
    ];
    const source = sourceOf(parts.join(' // note\n'));
    expect(source.declarations().map(({ span }) => span.text())).toEqual(parts);
  });

  test('namespaces and linkage blocks are entered', () => {
    const source = sourceOf('BEGIN namespace a::b { namespace { extern "C" { int x; } } int y; } int z;');
    expect(source.declarations().map(({ namespaces }) => namespaces)).toEqual([['a', 'b', ''], ['a', 'b'], []]);
  });

  test('usings are listed by scope', () => {
    const source = sourceOf('namespace cg = a::b; using namespace n; using T = int; void f() { using n::x; }');
    expect(source.usings()).toMatchObject([
      { kind: 'alias', alias: 'cg', target: ['a', 'b'] },
      { kind: 'namespace', target: ['n'] },
    ]);
    expect(source.localUsings()).toMatchObject([{ kind: 'name', target: ['n', 'x'] }]);
  });

  test('methods are found by what they mention after expansion', () => {
    const source = sourceOf(
      '#define F tex1D\nstruct A { void g() { F(t, 0); } void h() {} }; void i() { /* tex1D */ }',
    );
    expect(source.functionsMentioning(new Set(['tex1D'])).map(({ name }) => name.id)).toEqual(['g']);
  });

  test.each(['if (x) {', 'g(', '"text'])('an unclosed %s leaves the next function whole', (typed) => {
    const source = sourceOf(`namespace n {\nvoid f() {\n  ${typed}\n}\nvoid h() { i(); }\n}`);
    expect(source.declaring('h').map((each) => each.kind === 'function' && print(each.body))).toEqual(['{ i() }']);
  });
});

test('a default argument keeps its braces', () => {
  const [declared] = sourceOf(
    'void g(const Options& o = {}, Size s = {1, {n}}, D d = {.a = 2}, int n = 0);',
  ).declarations();
  const values = declared?.kind === 'function' ? declared.parameters.map(({ value }) => print(value)) : [];
  expect(values).toEqual(['{}', '{1, {n}}', '{.a=2}', '0']);
});

test.each(['sizeof(T) == 4', 'requires(T a) { a.x; { a + a } -> Same<T>; }', 'Small<T> && requires { T::size; }'])(
  'the concept %s is one declaration',
  (constraint) => {
    const concept = `template <class T> concept Texel = ${constraint};`;
    const source = sourceOf(`${concept}\nint after;`);
    expect(source.declaring('Texel').map(({ span }) => span.text())).toEqual([concept]);
    expect(source.declaring('after')).toHaveLength(1);
  },
);

test('declarations are found by any word of their expanded text, in each reading', () => {
  const code = '#define T image\nint a = T, b;\nstruct S { int image; };\nint c;\n#ifdef X\nvoid g() { T; }\n#endif';
  const readings = projectOf(code).readings(main);
  const found = () =>
    readings.map((reading) =>
      reading
        .declarationsMentioning('image')
        .map(({ name }) => name.id)
        .join(),
    );
  expect([...found(), ...found()]).toEqual(['a,b,S', 'a,b,S,g', 'a,b,S', 'a,b,S,g']);
});
