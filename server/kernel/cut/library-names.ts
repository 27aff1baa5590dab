// Names that code takes from libraries whose headers analysis does not read, and that need only a line to supply.

function namesOf(types: Readonly<Record<string, string>>): Map<string, string> {
  return new Map(Object.entries(types).flatMap(([type, names]) => names.split(' ').map((name) => [name, type])));
}

/** The built-in type that each stands for. */
export const libraryTypes: ReadonlyMap<string, string> = namesOf({
  'signed char': 'GLbyte Npp8s',
  'unsigned char': 'uchar BYTE GLubyte Npp8u',
  short: 'GLshort Npp16s',
  'unsigned short': 'WORD GLushort Npp16u',
  int: 'BOOL GLint GLsizei Npp32s',
  'unsigned int': 'DWORD UINT GLuint GLenum Npp32u',
  'unsigned long': 'ulong',
  float: 'GLfloat Npp32f cufftReal',
  double: 'GLdouble Npp64f cufftDoubleReal',
  float2: 'cuComplex cuFloatComplex cufftComplex',
  double2: 'cuDoubleComplex cufftDoubleComplex',
});

/** Device functions that CUDA has dropped: the type of the result, the parameters, and today's call. */
const droppedFunctions: Readonly<Record<string, readonly [string, string, string]>> = {
  saturate: ['float', 'float x', '__saturatef(x)'],
  mul24: ['int', 'int a, int b', '__mul24(a, b)'],
  umul24: ['unsigned', 'unsigned a, unsigned b', '__umul24(a, b)'],
  mulhi: ['int', 'int a, int b', '__mulhi(a, b)'],
  float_as_int: ['int', 'float x', '__float_as_int(x)'],
  int_as_float: ['float', 'int x', '__int_as_float(x)'],
  float2int: ['int', 'float x', '__float2int_rz(x)'],
  int2float: ['float', 'int x', '__int2float_rn(x)'],
};

export function libraryTypedef(id: string): string {
  return libraryTypes.has(id) ? `typedef ${libraryTypes.get(id)} ${id};\n` : '';
}

/** A template, so that the project's own function of that name, or an older toolkit's, is chosen before it. */
export function droppedFunction(id: string): string {
  if (!Object.hasOwn(droppedFunctions, id)) return '';
  const [result, parameters, call] = droppedFunctions[id]!;
  return `template <int = 0> __device__ ${result} ${id}(${parameters}) { return ${call}; }\n`;
}
