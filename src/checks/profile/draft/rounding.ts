/** Limits that read as chosen by a person: multiples of a power of ten, or of half of one, no larger than `scale`. */

export function roundDown(value: number, scale: number): number {
  const power = 10 ** Math.floor(Math.log10(scale));
  const step = scale >= 5 * power ? 5 * power : power;
  return Number((Math.floor(value / step) * step).toPrecision(15)) || 0;
}

export function roundUp(value: number, scale: number): number {
  return -roundDown(-value, scale) || 0;
}
