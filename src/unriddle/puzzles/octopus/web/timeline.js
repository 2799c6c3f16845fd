// The cells after any step: from recent states, from landmarks, and past the cycle by whole laps.

import { step } from "./rules.js";

/** @import { Fate, Rules } from "./rules.js" */

export const LOOKBACK = 512; // steps before the one shown that a view may ask for
const STRIDE = 128; // steps between landmarks
const REMEMBERED = 2 * LOOKBACK;
const MOST_CELL_STEPS = 4e8;
const MOST_STEPS = 2e6;

export class Timeline {
  /** @type {Map<number, Uint8Array>} */
  #recent = new Map();
  #landmarks;
  #frontier;
  #totals = [0]; // flashes up to each step

  /**
   * @param {Uint8Array} start
   * @param {Rules} rules
   * @param {Fate} [fate]
   */
  constructor(start, rules, fate) {
    this.start = start;
    this.rules = rules;
    this.fate = fate;
    /** The furthest step that is simulated. */
    this.reach = Math.min(MOST_STEPS, Math.floor(MOST_CELL_STEPS / start.length));
    this.#landmarks = [start];
    this.#frontier = start;
  }

  /**
   * Return an early step with the same state and the same recent past, or undefined if there is
   * none within reach. The other methods take such steps.
   * @param {bigint} late
   */
  fold(late) {
    let early = late;
    if (this.fate) {
      const settled = this.fate.transient + BigInt(LOOKBACK);
      if (late > settled) early = settled + ((late - settled) % this.fate.period);
    }
    return early > this.reach ? undefined : Number(early);
  }

  /** Simulate as far as a step, yielding after each. */
  *extend(/** @type {number} */ last) {
    for (let at = this.#totals.length; at <= last; at = this.#totals.length) {
      const { cells, flashes } = step(this.#frontier, this.rules);
      this.#frontier = cells;
      this.#totals.push(this.#totals[at - 1] + flashes);
      if (at % STRIDE === 0) this.#landmarks.push(cells);
      if (last - at < LOOKBACK) this.#remember(at, cells);
      yield at;
    }
  }

  cells(/** @type {number} */ at) {
    let cells = this.#recent.get(at);
    if (cells) return cells;
    cells = this.#landmarks[Math.floor(at / STRIDE)];
    for (let next = at - (at % STRIDE) + 1; next <= at; next++) {
      cells = this.#recent.get(next) ?? step(cells, this.rules).cells;
      this.#remember(next, cells);
    }
    return cells;
  }

  flashesIn(/** @type {number} */ at) {
    return at ? this.#totals[at] - this.#totals[at - 1] : 0;
  }

  /**
   * Return the flashes in all steps up to a late one, which folds to `early`.
   * @param {bigint} late
   * @param {number} early
   */
  flashesUpTo(late, early) {
    const total = BigInt(this.#totals[early]);
    if (!this.fate || late === BigInt(early)) return total;
    const [entry, period] = [Number(this.fate.transient), Number(this.fate.period)];
    const lap = BigInt(this.#totals[entry + period] - this.#totals[entry]);
    return total + ((late - BigInt(early)) / this.fate.period) * lap;
  }

  /** Return how far to simulate, so that `flashesUpTo` has the whole lap that it may need. */
  needs(/** @type {bigint} */ late, /** @type {number} */ early) {
    if (!this.fate || late === BigInt(early)) return early;
    return Math.max(early, Number(this.fate.transient + this.fate.period));
  }

  /** Return the steps between each cell's last two flashes, or 0 if it has not flashed twice. */
  rhythms(/** @type {number} */ at) {
    const [last, gaps] = [new Int32Array(this.start.length), new Uint8Array(this.start.length)];
    for (let past = at; past > Math.max(0, at - 2 * this.rules.base); past--) {
      const cells = this.cells(past);
      for (let cell = 0; cell < cells.length; cell++) {
        if (cells[cell] || gaps[cell]) continue;
        if (last[cell]) gaps[cell] = last[cell] - past;
        last[cell] = past;
      }
    }
    return gaps;
  }

  /** @type {(at: number, cells: Uint8Array) => void} */
  #remember(at, cells) {
    this.#recent.delete(at);
    this.#recent.set(at, cells);
    if (this.#recent.size > REMEMBERED) this.#recent.delete(this.#recent.keys().next().value ?? 0);
  }
}
