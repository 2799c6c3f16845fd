// Gauss-Jordan elimination in exact fractions, a step at a time.

import { gcd } from "../../../_show/web/numbers.js";

/** @import { Machine } from "./rules.js" */
/** @typedef {[top: bigint, bottom: bigint]} Fraction in lowest terms, with a positive bottom */

/**
 * @typedef {object} Step
 * @property {Fraction[][]} matrix a row for each equation, ending in its target
 * @property {number[]} pivots the column of each finished row
 * @property {number} column the one being worked on, or -1
 * @property {number[]} changed rows
 * @property {string} words
 */

/** @type {(top: bigint, bottom?: bigint) => Fraction} */
export const fraction = (top, bottom = 1n) => {
  const common = bottom < 0n ? -gcd(top, bottom) : gcd(top, bottom);
  return [top / common, bottom / common];
};

/** @type {(a: Fraction, b: Fraction, c: Fraction) => Fraction} a - b * c */
const lessProduct = ([a, p], [b, q], [c, r]) => fraction(a * q * r - b * c * p, p * q * r);

/** @param {Fraction} value */
export function written([top, bottom]) {
  return `${top}${bottom === 1n ? "" : `/${bottom}`}`.replace("-", "\u2212");
}

/** @param {number} button */
export function variable(button) {
  return `x${[...String(button)].map((digit) => String.fromCharCode(0x2080 + +digit)).join("")}`;
}

/** Return every step. The last has the reduced row echelon form. */
export function eliminate(/** @type {Machine} */ { buttons, targets }) {
  let matrix = targets.map((target, at) =>
    [...buttons.map((each) => BigInt(each.includes(at))), BigInt(target)].map((n) => fraction(n)),
  );
  /** @type {number[]} */
  let pivots = [];
  /** @type {Step[]} */
  const steps = [];
  /** @type {(column: number, changed: number[], words: string) => unknown} */
  const record = (column, changed, words) => steps.push({ matrix, pivots, column, changed, words });

  record(-1, [], "Each row is a counter: the presses of its buttons add up to its target.");
  for (const column of buttons.keys()) {
    const [top, name] = [pivots.length, variable(column)];
    const found = matrix.findIndex((row, at) => at >= top && row[column][0]);
    if (found < 0) {
      record(column, [], `No unfinished row has ${name}, so it is free.`);
      continue;
    }
    if (found > top) {
      matrix = matrix.with(top, matrix[found]).with(found, matrix[top]);
      record(column, [top, found], `Swap rows ${top} and ${found}, to bring ${name} up.`);
    }
    const lead = matrix[top][column];
    const unit = matrix[top].map(([a, p]) => fraction(a * lead[1], p * lead[0]));
    matrix = matrix.with(top, unit);
    if (lead[0] !== lead[1]) record(column, [top], `Divide row ${top} by ${written(lead)}.`);
    const others = [...matrix.keys()].filter((at) => at !== top && matrix[at][column][0]);
    matrix = matrix.map((row, at) =>
      others.includes(at) ? row.map((each, to) => lessProduct(each, row[column], unit[to])) : row,
    );
    pivots = [...pivots, column];
    const clearing = `Take multiples of row ${top} from the others, so that only it has ${name}.`;
    record(column, others, others.length ? clearing : `Only row ${top} has ${name}: a pivot.`);
  }
  return steps;
}

/**
 * Read the solutions off the last step.
 * @param {Step} step
 */
export function solutions({ matrix, pivots }) {
  const buttons = [...matrix[0].keys()].slice(0, -1);
  const free = buttons.filter((button) => !pivots.includes(button));
  return {
    free,
    contradictory: matrix.slice(pivots.length).some((row) => row[buttons.length][0]),
    /**
     * Return every button's presses.
     * @param {bigint[]} values of the free variables
     */
    at: (values) =>
      buttons.map((button) => {
        const row = matrix[pivots.indexOf(button)];
        if (!row) return fraction(values[free.indexOf(button)]);
        const less = (/** @type {Fraction} */ rest, /** @type {number} */ column, place = 0) =>
          lessProduct(rest, row[column], [values[place], 1n]);
        return free.reduce(less, row[buttons.length]);
      }),
  };
}

/** Return what keeps these from being presses, the graver fault first. */
export function flaw(/** @type {Fraction[]} */ values) {
  if (values.some(([top]) => top < 0n)) return "negative";
  return values.some(([, bottom]) => bottom > 1n) ? "fraction" : undefined;
}
