/** Whether a dotted path of a launch names `outer` or a part of it. */
export function isWithin(path: string, outer: string): boolean {
  return `${path}.`.startsWith(`${outer}.`);
}
