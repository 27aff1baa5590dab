// Numbers as they are written for the user.

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** A percentage that reads 0% or 100% only when it is exactly that. */
export function formatShare(part: number, whole: number): string {
  if (part === 0) return '0%';
  if (part === whole) return '100%';
  const percent = (100 * part) / whole;
  if (percent < 0.1) return '<0.1%';
  if (percent > 99.9) return '>99.9%';
  return `${Number(percent.toFixed(percent < 10 || percent > 99 ? 1 : 0))}%`;
}

/** The shortest text that gives the value back, as a float if it is one; or else rounded to `digits`. */
export function formatValue(value: number, digits?: number): string {
  if (!Number.isFinite(value)) return String(value).replace('Infinity', 'Inf');
  if (Number.isInteger(value) && Math.abs(value) <= 2 ** 32) return String(value);
  const rounded = (precision: number): number => Number(value.toPrecision(precision));
  const precision = digits ?? [6, 7, 8, 9].find((tried) => Math.fround(rounded(tried)) === value);
  const shown = precision === undefined ? value : rounded(precision);
  return Math.abs(shown) < 1e-4 || Math.abs(shown) > 2 ** 32 ? shown.toExponential() : String(shown);
}

/** One value as it is, several in parentheses. */
export function formatValues(values: readonly number[], digits?: number): string {
  const text = values.map((value) => formatValue(value, digits)).join(', ');
  return values.length === 1 ? text : `(${text})`;
}
