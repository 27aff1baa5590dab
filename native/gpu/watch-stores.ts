// Finds out which thread writes an address, by making a kernel's PTX report each of its stores.

const store = /^\s*(@!?%\w+\s+)?(?:st|atom|red)((?:\.[\w:]+)+)\s+(?:%\w+,\s*)?\[(%\w+)(?:\+(-?\d+))?\]/;
const declaration = '.extern .func texelscope_stored(.param .b64 address, .param .b32 bytes);';

function reportBefore(line: string): string {
  const [, guard = '', modifiers, base, offset = '0'] = store.exec(line) ?? [];
  if (!modifiers || /\.(shared|local|param)/.test(modifiers)) return line;
  const lanes = Number(/\.v(\d)/.exec(modifiers)?.[1] ?? 1);
  const bytes = (lanes * Number(/\.[bsuf](\d+)/.exec(modifiers)?.[1] ?? 32)) / 8;
  return `{
    .reg .b64 watched_at;
    .param .b64 watched_address;
    .param .b32 watched_bytes;
    add.s64 watched_at, ${base}, ${offset};
    st.param.b64 [watched_address], watched_at;
    st.param.b32 [watched_bytes], ${bytes};
    ${guard}call texelscope_stored, (watched_address, watched_bytes);
  }\n${line}`;
}

/** The result must be linked with support.cu. */
export function watchStores(ptx: string): string {
  return ptx
    .split('\n')
    .map(reportBefore)
    .join('\n')
    .replace(/^\.address_size.*$/m, `$&\n${declaration}`);
}
