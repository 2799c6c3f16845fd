// The automaton.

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
