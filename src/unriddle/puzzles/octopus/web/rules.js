// The automaton, and the search for its cycle.

/**
 * @typedef {object} Rules
 * @property {number[]} shape
 * @property {number} base
 * @property {number[]} kinds for each cell, its row of `offsets`
 * @property {number[][]} offsets how far off a cell's neighbours are
 */

/**
 * @typedef {object} Fate
 * @property {bigint} transient
 * @property {bigint} period
 * @property {bigint | null} synchrony the first step in which every cell flashes
 */

/**
 * Take a step. In the new cells, those that flashed and no others are 0.
 * @param {Uint8Array} before
 * @param {Rules} rules
 * @param {(wave: number[], energy: Uint8Array) => void} [watch] sees each wave before it gives
 */
export function step(before, { base, kinds, offsets }, watch) {
  const cells = before.slice();
  let flashes = 0;
  let wave = [];
  for (let cell = 0; cell < cells.length; cell++) if (++cells[cell] === base) wave.push(cell);
  while (wave.length) {
    watch?.(wave, cells);
    flashes += wave.length;
    /** @type {number[]} */
    const following = [];
    for (const cell of wave) {
      for (const offset of offsets[kinds[cell]]) {
        const other = cell + offset;
        if (cells[other] < base && ++cells[other] === base) following.push(other);
      }
    }
    wave = following;
  }
  for (let cell = 0; cell < cells.length; cell++) if (cells[cell] === base) cells[cell] = 0;
  return { cells, flashes };
}

/**
 * Return the waves of a step, each with the energies at that moment.
 * @param {Uint8Array} before
 * @param {Rules} rules
 */
export function waves(before, rules) {
  /** @type {{flashing: number[], energy: Uint8Array}[]} */
  const seen = [];
  step(before, rules, (flashing, energy) => seen.push({ flashing, energy: energy.slice() }));
  return seen;
}

/**
 * Find the cycle by Brent's method, yielding the steps taken. Give up after `most` of them.
 * @param {Uint8Array} start
 * @param {Rules} rules
 * @param {number} most
 * @returns {Generator<number, Fate | undefined>}
 */
export function* findFate(start, rules, most) {
  const next = (/** @type {Uint8Array} */ cells) => step(cells, rules).cells;
  let [kept, cells, period, patience] = [start, start, 0, 1];
  let synchrony = null;
  for (let taken = 1; ; taken++) {
    if (taken > most) return undefined;
    const after = step(cells, rules);
    cells = after.cells;
    period += 1;
    if (after.flashes === cells.length) synchrony ??= BigInt(taken);
    if (same(kept, cells)) break;
    if (period === patience) [kept, period, patience] = [cells, 0, 2 * patience];
    yield taken;
  }
  let [behind, ahead, transient] = [start, start, 0];
  for (let lead = 0; lead < period; lead++) {
    ahead = next(ahead);
    yield lead;
  }
  for (; !same(behind, ahead); transient++) {
    [behind, ahead] = [next(behind), next(ahead)];
    yield transient;
  }
  return { transient: BigInt(transient), period: BigInt(period), synchrony };
}

/** @type {(a: Uint8Array, b: Uint8Array) => boolean} */
const same = (a, b) => a.every((level, cell) => level === b[cell]);
