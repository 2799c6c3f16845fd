// The pile: bricks cut into columns, and how they settle.

import { ascending } from "../../../_show/web/numbers.js";

/**
 * A box, from its low corner up to but not including its high one, with the solver's findings.
 * @typedef {object} Brick
 * @property {number} line
 * @property {number[]} low x, y and z, as given
 * @property {number[]} high
 * @property {number} z its bottom, at rest
 * @property {Brick[]} supports
 * @property {Brick[]} holds
 * @property {Brick | undefined} dominator the nearest brick whose removal topples it
 * @property {Brick[]} dominated those whose nearest it is
 * @property {number} falls
 * @property {string} text its line of the input
 */

/**
 * @typedef {[line: number, low: number[], high: number[], z: number, supports: number[],
 *   dominator: number, falls: number, text: string]} Record a brick, naming others by their places
 */

/** @typedef {{low: number[], high: number[], bricks: Brick[]}} Column its bricks lowest first */

/** @param {Record[]} records */
export function linkBricks(records) {
  /** @type {Brick[]} */
  const bricks = records.map(([line, low, high, z, , , falls, text]) => {
    return {
      line,
      low,
      high,
      z,
      falls,
      text,
      supports: [],
      holds: [],
      dominator: undefined,
      dominated: [],
    };
  });
  for (const [at, brick] of bricks.entries()) {
    brick.supports = records[at][4].map((place) => bricks[place]);
    brick.dominator = bricks[records[at][5]];
    for (const support of brick.supports) support.holds.push(brick);
    brick.dominator?.dominated.push(brick);
  }
  return bricks;
}

export function tallness(/** @type {Brick} */ { low, high }) {
  return high[2] - low[2];
}

/**
 * Return each brick's bottom as given, with any tall stretch of empty air made shorter.
 * @param {Brick[]} bricks
 * @param {number} mostAir levels
 */
export function startingBottoms(bricks, mostAir) {
  /** @type {Map<Brick, number>} */
  const bottoms = new Map();
  let [top, removed] = [1, 0];
  for (const brick of bricks.toSorted((a, b) => a.low[2] - b.low[2])) {
    removed += Math.max(0, brick.low[2] - top - mostAir);
    top = Math.max(top, brick.high[2]);
    bottoms.set(brick, brick.low[2] - removed);
  }
  return bottoms;
}

/** Cut the ground along every brick's edges, and return the columns that hold any brick. */
export function columnsOf(/** @type {Brick[]} */ bricks) {
  const [xs, ys] = [0, 1].map((axis) =>
    [...new Set(bricks.flatMap(({ low, high }) => [low[axis], high[axis]]))].sort(ascending),
  );
  /** @type {Map<number, Column>} */
  const columns = new Map();
  for (const brick of bricks.toSorted((a, b) => a.low[2] - b.low[2])) {
    for (let i = xs.indexOf(brick.low[0]); xs[i] < brick.high[0]; i++) {
      for (let j = ys.indexOf(brick.low[1]); ys[j] < brick.high[1]; j++) {
        const key = i * ys.length + j;
        const fresh = { low: [xs[i], ys[j]], high: [xs[i + 1], ys[j + 1]], bricks: [] };
        const column = columns.get(key) ?? /** @type {Column} */ (fresh);
        columns.set(key, column);
        column.bricks.push(brick);
      }
    }
  }
  return [...columns.values()];
}

/**
 * Return where each brick's bottom comes to rest, with one brick taken out.
 * @param {Column[]} columns
 * @param {Brick} [removed]
 */
export function settle(columns, removed) {
  /** @type {Map<Brick, Brick[]>} */
  const under = new Map();
  for (const column of columns) {
    const stack = column.bricks.filter((brick) => brick !== removed);
    for (const [at, brick] of stack.entries()) {
      if (!under.has(brick)) under.set(brick, []);
      if (at) under.get(brick)?.push(stack[at - 1]);
    }
  }
  /** @type {Map<Brick, number>} */
  const bottoms = new Map();
  for (const [brick, below] of [...under].sort(([a], [b]) => a.low[2] - b.low[2])) {
    const tops = below.map((other) => (bottoms.get(other) ?? 0) + tallness(other));
    bottoms.set(
      brick,
      tops.reduce((a, b) => Math.max(a, b), 1),
    );
  }
  return bottoms;
}

/** Return the bricks that fall without this one: all under it in the dominator tree. */
export function toppledBy(/** @type {Brick} */ brick) {
  const found = [...brick.dominated];
  for (const each of found) found.push(...each.dominated);
  return found;
}
