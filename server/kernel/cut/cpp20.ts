// Whether cut code needs C++20, and the headers that it then lacks.
import type { DeviceSource } from '../../../model/launch';

const keywords = ['concept', 'requires', 'consteval', 'constinit', 'char8_t'];

const namesByHeader = {
  bit: 'bit_cast|bit_ceil|bit_width|countl_zero|countr_zero|popcount',
  cmath: 'lerp',
  concepts: '(?:un)?signed_integral|integral|floating_point|same_as|convertible_to|invocable',
  numbers: 'numbers',
  span: 'span',
};

/** `ids` are the names in `text` that the project does not declare. */
export function withCpp20(text: string, ids: readonly string[]): Pick<DeviceSource, 'text' | 'isCpp20'> {
  const includes = Object.entries(namesByHeader)
    .filter(([, names]) => ids.includes('std') && new RegExp(`\\bstd::(?:${names})\\b`).test(text))
    .map(([header]) => `#include <${header}>\n`);
  return { text: includes.join('') + text, isCpp20: includes.length > 0 || ids.some((id) => keywords.includes(id)) };
}
