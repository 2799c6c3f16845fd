// Read, word and bound numbers.

/** @param {number | bigint} count */
export function grouped(count) {
  return count.toLocaleString("en-US");
}

/**
 * @param {number | bigint} count
 * @param {string} noun
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${grouped(count)} ${Number(count) === 1 ? noun : plural}`;
}

/**
 * Read a whole number as the command line does: 2020, 30,000, 1_000, 1e9 or 2^5.
 * @param {string} text
 */
export function wholeNumber(text) {
  const plain = text.trim().replace(/(?<=\d)[,_ ](?=\d{3}(?!\d))/g, "");
  const [, digits, operator, exponent] = /^(\d+)(?:(e|\^)(\d{1,3}))?$/i.exec(plain) ?? [];
  if (!digits) return undefined;
  if (!operator) return BigInt(digits);
  const power = BigInt(exponent);
  return operator === "^" ? BigInt(digits) ** power : BigInt(digits) * 10n ** power;
}

/**
 * @template {number | bigint} T
 * @param {T} value
 * @param {T} low
 * @param {T} high
 */
export function clamp(value, low, high) {
  if (value < low) return low;
  if (value > high) return high;
  return value;
}

/** @param {number} count */
export function range(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/** @param {bigint[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0n);
}

/**
 * @param {bigint} a
 * @param {bigint} b
 */
export function gcd(a, b) {
  while (b) [a, b] = [b, a % b];
  return a < 0n ? -a : a;
}

/**
 * @param {number | bigint} a
 * @param {number | bigint} b
 */
export function ascending(a, b) {
  return Number(a > b) - Number(a < b);
}
