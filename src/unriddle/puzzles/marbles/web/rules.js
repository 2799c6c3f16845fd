// The moves, the arithmetic that rules a case out, and breadth-first search.

import { ascending, gcd, sum } from "../../../_show/web/numbers.js";

/** @typedef {bigint[]} Baskets */
/** @typedef {{baskets: Baskets, depth: number, parent?: Found}} Found */

/** Return the one name shared by all orders of these baskets, which are equally hard. */
export function nameOf(/** @type {Baskets} */ baskets) {
  return baskets.toSorted(ascending).join(" ");
}

export function isEqual(/** @type {Baskets} */ baskets) {
  return baskets.every((count) => count === baskets[0]);
}

/**
 * Return the state after the smaller of two baskets, or `a` in a tie, doubles from the other.
 * @param {Baskets} baskets
 * @param {number} a
 * @param {number} b
 */
export function moved(baskets, a, b) {
  const [taker, giver] = baskets[a] > baskets[b] ? [b, a] : [a, b];
  return baskets.with(taker, 2n * baskets[taker]).with(giver, baskets[giver] - baskets[taker]);
}

/** Return the states one move away, less mirror images. */
export function successors(/** @type {Baskets} */ baskets) {
  const full = [...baskets.keys()].filter((at) => baskets[at]);
  return full.flatMap((a) => full.filter((b) => b > a).map((b) => moved(baskets, a, b)));
}

/** Return why no moves make the baskets equal, or undefined if some do. */
export function whyImpossible(/** @type {Baskets} */ baskets) {
  if (isEqual(baskets)) return undefined;
  const [total, count] = [sum(baskets), BigInt(baskets.length)];
  if (total % count) return `${total} marbles do not divide evenly among ${count} baskets`;
  if (baskets.includes(0n)) return "an empty basket never fills";
  const [share, unit] = [total / count, baskets.reduce(gcd)];
  const times = share / unit;
  if (share % unit || times & (times - 1n)) {
    return `the equal share, ${share}, is not the gcd, ${unit}, times a power of two`;
  }
  return undefined;
}

/**
 * Yield each state that can be reached, nearest first.
 * @param {Baskets} start
 * @returns {Generator<Found>}
 */
export function* spread(start) {
  /** @type {Found[]} */
  const queue = [{ baskets: start, depth: 0 }];
  const seen = new Set([nameOf(start)]);
  yield queue[0];
  for (const parent of queue) {
    for (const baskets of successors(parent.baskets)) {
      if (seen.size === seen.add(nameOf(baskets)).size) continue;
      const found = { baskets, depth: parent.depth + 1, parent };
      queue.push(found);
      yield found;
    }
  }
}

/**
 * Search for a shortest path to equal baskets, yielding often. Give up after `most` states.
 * @param {Baskets} start
 * @param {number} most
 * @returns {Generator<void, Baskets[] | undefined>}
 */
export function* shortestPath(start, most) {
  let count = 0;
  for (const found of spread(start)) {
    if (isEqual(found.baskets)) return trail(found).map((each) => each.baskets);
    if (++count >= most) break;
    yield;
  }
  return undefined;
}

/** @type {(found: Found) => Found[]} the states from the start to this one */
export const trail = (found) => (found.parent ? [...trail(found.parent), found] : [found]);
