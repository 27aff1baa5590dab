import type { NumberLiteral } from './ir';

type NumberValue = Pick<NumberLiteral, 'value' | 'type'>;

const escapes: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', a: '\x07', b: '\b', f: '\f', v: '\v' };

export function integerValue(literal: string): bigint | undefined {
  const digits = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(?:[ulz]*|u?i64)$/i.exec(literal.replaceAll("'", ''))?.[1];
  return digits === undefined ? undefined : BigInt(digits.replace(/^0(?=\d)/, '0o'));
}

export function numberValue(literal: string): NumberValue | undefined {
  if (/^(?:0|[1-9]\d*)$/.test(literal)) return { value: Number(literal), type: 'int' };
  const integer = integerValue(literal);
  if (integer !== undefined) return { value: Number(integer), type: /u/i.test(literal) ? 'unsigned' : 'int' };
  const type = /f$/i.test(literal) ? 'float' : 'double';
  const digits = literal.replaceAll("'", '').replace(/[fl]$/i, '');
  const [, whole, fraction, exponent] = /^0x([\da-f]*)\.?([\da-f]*)p([-+]?\d+)$/i.exec(digits) ?? [];
  const value = exponent
    ? parseInt(whole! + fraction!, 16) * 2 ** (Number(exponent) - 4 * fraction!.length)
    : Number(digits);
  return Number.isNaN(value) ? undefined : { value, type };
}

/** What a string or character literal holds. */
export function quotedValue(literal: string): string {
  if (literal[0] === '"' && !literal.includes('\\')) return literal.slice(1, -1);
  const raw = /^\w*R"([^(]*)\((.*)\)\1"$/s.exec(literal);
  if (raw) return raw[2]!;
  return literal
    .slice(literal.search(/["']/) + 1, -1)
    .replace(/\\(?:x([\da-f]+)|([0-7]{1,3})|\r?\n|(.))/gi, (_, hex?: string, octal?: string, other: string = '') => {
      if (hex ?? octal) return String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal!, 8));
      return escapes[other] ?? other;
    });
}
