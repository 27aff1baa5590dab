// The CUDA source that stands in the strings of a Python script.

const literal = String.raw`(\b[rRuUfFbB]{1,2})?("{3}|'{3}|"|')((?:\\[^]|[^\\])*?)\2`;
const token = new RegExp(String.raw`${literal}|#[^\n]*|[\s\\+]+|\w+|[^]`, 'g');
const escaped: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '' };

function blank(text: string): string {
  return text.replaceAll(/[^\r\n]/g, ' ');
}

/** As long as the literal was, so that columns stay. A last `\n` gives way to the script's own end of line. */
function contentOf([whole, prefix = '', quote, body]: RegExpExecArray): string {
  const unescaped = /r/i.test(prefix)
    ? body!
    : body!.replaceAll(/\\([ntr"'\\])/g, (_, letter: string, at: number) =>
        letter === 'n' && at + 2 === body!.length ? '' : (escaped[letter] ?? letter),
      );
  return (blank(prefix + quote) + unescaped).padEnd(whole.length);
}

/** Each string that holds a kernel, on the lines where it stands. Neighbouring literals are one string. */
export function kernelsOfScript(script: string): string {
  let kernels = '';
  let string = '';
  const endString = (): void => {
    kernels += string.includes('__global__') ? string : blank(string);
    string = '';
  };
  for (const match of script.matchAll(token)) {
    const [text, , quote] = match;
    string += quote ? contentOf(match) : blank(text);
    if (!quote && !/^[#\s\\+]/.test(text)) endString();
  }
  endString();
  return kernels;
}
